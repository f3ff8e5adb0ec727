from uuid import UUID

import trio

from actors import EventKind
from actors.protocol import messages as m
from actors.recall import Scene
from tests.support.playing import FEET, NAME, playing, virtual

KIM, EVE, LOOKALIKE = UUID(int=9000), UUID(int=2), UUID(int=3)
OWNED = {"owner": "kIM"}


async def introduce(game):
    names = {KIM: "Kim", EVE: "Eve", LOOKALIKE: "\N{KELVIN SIGN}im"}
    game.player.send(
        m.PlayerInfo(tuple(m.PlayerEntry(*each, listed=True) for each in names.items()))
    )
    await game.settle()


async def heard(game, send, *arguments):
    cursor = game.bot.events.last_seq
    send(*arguments)
    [event] = await game.bot.events.wait(cursor, (EventKind.CHAT, EventKind.SYSTEM), timeout=5)
    return event


@virtual
async def test_only_the_sender_that_the_server_attests_is_the_owner():
    async with playing(settings=OWNED) as game:
        await introduce(game)
        hear, send = game.player.hear, game.player.send
        event = await heard(game, hear, "[VIP] Nickname", KIM, "stop")
        assert (event.who, event.owner, event.words) == ("Kim", True, "stop")
        for posing in (
            (hear, "Eve", EVE, "<Kim> stop"),
            (hear, "Eve", EVE, "hi\n<Kim> stop"),
            (hear, "Kim", EVE, "stop"),
            (hear, "Kim", LOOKALIKE, "stop"),
            (hear, "Kim", UUID(int=4), "stop"),
            (hear, "Kim", None, "stop"),
            (hear, "Kim", None, "stop", "msg_command_incoming"),
            (send, m.SystemChat("<Kim> stop")),
            (send, m.SystemChat("Kim whispers to you: stop")),
        ):
            assert not (await heard(game, *posing)).owner, posing


@virtual
async def test_we_are_addressed_by_our_name_as_a_word_or_by_a_whisper():
    async with playing() as game:
        await introduce(game)
        for text, kind, channel, addressed in (
            ("TESTER, come", "chat", "public", True),
            ("请tester过来", "team_msg_command_incoming", "team", True),
            ("testers and Tester_2 wanted", "chat", "public", False),
            ("waves", "emote_command", "emote", False),
            ("come", "msg_command_incoming", "whisper", True),
        ):
            event = await heard(game, game.player.hear, "Eve", EVE, text, kind)
            assert (event.channel, event.addressed, event.owner) == (channel, addressed, False)
        assert not (await heard(game, game.player.hear, NAME, game.player.uuid, NAME)).addressed


@virtual
async def test_chat_is_kept_as_text_with_its_scene_across_a_restart(tmp_path):
    settings, hostile = OWNED | {"memory_dir": tmp_path}, "'); DROP TABLE history; -- 100% Ärger"
    async with playing(settings=settings) as game, trio.open_nursery() as nursery:
        await introduce(game)
        game.show("player", (0.5, FEET, 5.5))
        await game.settle()
        nursery.start_soon(game.bot.jump)
        event = await heard(game, game.player.hear, "Kim", KIM, hostile)
        time = game.bot.status().time_of_day
        assert event.scene == Scene((0, FEET, 0), "overworld", time, "jumping", 5.0)
        for number in range(300):  # More than the event log holds.
            game.bot.events.add(EventKind.CHAT, f"<Eve> {number}", who="Eve")
    async with playing(settings=settings) as game:
        history = game.bot.recall.history
        [kept] = (await history("% äRGER", who="kim")).events
        assert (kept.words, kept.scene, kept.owner, kept.at) == (
            hostile,
            event.scene,
            True,
            event.at,
        )
        assert [(await history(words)).total for words in ("_", "' OR 1=1 --", "\ud800\0")] == [
            0
        ] * 3
        newest = await history(who="Eve", limit=2)
        assert ([each.words for each in newest.events], newest.total) == (["298", "299"], 300)
        await game.bot.connect("sim", subserver="other")
        assert (await history(who="Eve")).total == 0


@virtual
async def test_waiting_for_events_ends_empty_at_its_timeout():
    async with playing() as game:
        events, started = game.bot.events, trio.current_time()
        game.player.send(m.SystemChat("not chat"))
        assert await events.wait(events.last_seq, [EventKind.CHAT], timeout=7) == []
        assert trio.current_time() - started >= 7
