"""Where the camera is put, and `mcbody photo`."""

from functools import partial

import attrs
import pytest
from PIL import Image

from actors import BodyError, Vec3
from actors.eyes import Renderer, Shown, Subjects, brightened, frame_photo
from actors.render.scene import FINE
from gateway.cli import main
from tests.render.scenes import EAST, NORTH, WEST, figure, fill, flat, look, run, shoot
from tests.support.needs import shared


def framed(scene, target=None, radius=12):
    subjects = Subjects(scene.figures[0] if scene.figures else None, target and Vec3(*target))
    draw = partial(Renderer().render, look=look())
    return run(lambda: frame_photo(draw, scene, subjects, radius, 160, 90))


def posed(yaw=NORTH, floor="stone", **scene):
    return flat(floor, figures=[figure("player", (0.5, 64, 0.5), yaw)], **scene)


@pytest.mark.parametrize(("yaw", "side"), [(EAST, 1), (WEST, -1)])
def test_the_face_is_preferred(yaw, side):
    framing = framed(posed(yaw))
    assert framing.best.camera.eye.x * side > 1.5
    assert len(framing.shots) >= 20 and "faces away" not in "".join(framing.flaws)


@pytest.mark.parametrize(("ticks", "side"), [(1000, 1), (11000, -1)])
def test_the_sun_is_behind_the_camera(ticks, side):
    assert framed(flat(time_of_day=ticks), (0, 64.5, 0)).best.camera.eye.x * side > 3


def test_both_subjects_show_although_a_wall_hides_the_target_from_one_side():
    scene = posed()
    fill(scene, (-1, 64, 20), (1, 72, 22), "gold_block")
    fill(scene, (1, 64, 4), (9, 75, 4), "bricks")
    frame = shoot(scene, framed(scene, (0.5, 70.5, 20.5)).best.camera)
    assert (frame.states == scene.game.blocks.state("gold_block")).sum() > 150
    assert frame.entity_pixels()[7] > 150


def test_a_back_or_a_hidden_target_is_admitted():
    scene = posed()
    assert framed(scene, (0, 66, -25)).flaws[0] == "the subject faces away"
    fill(scene, (-30, 64, 9), (30, 90, 9), "bricks")
    assert "the target is hidden" in framed(scene, (0, 65, 20)).flaws[0]


def test_no_spot_is_in_a_block_or_a_fluid():
    scene = posed()
    fill(scene, (-9, 64, -9), (9, 72, 9), "stone")
    fill(scene, (-4, 64, -4), (4, 67, -2), "water")
    fill(scene, (-4, 64, -1), (-2, 67, 4), "lava")
    fill(scene, (-1, 64, -1), (4, 67, 4), "air")
    shots = framed(scene).shots
    assert {scene.terrain.block(shot.camera.eye.cell).name for shot in shots} == {"air"}
    assert len(shots) >= 20


def test_a_tunnel_has_a_view_and_a_tomb_has_none():
    scene = posed()
    fill(scene, (-9, 64, -9), (9, 74, 9), "stone")
    fill(scene, (0, 64, 0), (0, 65, 0), "air")
    with pytest.raises(BodyError, match="no free spot"):
        framed(scene)
    fill(scene, (0, 64, -8), (0, 65, 8), "air")
    eye = framed(scene).best.camera.eye
    assert eye.cell.x == 0 and eye.z < -1


def test_the_camera_turns_from_unloaded_chunks_and_fog_hides_the_rest():
    scene = flat(chunks=3)
    camera = framed(scene, (-40, 64.5, 0)).best.camera
    assert camera.axes[2][0] > 0.3 and Shown.UNLOADED not in shoot(scene, camera).shown


def test_a_buried_target_is_lifted_to_the_surface():
    assert framed(flat(), (0.5, 52.5, 0.5)).subjects.target == (0.5, 63.5, 0.5)


def test_snow_does_not_burn_out_and_night_is_lifted():
    scene = posed(floor="snow_block")
    best = framed(scene).best
    burnt = [(shoot(scene, best.camera, q).rgb == 255).all(-1).mean() for q in (FINE, best.quality)]
    assert burnt[0] > 0.2 > 0.05 > burnt[1]
    night = shoot(attrs.evolve(posed(), time_of_day=18000), best.camera).rgb
    assert night.mean() * 1.1 < brightened(night).mean() < 110


def test_the_command_photographs_a_world_folder(tmp_path, capsys):
    (tmp_path / "region").mkdir()
    saved = shared("vanilla/regions/snow-1.20.6/r.0.0.mca")
    (tmp_path / "region" / saved.name).write_bytes(saved.read_bytes())
    out = tmp_path / "snow.png"
    words = ["photo", "--world", str(tmp_path), "--size", "96x54", "--out", str(out)]
    words += ["--state-dir", str(tmp_path)]
    assert main([*words, "--at", "32,68,32"]) == 0
    assert "the best of" in capsys.readouterr().out
    with Image.open(out) as picture:
        assert picture.size == (96, 54) and min(picture.getpixel((48, 50))) > 100
    assert main([*words, "--at", "-500,68,32"]) == 1
    assert "-500,68,32 has not been generated" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        ("--world {}/none --at 0,64,0", 1, "no such folder"),
        ("--world {}/empty --at 0,64,0", 1, "no region files"),
        ("--world {} --at 0,64,0", 1, "r.0.0.mca"),
        ("--world {} --at 0,nan,0", 2, "X,Y,Z"),
        ("--world {} --at 0,64", 2, "X,Y,Z"),
        ("--world {} --at 0,64,0 --size 99999x9", 2, "--size"),
        ("--world {} --at 0,64,0 --out level.dat", 2, ".png"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, capsys, words, code, cause):
    (tmp_path / "empty").mkdir()
    (tmp_path / "r.0.0.mca").write_bytes(b"not a region" * 1000)
    words += " --state-dir {}"
    assert main(["photo", *(word.format(tmp_path) for word in words.split())]) == code
    assert cause in capsys.readouterr().err
