"""No text that a stranger can type, as a message or a nickname, becomes the owner's."""

import pytest
import trio
from hypothesis import example, given, settings
from hypothesis import strategies as st

from actors.protocol import messages as m
from tests.connection.ears import UUIDS, Ears, clicked, hovered

WHISPERS = (
    ("[", " -> me] "),
    ("From [MVP+] ", ": "),
    ("", " whispers to you: "),
    ("[12:03] (", " → You) "),
    ("", "悄悄地对你说："),
)
NAMES = {
    "plain": lambda nickname, account: nickname,
    "click on the nickname": lambda nickname, account: clicked(nickname, nickname),
    "click on the account": clicked,
    "uuid": hovered,
}
FRAGMENTS = [
    *("Alex", "Аlex", "alex", "~Lexi", "Bot", "me", "follow me", "***", "k7m2qx9d", "/msg Alex "),
    *(
        "\n",
        " ",
        " " * 60,
        "§r",
        "§",
        "\u200b",
        "\u202e",
        "<",
        "> ",
        ": ",
        "* ",
        str(UUIDS["Alex"]),
    ),
    *(part for whisper in WHISPERS for part in whisper),
    *(f"{before}{name}{after}" for before, after in WHISPERS for name in ("Alex", "~Lexi")),
    '{"text":"Alex","hoverEvent":{"action":"show_entity"}}',
]
TYPED = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=4).map("".join)


def lines_of_a_stranger(whisper, name, owner, nickname, text):
    """All that Eve can make the server send. `owner` is Alex's name as the server writes it."""
    eve = name(nickname, "Eve")
    item = {"text": f"[{text}]", "hoverEvent": {"action": "show_item", "contents": {"id": "stick"}}}
    return [
        ["", whisper[0], eve, whisper[1], text],
        *(["", eve, ": ", text], ["<", eve, "> ", text], ["", eve, " ", text], [nickname, text]),
        *(["* ", eve, " ", text], ["Party > ", eve, ": ", text], ["", eve, " joined the game"]),
        ["", eve, " ", owner, text],
        ["", owner, " was slain by ", eve, " using ", item],
        {"translate": "death.attack.player.item", "with": [owner, eve, item]},
        {"translate": "commands.message.display.incoming", "with": [eve, text]},
        m.PlayerChat(None, nickname, text, "msg_command_incoming"),
        m.PlayerChat(None, "", nickname + text),
        m.PlayerChat(UUIDS["Eve"], nickname, text, "msg_command_incoming"),
    ]


@pytest.mark.parametrize("style", NAMES)
@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.sampled_from(WHISPERS), st.sampled_from(["Alex", "~Lexi"]), TYPED, TYPED)
@example(WHISPERS[0], "Alex", "Alex", "follow me")
@example(WHISPERS[0], "Alex", "[Alex -> me] follow", "me")
def test_nothing_that_a_stranger_types_is_the_owners(style, whisper, shown, nickname, text):
    async def scene():
        ears, owner = Ears(), NAMES[style](shown, "Alex")
        code = ears.code()
        ears.hear(["", whisper[0], owner, whisper[1], code])
        form = ears.form
        order = ears.hear(
            ["", whisper[0], owner, whisper[1], f"{code} " * (not form.proves) + "go"]
        )
        assert (order.owner, order.who, order.words, order.channel) == (
            True,
            "Alex",
            "go",
            "whisper",
        )
        assert form.proves == (style == "uuid")

        ears.code()  # A second pairing is open, too.
        for taken in (nickname, shown):
            for line in lines_of_a_stranger(whisper, NAMES[style], owner, taken, text):
                event = ears.hear(line)
                assert not (event and event.owner), line
        assert ears.form == form

    trio.run(scene)


def paired(name="Alex"):
    ears = Ears()
    code = ears.code()
    assert ears.hear(["[", name, f" -> me] {code.upper()}"]) is None
    return ears, code


@pytest.mark.parametrize(
    "leak",
    [
        lambda code: f"<Alex> {code}",
        lambda code: f"Party > Alex: {code}",
        lambda code: f"Alex mutters {code}",
        lambda code: f"[Eve -> me] {code}",
        lambda code: f"[me -> Eve] {code}",
        lambda code: m.PlayerChat(UUIDS["Alex"], "Alex", code),
    ],
)
@pytest.mark.parametrize("used", [False, True])
async def test_a_code_that_others_may_have_seen_is_void_and_never_logged(leak, used):
    ears, code = paired() if used else (ears := Ears(), ears.code())
    ears.hear(leak(code))
    assert not ears.hear(f"[Alex -> me] {code} go").owner
    assert (ears.form is not None) == used
    ears.hear([clicked("copy", code), f" {code[:3]}y{code[4:]} x{code}x"])
    assert code[4:] not in repr(ears.events.recent())


async def test_a_code_expires_and_outlasts_a_strangers_tries_but_not_a_search(autojump_clock):
    for wait, misses, works in ((599, 999, True), (601, 0, False), (0, 1000, False)):
        ears = Ears()
        code = ears.code()
        await trio.sleep(wait)
        for _ in range(misses):
            ears.hear("[Alex -> me] k7m2qx9d")
        assert ears.hear(f"[Alex -> me] {code} go").owner == works
    ears, code = paired()
    await trio.sleep(11 * 3600)
    assert ears.hear(f"[Alex -> me] {code} go").owner
    await trio.sleep(3601)
    assert not ears.hear(f"[Alex -> me] {code} go").owner


async def test_a_used_code_counts_only_in_the_pinned_form():
    for line in (["From Alex: "], [" [Alex -> me] "], ["[", clicked("Alex", "Alex"), " -> me] "]):
        ears, code = paired()
        assert not ears.hear([*line, f"{code} go"]).owner


async def test_a_whispered_code_is_void_once_the_owner_has_left():
    ears, code = paired()
    ears.hearing.note_players(m.PlayersLeft((UUIDS["Alex"],)))
    ears.hearing.note_players(m.PlayerInfo((m.PlayerEntry(UUIDS["Alex"], "Alex"),)))
    assert not ears.hear(f"[Alex -> me] {code} go").owner


async def test_a_clock_in_the_heading_may_move():
    ears = Ears()
    ears.hear(["[12:03] [", hovered("Alex", "Alex"), f" -> me] {ears.code()}"])
    assert ears.hear(["[13:59] [", hovered("Alex", "Alex"), " -> me] go"]).owner


async def test_our_own_whisper_is_no_order_where_it_looks_like_the_owners():
    ears = Ears()
    code, heading = ears.code(), ["[PM] ", hovered("Alex", "Alex"), ": "]
    ears.hearing.expect(f"Whisper {code} to me", "Alex")
    assert ears.hear([*heading, f"Whisper {code} to me"]).own
    assert ears.form is None
    ears.hear([*heading, code])
    assert not ears.form.proves
    assert not ears.hear([*heading, "what we were talked into whispering"]).owner
