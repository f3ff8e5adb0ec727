"""The compiled ray caster and light. Import only `layout` and `natives`; `load` the rest."""

from pathlib import Path

from actors.runtime.kernels import KernelModule

_COMPILED_FROM = ("layout", "natives", "lighting", "tracing", "air", "shading", "pixels")

KERNEL = KernelModule(
    "render",
    "actors.render.kernel.pixels",
    [Path(__file__).resolve().with_name(f"{name}.py") for name in _COMPILED_FROM],
)
