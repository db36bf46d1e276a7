"""Two threads, two processes and two Dask workers, each beside one."""

import harness  # isort: skip

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

from distributed import Client, LocalCluster
from problems import PROBLEMS

from pyleaps import regsubsets


@contextmanager
def threads(count):
    yield {"n_jobs": count}


@contextmanager
def processes(count):
    with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as pool:
        yield {"executor": pool}


@contextmanager
def dask_workers(count):
    cluster = LocalCluster(n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        yield {"executor": client.get_executor()}


def rows():
    jobs = [("iid40", None, threads), ("iid80", None, threads), ("raw_diabetes64", 9, threads)]
    jobs += [("iid90", None, workers) for workers in (threads, processes, dask_workers)]
    for name, nvmax, workers in jobs:
        times, tables = [], []
        for count in 1, 2:
            with workers(count) as keywords:
                regsubsets(*PROBLEMS["iid70"](), None, **keywords)  # starts the workers
                job = partial(regsubsets, *PROBLEMS[name](), nvmax, progress=False, **keywords)
                took, fit = harness.best_time(job, 6)
            times.append(took)
            tables.append(fit.to_frame())
        assert tables[0].equals(tables[1])
        kind = workers.__name__.replace("dask_", "Dask ")
        yield name, nvmax or "all", kind, *map(harness.seconds, times), f"{times[0] / times[1]:.2f}"


def main():
    harness.print_table(["problem", "nvmax", "workers", "one", "two", "times faster"], rows())


if __name__ == "__main__":
    main()
