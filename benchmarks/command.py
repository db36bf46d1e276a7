"""The command on Hitters as a whole process: with nothing compiled, and once the search is on disk."""

import harness  # isort: skip

import os
import subprocess
import sys
import tempfile
from functools import partial

SEARCH = [sys.executable, "-m", "pyleaps", "Salary ~ .", harness.HITTERS, "--nvmax", "19"]
LARGER = [sys.executable, "-m", "pyleaps", "Salary ~ .^2", harness.HITTERS, "--nvmax", "3"]
IN_R = f"""library(leaps); d <- read.csv("{harness.HITTERS.as_posix()}", row.names = 1)
    summary(regsubsets(Salary ~ ., d, nvmax = 19))"""


def rows():
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        run = partial(subprocess.run, env=env, check=True, capture_output=True, text=True)
        jobs = {
            "Hitters, first run": (SEARCH, 1e-9),
            "a larger search, first run: compiles": (LARGER, 1e-9),
            "that search again": (LARGER, 3),
            "Hitters again": (SEARCH, 3),
            "Hitters in Rscript": ([harness.RSCRIPT, "-e", IN_R.replace("\n", ";")], 3),
        }
        printed = {}
        for name, (command, seconds) in jobs.items():
            took, printed[name] = harness.best_time(partial(run, command), seconds)
            yield name, harness.seconds(took)
    tables = [
        [line for line in printed[name].stdout.splitlines() if '"' in line[8:]] for name in list(jobs)[3:]
    ]
    assert tables[0][-19:] == tables[1][-19:]


def main():
    harness.print_table(["whole process", "time"], rows())


if __name__ == "__main__":
    main()
