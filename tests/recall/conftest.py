"""The gateway's table serves here too."""

from tests.gateway.conftest import opened

__all__ = ["opened"]
