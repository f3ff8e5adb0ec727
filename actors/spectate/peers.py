"""Who is at the other end of a loopback connection.

The game's client has nowhere to type a password before it joins, so the system is asked instead.
"""

import logging

logger = logging.getLogger(__name__)


def own_process_at(theirs: int, ours: int) -> int | None:
    """The id of this user's process that has dialled from port `theirs` to `ours`. It blocks."""
    import psutil

    def user_of(process: psutil.Process) -> object:
        return process.uids().real if psutil.POSIX else process.username()

    user = user_of(psutil.Process())
    for pid in reversed(psutil.pids()):
        try:
            process = psutil.Process(pid)
            links = process.net_connections("tcp") if user_of(process) == user else []
        except psutil.Error as error:  # It has ended, or is somebody else's.
            logger.debug("passing over a process: %s", error)
            continue
        for link in links:
            if _is_at(link.laddr, theirs) and _is_at(link.raddr, ours):
                return pid
    return None


def _is_at(address: tuple[str, int] | tuple[()], port: int) -> bool:
    """Java dials from a socket that speaks IPv6 too."""
    return tuple(address) in (("127.0.0.1", port), ("::ffff:127.0.0.1", port))
