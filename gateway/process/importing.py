"""Making imports cheaper. These settings are the whole process's, so only its owner uses them."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Importing makes many objects and no garbage."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def tune_libraries() -> None:
    """Call it before the MCP SDK or numpy is imported."""
    # Looking for plugins reads the metadata of every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Our matrices are tiny, and a pool of threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    import pydantic

    # The SDK declares over 500 models, and a conversation uses a few dozen.
    pydantic.BaseModel.model_config["defer_build"] = True
