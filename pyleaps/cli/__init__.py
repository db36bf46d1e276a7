"""The `pyleaps` command."""

import gc
import io
import os
import sys
import warnings
from typing import Any

from pyleaps.cli.arguments import parse
from pyleaps.errors import PyleapsError

# What a shell reports for a program stopped by these signals.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: list[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            arguments, keywords = parse(argv)
            from pyleaps.cli.run import run  # pandas loads here, so that --help answers at once

            run(arguments, keywords)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit
        return _PIPE_CLOSED
    except Exception as error:
        expected = isinstance(error, PyleapsError | OSError)
        print("pyleaps: error:", error if expected else repr(error), file=sys.stderr)
        return 1
    return 0


def script() -> int:
    """`main` in a process of its own, which spares the garbage collector the libraries' many objects."""
    gc.set_threshold(200_000)
    status = main()
    if status == _INTERRUPTED:
        os._exit(status)  # a search or the compiler may still be running on another thread
    gc.freeze()
    return status


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print("pyleaps: warning:", " ".join(str(message).split()), file=sys.stderr)
