import pytest

from actors.connection.chat.wording import pieces_of
from actors.runtime.text import one_line

FAMILY = "👨\u200d👩\u200d👧\u200d👦"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
EMOJI = [
    FAMILY,
    SCOTLAND,
    "🏳\ufe0f\u200d🌈",
    "👍🏽",
    "🇧🇷",
    "1\ufe0f\u20e3",
    "\U0001fae9",
    "\U0001faff",
]


@pytest.mark.parametrize("text", [*EMOJI, "می\u200cخواهم"])
def test_emoji_and_joined_letters_are_shown_whole(text):
    assert one_line(f"a{text}\nb") == f"a{text} b"


@pytest.mark.parametrize("hidden", ["\u202e", "\u200b", "\u200d", "\u2028", "\U000e0061", "\x85"])
def test_what_hides_text_is_still_taken_out(hidden):
    assert one_line(f"o{hidden}p") == "o p"


@pytest.mark.parametrize("emoji", EMOJI)
def test_no_cut_falls_inside_an_emoji(emoji):
    for lead in range(12):
        text = "x" * lead + emoji * 150
        assert one_line(text, 40).lstrip("x").replace(emoji, "") == "…"
        pieces = pieces_of(text)
        assert "".join(pieces) == text
        assert {piece.lstrip("x").replace(emoji, "") for piece in pieces} == {""}
