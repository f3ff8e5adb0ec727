"""Running the worker, and ending it when it takes too long or too much."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import trio

from actors import BodyError
from actors.runtime import off_loop
from gateway.pictures.images.sources import Source
from gateway.session.session import Session
from gateway.settings.environment import folder, variable

FONTS_VARIABLE = "MCBODY_FONTS"
MOST_SECONDS = 8.0
MOST_MEMORY = 768 * 2**20

_POLL_SECONDS = 0.01
_ROOT = Path(__file__).resolve().parents[3]

logger = logging.getLogger(__name__)


class ImageWorker:
    """A session's part. It runs one child at a time, so that the memory cap is the session's."""

    def __init__(self, session: Session) -> None:
        named = variable(session.environment.variables, FONTS_VARIABLE) or ""
        self._fonts = [str(folder(each)) for each in named.split(os.pathsep) if each]
        self._turn = trio.Lock()

    async def run(
        self, action: str, sources: Iterable[Source], **options: object
    ) -> tuple[dict[str, Any], bytes]:
        """The facts and the output of one of the worker's actions. Raises `BodyError`.

        `sources` is consumed off the loop, one at a time. Cancelling kills the child.
        """
        caps = {"memory": MOST_MEMORY, "seconds": MOST_SECONDS}
        request = {"action": action, "options": options, "fonts": self._fonts, **caps}
        given_up = threading.Event()
        async with self._turn:
            try:
                return await off_loop(lambda: _run(request, sources, given_up), abandon=True)
            finally:
                given_up.set()


def _run(
    request: dict[str, Any], sources: Iterable[Source], given_up: threading.Event
) -> tuple[dict[str, Any], bytes]:
    with tempfile.TemporaryDirectory(prefix="mcbody-image-", ignore_cleanup_errors=True) as name:
        scratch, inputs = Path(name), []
        for index, source in enumerate(sources):
            (scratch / f"input-{index}").write_bytes(source.data)
            inputs.append((source.label, source.mime))
        (scratch / "request.json").write_text(json.dumps(request | {"inputs": inputs}), "utf-8")
        paths = os.pathsep.join(filter(None, (str(_ROOT), os.environ.get("PYTHONPATH"))))
        with (
            (scratch / "stderr").open("w+b") as stderr,
            subprocess.Popen(
                [sys.executable, "-m", "gateway.pictures.images.worker"],
                cwd=scratch,
                env=os.environ | {"PYTHONPATH": paths},
                stdin=subprocess.DEVNULL,
                stdout=stderr,
                stderr=stderr,
            ) as child,
        ):
            _watch(child, given_up)
        if child.returncode:
            raise _crash((scratch / "stderr").read_bytes()[-2000:].decode(errors="replace"))
        facts = json.loads((scratch / "reply.json").read_bytes())
        if "refusal" in facts:
            why, reason, hint = facts["refusal"]
            raise BodyError(why, reason=reason, hint=hint)
        return facts, (scratch / "output").read_bytes()


def _watch(child: subprocess.Popen[bytes], given_up: threading.Event) -> None:
    """Until it ends. On Windows it may be a launcher, so its children count too."""
    import psutil

    deadline = time.monotonic() + MOST_SECONDS
    try:
        while child.poll() is None:
            if given_up.wait(_POLL_SECONDS) or time.monotonic() > deadline:
                raise _too_heavy(f"{MOST_SECONDS:g} s")
            try:
                process = psutil.Process(child.pid)
                family = [process, *(process.children() if os.name == "nt" else ())]
                used = sum(each.memory_info().rss for each in family)
            except psutil.Error:  # It has just ended.
                continue
            if used > MOST_MEMORY:
                raise _too_heavy(f"{MOST_MEMORY >> 20} MiB")
    finally:
        child.kill()


def _crash(stderr: str) -> BodyError:
    if "memory allocation" in stderr or "MemoryError" in stderr:
        return _too_heavy(f"{MOST_MEMORY >> 20} MiB")
    logger.warning("the image worker crashed: %s", stderr)
    return BodyError(
        "the picture crashed its decoder",
        reason="broken-image",
        hint="simplify it; the log has more",
    )


def _too_heavy(limit: str) -> BodyError:
    return BodyError(
        f"the picture needs more than {limit}",
        reason="too-large",
        hint="make it smaller, or use fewer filters",
    )
