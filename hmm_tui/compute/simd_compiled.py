"""What numba makes of `hmm_tui.compute.simd`: LLVM's portable vectors, for any processor."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, overload, register_model, type_callable

from hmm_tui.compute import simd
from hmm_tui.compute.simd import WIDTH

Emit = Callable[..., Any]

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
# An operation with no flags is given the kernel's, whose reordering would undo _exp's rounding.
_FLAGS = ["contract"]

_NumbaVector = type("NumbaVector", (types.Type,), {})
_NUMBA_VECTOR = _NumbaVector("vector")
_PLACE = (types.Array, types.Integer, types.Integer, types.Integer)

register_model(_NumbaVector)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def compiled_as(
    function: Any, result: Any, *parameters: Any, indices: int = 2
) -> Callable[[Emit], Emit]:
    """Registers `emit(builder, *arguments)`. An array and its `indices` come as one address."""

    def typer(*arguments: Any) -> Any:
        fits = len(arguments) == len(parameters) and all(map(isinstance, arguments, parameters))
        return result if fits else None

    # numba reads the typer's signature, so it needs as many plain parameters as the function has.
    typers = {
        1: lambda a: typer(a),
        2: lambda a, b: typer(a, b),
        3: lambda a, b, c: typer(a, b, c),
        4: lambda a, b, c, d: typer(a, b, c, d),
        5: lambda a, b, c, d, e: typer(a, b, c, d, e),
    }
    type_callable(function)(lambda context: typers[len(parameters)])

    def register(emit: Emit) -> Emit:
        def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            if parameters[0] is types.Array:
                kind = signature.args[0]
                array = context.make_array(kind)(context, builder, arguments[0])
                place = [builder.sext(index, _WORD) for index in arguments[1 : 1 + indices]]
                place += [_WORD(0)] * (kind.ndim - indices)
                first = cgutils.get_item_pointer(context, builder, kind, array, place)
                arguments = (
                    builder.bitcast(first, _VECTOR.as_pointer()),
                    *arguments[1 + indices :],
                )
            value = emit(builder, *arguments)
            return context.get_dummy_value() if result is types.none else value

        lower_builtin(function, *parameters)(lower)
        return emit

    return register


def _chunks(count: Any) -> Any:
    def chunks(count: Any) -> Any:
        return range(0, count, WIDTH)

    return chunks


overload(simd.chunks, inline="always")(_chunks)


@compiled_as(simd.spread, _NUMBA_VECTOR, types.Float)
def _spread(builder: Any, number: Any) -> Any:
    empty = ir.Constant(ir.VectorType(number.type, WIDTH), None)
    single = builder.insert_element(empty, number, _INDEX(0))
    return builder.shuffle_vector(single, empty, ir.Constant(ir.VectorType(_INDEX, WIDTH), None))


def _is_among_first(builder: Any, count: Any) -> Any:
    numbers = ir.Constant(ir.VectorType(_WORD, WIDTH), list(range(WIDTH)))
    return builder.icmp_signed("<", numbers, _spread(builder, count))


def call_intrinsic(builder: Any, name: str, *arguments: Any, result: Any = _VECTOR) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


@compiled_as(simd.load, _NUMBA_VECTOR, *_PLACE)
def _load(builder: Any, address: Any, count: Any) -> Any:
    return builder.load(address, align=8)


@compiled_as(simd.load_within, _NUMBA_VECTOR, *_PLACE)
def _load_within(builder: Any, address: Any, count: Any) -> Any:
    mask, zeros = _is_among_first(builder, count), ir.Constant(_VECTOR, None)
    return call_intrinsic(
        builder, f"llvm.masked.load.v{WIDTH}f64.p0", address, _INDEX(8), mask, zeros
    )


@compiled_as(simd.store, types.none, *_PLACE, _NumbaVector)
def _store(builder: Any, address: Any, count: Any, vector: Any) -> None:
    builder.store(vector, address, align=8)


@compiled_as(simd.prefetch, types.none, *_PLACE)
@compiled_as(simd.prefetch_one, types.none, types.Array, types.Integer, indices=1)
def _prefetch(builder: Any, address: Any, *count: Any) -> None:
    for_reading, into_every_cache, as_data = _INDEX(0), _INDEX(3), _INDEX(1)
    arguments = address, for_reading, into_every_cache, as_data
    call_intrinsic(builder, "llvm.prefetch.p0", *arguments, result=ir.VoidType())


@compiled_as(simd.keep_first, _NUMBA_VECTOR, _NumbaVector, types.Integer, types.Float)
def _keep_first(builder: Any, vector: Any, count: Any, filler: Any) -> Any:
    return builder.select(_is_among_first(builder, count), vector, _spread(builder, filler))


@compiled_as(operator.add, _NUMBA_VECTOR, _NumbaVector, _NumbaVector)
def _add(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second, flags=_FLAGS)


@compiled_as(operator.sub, _NUMBA_VECTOR, _NumbaVector, _NumbaVector)
def _subtract(builder: Any, first: Any, second: Any) -> Any:
    return builder.fsub(first, second, flags=_FLAGS)


@compiled_as(operator.mul, _NUMBA_VECTOR, _NumbaVector, _NumbaVector)
def _multiply(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second, flags=_FLAGS)


@compiled_as(simd.larger, _NUMBA_VECTOR, _NumbaVector, _NumbaVector)
def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def reduce_vector(builder: Any, vector: Any, combine: Emit) -> Any:
    while (half := vector.type.count // 2) > 0:
        picks = (range(half), range(half, 2 * half))
        masks = (ir.Constant(ir.VectorType(_INDEX, half), list(pick)) for pick in picks)
        vector = combine(builder, *(builder.shuffle_vector(vector, vector, mask) for mask in masks))
    return builder.extract_element(vector, _INDEX(0))


@compiled_as(simd.total, types.float64, _NumbaVector)
def _total(builder: Any, vector: Any) -> Any:
    return reduce_vector(builder, vector, _add)


@compiled_as(simd.largest, types.float64, _NumbaVector)
def _largest(builder: Any, vector: Any) -> Any:
    return reduce_vector(builder, vector, _larger)


@compiled_as(simd.any_below, types.boolean, _NumbaVector, types.Integer, types.Float)
def _any_below(builder: Any, vector: Any, count: Any, bound: Any) -> Any:
    below = builder.fcmp_ordered("<", vector, _spread(builder, bound))
    bits = builder.bitcast(builder.and_(below, _is_among_first(builder, count)), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@compiled_as(simd.exp, _NUMBA_VECTOR, _NumbaVector)
def _exp(builder: Any, power: Any) -> Any:
    """e^x = 2^k × e^r with |r| ≤ ln 2 / 2, where 14 terms of the series reach full precision."""

    def every(number: float) -> Any:
        return ir.Constant(_VECTOR, [number] * WIDTH)

    def times_plus(first: Any, second: Any, third: Any) -> Any:
        return _add(builder, _multiply(builder, first, second), third)

    # Adding this rounds to a whole number, and leaves k + 1023, an exponent, in the low bits.
    rounder = every(1.5 * 2**52 + 1023)
    rounded = times_plus(power, every(1 / math.log(2)), rounder)
    k = _subtract(builder, rounded, rounder)
    rest = power
    for part_of_log_2 in (0.693145751953125, 1.4286068203094173e-06):
        rest = times_plus(k, every(-part_of_log_2), rest)
    series = every(1 / math.factorial(13))
    for degree in reversed(range(13)):
        series = times_plus(series, rest, every(1 / math.factorial(degree)))
    words = ir.VectorType(_WORD, WIDTH)
    exponent = builder.shl(builder.bitcast(rounded, words), ir.Constant(words, [52] * WIDTH))
    result = _multiply(builder, series, builder.bitcast(exponent, _VECTOR))
    return builder.select(builder.fcmp_ordered(">", power, every(-707.0)), result, every(0.0))
