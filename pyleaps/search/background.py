"""Threads that never stand between the user and Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from threading import Thread
from typing import Any, TypeVar

Result = TypeVar("Result")

TICK_SECONDS = 0.1  # on Windows, and in notebooks, Ctrl-C only arrives between waits


class Background(Executor):
    """A thread for each job. Unlike a pool's threads, these do not hold up Python's exit."""

    def submit(self, job: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(job(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        Thread(target=run, name="pyleaps", daemon=True).start()
        return future


def interruptibly(job: Callable[[], Result]) -> Result:
    """Wait for a job that Ctrl-C could not otherwise reach, such as compiled code."""
    future = Background().submit(job)
    while not future.done():
        wait([future], TICK_SECONDS)
    return future.result()
