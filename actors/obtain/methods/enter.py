"""Going to another dimension, through a portal that is made if need be."""

from collections.abc import Iterable, Sequence

from actors.body.body import Body
from actors.game import GameData
from actors.obtain.method import Method
from actors.obtain.run import ObtainRun
from actors.planning import Step, Way
from actors.planning.trips import ENTER


class Enter(Method):
    name = ENTER

    def ways(self, game: GameData) -> Iterable[Way]:
        """None: what a trip takes depends on the portals that we know. See `obtain.journey`."""
        return ()

    async def perform(self, body: Body, run: ObtainRun, steps: Sequence[Step]) -> None:
        """The loop then goes there, and does not plan again on the way."""
        run.journey.bound_for = steps[0].way.destination
