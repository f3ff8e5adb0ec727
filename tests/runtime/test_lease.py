import attrs
import pytest
import trio

from actors.runtime import BodyLock, Mailbox, Preempted, Priority, Request, WhenFull
from tests.support.playing import virtual


async def hold(body_lock, priority, name, log, seconds=1):
    async with body_lock.take(priority, name):
        log.append(name)
        await trio.sleep(seconds)


@virtual
async def test_release_goes_to_the_highest_waiter_and_equals_keep_their_order():
    body_lock, log = BodyLock(), []
    arrivals = {
        "fire": Priority.EMERGENCY,
        "job": Priority.JOB,
        "first call": Priority.CALL,
        "idle": Priority.IDLE,
        "second call": Priority.CALL,
    }
    async with trio.open_nursery() as nursery:
        for name, priority in arrivals.items():
            nursery.start_soon(hold, body_lock, priority, name, log)
            await trio.sleep(0.01)
    assert log == ["fire", "first call", "second call", "job", "idle"]


@virtual
async def test_a_preempted_job_cannot_retake_the_lease_before_its_preemptor():
    body_lock, log = BodyLock(), []

    async def job():
        for _ in range(5):
            try:
                await hold(body_lock, Priority.JOB, "job", log, 10)
                break
            except Preempted:
                log.append("preempted")

    async with trio.open_nursery() as nursery:
        nursery.start_soon(job)
        await trio.sleep(1)
        await hold(body_lock, Priority.CALL, "call", log)
    assert log == ["job", "preempted", "call", "job"]


@virtual
async def test_leaving_a_preempted_lease_raises_instead_of_passing_for_success():
    body_lock = BodyLock()

    async def emergency():
        await trio.sleep(1)
        await hold(body_lock, Priority.EMERGENCY, "drowning", [])

    async with trio.open_nursery() as nursery:
        nursery.start_soon(emergency)
        with pytest.raises(Preempted, match="digging was interrupted by drowning"):
            await hold(body_lock, Priority.CALL, "digging", [], 10)


@virtual
async def test_the_preemptor_waits_for_the_holders_cleanup():
    body_lock, log = BodyLock(), []

    async def slow_to_stop():
        with pytest.raises(Preempted):
            async with body_lock.take(Priority.JOB, "job"):
                try:
                    await trio.sleep_forever()
                finally:
                    with trio.CancelScope(shield=True):
                        await trio.sleep(0.3)
                    log.append("keys released")

    async with trio.open_nursery() as nursery:
        nursery.start_soon(slow_to_stop)
        await trio.sleep(1)
        await hold(body_lock, Priority.CALL, "call", log)
    assert log == ["keys released", "call"]


@virtual
async def test_a_handler_acts_on_the_lease_in_its_message_only_while_that_is_held():
    @attrs.frozen
    class Step(Request):
        lease: object

    async def step(request):
        request.lease.check()
        return "stepped"

    body_lock, mailbox = BodyLock(), Mailbox("legs", capacity=1, when_full=WhenFull.WAIT)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(mailbox.serve, {Step: step})
        async with body_lock.take(Priority.CALL, "walk") as lease:
            assert await mailbox.ask(Step(lease)) == "stepped"
        with pytest.raises(Preempted):
            await mailbox.ask(Step(lease))
        nursery.cancel_scope.cancel()


@virtual
async def test_a_waiter_that_gives_up_leaves_the_queue():
    body_lock, log = BodyLock(), []
    async with trio.open_nursery() as nursery:
        nursery.start_soon(hold, body_lock, Priority.CALL, "first", log, 5)
        await trio.sleep(1)
        with trio.move_on_after(1):
            await hold(body_lock, Priority.CALL, "impatient", log)
        await hold(body_lock, Priority.IDLE, "last", log)
    assert (log, body_lock.holder) == (["first", "last"], None)
