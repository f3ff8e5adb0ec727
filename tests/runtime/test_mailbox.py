from functools import partial

import attrs
import pytest
import trio

from actors.runtime import (
    BUDGET_SECONDS,
    CALL_SECONDS,
    Busy,
    Disconnected,
    Mailbox,
    Request,
    WhenFull,
)
from tests.support.playing import virtual


@attrs.frozen
class Do(Request):
    work: object


async def serving(nursery, capacity=8, when_full=WhenFull.WAIT):
    mailbox = Mailbox("the test", capacity=capacity, when_full=when_full)
    nursery.start_soon(mailbox.serve, {Do: lambda request: request.work()})
    return mailbox


async def answer():
    return 42


def cleaning_up(seconds, log):
    async def work():
        try:
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await trio.sleep(seconds)
            log.append("cleaned up")

    return work


@virtual
async def test_an_exception_fails_its_own_ask_alone():
    async def crash():
        async with trio.open_nursery():
            raise KeyError("mine")

    async with trio.open_nursery() as nursery:
        mailbox = await serving(nursery)
        with pytest.raises(KeyError, match="mine"):
            await mailbox.ask(Do(crash))
        assert await mailbox.ask(Do(answer)) == 42
        nursery.cancel_scope.cancel()


@virtual
async def test_a_cancelled_ask_waits_for_its_handler_to_clean_up():
    log = []
    async with trio.open_nursery() as nursery:
        mailbox = await serving(nursery)
        with trio.move_on_after(1):
            await mailbox.ask(Do(cleaning_up(0.2, log)))
        log.append("successor starts")
        await trio.sleep(1)
        nursery.cancel_scope.cancel()
    assert log == ["cleaned up", "successor starts"]


@virtual
async def test_a_budgeted_call_returns_in_time_however_slow_the_cleanup():
    async with trio.open_nursery() as nursery:
        inner, outer = await serving(nursery), await serving(nursery)
        with trio.move_on_after(BUDGET_SECONDS):
            await outer.ask(Do(lambda: inner.ask(Do(cleaning_up(60, [])))))
        assert BUDGET_SECONDS <= trio.current_time() < CALL_SECONDS
        nursery.cancel_scope.cancel()


@virtual
async def test_an_ending_actor_fails_running_queued_and_later_asks():
    failures = []

    async def ask(mailbox):
        with pytest.raises(Disconnected):
            await mailbox.ask(Do(trio.sleep_forever))
        failures.append(trio.current_time())

    async with trio.open_nursery() as askers:
        async with trio.open_nursery() as login:
            mailbox = await serving(login, capacity=1)
            for _ in range(3):
                askers.start_soon(ask, mailbox)
            await trio.sleep(1)
            login.cancel_scope.cancel()
        await ask(mailbox)
    assert failures == [1, 1, 1, 1]


@virtual
async def test_a_full_mailbox_refuses_or_waits_as_it_states():
    async with trio.open_nursery() as nursery:
        refusing = await serving(nursery, 1, WhenFull.REFUSE)
        waiting = await serving(nursery, 1, WhenFull.WAIT)
        for mailbox in (refusing, waiting):
            nursery.start_soon(mailbox.ask, Do(partial(trio.sleep, 5)))
        await trio.sleep(1)
        with pytest.raises(Busy, match="the test"):
            await refusing.ask(Do(answer))
        assert (await waiting.ask(Do(answer)), trio.current_time()) == (42, 5)
        await trio.sleep(1)
        nursery.cancel_scope.cancel()


@virtual
async def test_a_failure_that_comes_with_a_cancellation_does_not_end_the_actor():
    async def fail_in_cleanup():
        try:
            await trio.sleep_forever()
        finally:
            raise OSError("late")

    async def two_children():
        async with trio.open_nursery() as children:
            children.start_soon(fail_in_cleanup)
            await trio.sleep_forever()

    async with trio.open_nursery() as nursery:
        mailbox = await serving(nursery)
        with trio.move_on_after(1):
            await mailbox.ask(Do(two_children))
        assert await mailbox.ask(Do(answer)) == 42
        nursery.cancel_scope.cancel()


@virtual
async def test_a_failure_after_the_asker_has_gone_is_logged(caplog):
    async def fail_in_cleanup():
        try:
            await trio.sleep_forever()
        finally:
            raise OSError("late")

    async with trio.open_nursery() as nursery:
        mailbox = await serving(nursery)
        with trio.move_on_after(1):
            await mailbox.ask(Do(fail_in_cleanup))
        nursery.cancel_scope.cancel()
    assert "OSError: late" in caplog.text


@virtual
async def test_told_messages_are_handled_in_order_and_a_failure_costs_only_its_own(caplog):
    heard = []
    told = {int: lambda number: heard.append(12 // number)}
    mailbox = Mailbox("the test", capacity=8, when_full=WhenFull.WAIT, told=told)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(mailbox.serve, {})
        await trio.sleep(1)
        for number in (1, 0, 3):
            mailbox.tell(number)
        assert heard == []
        await trio.sleep(0.01)
        nursery.cancel_scope.cancel()
    assert heard == [12, 4] and "the test failed to handle 0" in caplog.text


def test_a_tell_to_a_full_mailbox_makes_room_or_is_refused():
    heard = []
    waiting, refusing = (
        Mailbox("the test", capacity=2, when_full=when_full, told={int: heard.append})
        for when_full in (WhenFull.WAIT, WhenFull.REFUSE)
    )
    for number in range(5):
        waiting.tell(number)
    assert heard == [0, 1, 2, 3]
    refusing.tell(5)
    refusing.tell(6)
    with pytest.raises(Busy):
        refusing.tell(7)


def test_a_handler_that_reads_its_own_actor_finishes_before_the_next_message():
    def hear(number):
        mailbox.catch_up()
        heard.append(number)

    heard, mailbox = [], Mailbox("the test", capacity=4, when_full=WhenFull.WAIT, told={int: hear})
    mailbox.tell(1)
    mailbox.tell(2)
    mailbox.catch_up()
    assert heard == [1, 2]
