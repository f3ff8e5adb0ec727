"""Loading machine code with llvmlite alone, at a third of numba's memory, and calling it."""

import ctypes
import pickle
import sys
from typing import Any, NamedTuple

from actors.runtime.signatures import Signature, pack
from actors.runtime.symbols import imports

PREFIX = "mcbody_kernel_"
"""Of the entry points' symbols, and of the line in which the child prints the code."""


class MachineCode(NamedTuple):
    object_file: bytes
    signatures: dict[str, Signature]


class _Outcome(ctypes.Structure):
    _fields_ = (
        ("failed", ctypes.c_int64),
        ("result", ctypes.c_int64),
        ("pickled_error", ctypes.c_void_p),
        ("error_size", ctypes.c_int64),
    )


_Function = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.POINTER(_Outcome))


class EntryPoint:
    """Calling it releases the GIL. Raises `TypeError`, or what the kernel raises."""

    def __init__(self, engine: Any, name: str, signature: Signature) -> None:
        self._engine = engine  # It owns the code.
        self._name = name
        self._signature = signature
        self._function = _Function(engine.get_function_address(PREFIX + name))

    def __call__(self, *values: Any) -> Any:
        outcome = _Outcome()
        self._function(pack(self._signature.parameters, values), outcome)
        if outcome.pickled_error:
            pickled = ctypes.string_at(outcome.pickled_error, outcome.error_size)
            kind, arguments, _ = pickle.loads(pickled)
            raise kind(*arguments or ())
        if outcome.failed:
            raise RuntimeError(f"the kernel {self._name} failed")
        return outcome.result if self._signature.returns_int else None


def host() -> str:
    """All about this machine that decides whether code compiled elsewhere will run on it."""
    import llvmlite.binding as llvm  # type: ignore[import-untyped]

    features = llvm.get_host_cpu_features().flatten()
    return f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features}"


def link(code: MachineCode) -> dict[str, EntryPoint]:
    """Raises `ValueError` if it needs more than the C library, and `OSError` if we may not JIT."""
    import llvmlite.binding as llvm

    addresses = {name: _c_function(name) for name in imports(code.object_file)}
    if missing := sorted(name for name, address in addresses.items() if not address):
        raise ValueError(f"it needs {', '.join(missing)}, and may use only the C library")
    for name, address in addresses.items():
        llvm.add_symbol(name, address)
    llvm.check_jit_execution()
    llvm.initialize_native_target()
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
    nothing = llvm.parse_assembly("")
    engine = llvm.create_mcjit_compiler(nothing, machine)
    engine.remove_module(nothing)  # Compiling even that would page in LLVM's code generator.
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    return {name: EntryPoint(engine, name, of) for name, of in code.signatures.items()}


def _c_function(name: str) -> int | None:
    if name.startswith(("Py", "_Py")):  # They are in the process, but a kernel holds no GIL.
        return None
    # ntdll has the stack probe, __chkstk. Its own sin is not the one that Python and numba use.
    for library in ("ucrtbase", "ntdll") if sys.platform == "win32" else (None,):
        if function := getattr(ctypes.CDLL(library), name, None):
            return ctypes.cast(function, ctypes.c_void_p).value
    return None
