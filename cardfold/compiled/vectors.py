"""The code that numba emits for what lanes.py declares.

No instruction of any one CPU is named here: LLVM picks the best that the machine has. Nearly all is
`Any`, as the arguments are numba's types and llvmlite's builders, which have no annotations.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

Definition = tuple[Any, Callable[..., Any]]  # a signature, and what emits the code

intrinsic: Callable[[Callable[..., Definition | None]], Callable[..., Any]]
intrinsic = extending.intrinsic(prefer_literal=True)

INDEX = ir.IntType(32)
WORD = ir.IntType(64)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, width: int) -> None:
        self.dtype, self.width = dtype, width
        self.llvm = ir.VectorType(ir.IntType(dtype.bitwidth), width)
        super().__init__(f"Vector({dtype}, {width})")


@extending.register_model(Vector)
class VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


@intrinsic
def load(_: Any, array: Any, start: Any, width: Any) -> Definition | None:
    """array[start : start + width], for a constant width. Arrays count as flat."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    vector = Vector(array.dtype, width.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, array, args[0], args[1], vector.width)
        return builder.load(address, typ=vector.llvm, align=1)

    return vector(array, types.intp, width), emit


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Definition:
    """array[start : start + width] = vector, cut down to the size of the array's items."""
    items = Vector(array.dtype, vector.width).llvm

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, array, args[0], args[1], vector.width)
        value = args[2] if items == vector.llvm else builder.trunc(args[2], items)
        builder.store(value, builder.bitcast(address, items.as_pointer()), align=1)

    return types.void(array, types.intp, vector), emit


@intrinsic
def widen(_: Any, vector: Any) -> Definition:
    """Signed lanes, as 32 bits each."""
    wide = Vector(types.int32, vector.width)
    return wide(vector), lambda context, builder, signature, args: builder.sext(args[0], wide.llvm)


@intrinsic
def gather(_: Any, array: Any, indices: Any) -> Definition:
    """array[indices], in lanes as large as those of the indices."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def item(index: Any) -> Any:
            address = _address(context, builder, array, args[0], builder.zext(index, WORD), 1)
            return builder.zext(builder.load(address), indices.llvm.element)

        return _map(builder, item, args[1])

    return indices(array, indices), emit


@intrinsic
def permute(_: Any, vector: Any, indices: Any) -> Definition:
    """vector[indices], which is one instruction on most CPUs."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _map(builder, lambda index: builder.extract_element(args[0], index), args[1])

    return vector(vector, vector), emit


@intrinsic
def roll(_: Any, vector: Any, group: Any) -> Definition | None:
    """Each group of so many lanes, turned round by one. The number is a constant."""
    if not isinstance(group, types.IntegerLiteral):
        return None
    size = group.literal_value
    order = [lane - lane % size + (lane + 1) % size for lane in range(vector.width)]

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _shuffle(builder, args[0], args[0], order)

    return vector(vector, group), emit


@intrinsic
def interleave(_: Any, left: Any, right: Any) -> Definition:
    """left[0], right[0], left[1], right[1], … as two vectors."""
    order = [lane + side for lane in range(left.width) for side in (0, left.width)]
    return _rearrange(left, [order[: left.width], order[left.width :]])


@intrinsic
def separate(_: Any, left: Any, right: Any) -> Definition:
    """The reverse of `interleave`: the even lanes of both vectors, and the odd ones."""
    parts = [list(range(first, 2 * left.width, 2)) for first in (0, 1)]
    return _rearrange(left, parts)


@intrinsic
def where(_: Any, bits: Any, chosen: Any, other: Any) -> Definition:
    """`chosen` in the lanes whose bit is set, and `other` in the rest."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        mask = builder.trunc(args[0], ir.IntType(chosen.width))
        mask = builder.bitcast(mask, ir.VectorType(ir.IntType(1), chosen.width))
        return builder.select(mask, args[1], _spread(context, builder, args[2], other, chosen))

    return chosen(types.int64, chosen, other), emit


@intrinsic
def lesser(_: Any, left: Any, right: Any) -> Definition:
    """The smaller of the two, in each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", *args), *args)

    return left(left, left), emit


@intrinsic
def least(_: Any, vector: Any) -> Definition:
    """The smallest lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.umin.v{vector.width}i{vector.dtype.bitwidth}"
        kind = ir.FunctionType(vector.llvm.element, [vector.llvm])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return vector.dtype(vector), emit


@intrinsic
def signed(_: Any, number: Any) -> Definition:
    """As an int64. numba mixes that with a uint64 badly, and compiles a callee for each type."""
    return types.int64(types.int64), lambda context, builder, signature, args: args[0]


@intrinsic
def count_bits(_: Any, bits: Any) -> Definition:
    """How many bits are set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ctpop(args[0])

    return types.int64(types.int64), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Definition:
    """The position of the lowest bit that is set, or 64."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), emit


def _address(context: Any, builder: Any, kind: Any, value: Any, start: Any, width: int) -> Any:
    """Of a run of items in a contiguous array. It heeds NUMBA_BOUNDSCHECK, as indexing does."""
    array = context.make_array(kind)(context, builder, value)
    if context.enable_boundscheck:
        for index in start, builder.add(start, WORD(width - 1)):
            cgutils.do_boundscheck(context, builder, index, array.nitems)
    return builder.gep(array.data, [start])


def _map(builder: Any, function: Callable[[Any], Any], vector: Any) -> Any:
    result = vector
    for lane in map(INDEX, range(vector.type.count)):
        item = function(builder.extract_element(vector, lane))
        result = builder.insert_element(result, item, lane)
    return result


def _shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(INDEX, len(order))(order))


def _rearrange(vector: Vector, orders: list[list[int]]) -> Definition:
    """Two vectors, each a choice from the lanes of two others."""
    pair = types.UniTuple(vector, 2)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = [_shuffle(builder, args[0], args[1], order) for order in orders]
        return context.make_tuple(builder, pair, parts)

    return pair(vector, vector), emit


def _spread(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    """A number in every lane. A vector stays as it is."""
    if kind == vector:
        return value
    number = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(vector.llvm(None), number, INDEX(0))
    return _shuffle(builder, first, first, [0] * vector.width)


def _define(function: Any, emit: Callable[[Any, Any, Any], Any], result: Any = None) -> None:
    """Teach numba a function of a vector and either its like or a number."""

    def result_type(left: Any, right: Any) -> Any:
        fits = isinstance(left, Vector) and (right == left or isinstance(right, types.Integer))
        return (result or left) if fits else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = signature.args
        return emit(builder, args[0], _spread(context, builder, args[1], right, left))

    extending.type_callable(function)(lambda context: result_type)
    for right in Vector, types.Integer:
        extending.lower_builtin(function, Vector, right)(lower)


def _define_comparison(function: Any, sign: str) -> None:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        mask = builder.icmp_unsigned(sign, left, right)
        return builder.zext(builder.bitcast(mask, ir.IntType(left.type.count)), WORD)

    _define(function, emit, types.int64)


_define(operator.add, ir.IRBuilder.add)
_define(operator.sub, ir.IRBuilder.sub)
_define(operator.mul, ir.IRBuilder.mul)
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
_define_comparison(operator.eq, "==")
_define_comparison(operator.ne, "!=")
_define_comparison(operator.lt, "<")
_define_comparison(operator.gt, ">")
