"""The code that numba emits for what lanes.py declares.

No instruction of any one CPU is named here: LLVM picks the best that the machine has.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial

from llvmlite import ir
from llvmlite.ir import IRBuilder, Value
from numba import extending, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.types import Array, Integer, IntegerLiteral, Type
from numba.core.typing import Signature

from cardfold.compiled.jit import Code, Definition, intrinsic

INDEX = ir.IntType(32)
WORD = ir.IntType(64)
ON_WORDS = types.int64(types.int64)


class Vector(Type):
    def __init__(self, dtype: Type, width: int) -> None:
        self.dtype, self.width = dtype, width
        self.llvm = ir.VectorType(ir.IntType(vars(dtype)["bitwidth"]), width)
        super().__init__(f"Vector({dtype}, {width})")


@extending.register_model(Vector)
class VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: DataModelManager, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


@intrinsic
def load(array: Array, start: Integer, width: Integer) -> Definition | None:
    """array[start : start + width], for a constant width. Arrays count as flat."""
    if not isinstance(width, IntegerLiteral):
        return None
    vector = Vector(array.dtype, width.literal_value)

    def emit(code: Code, items: Value, first: Value, _: Value) -> Value:
        address = _address(code, array, items, first, vector.width)
        return code.builder.load(address, typ=vector.llvm, align=1)

    return vector(array, types.intp, width), emit


@intrinsic
def store(array: Array, start: Integer, vector: Vector) -> Definition:
    """array[start : start + width] = vector, cut down to the size of the array's items."""
    narrow = Vector(array.dtype, vector.width).llvm

    def emit(code: Code, items: Value, first: Value, lanes: Value) -> None:
        address = _address(code, array, items, first, vector.width)
        value = lanes if narrow == vector.llvm else code.builder.trunc(lanes, narrow)
        code.builder.store(value, code.builder.bitcast(address, narrow.as_pointer()), align=1)

    return types.void(array, types.intp, vector), emit


@intrinsic
def widen(vector: Vector) -> Definition:
    """Signed lanes, as 32 bits each."""
    wide = Vector(types.int32, vector.width)
    return wide(vector), lambda code, lanes: code.builder.sext(lanes, wide.llvm)


@intrinsic
def nibbles(bits: Integer) -> Definition:
    """The lowest eight groups of four bits, as a byte each."""
    pairs = Vector(types.int8, 4).llvm

    def emit(code: Code, word: Value) -> Value:
        both = code.builder.bitcast(code.builder.trunc(word, INDEX), pairs)
        low = code.builder.and_(both, pairs([15] * 4))
        high = code.builder.lshr(both, pairs([4] * 4))
        return _shuffle(code, low, high, [0, 4, 1, 5, 2, 6, 3, 7])

    return Vector(types.int8, 8)(types.int64), emit


@intrinsic
def gather(array: Array, indices: Vector) -> Definition:
    """array[indices], in lanes as large as those of the indices."""

    def item(code: Code, items: Value, index: Value) -> Value:
        address = _address(code, array, items, code.builder.zext(index, WORD), 1)
        return code.builder.zext(code.builder.load(address), indices.llvm.element)

    return indices(array, indices), partial(_map, item)


@intrinsic
def permute(vector: Vector, indices: Vector) -> Definition:
    """vector[indices], which is one instruction on most CPUs."""
    return vector(vector, vector), partial(_map, lambda c, *args: c.builder.extract_element(*args))


@intrinsic
def roll(vector: Vector, group: Integer) -> Definition | None:
    """Each group of so many lanes, turned round by one. The number is a constant."""
    if not isinstance(group, IntegerLiteral):
        return None
    size = group.literal_value
    order = [lane - lane % size + (lane + 1) % size for lane in range(vector.width)]
    return vector(vector, group), lambda code, lanes, _: _shuffle(code, lanes, lanes, order)


@intrinsic
def interleave(left: Vector, right: Vector) -> Definition:
    """left[0], right[0], left[1], right[1], … as two vectors."""
    order = [lane + side for lane in range(left.width) for side in (0, left.width)]
    return _rearrange(left, [order[: left.width], order[left.width :]])


@intrinsic
def separate(left: Vector, right: Vector) -> Definition:
    """The reverse of `interleave`: the even lanes of both vectors, and the odd ones."""
    return _rearrange(left, [list(range(first, 2 * left.width, 2)) for first in (0, 1)])


@intrinsic
def where(bits: Integer, chosen: Vector, other: Vector | Integer) -> Definition:
    """`chosen` in the lanes whose bit is set, and `other` in the rest."""

    def emit(code: Code, word: Value, if_set: Value, if_clear: Value) -> Value:
        mask = code.builder.trunc(word, ir.IntType(chosen.width))
        mask = code.builder.bitcast(mask, ir.VectorType(ir.IntType(1), chosen.width))
        return code.builder.select(mask, if_set, _spread(code, if_clear, other, chosen))

    return chosen(types.int64, chosen, other), emit


@intrinsic
def lesser(left: Vector, right: Vector) -> Definition:
    """The smaller of the two, in each lane."""

    def emit(code: Code, *both: Value) -> Value:
        return code.builder.select(code.builder.icmp_unsigned("<", *both), *both)

    return left(left, left), emit


@intrinsic
def least(vector: Vector) -> Definition:
    """The smallest lane."""

    def emit(code: Code, lanes: Value) -> Value:
        name = f"llvm.vector.reduce.umin.v{vector.width}i{vector.llvm.element.width}"
        kind = ir.FunctionType(vector.llvm.element, [vector.llvm])
        reduce = cgutils.get_or_insert_function(code.builder.module, kind, name)
        return code.builder.call(reduce, [lanes])

    return vector.dtype(vector), emit


@intrinsic
def signed(number: Integer) -> Definition:
    """As an int64. numba mixes that with a uint64 badly, and compiles a callee for each type."""
    return ON_WORDS, lambda code, word: word


@intrinsic
def count_bits(bits: Integer) -> Definition:
    """How many bits are set."""
    return ON_WORDS, lambda code, word: code.builder.ctpop(word)


@intrinsic
def lowest_bit(bits: Integer) -> Definition:
    """The position of the lowest bit that is set, or 64."""
    return ON_WORDS, lambda code, word: code.builder.cttz(word, cgutils.false_bit)


def _address(code: Code, kind: Array, items: Value, start: Value, width: int) -> Value:
    """Of a run of items in a contiguous array. It heeds NUMBA_BOUNDSCHECK, as indexing does."""
    array = code.context.make_array(kind)(*code, items)
    if code.context.enable_boundscheck:
        for index in start, code.builder.add(start, WORD(width - 1)):
            cgutils.do_boundscheck(*code, index, array.nitems)
    return code.builder.gep(array.data, [start])


def _map(
    item: Callable[[Code, Value, Value], Value], code: Code, source: Value, indices: Value
) -> Value:
    result = indices
    for lane in map(INDEX, range(indices.type.count)):
        found = item(code, source, code.builder.extract_element(indices, lane))
        result = code.builder.insert_element(result, found, lane)
    return result


def _shuffle(code: Code, left: Value, right: Value, order: list[int]) -> Value:
    return code.builder.shuffle_vector(left, right, ir.VectorType(INDEX, len(order))(order))


def _rearrange(vector: Vector, orders: list[list[int]]) -> Definition:
    """Two vectors, each a choice from the lanes of two others."""
    pair = types.UniTuple(vector, 2)

    def emit(code: Code, left: Value, right: Value) -> Value:
        parts = [_shuffle(code, left, right, order) for order in orders]
        return code.context.make_tuple(code.builder, pair, parts)

    return pair(vector, vector), emit


def _spread(code: Code, value: Value, kind: Type, vector: Vector) -> Value:
    """A number in every lane. A vector stays as it is."""
    if kind == vector:
        return value
    number = code.context.cast(code.builder, value, kind, vector.dtype)
    first = code.builder.insert_element(vector.llvm(None), number, INDEX(0))
    return _shuffle(code, first, first, [0] * vector.width)


def _define(
    function: object, emit: Callable[[IRBuilder, Value, Value], Value], result: Type | None = None
) -> None:
    """Teach numba a function of a vector and either its like or a number."""

    def result_type(left: Type, right: Type) -> Type | None:
        fits = isinstance(left, Vector) and (right == left or isinstance(right, Integer))
        return (result or left) if fits else None

    def lower(
        context: BaseContext, builder: IRBuilder, of: Signature, args: Sequence[Value]
    ) -> Value:
        left, right = of.args
        return emit(builder, args[0], _spread(Code(context, builder), args[1], right, left))

    extending.type_callable(function)(lambda context: result_type)
    for right in Vector, Integer:
        extending.lower_builtin(function, Vector, right)(lower)


def _compare(sign: str, builder: IRBuilder, left: Value, right: Value) -> Value:
    mask = builder.icmp_unsigned(sign, left, right)
    return builder.zext(builder.bitcast(mask, ir.IntType(left.type.count)), WORD)


for name in ("add", "sub", "mul", "and_", "or_", "xor"):
    _define(getattr(operator, name), getattr(IRBuilder, name))
_define(operator.lshift, IRBuilder.shl)
_define(operator.rshift, IRBuilder.lshr)
for name, sign in (("eq", "=="), ("ne", "!="), ("lt", "<"), ("gt", ">")):
    _define(getattr(operator, name), partial(_compare, sign), types.int64)
