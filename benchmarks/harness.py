"""Timing in Python and in R, on one thread, in the same run. Import this before NumPy."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"

ROOT = Path(__file__).resolve().parent.parent
HITTERS = ROOT / "data" / "Hitters.csv"
RSCRIPT = os.environ.get("RSCRIPT", "Rscript")

# Repeats a quick job until the clock's resolution stops mattering, as `best_time` does.
R_TIMER = """
best_time <- function(job, seconds = 1) {
  best <- Inf; spent <- 0
  while (spent < seconds) {
    start <- Sys.time(); job(); took <- as.numeric(Sys.time() - start, units = "secs")
    best <- min(best, took); spent <- spent + took
  }
  best
}
"""


def best_time(job, seconds=1.0):
    """The shortest wall time of `job()`, repeated for about `seconds`, and its last result."""
    best, spent = float("inf"), 0.0
    while spent < seconds:
        start = time.perf_counter()
        result = job()
        took = time.perf_counter() - start
        best, spent = min(best, took), spent + took
    return best, result


def run_r(code, **arrays):
    """Run R code with leaps, `best_time` and the given float arrays; return the numbers it prints."""
    if not shutil.which(RSCRIPT):
        sys.exit(f"{RSCRIPT} not found. Install R with leaps, or name its Rscript in RSCRIPT.")
    with tempfile.TemporaryDirectory() as folder:
        lines = ["suppressMessages(library(leaps)); options(digits = 15)", R_TIMER]
        for name, values in arrays.items():
            values.T.astype(float).tofile(Path(folder, name))
            lines.append(f'{name} <- readBin("{name}", "double", {values.size})')
            if values.ndim == 2:
                lines.append(f"dim({name}) <- c{values.shape}")
        Path(folder, "job.R").write_text("\n".join([*lines, code]))
        printed = subprocess.run(
            [RSCRIPT, "job.R"], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
        )
    return [float(word) for word in printed.stdout.split()]


def in_new_process(job, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(job, *arguments).result()


def peak_megabytes():
    """Of this process, on Linux; NaN elsewhere. `getrusage` would count the parent's peak too."""
    if sys.platform != "linux":
        return float("nan")
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def print_table(header, rows):
    """A Markdown table, printed row by row as the figures come."""
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def seconds(value):
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"
