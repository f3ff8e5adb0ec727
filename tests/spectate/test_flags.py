"""--spectate and --frames, and the parts of them that need no desktop."""

import argparse
import os
import socket

import attrs
import pytest
from PIL import Image

from actors.spectate.peers import own_process_at
from gateway.features import spectate
from gateway.pictures.game_window import NoShot, Shot, fitted
from gateway.service.service import open_service
from gateway.settings.environment import Failure, Misuse
from gateway.settings.flags import ServiceParser, environment_of


def read(words, **variables):
    return environment_of(ServiceParser().parse_args(words, argparse.Namespace()), variables)


def test_the_flags():
    assert (read([]).spectate_port, read(["--spectate"]).spectate_port) == (None, 25566)
    url = read(["--spectate", "--frames"]).variables["VISION_FRAME_URL"]
    assert url.startswith("http://127.0.0.1:3923/frame?token=")
    with pytest.raises(Misuse, match="--frames needs --spectate"):
        read(["--frames"])
    with pytest.raises(Misuse, match="unset VISION_FRAME_URL"):
        read(["--spectate", "--frames"], VISION_FRAME_URL="http://frames.test")


async def test_each_bot_takes_the_next_port_and_a_taken_one_stops_the_start(tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        wanted = read(["--state-dir", str(tmp_path), "--cwd", str(tmp_path)])
        wanted = attrs.evolve(wanted, spectate_port=port - 1)
        with pytest.raises(Failure, match="--spectate: cannot listen") as failure:
            async with open_service([spectate.run], wanted, bots=["Ann", "Bo"]):
                pass
    if f":{port}:" in str(failure.value):  # Or else another program has the port before it.
        assert f"to watch Ann, join 127.0.0.1:{port - 1} " in capsys.readouterr().err


def test_a_connection_is_traced_to_its_process():
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_connection(server.getsockname()) as client,
    ):
        theirs, ours = client.getsockname()[1], server.getsockname()[1]
        assert own_process_at(theirs, ours) == os.getpid()
        assert own_process_at(ours, ours) is None


def test_a_picture_wider_than_the_game_shows_is_refused():
    window, shot = Image.new("RGB", (854, 480)), Shot(1, None, 1280, 720, 70, 70, True)
    assert fitted(window, shot).size == (1280, 720)
    with pytest.raises(NoShot, match="needs an FOV of 90"):
        fitted(window, shot._replace(fov=90))
    with pytest.raises(NoShot, match="too narrow"):
        fitted(window, shot._replace(width=2000))
