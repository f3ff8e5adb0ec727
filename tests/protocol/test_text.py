import pytest

from actors.protocol import messages as m
from actors.protocol import render
from actors.protocol.text import MAX_LENGTH, translation_arguments, translation_key
from tests.protocol.samples import ALEX, NAMES, delivered

LANGUAGE = {
    "said": "<%s> %s",
    "swapped": "%2$s by %1$s, 100%%",
    "twice": "%1$s%1$s",
    "key.jump": "Jump",
}


@pytest.mark.parametrize(
    ("component", "text"),
    [
        ("bare words", "bare words"),
        ("404", "404"),
        ('"quoted"', "quoted"),
        ('{"text": "a", "extra": ["b", {"text": "c"}]}', "abc"),
        ('["a", {"text": 1}, true]', "a1true"),
        ({"translate": "said", "with": [{"text": "Alex"}, "hi"]}, "<Alex> hi"),
        ({"translate": "swapped", "with": [{"": "a"}, {"": 2}]}, "2 by a, 100%"),
        ({"translate": "said", "with": ["%s"]}, "<%s> %s"),
        ({"translate": "mod.key", "fallback": "Hi %s", "with": ["you"]}, "Hi you"),
        ({"translate": "mod.key"}, "mod.key"),
        ({"keybind": "key.jump"}, "Jump"),
        ({"text": "§cRed §lbold§"}, "Red bold"),
        ({"text": '{"text": "not parsed"}'}, '{"text": "not parsed"}'),
        ('{"text": "\\ud800"}', "\ufffd"),
        ({"translate": 5, "with": 5, "extra": None}, ""),
    ],
)
def test_components_read_as_a_player_would_see_them(component, text):
    assert render(component, LANGUAGE) == text


@pytest.mark.parametrize("seed", ["x", ""])
def test_a_component_that_doubles_at_each_level_is_cut_short(seed):
    component = seed
    for _ in range(30):
        component = {"translate": "twice", "with": [component]}
    assert len(render(component, LANGUAGE)) <= MAX_LENGTH


def test_endless_nesting_is_cut_short():
    component = "deep"
    for _ in range(5000):
        component = {"text": "", "extra": [component]}
    assert render(component, LANGUAGE) == ""
    assert render("[" * 100_000, LANGUAGE) == "[" * MAX_LENGTH


@pytest.mark.parametrize("version", NAMES)
def test_what_a_player_typed_is_never_read_as_a_component(version):
    typed = '{"translate": "multiplayer.player.left"}'
    for message in (m.PlayerChat(ALEX, typed, typed), m.SystemChat(typed)):
        assert delivered(version, message) == [message]


def test_a_failed_command_keeps_its_key_inside_the_red_wrapper():
    """As `CommandSourceStack.sendFailure` wraps it, in Paper's patches."""
    failure = {"translate": "clear.failed.single", "with": [{"text": "Alex"}]}
    wrapped = {"text": "", "color": "red", "extra": [failure, "\n"]}
    assert translation_key(wrapped) == "clear.failed.single"
    assert translation_arguments(wrapped, {}) == ("Alex",)
    assert translation_key({"text": "<Steve> ", "extra": [failure]}) is None
