"""The compiled ray caster and light. Import only `layout` and `natives`; `load` the rest."""

from actors.runtime.kernels import KernelModule

KERNEL = KernelModule("render", "actors.render.kernel.pixels")
