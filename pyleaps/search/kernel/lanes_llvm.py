"""The functions of `lanes.py` as vector instructions. LLVM splits them up for narrower processors."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from pyleaps.search.kernel import lanes
from pyleaps.search.kernel.lanes import WIDTH

VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
FUSE = ["contract"]


class LanesType(types.Type):
    """Numba's name for lanes in a register."""


LANES = LanesType("lanes")


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, VECTOR)


def instruction(function: Any, result: Any, *parameters: Any) -> Callable[[Any], None]:
    """Compile calls of `function` with `emit(builder, *arguments)`.

    A number passed for lanes fills all of them, and an array arrives as the address of its data.
    """

    def register(emit: Any) -> None:
        @infer_global(function)
        class Typing(AbstractTemplate):
            key = function

            def generic(self, given: tuple[Any, ...], _: Any) -> Any:
                return result(*given) if function.__module__ == lanes.__name__ or LANES in given else None

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            def convert(value: Any, given: Any, wanted: Any) -> Any:
                if wanted is types.Array:
                    return context.make_array(given)(context, builder, value).data
                if wanted is LANES and given != LANES:
                    return _repeat(builder, context.cast(builder, value, given, types.float64))
                return context.cast(builder, value, given, wanted)

            emitted = emit(builder, *map(convert, values, signature.args, parameters))
            return context.get_dummy_value() if result is types.void else emitted

        if function.__module__ == lanes.__name__:
            lower_builtin(function, types.VarArg(types.Any))(lower)
        else:
            for kinds in [(LANES,), (LANES, LANES), (LANES, types.Number), (types.Number, LANES)]:
                lower_builtin(function, *kinds)(lower)

    return register


def _shuffle(builder: Any, vector: Any, positions: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), WIDTH)(positions))


def _repeat(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, WIDTH)(ir.Undefined)
    return _shuffle(builder, builder.insert_element(empty, value, ir.IntType(32)(0)), [0] * WIDTH)


def _address(builder: Any, data: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(data, [start]), VECTOR.as_pointer())


def _fold(builder: Any, vector: Any, combine: Any) -> Any:
    for half in (4, 2, 1):
        vector = combine(vector, _shuffle(builder, vector, [i ^ half for i in range(WIDTH)]))
    return builder.extract_element(vector, ir.IntType(32)(0))


def _intrinsic(builder: Any, name: str, vector: Any) -> Any:
    signature = ir.FunctionType(VECTOR, [VECTOR])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, [vector])


instruction(abs, LANES, LANES)(lambda build, vector: _intrinsic(build, "fabs", vector))
instruction(lanes.root, LANES, LANES)(lambda build, vector: _intrinsic(build, "sqrt", vector))
instruction(operator.add, LANES, LANES, LANES)(lambda build, a, b: build.fadd(a, b, flags=FUSE))
instruction(operator.sub, LANES, LANES, LANES)(lambda build, a, b: build.fsub(a, b, flags=FUSE))
instruction(operator.mul, LANES, LANES, LANES)(lambda build, a, b: build.fmul(a, b, flags=FUSE))
instruction(operator.truediv, LANES, LANES, LANES)(lambda build, a, b: build.fdiv(a, b))
instruction(lanes.product, LANES, LANES, LANES)(lambda build, a, b: build.fmul(a, b))
instruction(lanes.spread, LANES, LANES)(lambda build, value: value)
instruction(lanes.total, types.float64, LANES)(lambda build, vector: _fold(build, vector, build.fadd))


@instruction(lanes.load, LANES, types.Array, types.int64)
def _load(builder: Any, data: Any, start: Any) -> Any:
    return builder.load(_address(builder, data, start), align=8)


@instruction(lanes.store, types.void, types.Array, types.int64, LANES)
def _store(builder: Any, data: Any, start: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, data, start), align=8)


@instruction(lanes.if_less, LANES, LANES, LANES, LANES, LANES)
def _if_less(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), then, otherwise)


@instruction(lanes.leading, LANES, LANES, LANES, LANES)
def _leading(builder: Any, vector: Any, count: Any, padding: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", VECTOR(list(range(WIDTH))), count), vector, padding)


@instruction(lanes.peak, types.float64, LANES)
def _peak(builder: Any, vector: Any) -> Any:
    return _fold(builder, vector, lambda a, b: builder.select(builder.fcmp_ordered("<", a, b), b, a))


@instruction(lanes.less_bits, types.int64, LANES, LANES)
def _less_bits(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(WIDTH))
    return builder.zext(bits, ir.IntType(64))
