"""What numba makes of `hmm_tui.compute.narrow`: LLVM's portable vectors, for any processor."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from hmm_tui.compute import narrow
from hmm_tui.compute.narrow import BYTES, SINGLES
from hmm_tui.compute.simd_compiled import call_intrinsic, compiled_as, reduce_vector

_BYTE, _INDEX, _WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_SINGLES = ir.VectorType(ir.FloatType(), SINGLES)
_BYTES = ir.VectorType(_BYTE, BYTES)
_FLAGS = ["contract"]

_NumbaSingles = type("NumbaSingles", (types.Type,), {})
_NumbaBytes = type("NumbaBytes", (types.Type,), {})
_NUMBA_SINGLES, _NUMBA_BYTES = _NumbaSingles("singles"), _NumbaBytes("bytes128")
_ROW = (types.Array, types.Integer)

register_model(_NumbaSingles)(lambda manager, kind: models.PrimitiveModel(manager, kind, _SINGLES))
register_model(_NumbaBytes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _BYTES))


def _repeat(builder: Any, number: Any, kind: Any) -> Any:
    single = builder.insert_element(ir.Constant(kind, None), number, _INDEX(0))
    firsts = ir.Constant(ir.VectorType(_INDEX, kind.count), None)
    return builder.shuffle_vector(single, single, firsts)


@compiled_as(narrow.load, _NUMBA_SINGLES, *_ROW, indices=1)
def _load(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _SINGLES.as_pointer()), align=4)


@compiled_as(narrow.store, types.none, *_ROW, _NumbaSingles, indices=1)
def _store(builder: Any, address: Any, vector: Any) -> None:
    builder.store(vector, builder.bitcast(address, _SINGLES.as_pointer()), align=4)


@compiled_as(narrow.spread, _NUMBA_SINGLES, types.Float)
def _spread(builder: Any, number: Any) -> Any:
    return _repeat(builder, builder.fptrunc(number, ir.FloatType()), _SINGLES)


@compiled_as(narrow.shift, _NUMBA_SINGLES, _NumbaSingles, types.Integer)
def _shift(builder: Any, vector: Any, places: Any) -> Any:
    """`places` is a constant in every kernel, so the compiler keeps only one of the shuffles."""
    result = zeros = ir.Constant(_SINGLES, None)
    for count in (1, 2, 4, 8):
        picks = list(range(SINGLES - count, 2 * SINGLES - count))
        mask = ir.Constant(ir.VectorType(_INDEX, SINGLES), picks)
        is_meant = builder.icmp_signed("==", places, places.type(count))
        result = builder.select(is_meant, builder.shuffle_vector(zeros, vector, mask), result)
    return result


@compiled_as(operator.add, _NUMBA_SINGLES, _NumbaSingles, _NumbaSingles)
def _add(builder: Any, first: Any, second: Any) -> Any:
    return builder.fadd(first, second, flags=_FLAGS)


@compiled_as(operator.mul, _NUMBA_SINGLES, _NumbaSingles, _NumbaSingles)
def _multiply(builder: Any, first: Any, second: Any) -> Any:
    return builder.fmul(first, second, flags=_FLAGS)


@compiled_as(narrow.total, types.float64, _NumbaSingles)
def _total(builder: Any, vector: Any) -> Any:
    return builder.fpext(reduce_vector(builder, vector, _add), ir.DoubleType())


@compiled_as(narrow.load_bytes, _NUMBA_BYTES, *_ROW, types.Integer)
def _load_bytes(builder: Any, address: Any) -> Any:
    return builder.load(builder.bitcast(address, _BYTES.as_pointer()), align=1)


@compiled_as(narrow.spread_byte, _NUMBA_BYTES, types.Integer)
def _spread_byte(builder: Any, number: Any) -> Any:
    return _repeat(builder, builder.trunc(number, _BYTE), _BYTES)


@compiled_as(narrow.add_bytes, _NUMBA_BYTES, _NumbaBytes, _NumbaBytes)
def _add_bytes(builder: Any, first: Any, second: Any) -> Any:
    return call_intrinsic(builder, f"llvm.sadd.sat.v{BYTES}i8", first, second, result=_BYTES)


@compiled_as(narrow.larger_bytes, _NUMBA_BYTES, _NumbaBytes, _NumbaBytes)
def _larger_bytes(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.icmp_signed(">", first, second), first, second)


@compiled_as(narrow.largest_byte, types.int64, _NumbaBytes)
def _largest_byte(builder: Any, vector: Any) -> Any:
    return builder.sext(reduce_vector(builder, vector, _larger_bytes), _WORD)
