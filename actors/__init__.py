"""A Minecraft player for Trio programs. Start with `open_bot`.

The public names are those in `__init__.pyi`. Each is imported when first named, so that
`actors.runtime` can be had without the whole body.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
