"""Threads, executors, limits and Ctrl-C change how a search runs, and never what it proves."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import CancelledError, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool

import numpy as np
import pytest

from pyleaps import LongSearchWarning, regsubsets, select
from pyleaps.search import dispatch, frontier, watch


def noise(p, seed=0, n=300):
    """Half of the columns matter a little, which leaves the search many close calls."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((n, p))
    return x, x[:, ::2].sum(axis=1) + np.sqrt(p / 4) * rng.standard_normal(n)


MEDIUM, ENDLESS = noise(56), noise(140)


@pytest.fixture(scope="module")
def alone():
    return regsubsets(*MEDIUM, None, nbest=3, n_jobs=1)


@pytest.fixture
def short_slices(monkeypatch):
    for name in "SMALL_SEARCH", "SHORTEST_SLICE", "LONGEST_SLICE":
        monkeypatch.setattr(dispatch, name, 2e6)


def assert_same(fit, expected):
    assert fit.to_frame().equals(expected.to_frame())
    assert fit.optimal.all()


def assert_honest(fit, best):
    assert list(fit.size) == list(best.size)
    assert (fit.rss >= best.rss * (1 - 1e-12)).all()
    assert (fit.rss <= best.rss * (1 + fit.gap) * (1 + 1e-12)).all()
    assert (fit.optimal == (fit.gap == 0)).all()


class Counted(Executor):
    """Passes slices on, and calls `act` once the third is out."""

    def __init__(self, executor, act=lambda: None):
        self.executor, self.act, self.count = executor, act, 0

    def submit(self, job):
        future, self.count = self.executor.submit(job), self.count + 1
        if self.count == 3:
            self.act()
        return future


class Stalled(Executor):
    def __init__(self, cancels=False):
        self.cancels, self.futures = cancels, []

    def submit(self, job):
        self.futures.append(Future())
        if self.cancels:
            self.futures[-1].cancel()
        return self.futures[-1]


@pytest.mark.parametrize("n_jobs", [1, 2, 7])
def test_threads_give_identical_results(alone, short_slices, n_jobs):
    assert_same(regsubsets(*MEDIUM, None, nbest=3, n_jobs=n_jobs), alone)


def test_threads_select_the_same_terms(short_slices):
    keywords = {"nbest": 4, "groups": np.arange(90) * 2 // 3}
    expected = select(*noise(90), n_jobs=1, **keywords)
    assert_same(select(*noise(90), n_jobs=3, **keywords), expected)


def test_a_process_pool_gives_identical_results(alone, short_slices):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        executor = Counted(pool)
        assert_same(regsubsets(*MEDIUM, None, nbest=3, executor=executor), alone)
    assert executor.count > 10


def test_a_dask_cluster_gives_identical_results(alone, dask_client):
    assert_same(regsubsets(*MEDIUM, None, nbest=3, executor=dask_client.get_executor()), alone)


def test_losing_a_dask_worker_leaves_the_answer_right(alone, short_slices):
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        address, victim = client.run(os.getpid).popitem()
        executor = Counted(client.get_executor(), lambda: os.kill(victim, signal.SIGKILL))
        assert_same(regsubsets(*MEDIUM, None, nbest=3, executor=executor), alone)
        assert address not in client.nthreads()


def test_a_broken_executor_gives_an_error(short_slices):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        victim = pool.submit(os.getpid).result()
        with pytest.raises(BrokenProcessPool):
            regsubsets(*MEDIUM, None, executor=Counted(pool, lambda: os.kill(victim, signal.SIGKILL)))
    with ThreadPoolExecutor() as pool:
        pass
    with pytest.raises(RuntimeError, match="shutdown"):
        regsubsets(*MEDIUM, None, executor=pool)
    with pytest.raises(CancelledError):
        regsubsets(*MEDIUM, None, executor=Stalled(cancels=True))


def test_the_time_limit_holds_when_workers_never_answer(alone):
    executor = Stalled()
    fit = regsubsets(*MEDIUM, None, nbest=3, executor=executor, time_limit=0.3)
    assert_honest(fit, alone)
    assert not fit.optimal.all()
    assert executor.futures and all(future.cancelled() for future in executor.futures)


@pytest.mark.parametrize("closing_work", [frontier.CLOSING_WORK, 0])
def test_a_time_limit_gives_true_gaps(alone, short_slices, monkeypatch, closing_work):
    monkeypatch.setattr(frontier, "CLOSING_WORK", closing_work)
    fit = regsubsets(*MEDIUM, None, nbest=3, time_limit=0)
    assert_honest(fit, alone)
    assert fit.optimal[1] and not fit.optimal.all()
    assert "? Not proven best" in str(fit)


def test_a_time_limit_finds_constrained_models_of_every_size(short_slices):
    groups = np.arange(56) * 2 // 3
    best = regsubsets(*MEDIUM, None, groups=groups)
    assert_honest(regsubsets(*MEDIUM, None, groups=groups, time_limit=0), best)


@pytest.mark.filterwarnings("ignore::pyleaps.DependentColumnsWarning")
def test_a_time_limit_lists_every_size_of_a_large_hierarchy(hitters):
    fit, greedy = (regsubsets("Salary ~ .^2", hitters, 150, m, hierarchy=True, time_limit=0) for m in "ef")
    assert list(fit.size) == list(range(1, 151))
    assert (fit.rss <= greedy.rss * (1 + 1e-9)).all()


def test_a_time_limit_ends_an_endless_search_on_a_cluster(dask_client):
    fit = regsubsets(*ENDLESS, None, time_limit=0.5, executor=dask_client.get_executor())
    assert list(fit.size) == list(range(1, 141))
    assert not fit.optimal[40]


def test_an_ample_time_limit_proves_everything(alone):
    assert_same(regsubsets(*MEDIUM, None, nbest=3, time_limit=3600), alone)


@pytest.mark.parametrize("tolerance", [0.001, 0.05, 1.0])
def test_tolerance(alone, short_slices, tolerance):
    fit = regsubsets(*MEDIUM, None, nbest=3, tolerance=tolerance)
    assert_honest(fit, alone)
    assert 0 < fit.gap.max() <= tolerance * (1 + 1e-9)


@pytest.mark.filterwarnings("error::pyleaps.LongSearchWarning")
def test_a_search_of_days_says_so():
    with pytest.raises(LongSearchWarning, match=r"nvmax.*time_limit.*seqrep"):
        regsubsets(*noise(200), None)


@pytest.mark.parametrize(("progress", "is_shown"), [(True, True), (None, False), (False, False)])
@pytest.mark.parametrize("pool", [lambda: None, ThreadPoolExecutor], ids=["threads", "executor"])
def test_progress_stays_out_of_logs_unless_asked_for(pool, progress, is_shown, capsys, monkeypatch):
    monkeypatch.setattr(watch, "QUIET_SECONDS", 0)
    monkeypatch.setattr("pyleaps.progress.DELAY_SECONDS", 0)
    regsubsets(*ENDLESS, None, time_limit=0.5, progress=progress, executor=pool())
    output = capsys.readouterr()
    assert ("Searching" in output.err, output.out) == (is_shown, "")


@pytest.mark.parametrize("executor", ["None", "futures.ProcessPoolExecutor(2)"])
def test_ctrl_c_stops_a_search(executor):
    script = f"""if True:
        import numpy as np, pyleaps
        from concurrent import futures
        x = np.random.default_rng(0).standard_normal((300, 141))
        try:
            pyleaps.regsubsets(x[:, 1:], x[:, :70].sum(axis=1), None, progress=True, executor={executor})
        except KeyboardInterrupt:
            print(pyleaps.regsubsets(x[:, 1:], x[:, 1], 1).rss[1])
    """
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, stderr=-1, text=True) as process:
        killer = threading.Timer(300, process.kill)
        killer.start()
        assert any("Searching" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        printed, _ = process.communicate()
        killer.cancel()
    assert (printed, process.returncode) == ("0.0\n", 0)
