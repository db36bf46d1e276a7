"""The kernel, compiled by Numba. Importing this module takes a few tenths of a second.

Numba would optimise each function once on its own and again inside every caller, which for a kernel this
deep takes a minute. Here all functions are translated into one library, and that is optimised once.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from inspect import getfile
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core import event
from numba.core.compiler import Compiler, Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from pyleaps.search.kernel import lanes, lanes_llvm, layout, scratch, tree
from pyleaps.search.kernel.marks import IS_INLINED


@cache
def _library() -> Any:
    library = cpu_target.target_context.codegen().create_library("pyleaps")
    library.enable_object_caching()
    return library


class _IntoLibrary(Compiler):
    def __init__(self, typing_context: Any, target_context: Any, _: Any, *rest: Any) -> None:
        super().__init__(typing_context, target_context, _library(), *rest)


@cache
def _translated(function: Callable[..., Any], kinds: tuple[Any, ...]) -> Any:
    flags: Any = Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    # The kernel allocates nothing, so it needs no reference counts; they would cost more than a small node.
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", IS_INLINED[function]
    contexts = cpu_target.typing_context, cpu_target.target_context
    return compile_extra(*contexts, function, kinds, None, flags, {}, library=_library())


def _make_callable(function: Callable[..., Any]) -> None:
    @infer_global(function)
    class Typing(AbstractTemplate):
        key = function

        def generic(self, given: tuple[Any, ...], _: Any) -> Any:
            kinds = (types.int64 if isinstance(k, types.Integer) else types.unliteral(k) for k in given)
            return _translated(function, tuple(kinds)).signature

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        description = _translated(function, signature.args).fndesc
        if function is not tree.explore:
            return context.call_internal(builder, description, signature, values)
        # Hidden functions need no code of their own once they are inlined, and this one needs no copy.
        for other in _library().get_defined_functions():
            if other.name != description.llvm_func_name:
                other.linkage = "internal"
        callee, kinds = context.declare_function(builder.module, description), signature.args
        return context.call_conv.call_function(builder, callee, types.int64, kinds, values, ("noinline",))[1]


def _entry_point() -> Any:
    for function in IS_INLINED:
        _make_callable(function)
    files = sorted({*map(getfile, IS_INLINED), *map(getfile, (lanes, lanes_llvm, layout, scratch))})
    digest = sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()

    def explore(task: Any, board: Any, stack: Any, waiting: Any, n: int, budget: float, mode: int) -> int:
        digest  # noqa: B018  (Numba's cache watches this file and this closure, but not the kernel's files)
        return tree.explore(task, board, stack, waiting, n, budget, mode)

    options: dict[str, Any] = {"nogil": True, "no_cfunc_wrapper": True, "_nrt": False}
    compiled = numba.njit(pipeline_class=_IntoLibrary, **options)(explore)
    with suppress(RuntimeError):  # raised where no folder can be written
        compiled.enable_caching()
    return compiled


explore = _entry_point()


class _NotOnDisk(Exception):
    pass


class _BeforeCompiling(event.Listener):
    def __init__(self, may_compile: bool) -> None:
        self.may_compile = may_compile

    def on_start(self, start: Any) -> None:
        if start.data["dispatcher"] is not explore:
            return
        if not self.may_compile:
            raise _NotOnDisk
        future = (
            "This happens only once."
            if explore.stats.cache_path
            else "To do this only once, set NUMBA_CACHE_DIR to a folder that can be written."
        )
        print(f"pyleaps is compiling its search, which takes 10 to 30 seconds. {future}", file=sys.stderr)

    def on_end(self, end: Any) -> None:
        pass


def load(arguments: tuple[Any, ...], may_compile: bool) -> bool:
    """Make `explore` ready for arguments like these, from Numba's cache if possible. Return whether it is."""
    with suppress(_NotOnDisk), event.install_listener("numba:compile", _BeforeCompiling(may_compile)):
        explore.compile(tuple(map(numba.typeof, arguments)))
    return bool(explore.signatures)
