"""Sprinting where the game would not start, or would stop."""

from collections import Counter

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.anticheat.client import Checks, ClientState, Step, Tick, on
from actors.sim.server.blocks.collision import is_in_water

TOO_HUNGRY = 6
_BELOW_EYES = 0.12


class Sprinting(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._slowness_ends_it = client.has(Feature.SLOWNESS_ENDS_SPRINT) and not client.has(
            Feature.SQUARE_INPUT
        )
        self._began_blind = False
        self._steps: Counter[str] = Counter()

    @on(m.Sprint)
    def begin(self, _: m.Sprint) -> None:
        self._began_blind = "blindness" in self.client.effects

    @on(Tick)
    def hunger(self, tick: Tick) -> None:
        client = self.client
        starving = client.food <= TOO_HUNGRY and not client.player.may_fly
        if tick.move and client.sprinting and starving:
            self.flag("SprintA", f"sprinting with {client.food} food")

    @on(Step)
    def step(self, step: Step) -> None:
        client, player = self.client, self.client.player
        if not client.sprinting or player.flying:
            self._steps.clear()
            return
        wet = is_in_water(player.level.world, step.start)
        eyes = step.start.offset(0.0, player.pose.eye_height - _BELOW_EYES, 0.0)
        wading = wet and not (player.swimming or is_in_water(player.level.world, eyes))
        slowable = self._slowness_ends_it and not wet
        for check, holds, steps_allowed, what in (
            ("SprintB", slowable and client.sneaking, 1, "sneaking"),
            ("SprintC", slowable and client.using, 1, "using an item"),
            ("SprintD", self._began_blind and "blindness" in client.effects, 0, "blind"),
            ("SprintG", wading, 2, "in water and not swimming"),
        ):
            self._steps[check] = self._steps[check] + 1 if holds else 0
            if self._steps[check] > steps_allowed:
                self.flag(check, f"sprinting while {what}")
