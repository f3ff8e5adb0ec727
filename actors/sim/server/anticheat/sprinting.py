"""Sprinting where the game would not start, or would stop."""

from collections import Counter

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.anticheat.suspect import Checks, Step, Suspect, Tick, on
from actors.sim.server.blocks.collision import is_in_water

TOO_HUNGRY = 6
_BELOW_EYES = 0.12


class Sprinting(Checks):
    def __init__(self, suspect: Suspect) -> None:
        super().__init__(suspect)
        self._slowness_ends_it = suspect.has(Feature.SLOWNESS_ENDS_SPRINT) and not suspect.has(
            Feature.SQUARE_INPUT
        )
        self._began_blind = False
        self._steps: Counter[str] = Counter()

    @on(m.Sprint)
    def begin(self, _: m.Sprint) -> None:
        self._began_blind = "blindness" in self.suspect.effects

    @on(Tick)
    def hunger(self, tick: Tick) -> None:
        suspect = self.suspect
        starving = suspect.food <= TOO_HUNGRY and not suspect.player.may_fly
        if tick.move and suspect.sprinting and starving:
            self.flag("SprintA", f"sprinting with {suspect.food} food")

    @on(Step)
    def step(self, step: Step) -> None:
        suspect, player = self.suspect, self.suspect.player
        if not suspect.sprinting or player.flying:
            self._steps.clear()
            return
        wet = is_in_water(player.level.world, step.start)
        eyes = step.start.offset(0.0, player.pose.eye_height - _BELOW_EYES, 0.0)
        wading = wet and not (player.swimming or is_in_water(player.level.world, eyes))
        slowable = self._slowness_ends_it and not wet
        for check, holds, steps_allowed, what in (
            ("SprintB", slowable and suspect.sneaking, 1, "sneaking"),
            ("SprintC", slowable and suspect.using, 1, "using an item"),
            ("SprintD", self._began_blind and "blindness" in suspect.effects, 0, "blind"),
            ("SprintG", wading, 2, "in water and not swimming"),
        ):
            self._steps[check] = self._steps[check] + 1 if holds else 0
            if self._steps[check] > steps_allowed:
                self.flag(check, f"sprinting while {what}")
