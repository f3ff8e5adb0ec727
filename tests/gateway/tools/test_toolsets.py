import attrs
import pytest

from gateway.settings.environment import Misuse
from gateway.settings.flags import ServiceParser, environment_of
from gateway.tools import TOOLS, sets

EVERY = {tool.name for tool in TOOLS if not tool.only_with}


def listed(*words):
    environment = environment_of(ServiceParser().parse_args(words), {})
    return {tool.name for tool in sets.listed_tools(environment)}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("status,mc_scan", {"mc_status", "mc_scan"}),
        (" MC_Status , scan，scan,", {"mc_status", "mc_scan"}),
        ("-dig,-mc_say", EVERY - {"mc_dig", "mc_say"}),
        ("all", EVERY),
        ("status,dig,-core,ping,dig", {"mc_ping", "mc_dig"}),
    ],
)
def test_names_add_and_remove_from_left_to_right(text, names):
    assert listed("--tools", text) == listed(f"--tools={text}") == names


def test_the_flag_may_be_repeated():
    assert listed("--tools", "status,say", "--tools", "-say") == {"mc_status"}


def test_readonly_can_join_and_look_but_not_act():
    names = listed("--tools", "readonly")
    assert {"mc_connect", "mc_scan"} <= names and not {"mc_dig", "mc_say", "mc_command"} & names


@pytest.mark.parametrize(
    ("name", "members"),
    [
        (
            "core",
            "status connect disconnect events say query scan inventory move dig act craft goal "
            "task stop",
        ),
        ("pictures", "map observe photo kit_image kit_express"),
    ],
)
def test_a_set_has_its_tools_and_no_tool_is_named_like_it(name, members):
    assert listed("--tools", name) == {f"mc_{member}" for member in members.split()}
    assert f"mc_{name}" not in EVERY


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ("statsu", "did you mean status"),
        ("-mc_cor", "did you mean core"),
        ("-all", "leaves no tool"),
        (",", "needs names"),
        ("", "needs names"),
    ],
)
def test_what_names_no_tool_is_misuse(text, saying):
    with pytest.raises(Misuse, match=saying):
        listed("--tools", text)


def test_an_optional_tool_needs_its_flag(monkeypatch):
    usual = TOOLS[0]
    optional = attrs.evolve(usual, name="mc_extra", only_with="--instances")
    monkeypatch.setattr(sets, "TOOLS", [usual, optional])
    assert listed() == listed("--tools", "all") == listed("--tools", "-extra") == {usual.name}
    assert listed("--instances") == {usual.name, "mc_extra"}
    with pytest.raises(Misuse, match="mc_extra needs --instances"):
        listed("--tools", "extra")
