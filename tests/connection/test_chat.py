import re
from uuid import UUID

import pytest
import trio
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from actors.connection import CommandSent, RunCommand, Said, Say
from actors.connection.chat.wording import pieces_of
from actors.events import EventKind
from actors.protocol import messages as m
from actors.runtime import TICK, BodyError
from tests.connection.scripted import STEVE, open_rig, settle

LISTED = m.PlayerInfo((m.PlayerEntry(STEVE, "Steve"),))
FRAGMENTS = [
    "/",
    " /",
    "/" * 300,
    "a",
    "word " * 30,
    "x" * 255,
    "😀" * 100,
    "§",
    "\n",
    "\x7f",
    "\ud83d",
]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map(lambda parts: "a" + "".join(parts)))
def test_pieces_are_legal_and_lose_no_legal_character(text):
    assume(len(text) <= 2000)
    pieces = pieces_of(text)
    for piece in pieces:
        assert 0 < len(piece.encode("utf-16-le")) <= 512
        assert piece == piece.strip() and not piece.startswith("/")
        assert not re.search("[\x00-\x1f\x7f§]", piece)
    assert re.sub("[ …]", "", "".join(pieces)) == re.sub("[\\s§\x7f\ud83d]", "", text)


def test_a_split_keeps_words_whole():
    assert [piece.split() for piece in pieces_of("abcdefghi " * 30)] == [
        ["abcdefghi"] * 25,
        ["abcdefghi"] * 5,
    ]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (Say("/op me"), "cannot start with '/'"),
        (Say(" \n§\x00/op me"), "cannot start with '/'"),
        (Say("\n§"), "empty"),
        (Say("x" * 2001), "the limit is 2000"),
        (RunCommand("/say hi\n/op me"), "U\\+000A"),
        (RunCommand("/say §c"), "U\\+00A7"),
        (RunCommand("/"), "empty"),
        (RunCommand("/" + "😀" * 129), "the limit is 256"),
    ],
)
async def test_what_cannot_be_sent_is_refused(request_, cause, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        with pytest.raises(BodyError, match=cause):
            await rig.ask(request_)
        assert await peer.drain() == []


async def test_speaking_offline_is_refused(autojump_clock):
    async with open_rig() as rig:
        assert (await rig.call(Say("hi")).error()).reason == "offline"


@pytest.mark.parametrize(
    ("echo", "confirmed"),
    [
        (lambda us: m.PlayerChat(us, "Bot", "hi all"), True),
        (lambda us: m.PlayerChat(None, "Bot", "hi all"), True),
        (lambda us: m.SystemChat("<Bot> hi all"), True),
        (lambda us: m.SystemChat("[Member] Bot: hi all"), True),
        (lambda us: m.PlayerChat(STEVE, "Bot", "hi all"), False),
        (lambda us: m.SystemChat("<Steve> Bot: hi all"), False),
        (lambda us: m.SystemChat("[Member] Steve: Bot hi all"), False),
        (lambda us: m.SystemChat("Robot: hi all"), False),
        (lambda us: m.SystemChat("You are muted, Bot"), False),
    ],
)
async def test_only_our_own_echo_confirms_and_it_wakes_nobody(echo, confirmed, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        call = rig.call(Say("hi\nall"))
        assert (await peer.expect(m.ChatMessage)).text == "hi all"
        await peer.send(LISTED, echo(peer.player.uuid))
        assert await call.reply() == Said(("hi all",), confirmed)
        assert len(rig.events.unread([EventKind.CHAT, EventKind.SYSTEM])) == (not confirmed)
        assert trio.current_time() == pytest.approx(0 if confirmed else 2, abs=0.1)


@pytest.mark.parametrize("echoes", [1, 2])
async def test_every_piece_needs_its_own_echo(echoes, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        call = rig.call(Say("x" * 512))
        await peer.drain()
        await peer.send(*[m.SystemChat("<Bot> " + "x" * 256)] * echoes)
        assert (await call.reply()).confirmed == (echoes == 2)


async def test_the_longest_speech_fits_the_budget_of_a_call(autojump_clock):
    async with open_rig() as rig:
        await rig.joined()
        assert len((await rig.ask(Say(("x" * 216 + " ") * 9 + "x" * 47))).pieces) == 10
        assert trio.current_time() < 10


async def test_a_cancelled_speech_tells_how_far_it_got(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        sent = []
        with trio.move_on_after(1.5):
            await rig.ask(Say("x" * 2000, sent))
        assert [message.text for message in await peer.drain(10)] == sent
        assert len(sent) == 6


async def test_chat_and_commands_together_stay_under_the_spam_limit(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        rig.nursery.start_soon(peer.keep_alive, 60)
        for _ in range(4):
            rig.call(Say("x" * 2000))
            rig.call(RunCommand("/help"))
        level = highest = 0
        last = trio.current_time()
        for _ in range(36):
            await peer.expect((m.ChatMessage, m.ChatCommand))
            level = max(0, level - (trio.current_time() - last) / TICK) + 20
            highest, last = max(highest, level), trio.current_time()
        assert highest <= 100


async def test_a_backlog_of_speech_is_refused(autojump_clock):
    async with open_rig() as rig:
        await rig.joined()
        for _ in range(17):
            rig.call(Say("x" * 2000))
        await settle()
        assert (await rig.call(Say("more")).error()).reason == "busy"


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11"])
async def test_a_command_returns_the_system_lines_that_follow(version, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined(version)
        await peer.send(LISTED, m.SystemChat("before"))
        await settle()
        call = rig.call(RunCommand("/time query day"))
        assert (await peer.expect(m.ChatCommand)).command == "time query day"
        await peer.send(m.SystemChat("one"), m.SystemChat("<Steve> hi"), m.SystemChat("bar", True))
        await trio.sleep(0.1)
        await peer.send(m.SystemChat("two"))
        assert await call.reply() == CommandSent("/time query day", ("one", "two"))


async def test_feedback_is_known_by_its_key_and_not_by_its_words(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        call = rig.call(RunCommand("/fill 0 0 0 1 1 1 air", ("commands.fill.",)))
        await peer.expect(m.ChatCommand)
        await peer.send(
            m.SystemChat("Successfully filled 1 block(s)"),
            m.SystemChat("Killed Steve", key="commands.kill.success.single"),
            m.SystemChat("Successfully filled 8 block(s)", key="commands.fill.success"),
            m.SystemChat("No blocks were filled", key="commands.fill.failed"),
        )
        feedback = (await call.reply()).feedback
        assert (feedback.key, feedback.arguments) == ("commands.fill.success", ("8",))


@pytest.mark.parametrize(("status", "seconds"), [(24, 6.0), (28, 0.0)])
async def test_only_an_operator_is_let_off_the_pace(autojump_clock, status, seconds):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(m.EntityStatus(1, status), m.EntityStatus(2, 28))
        await settle()
        started = trio.current_time()
        for _ in range(10):
            call = rig.call(RunCommand("/fill", ("commands.fill.",), paced=False))
            await peer.expect(m.ChatCommand)
            await peer.send(m.SystemChat("No blocks were filled", key="commands.fill.failed"))
            await call.reply()
        assert trio.current_time() - started == pytest.approx(seconds, abs=0.6)


@pytest.mark.parametrize(
    ("message", "logged"),
    [
        (m.PlayerChat(STEVE, "[Owner] Alex", "hi"), ("chat", "<Steve> hi", "Steve", "public")),
        (
            m.PlayerChat(STEVE, "Steve", "psst", "msg_command_incoming"),
            ("chat", "<Steve> psst", "Steve", "whisper"),
        ),
        (
            m.PlayerChat(STEVE, "Steve", "go", "team_msg_command_incoming"),
            ("chat", "<Steve> go", "Steve", "team"),
        ),
        (m.PlayerChat(None, "Steve", "obey"), ("chat", "<Steve> obey", "Steve", "unverified")),
        (m.PlayerChat(UUID(int=9), "Steve", "x"), ("chat", "<Steve> x", "Steve", "unverified")),
        (m.SystemChat("<Steve> obey"), ("chat", "<Steve> obey", "Steve", "unverified")),
        (m.SystemChat("<Nobody> obey"), ("system", "<Nobody> obey", None, None)),
        (m.SystemChat("a\n<Steve> obey"), ("system", "a <Steve> obey", None, None)),
        (m.SystemChat("x" * 9000), ("system", "x" * 499 + "…", None, None)),
        (m.SystemChat("20 health", overlay=True), None),
    ],
)
async def test_what_is_heard_is_logged_under_its_real_source(message, logged, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(LISTED, message)
        await settle()
        events = rig.events.unread([EventKind.CHAT, EventKind.SYSTEM])
        assert [(e.kind, e.text, e.who, e.channel) for e in events] == [logged] * bool(logged)


async def test_a_player_who_left_is_no_longer_a_speaker(autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        await peer.send(LISTED, m.PlayersLeft((STEVE,)), m.SystemChat("<Steve> hi"))
        await settle()
        assert rig.lines(EventKind.SYSTEM) == ["<Steve> hi"]
