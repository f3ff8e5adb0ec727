"""The loom. It uses up the dye, and not the pattern."""

from collections.abc import Sequence

import attrs

from actors.game import BlockPos, Stack
from actors.protocol import messages as m
from actors.sim.server.player.inventory import fewer
from actors.sim.server.player.player import Player
from actors.sim.server.windows.window import BlockWindow, Destinations

BANNER, DYE, PATTERN, RESULT = range(4)
MOST_LAYERS = 6
_ENDINGS = ("_banner", "_dye", "_banner_pattern")
_NO_ITEM_REQUIRED = """
    square_bottom_left square_bottom_right square_top_left square_top_right stripe_bottom
    stripe_top stripe_left stripe_right stripe_center stripe_middle stripe_downright
    stripe_downleft small_stripes cross straight_cross triangle_bottom triangle_top
    triangles_bottom triangles_top diagonal_left diagonal_up_right diagonal_up_left diagonal_right
    circle rhombus half_vertical half_horizontal half_vertical_right half_horizontal_bottom border
    curly_border gradient gradient_up bricks
"""
"""The game's tag up to 1.21.1, as Pumpkin has it. Two of them were then given items."""
_GIVEN_ITEMS = {"bordure_indented": "curly_border", "field_masoned": "bricks"}


class Loom(BlockWindow):
    menu, title = "loom", "container.loom"
    result, loose = RESULT, (BANNER, DYE, PATTERN)

    def __init__(self, player: Player, cell: BlockPos) -> None:
        super().__init__(player, [cell], [None] * 4)
        items = self.server.game.items
        gone = [name for item, name in _GIVEN_ITEMS.items() if item + _ENDINGS[PATTERN] in items]
        self._free = [name for name in _NO_ITEM_REQUIRED.split() if name not in gone]
        self._open: list[str] = []
        self._chosen: str | None = None

    @property
    def properties(self) -> Sequence[int]:
        return (self._open.index(self._chosen) if self._chosen else -1,)

    def limit(self, slot: int, stack: Stack) -> int:
        suits = slot not in self.loose or stack.name.endswith(_ENDINGS[slot])
        return super().limit(slot, stack) * suits

    def ways_in(self, slot: int, stack: Stack) -> Destinations:
        return [[each for each in self.loose if self.limit(each, stack)] or self.across(slot)]

    def press(self, message: m.ClickButton) -> None:
        if 0 <= message.button < len(self._open):
            self._chosen = self._open[message.button]

    def settle(self) -> None:
        banner, dye, item = self.stacks[:RESULT]
        self[RESULT] = None
        if not (banner and dye) or len(banner.layers) >= MOST_LAYERS:
            self._open, self._chosen = [], None
            return
        named = item.name.removesuffix(_ENDINGS[PATTERN]) if item else None
        self._open = [_GIVEN_ITEMS.get(named, named)] if named else self._free
        if self._chosen not in self._open:
            self._chosen = self._open[0] if named else None
        if self._chosen:
            layers = (*banner.layers, (dye.name.removesuffix(_ENDINGS[DYE]), self._chosen))
            self[RESULT] = attrs.evolve(banner, count=1, layers=layers, extra=None)

    def taken(self, slot: int) -> None:
        if slot == RESULT:
            for each in (BANNER, DYE):
                self[each] = (stack := self[each]) and fewer(stack, 1)
            self.settle()
