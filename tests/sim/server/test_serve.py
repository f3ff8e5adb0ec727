import signal
import socket
import subprocess
import sys

import pytest

from actors.game import Vec3, game_data
from actors.protocol import Side, Wire
from actors.protocol import messages as m
from actors.sim import serve
from tests.support.needs import ROOT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--port 70000", 2, "a port from 1 to 65535"),
        ("--version 1.8", 2, "unsupported game version '1.8'"),
        ("--spawn 1,2", 2, "whole numbers X,Y,Z"),
        ("--spawn", 2, "--spawn"),
        ("--view-distance 1", 2, "view distance"),
        ("--seed 1 --world region", 2, "not allowed with"),
        ("--flat --world region", 2, "not allowed with"),
        ("--mode hardcore", 2, "invalid choice"),
        ("--difficulty hard", 2, "invalid choice"),
        ("--profile spigot", 2, "invalid choice"),
        ("--spawn-protection -1", 2, "'spawn_protection' must be >= 0"),
        ("--world no-such-folder", 1, "no-such-folder"),
        ("--flat --nether no-such-folder", 1, "no-such-folder"),
    ],
)
def test_bad_flags_give_one_line(capsys, flags, status, cause):
    assert serve.main(flags.split()) == status
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_a_taken_port_gives_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert serve.main(["--flat", "--port", str(port)]) == 1
    assert capsys.readouterr().err.startswith(f"error: cannot listen on 127.0.0.1:{port}: ")


def messages(link, wire):
    while data := link.recv(65536):
        wire.feed(data)
        yield from iter(wire.next_message, None)


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot be sent these signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_serves_until_a_signal_and_says_goodbye(number):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    flags = f"--port {port} --version 1.20.1 --flat --spawn -5,64,-7 --view-distance 2".split()
    command = [sys.executable, "-m", "actors.sim", "serve", *flags]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            wire = Wire(game_data("1.20.1"), Side.CLIENT)
            with socket.create_connection(("127.0.0.1", port), timeout=20) as link:
                link.sendall(wire.send(m.Handshake(763, "localhost", port, m.Intent.LOGIN)))
                link.sendall(wire.send(m.LoginStart("Alex", None)))
                heard = messages(link, wire)
                teleport = next(each for each in heard if isinstance(each, m.Teleport))
                process.send_signal(number)
                *_, last = heard
            assert teleport.position == Vec3(-4.5, 64, -6.5)
            assert last.key == "multiplayer.disconnect.server_shutdown"
            assert process.wait(20) == 0
        finally:
            process.kill()
