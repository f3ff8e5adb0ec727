"""Small object files, made in milliseconds without numba."""

import llvmlite.binding as llvm

from actors.runtime.linking import PREFIX, MachineCode
from actors.runtime.signatures import Signature

ANSWER = "%result = getelementptr i64, ptr %outcome, i64 1\n store i64 42, ptr %result"


def object_file(body, declared="", triple=None):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(triple or llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    machine = target.create_target_machine(reloc=reloc, jit=True)
    module = llvm.parse_assembly(
        f"{declared}\ndefine void @{PREFIX}run(ptr %words, ptr %outcome) {{\n{body}\nret void }}"
    )
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    return machine.emit_object(module)


def machine_code(body=ANSWER, declared="", **parameters):
    return MachineCode(object_file(body, declared), {"run": Signature(parameters, True)})
