"""`bot.builder`: building from blueprints."""

from pathlib import Path

from actors.builder import blueprint as plans
from actors.builder.blueprint import BadBlueprint, Blueprint
from actors.builder.build import build, survey
from actors.builder.capture import capture
from actors.builder.designs import read_design
from actors.builder.files import read_file, write_file
from actors.builder.grid import Grid
from actors.builder.parts import is_large
from actors.builder.report import BuildReport, Scaffolds
from actors.builder.site import Bill, BuildSite
from actors.builder.text import parse_text
from actors.context import BotContext, Point, cell_of
from actors.game import BlockPos
from actors.movement.hazards import SCAFFOLDS
from actors.runtime import BodyError, Reason, off_loop
from actors.world import Progress

_MOST_UNFINISHED = 16
_COMMON = ("stone", "_planks", "bricks", "deepslate", "terracotta", "_concrete", "_wool", "_log")


class Builder:
    """Everything here needs us in a world, whose version decides what the names mean."""

    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._unfinished: dict[tuple[str, BlockPos, BlockPos], Scaffolds] = {}
        self._fillers: dict[BlockPos, str] = {}

    async def parse(self, text: str) -> Blueprint:
        """Layers with a legend, or shapes. Raises `BadBlueprint`."""
        blocks = self._context.world.game.blocks
        return await off_loop(lambda: parse_text(blocks, text))

    async def load(self, path: Path, substitute: str | None = None) -> Blueprint:
        """A text or a schematic. `substitute` is "auto" or "old=new,...". Raises `BadBlueprint`."""
        blocks = self._context.world.game.blocks
        return await off_loop(lambda: read_file(blocks, path, substitute))

    async def design(self, order: str) -> Blueprint:
        """A ready-made one, as in "cottage width=9 wood=spruce". Raises `BadBlueprint`."""
        blocks = self._context.world.game.blocks
        return await off_loop(lambda: read_design(blocks, order))

    async def capture(self, first: Point, second: Point) -> Blueprint:
        """The blocks between two corners. Raises `BodyError` unless they are all loaded."""
        return await capture(self._context.world, cell_of(first), cell_of(second))

    async def save(self, blueprint: Blueprint, path: Path) -> None:
        """As .txt, .schem or .litematic, over any file there. Raises `BodyError`."""
        game = self._context.world.game
        await off_loop(lambda: write_file(game, blueprint, path))

    def box(self, size: BlockPos, block: str) -> Blueprint:
        """Raises ValueError for a wrong name or state."""
        wanted = plans.typed_state(self._context.world.game.blocks, block)
        return Blueprint(plans.with_both_halves(Grid(plans.ORIGIN, plans.blank(size), [wanted])))

    def filler(self, corner: Point) -> str:
        """What to fill a box with when nobody says. Raises `BodyError` if we carry no full block.

        The block in hand, else a cheap one. But scaffolding changes what is in hand, so an
        unfinished build keeps its choice.
        """
        world = self._context.world
        if chosen := self._fillers.get(cell_of(corner)):
            return chosen
        blocks, carried, held = world.game.blocks, world.slots.totals(), world.slots.held
        plain = [
            block.name
            for block in (blocks.by_name.get(name) for name in carried)
            if block and blocks.is_cube[block.default_state] and not block.has_entity
        ]
        usable = [name for name in plain if name in SCAFFOLDS or (held and held.name == name)]
        usable = usable or [name for name in plain if name.endswith(_COMMON)]
        if not usable:
            raise BodyError(
                "we hold no full block, and carry no common one",
                reason=Reason.NO_ITEM,
                hint='give "name"',
            )
        chosen = max(usable, key=lambda name: (bool(held and held.name == name), carried[name]))
        self._fillers = {cell_of(corner): chosen}
        return chosen

    async def bill(self, blueprint: Blueprint, origin: Point, *, replace: bool = False) -> Bill:
        """What building it would take. Raises `BodyError` if we may not build there."""
        site = self._site(blueprint, origin, replace)
        return await survey(self._context.world, site, Scaffolds())

    async def build(
        self,
        blueprint: Blueprint,
        origin: Point,
        *,
        replace: bool = False,
        report: BuildReport | None = None,
        progress: Progress | None = None,
    ) -> BuildReport:
        """Raises `BodyError` if materials are short, or if the result is not the blueprint.

        Crafted blocks in the way stay unless `replace`. After a cancel, `report` says how far it
        got, and the same call carries on, and removes the scaffolds.
        """
        self._site(blueprint, origin, replace)
        if is_large(blueprint):
            why = "the blueprint is too large to build all at once"
            raise BadBlueprint(why, hint='start a "build" job, which builds it in parts')
        cell, report = cell_of(origin), report or BuildReport()
        key = self._context.world.dimension, cell, blueprint.size
        scaffolds = self._unfinished.setdefault(key, Scaffolds())
        if len(self._unfinished) > _MOST_UNFINISHED:
            del self._unfinished[next(iter(self._unfinished))]
        try:
            await self._context.act(
                f"building at {cell}",
                lambda body: build(body, blueprint, cell, report, scaffolds, replace=replace),
                progress,
            )
        except BodyError as error:
            if error.reason == Reason.NO_ITEM:
                self._fillers.pop(cell, None)
            raise
        self._fillers.pop(cell, None)
        if not (scaffolds.cells or scaffolds.trunks or scaffolds.entrance):
            self._unfinished.pop(key, None)
        report.check()
        return report

    def _site(self, blueprint: Blueprint, origin: Point, replace: bool) -> BuildSite:
        site = BuildSite(self._context.world, blueprint, cell_of(origin), replace)
        site.check_distance()
        return site
