"""What the names and places in a call to `bot.workshop` mean."""

import attrs

from actors.context import BotContext
from actors.game import groups
from actors.game.short_names import products_meant
from actors.workshop.stations import Site

NEARBY = Site()


class Naming:
    """What the parts of `Workshop` share."""

    _context: BotContext

    def meanings(self, name: str) -> tuple[str, ...]:
        return groups.items_meant(self._context.world.game, name)

    def results_meant(self, name: str) -> tuple[str, ...]:
        """`meanings`, or the data pack's items that show this name."""
        return products_meant(self._context.world.game, name) or self.meanings(name)

    def _checked(self, site: Site) -> Site:
        if site.at is None:
            farthest = self._context.settings.limits.max_action_distance
            return attrs.evolve(site, radius=int(min(site.radius, farthest)))
        return attrs.evolve(site, at=self._context.target(site.at).cell)
