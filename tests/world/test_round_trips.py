"""Answers to a request for statistics carry no number, so one may be lost or merely late."""

import random
from collections import deque

import trio

from actors.protocol import messages as m
from tests.support.bare_world import empty_world
from tests.support.playing import virtual


class Server:
    """Deals with requests in turn, one each `pause`, and loses the answers that `loses` picks."""

    def __init__(self, loses, pause=lambda number: 0.05):
        self.loses, self.pause = loses, pause
        self.queue, self.received, self.handled = deque(), 0, 0
        self.world = empty_world(send=self.receive)

    def receive(self, message):
        self.received += 1
        self.queue.append(self.received)

    async def run(self):
        while True:
            await trio.sleep(self.pause(self.queue[0]) if self.queue else 0.05)
            if self.queue:
                self.handled = self.queue.popleft()
                if not self.loses(self.handled):
                    self.world.apply(m.Statistics())

    async def round_trip(self):
        before = self.received
        answered = await self.world.round_trip()
        assert not answered or self.handled > before, "an old answer was taken for a new one"
        return answered


async def outcomes(server, count):
    async with trio.open_nursery() as nursery:
        nursery.start_soon(server.run)
        answers = [await server.round_trip() for _ in range(count)]
        nursery.cancel_scope.cancel()
    return answers


@virtual
async def test_only_the_round_trips_whose_answers_are_lost_fail():
    assert await outcomes(Server({2}.__contains__), 5) == [True, False, True, True, True]
    assert await outcomes(Server({1, 2, 3}.__contains__), 5) == [False] * 3 + [True] * 2


@virtual
async def test_a_server_that_loses_nothing_is_asked_once_each_time():
    server = Server(lambda number: False)
    assert all(await outcomes(server, 5)) and server.received == 5


@virtual
async def test_a_late_answer_is_never_taken_for_a_newer_one():
    failures = 0
    for seed in range(10):
        dice = random.Random(seed)
        server = Server(
            lambda number, dice=dice: number < 12 and dice.random() < 0.2,
            lambda number, dice=dice: dice.choice((0.05, 2.0, 4.0)) if number < 12 else 0.05,
        )
        answers = await outcomes(server, 14)
        failures += answers.count(False)
        assert answers[-1]
    assert failures >= 10


@virtual
async def test_many_lost_answers_cause_no_flood_and_are_written_off_after_a_quiet_minute():
    server = Server(lambda number: 2 <= number <= 20)
    assert not any((await outcomes(server, 24))[1:]) and server.received == 24
    await trio.sleep(60)
    assert all(await outcomes(server, 3)) and server.received == 27
