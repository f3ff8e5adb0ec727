import json
import os
import stat
import sys
import zipfile

import pytest

from actors import BodyError
from gateway.cli import main
from gateway.instances import loaders
from gateway.instances.store import Store

VERSIONED = {"version.json": '{"id": "1.21.11"}'}
NOT_JAVA = sys.executable
"""Some program, for where none is run."""


def make_jar(path, main="example.Main", entries=VERSIONED, more=""):
    with zipfile.ZipFile(path, "w") as jar:
        jar.writestr("META-INF/MANIFEST.MF", f"Main-Class: {main}\r\n{more}")
        for name, text in entries.items():
            jar.writestr(name, text)
    return path


def refusal(work, *arguments, **options):
    with pytest.raises(BodyError) as raised:
        work(*arguments, **options)
    return f"{raised.value.reason}: {raised.value.why}"


def command_of(instances, status):
    return loaders.prepare(status.folder, status.manifest, Store(instances.root / "store"))


@pytest.fixture
def jar(tmp_path):
    return make_jar(tmp_path / "server.jar")


def test_instances_of_one_version_share_one_read_only_jar(instances, jar):
    first, second = instances.create("One", jar=jar), instances.create("two", loader="vanilla")
    assert (first.name, second.manifest.version) == ("one", "1.21.11")
    assert first.manifest.port != second.manifest.port
    assert {"mods", "packs", "config", "saves"} < set(os.listdir(second.folder))
    [stored] = instances.root.rglob("*.jar")
    assert stored.read_bytes() == jar.read_bytes() and not stored.stat().st_mode & stat.S_IWUSR
    make_jar(jar, "other.Main")
    assert "different jar" in refusal(instances.create, "three", jar=jar)
    instances.create("three", jar=jar, version="1.21.11+2")
    assert instances.list().jars == {"vanilla": ["1.21.11", "1.21.11+2"]}
    assert refusal(instances.create, "ONE").startswith("exists")


@pytest.mark.parametrize(
    "name", ["", "..", "../x", "a/b", "a\\b", "C:x", "NUL", "a\n", "\u212a", "a" * 33]
)
def test_a_name_cannot_leave_the_folder(instances, name):
    for work in (
        instances.create,
        instances.start,
        instances.stop,
        instances.status,
        instances.reset,
    ):
        assert "cannot name an instance" in refusal(work, name)
    assert not instances.root.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"version": "1.8"}, "unsupported game version"),
        ({"loader": "paper"}, "supplied: none"),
        ({"loader": "paper", "version": "1.21"}, "nothing is downloaded"),
        ({"loader": "paper", "version": "../../x"}, "is not a version"),
        ({"loader": "../x"}, "loader must be"),
        ({"preset": "void"}, "preset must be"),
        ({"port": 0}, "port must be"),
        ({"seed": 2**63}, "seed must be"),
        ({"host": "localhost"}, "IP address"),
        ({"host": "::1"}, "listens only on"),
        ({"jar": __file__}, "is not a jar"),
        ({"jar": "absent.jar"}, "is not a file"),
    ],
)
def test_a_bad_option_is_named_and_leaves_nothing(instances, options, cause):
    assert cause in refusal(instances.create, "a", **options)
    assert not list(instances.root.glob("*/*"))


def test_a_jar_must_be_whole_and_say_or_be_told_its_version(instances, jar):
    for options, cause in [
        ({"entries": {}}, "does not say its version"),
        ({"more": "Class-Path: lib/a.jar\r\n"}, "needs lib/a.jar"),
        ({"more": "Class-Path: ../a.jar\r\n"}, "leaves its folder"),
    ]:
        assert cause in refusal(instances.create, "a", jar=make_jar(jar, **options))


def test_paper_and_fabric_are_recognised(instances, jar, tmp_path):
    options = {"java": NOT_JAVA, "accept_eula": True}
    paper = instances.create(
        "p", jar=make_jar(tmp_path / "p.jar", "io.papermc.paperclip.Main"), **options
    )
    assert command_of(instances, paper)[-2:] == ["--plugins", "mods"]
    (tmp_path / "libraries").mkdir()
    (tmp_path / "libraries/loader.jar").write_text("loader")
    folded = "Class-Path: libraries/lo\r\n ader.jar\r\n"
    launcher = make_jar(tmp_path / "f.jar", "net.fabricmc.Launcher", {}, folded)
    fabric = instances.create("f", jar=launcher, version="26.2", **options)
    stored = instances.root / "store/fabric/26.2"
    assert f"-Dfabric.gameJarPath={stored / 'server.jar'}" in command_of(instances, fabric)
    assert (stored / "libraries/loader.jar").read_text() == "loader"


def test_only_the_user_accepts_the_eula(instances, jar):
    status = instances.create("a", jar=jar, java=NOT_JAVA)
    eula = status.folder / "eula.txt"
    assert refusal(instances.start, "a").startswith("eula")
    assert not eula.exists() and not status.log.exists()
    eula.write_text("#eula=true\neula=false\n")
    assert refusal(instances.start, "a").startswith("eula")
    eula.write_text("#agreed\r\neula = TRUE\r\n", encoding="utf-8-sig")
    assert "--nogui" in command_of(instances, status)


def test_the_manifest_decides_the_address_and_other_properties_stay(instances, jar):
    status = instances.create("a", jar=jar, preset="test", seed=7, java=NOT_JAVA, accept_eula=True)
    path = status.folder / "server.properties"
    path.write_text(path.read_text() + "server-ip=\n server-port : 1\nmotd=欢迎\n", encoding="gbk")
    (status.folder / "packs/p.zip").write_text("pack")
    command_of(instances, status)
    lines = path.read_text(encoding="gbk").splitlines()
    assert [line for line in lines if "server-" in line] == [
        "server-ip=127.0.0.1",
        f"server-port={status.manifest.port}",
    ]
    assert {"motd=欢迎", "level-seed=7", "level-type=minecraft:flat", "online-mode=false"} < {
        *lines
    }
    assert (status.folder / "saves/world/datapacks/p.zip").exists()


def test_a_test_server_open_to_others_still_checks_accounts(instances, jar):
    status = instances.create("a", jar=jar, preset="test", host="0.0.0.0", port=25565)
    assert "online-mode" not in (status.folder / "server.properties").read_text()


@pytest.mark.parametrize("preset", ["default", "test"])
def test_the_whitelist_is_off_on_loopback_unless_the_user_has_set_it(instances, jar, preset):
    def whitelist(status):
        command_of(instances, status)
        lines = (status.folder / "server.properties").read_text().splitlines()
        return [line for line in lines if "white-list" in line]

    options = {"jar": jar, "preset": preset, "java": NOT_JAVA, "accept_eula": True}
    local = instances.create("a", **options)
    assert whitelist(local) == ["white-list=false"]
    (local.folder / "server.properties").write_text("motd=made by an earlier release\n")
    assert whitelist(local) == ["white-list=false"]
    (local.folder / "server.properties").write_text("white-list = true\n")
    assert whitelist(local) == ["white-list = true"]
    assert whitelist(instances.create("b", host="0.0.0.0", port=25565, **options)) == []


def test_a_server_inherits_none_of_our_secrets(instances, monkeypatch):
    ours = ("LLM_API_KEY", "MC_LOGIN_COMMAND", "MCBODY_HTTP_TOKEN", "MCBODY_VIEW_TOKEN")
    for name in (*ours, "VISION_API_KEY", "VISION_FRAME_URL", "OTHER"):
        monkeypatch.setenv(name, "sesame")
    variables = loaders.variables_for(instances.create("a").manifest)
    assert [name for name, value in variables.items() if value == "sesame"] == ["OTHER"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"format": 2}, "newer"), ({"port": "x"}, "port must"), ({"version": ".."}, "not a version")],
)
def test_a_broken_manifest_is_reported_and_hides_no_other(instances, change, cause):
    path = instances.create("a").folder / "instance.json"
    instances.create("b")
    path.write_text(text := json.dumps(json.loads(path.read_text()) | change))
    listing = instances.list()
    assert [status.name for status in listing.instances] == ["b"] and cause in listing.problems[0]
    assert refusal(instances.start, "a").startswith("broken-file") and path.read_text() == text


def test_only_a_test_server_is_reset_without_force(instances):
    world = instances.create("a").folder / "saves/level.dat"
    world.write_text("mine")
    assert refusal(instances.reset, "a").startswith("not-allowed") and world.exists()
    instances.reset("a", force=True)
    assert not world.exists()


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_reset_follows_no_link(instances, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "level.dat").write_text("mine")
    folder = instances.create("a", preset="test").folder
    (folder / "mods/m.jar").write_text("mod")
    (folder / "saves/world").symlink_to(outside)
    instances.reset("a")
    (folder / "saves").rmdir()
    (folder / "saves").symlink_to(outside)
    instances.reset("a")
    assert os.listdir(outside) == ["level.dat"] and os.listdir(folder / "saves") == []
    assert (folder / "mods/m.jar").exists()
    folder.with_name("b").symlink_to(folder)
    assert "is a link" in refusal(instances.reset, "b")


def test_the_command_passes_its_flags_on(instances, jar, capsys):
    def run(*words):
        return main(["instance", *map(str, words), "--state-dir", str(instances.root.parent)])

    assert run("create", "a", "--jar", jar, "--jvm-arg", "-Xmx1G", "--seed", "-5", "--json") == 0
    manifest = json.loads(capsys.readouterr().out)["manifest"]
    assert (manifest["jvm_args"], manifest["seed"]) == (["-Xmx1G"], -5)
    assert run("list") == 0 and "a: free, vanilla 1.21.11" in capsys.readouterr().out
    assert run("start", "a") == 1 and "--accept-eula" in capsys.readouterr().err
    assert run() == run("start") == run("status", "../a") == run("stop", "a", "--force") == 2
