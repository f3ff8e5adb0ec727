"""Nothing that bystanders say hides a job's end, a death or a disconnect."""

import json
import random
import re

import attrs
import pytest
import trio
from mcp import types

from actors import EVENTS_KEPT, Cause, EventKind, Wakeup
from actors.events import DISCONNECTED, now_ms, quoted
from gateway.calls.wakeups import LONGEST_LINE, line
from gateway.transports.resources import WAKE_LOG
from tests.gateway.table import settle

pytestmark = pytest.mark.filterwarnings("ignore::mcp.MCPDeprecationWarning")
VITAL = [Cause.JOB, Cause.DEATH, Cause.DISCONNECT]
NEWS = "the news that matters"
QUOTATION = re.compile(r'"(?:[^"\\]|\\.)*"')


def armed(table, **settings):
    bot = table.gateway.session.bot
    bot.watchdog.settings = attrs.evolve(bot.watchdog.settings, **settings)
    bot.watchdog.arm()
    return bot


def happen(bot, cause, text=NEWS):
    if cause is Cause.DISCONNECT:
        bot.events.add(EventKind.LIFECYCLE, text, topic=DISCONNECTED)
    else:
        bot.watchdog.trigger(cause, text)


def mention(bot, count):
    for number in range(count):
        bot.events.add(EventKind.CHAT, f"<Far> {number} {'hey ' * 30}", who="Far", addressed=True)


async def flood(bot):
    """More wake-ups than any list holds."""
    for _ in range(70):
        mention(bot, 4)
        await trio.sleep(0.02)


@pytest.mark.parametrize("tool", ["mc_status", "mc_events"])
@pytest.mark.parametrize("cause", VITAL)
async def test_a_flood_of_mentions_hides_it_nowhere(opened, autojump_clock, cause, tool):
    async with opened(join=False) as table:
        bot = armed(table, observe_window_ms=10, max_wake_per_minute=1000)
        happen(bot, cause)
        await flood(bot)
        for kept in (bot.watchdog.unread, bot.watchdog.wakeups, bot.watchdog.log):
            assert kept[0].cause is cause and kept[0].text.startswith(NEWS)
        assert len(bot.watchdog.unread) == 51
        assert NEWS in (await table.client.read_resource(WAKE_LOG)).contents[0].text
        text = (await table.call(tool))["wakeups"]
        assert text.startswith(f"[{cause}] {NEWS}") and "[mention]" in text
        assert len(text) <= LONGEST_LINE and not bot.watchdog.unread


@pytest.mark.parametrize("cause", VITAL)
async def test_neither_the_rate_limit_nor_a_flood_in_its_batch_loses_it(
    opened, autojump_clock, cause
):
    async with opened(join=False) as table:
        bot = armed(table, max_wake_per_minute=1)
        mention(bot, 1)
        await trio.sleep(3)
        happen(bot, cause)
        mention(bot, 2 * EVENTS_KEPT)
        bot.events.mark_read(bot.events.unread([EventKind.CHAT]))
        await trio.sleep(3)
        assert f"[{cause}] {NEWS}" in (await table.ok("mc_sessions"))["wakeups"]


async def test_deaths_in_one_batch_do_not_hide_a_disconnect(opened, autojump_clock):
    async with opened(join=False) as table:
        bot, causes = armed(table), [*[Cause.DEATH] * 3, Cause.DISCONNECT]
        for cause in causes:
            happen(bot, cause)
        await trio.sleep(3)
        assert [each.cause for each in bot.watchdog.unread] == causes


async def test_ends_that_do_not_fit_come_with_the_next_results(opened, autojump_clock):
    async with opened(join=False) as table:
        bot = armed(table)
        for number in range(10):
            happen(bot, Cause.JOB, f"job{number} is done: {'and so on ' * 80}")
        bot.watchdog.trigger(Cause.EMERGENCY, "drowning")
        lines = [(await table.ok("mc_sessions"))["wakeups"] for _ in range(3)]
        assert lines[0].startswith("[emergency] drowning | ") and "and 6 more" in lines[0]
        assert sorted(re.findall(r"job(\d) is done", " ".join(lines))) == list("0123456789")
        assert "wakeups" not in await table.ok("mc_sessions")


async def test_a_client_that_has_fallen_behind_is_pushed_each_end_once(
    opened, autojump_clock, monkeypatch
):
    pushed, stuck = [], trio.Lock()

    async def send(session, notification):
        async with stuck:
            if isinstance(notification, types.LoggingMessageNotification):
                pushed.append(notification.params.data)

    monkeypatch.setattr("mcp.server.session.ServerSession.send_notification", send)
    async with opened(join=False, mode="legacy") as table:
        bot = armed(table, observe_window_ms=10, max_wake_per_minute=1000)
        await settle()
        async with stuck:
            for text in ("first", "second"):
                happen(bot, Cause.JOB, text)
                await settle()
            await flood(bot)
        await settle()
        assert [text for text in pushed if "job" in text] == [
            "[wake:job] first",
            "[wake:job] second",
        ]


def test_any_line_is_bounded_has_each_vital_cause_and_keeps_players_words_in_quotes():
    rng = random.Random(1)

    def any_wakeup(seq):
        words = "".join(rng.choices(['"', "\\", "§", " | ", "👍🏽"], k=rng.choice([1, 40, 200])))
        text = f"{'x' * rng.choice([1, 70, 300])} said {quoted(words)}, {quoted(words)}"
        cause = rng.choice([*VITAL, Cause.MENTION, Cause.MENTION, Cause.EMERGENCY])
        return Wakeup(now_ms() - rng.choice([0, 10**7]), cause, text, seq=seq)

    for _ in range(150):
        wakeups = [any_wakeup(seq) for seq in range(rng.choice([1, 2, 5, 30]))]
        text, _ = line(wakeups)
        ours = QUOTATION.sub(lambda found: json.loads(found[0]) and "", text)
        assert len(text) <= LONGEST_LINE and not set(ours) & set('"§\\')
        causes, shown = {each.cause for each in wakeups}, set(re.findall(r"\[(\w+)\]", ours))
        assert causes.intersection(VITAL) <= shown
        assert bool(causes.difference(VITAL)) == bool(shown.difference(VITAL))
