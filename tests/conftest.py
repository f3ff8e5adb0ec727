import threading

import trio

from gateway.process.tuning import calm_collector


def pytest_sessionstart(session):
    """With a cold cache, every worker would otherwise stand idle while one compiles."""
    if session.config.pluginmanager.has_plugin("dsession"):
        from actors.movement import load_kernel
        from actors.render.kernel import KERNEL

        for load in (load_kernel, KERNEL.load):
            threading.Thread(target=trio.run, args=(load,), daemon=True).start()


def pytest_collection_finish(session):
    calm_collector()
