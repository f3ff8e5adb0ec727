"""The child process that compiles a module's entry points into one object file, and prints it.

Each becomes a C function `void name(int64 *words, Outcome *)`; `signatures` packs the words, and
`linking` reads the outcome.
"""

import importlib
import inspect
import itertools
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils, compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.np.arrayobj import populate_array

from actors.runtime.compiling import OPTIONS, Exported, argument_types
from actors.runtime.linking import PREFIX, MachineCode
from actors.runtime.signatures import Array, Signature

_WORD = ir.IntType(64)


def emit(module: str) -> MachineCode:
    exported = {
        name: value.function
        for name, value in vars(importlib.import_module(module)).items()
        if isinstance(value, Exported)
    }
    signatures = {name: _signature(function) for name, function in exported.items()}
    with global_compiler_lock:
        # The object is the one that numba would cache, so it suits MCJIT wherever numba runs.
        library = cpu_target.target_context.codegen().create_library(module)
        library.enable_object_caching()
        for name, function in exported.items():
            _add_entry_point(library, name, function, signatures[name].returns_int)
        _, _, (object_file, _) = library.serialize_using_object_code()
    return MachineCode(object_file, signatures)


def _signature(function: Callable[..., Any]) -> Signature:
    annotations = inspect.get_annotations(function)
    result = annotations.pop("return")
    if result not in (int, None):
        raise TypeError(f"{function.__name__} must return int or None")
    return Signature({name: _kind(name, of) for name, of in annotations.items()}, result is int)


def _kind(name: str, annotation: Any) -> Any:
    kind = getattr(annotation, "__metadata__", [annotation])[0]
    if hasattr(kind, "_fields"):
        return {field: _kind(field, of) for field, of in kind.__annotations__.items()}
    if isinstance(kind, Array) or any(kind is scalar for scalar in (int, float, bool)):
        return kind
    raise TypeError(f"an entry point cannot take {name}: {annotation}")


def _add_entry_point(
    library: Any, name: str, function: Callable[..., Any], returns_int: bool
) -> None:
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, OPTIONS)
    flags.no_compile = True  # The library is optimised once, when it is whole.
    takes, gives = argument_types(function), types.int64 if returns_int else types.none
    contexts = cpu_target.typing_context, cpu_target.target_context
    lowered = compiler.compile_extra(*contexts, function, takes, gives, flags, {}, library=library)
    context, module = lowered.target_context, library.create_ir_module(name)

    wrapper_type = ir.FunctionType(ir.VoidType(), [_WORD.as_pointer()] * 2)
    wrapper = ir.Function(module, wrapper_type, PREFIX + name)
    builder = ir.IRBuilder(wrapper.append_basic_block())
    block, outcome = wrapper.args

    def word(of: Any, index: int) -> Any:
        return builder.gep(of, [_WORD(index)])

    words = (builder.load(word(block, index), align=1) for index in itertools.count())
    values = [_unpack(context, builder, kind, words) for kind in takes]
    callee = context.declare_function(module, lowered.fndesc)
    status, result = context.call_conv.call_function(
        builder, callee, gives, takes, values, attrs=("noinline",)
    )
    builder.store(builder.zext(status.is_error, _WORD), word(outcome, 0))
    if returns_int:
        builder.store(result, word(outcome, 1))
    with builder.if_then(status.is_user_exc):
        raised = builder.load(status.excinfoptr)
        builder.store(builder.ptrtoint(builder.extract_value(raised, 0), _WORD), word(outcome, 2))
        builder.store(builder.zext(builder.extract_value(raised, 1), _WORD), word(outcome, 3))
    builder.ret_void()
    library.add_ir_module(module)


def _unpack(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(
            builder, kind, [_unpack(context, builder, k, words) for k in kind]
        )
    if kind == types.boolean:
        return cgutils.as_bool_bit(builder, next(words))
    if not isinstance(kind, types.Array):
        return builder.bitcast(next(words), context.get_value_type(kind))
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(next(words), array.data.type)
    shape = list(itertools.islice(words, kind.ndim))
    itemsize = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = list(itertools.accumulate(shape[:0:-1], builder.mul, initial=itemsize))[::-1]
    populate_array(array, data, shape, strides, itemsize, meminfo=None)
    return array._getvalue()


if __name__ == "__main__":
    print(f"\n{PREFIX}{pickle.dumps(emit(sys.argv[1])).hex()}")
