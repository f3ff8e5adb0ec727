"""The simulator with a console that knows `stop`, as other servers have."""

import signal
import sys
import threading

from actors.sim import serve
from gateway.common.stdio_pipe import take_stdin


def _obey(stdin: int) -> None:
    # Unbuffered, because a thread waiting inside a buffer would hold up the interpreter's exit.
    with open(stdin, "rb", buffering=0) as console:
        if b"stop" in map(bytes.strip, console):
            signal.raise_signal(signal.SIGINT)


if __name__ == "__main__":
    threading.Thread(target=_obey, args=(take_stdin(),), daemon=True).start()
    sys.exit(serve.main(sys.argv[1:]))
