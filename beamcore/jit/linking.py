"""Kernels that are only linked into the entry that calls them, and compiled once, with it.

Numba optimises each function and turns it into machine code together with all of its callees, so
one that is six calls deep is compiled six times. These decorators leave both to the entry.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

from numba import types
from numba.core import codegen, compiler, config
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])


class _Library(codegen.JITCodeLibrary):
    attributes: tuple[str, ...] = ()

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                for attribute in self.attributes:
                    function.attributes.add(attribute)
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _call_unchecked(context: Any, builder: Any, callee: Any, signature: Any, values: Any) -> Any:
    """Call a kernel without Numba's test for an exception, which only a bounds check could raise.

    That test, and clearing the slots for the result, leave stores behind even in inlined code.
    """
    function = context.declare_function(builder.module, callee)
    with builder.goto_entry_block():
        result, exception = (builder.alloca(slot.type.pointee) for slot in function.args[:2])
    arguments = context.get_arg_packer(signature.args).as_arguments(builder, values)
    builder.call(function, [result, exception, *arguments])
    return context.get_returned_value(builder, signature.return_type, builder.load(result))


def _linked(function: Function, *attributes: str) -> Function:
    @functools.cache
    def build(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model = False, "numpy"
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _Library(target.codegen(), function.__qualname__)
        library.attributes = attributes
        with ConfigStack().enter(flags.copy()):
            return compiler.compile_extra(
                typing, target, function, arguments, None, flags, {}, library
            )

    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            return build(tuple(map(types.unliteral, arguments))).signature

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = build(tuple(signature.args))
        context.add_linking_libs([result.library])
        if config.BOUNDSCHECK:
            return context.call_internal(builder, result.fndesc, signature, values)
        return _call_unchecked(context, builder, result.fndesc, signature, values)

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


def kernel(function: Function) -> Function:
    """Compile a function once, for other kernels to call."""
    return _linked(function, "noinline")


def inlined(function: Function) -> Function:
    """Compile a function into each caller, which saves the call and keeps vectors in registers."""
    return _linked(function, "alwaysinline")
