"""The kernel, compiled by Numba. Importing this module takes a few tenths of a second."""

from contextlib import suppress
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any

import numba
from numba.extending import register_jitable

from pyleaps.search.kernel import lanes_llvm, layout, tree
from pyleaps.search.kernel.marks import IS_INLINED

# The kernel allocates nothing, so it needs no reference counts; they would cost more than a small node.
OPTIONS = {"error_model": "numpy", "_nrt": False}


def _entry_point() -> Any:
    for function, is_inlined in IS_INLINED.items():
        register_jitable(forceinline=is_inlined, no_cfunc_wrapper=True, **OPTIONS)(function)
    files = sorted({getfile(source) for source in (*IS_INLINED, lanes_llvm, layout)})
    digest = sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()

    def explore(task: Any, board: Any, stack: Any, waiting: Any, n: int, budget: float, is_start: bool) -> int:
        digest  # noqa: B018  (Numba's cache watches this file and this closure, but not the kernel's files)
        return tree.explore(task, board, stack, waiting, n, budget, is_start)

    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **OPTIONS)(explore)
    with suppress(RuntimeError):  # raised where no folder can be written
        compiled.enable_caching()
    return compiled


explore = _entry_point()


def load(task: Any, may_compile: bool) -> bool:
    return True
