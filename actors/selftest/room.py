"""The glass room that keeps the scenes from the rest of the world."""

from uuid import UUID

import numpy as np
import trio
from numpy.typing import NDArray

from actors.game import BlockPos, GameData, Vec3
from actors.render.maps import Role
from actors.runtime import TICK, Catching, Reason
from actors.selftest import box as boxes
from actors.selftest.box import Box, Patch
from actors.selftest.console import Console
from actors.selftest.results import Denied, Refused
from actors.survey.sightings import Sighting
from actors.world.limits import Area

SHELL = "glass"
"""It casts no shade, nothing spawns on it, and no route digs through it."""
NOTHING_FILLED = "commands.fill.failed"
_LITTER = ("item", "experience_orb")
_SWEEPS, _MOST_ONE_BY_ONE = 8, 20
_PICKUP_SECONDS = 0.5
_SPLITTING_SECONDS = 1.5
"""A slime's pieces appear a second after its death."""
_LOADING_SECONDS = 60.0


def spelled(*cells: BlockPos) -> str:
    return " ".join(str(along) for cell in cells for along in cell)


class Room:
    """`close` undoes however much of `open` was done, and may itself be tried again."""

    def __init__(self, console: Console, game: GameData, box: Box) -> None:
        self.box = box
        self.summoned: set[str] = set()
        """Kinds of entity. One is noted before it is made, as the answer might never come."""
        self.mobs: set[UUID] = set()
        """Those that have arrived. They are ours outside too, as an enderman can teleport."""
        self.standing = False
        """Every cell of the room is ours."""
        self.patches: list[Patch] = []
        """Those still to be put back."""
        self._console, self._bot, self._game = console, console.bot, game
        self._dimension = self._bot.status().dimension
        self._left: list[str] = []
        self._found = np.empty(0, np.uint16)

    @property
    def is_in_sight(self) -> bool:
        here = self._bot.status().dimension == self._dimension
        return here and boxes.is_loaded(self._bot, self._game, self.box)

    async def visit(self) -> None:
        """As a spectator, who can neither be hurt nor pick anything up. Raises `Refused`."""
        await self._console.until(lambda: self._bot.status().health > 0)
        await self._console.set_mode("spectator")
        middle = self.box.at.centre.offset(0, 2, 0)
        await self._console.teleport(middle, dimension=self._dimension)
        if not await self._console.until(lambda: self.is_in_sight, _LOADING_SECONDS):
            raise Refused(f"the box from {self.box.whole} is not loaded")
        if self.standing and self._share_of_shell() < 0.5:
            raise Refused("the room is not here: the server may have moved us to another world")

    async def inspect(self) -> list[Patch]:
        """It changes nothing. Raises `Refused`."""
        console, whole = self._console, self.box.whole
        patches = boxes.survey(self._bot, self._game, self.box)
        # No chest, so these can only fail, and how they fail tells what the server can read.
        probe = f"fill {spelled(self.box.at, self.box.at)} air replace chest"
        if (answer := await console.ask(probe)).key != NOTHING_FILLED:
            raise Refused(f"the server's /fill is not the game's: it says {answer.text!r}")
        special = next((each for each in patches if each.state != each.block.default_state), None)
        if special and (await console.ask(f"{probe}[facing=east]")).key != NOTHING_FILLED:
            raise Refused(
                f"the server's /fill takes no block states, so the {self._name(special)} at "
                f"{special.area.low} could not be put back"
            )
        sides = zip("xyz", whole.low, whole.high, strict=True)
        volume = ",".join(f"{axis}={low},d{axis}={high - low}" for axis, low, high in sides)
        answer = await console.ask(f"execute if entity @e[type=!player,{volume}]")
        if answer.key == "commands.execute.conditional.pass_count":
            raise Refused(f"the box from {whole} holds an entity that the bot is not shown")
        return patches

    async def build(self) -> None:
        """Each patch is replaced by name and counted, so nothing is lost that we had not seen."""
        patches = boxes.survey(self._bot, self._game, self.box)
        self._found = boxes.read(self._bot, self.box.room)
        # Plants go first and from the bottom, which drops nothing.
        self.patches = patches
        for patch in sorted(patches, key=lambda each: not each.is_cover):
            only = None if patch.is_cover else patch.block.name
            if await self._fill(patch.area, SHELL, only) != patch.volume:
                raise Refused(
                    f"the blocks from {patch.area} are not all {patch.block.name}, as the bot was "
                    "shown, or may not be changed",
                    hint="servers that hide ores do that; choose empty sky",
                )
        self.standing = True
        await self._fill(self.box.inside, "air")
        await self._console.until(lambda: self._share_of_shell() == 1)

    async def empty(self) -> None:
        """Leaves the bot in the middle of a bare floor, in survival mode. Raises `Refused`."""
        if not (self.is_in_sight and self._bot.status().position.cell in self.box.inside):
            await self.visit()
        self.check()
        await self._fill(self.box.inside, "air")
        await self._stand()
        await self._sweep()
        if self._bot.status().game_mode != "survival":
            await self._stand()
        await self._correct_mirror()

    def check(self) -> None:
        """Raises `Refused` if the room is broken, or somebody else is in it."""
        if not self.is_in_sight or self._share_of_shell() < 1:
            raise Refused("the room's glass has been broken, or the bot has been taken from it")
        for each in boxes.entities_in(self._bot, self.box.inside):
            if not self._is_ours(each):
                raise Refused(f"{each.spot.name} has come into the room")

    async def close(self) -> None:
        """Raises `Denied` if the room's cells are not then as they were found."""
        if not (self.patches or self._left):
            return
        await self.visit()
        room, blocks = self.box.room, self._game.blocks
        if self.standing:
            await self._fill(self.box.inside, "air")
            await self._sweep()
            self._left = [each.spot.name for each in self._ours()]
            await self._fill(room, SHELL)
            self.standing = False
        # With the rest still solid, nothing can fall or flow meanwhile.
        for patch in sorted(self.patches, key=lambda each: (each.is_cover, each.block.air)):
            await self._fill(patch.area, self._name(patch), None if patch.is_cover else SHELL)

        def wrong() -> int:
            now = boxes.read(self._bot, room)
            revealed = blocks.is_cube[now] & blocks.is_cube[self._found] & (now != self._shell)
            return int(((now != self._found) & ~revealed).sum())

        if not await self._console.until(lambda: not wrong()):
            raise Denied(f"{wrong()} blocks from {room} are not as they were")
        self.patches = []
        if self._left:
            raise Denied(f"the server would not remove {', '.join(self._left)} from the box")

    def commands_to_close(self) -> list[str]:
        """For a person to finish with."""
        return [
            f"/fill {spelled(patch.area.low, patch.area.high)} {self._name(patch)}"
            for patch in sorted(self.patches, key=lambda each: each.is_cover)
        ]

    async def _stand(self) -> None:
        await self._console.teleport(feet_at(self.box.at))
        await self._console.set_mode("survival")

    async def _correct_mirror(self) -> None:
        """A block that went without a word would spoil the next check. A real change is told."""
        inside = self.box.inside

        def stale() -> NDArray[np.intp]:
            return np.argwhere(~self._game.blocks.is_air[boxes.read(self._bot, inside)])

        if not await self._console.until(lambda: not len(stale()), 1):
            for y, z, x in stale()[:_MOST_ONE_BY_ONE].tolist():
                cell = inside.low.offset(x, y, z)
                await self._fill(Area(cell, cell), SHELL)
            await self._fill(inside, "air")

    async def _sweep(self) -> None:
        """By UUID, so that no selector can take in anything else. A mob leaves drops in turn."""
        tried: set[UUID] = set()
        for _ in range(_SWEEPS):
            await trio.sleep(
                _SPLITTING_SECONDS if self.summoned & {"slime", "magma_cube"} else 2 * TICK
            )
            # Before 1.21.5 an orb comes with no UUID, and the mirror makes up one with no version.
            named = {each.uuid for each in self._ours() if each.uuid.version}
            if not (untried := named - tried):
                break
            tried |= untried
            for uuid in sorted(untried):
                # One that has gone meanwhile could be a player, for all that the gate knows.
                with Catching(Reason.NOT_ALLOWED) as refused:
                    await self._console.ask(f"kill {uuid}")
                if refused.error and any(each.uuid == uuid for each in self._ours()):
                    raise refused.error
        if self._ours() and not await self._console.until(lambda: not self._ours(), 0.5):
            await self._sweep_without_kill()
        if not self._ours():
            self.summoned.clear()
            self.mobs.clear()

    async def _sweep_without_kill(self) -> None:
        """For what has no UUID that the server knows. The bot picks it up, or it burns."""
        console = self._console
        if self._bot.status().game_mode == "survival":
            for _ in range(_MOST_ONE_BY_ONE):
                if not (litter := [each for each in self._ours() if each.role is None]):
                    break
                await console.teleport(
                    feet_at(litter[0].spot.position.cell._replace(y=self.box.at.y))
                )
                await trio.sleep(_PICKUP_SECONDS)
            await self._stand()
        if self._ours():
            await self.visit()
            inside = self.box.inside
            await self._fill(Area(inside.low, inside.high._replace(y=inside.low.y)), "lava")
            await console.until(lambda: not self._ours())
            await self._fill(inside, "air")

    def _ours(self) -> list[Sighting]:
        inside = self.box.inside
        return [
            each
            for each in self._bot.survey.entities(np.inf, decorations=True)
            if self._is_ours(each) and (each.spot.position.cell in inside or each.uuid in self.mobs)
        ]

    def _is_ours(self, entity: Sighting) -> bool:
        return entity.role is not Role.PLAYER and entity.spot.name in (*_LITTER, *self.summoned)

    async def _fill(self, area: Area, block: str, only: str | None = None) -> int:
        line = f"fill {spelled(area.low, area.high)} {block}" + (f" replace {only}" if only else "")
        answer = await self._console.run(line, NOTHING_FILLED)
        return answer.number() if answer.succeeded else 0

    @property
    def _shell(self) -> int:
        return self._game.blocks.state(SHELL)

    def _share_of_shell(self) -> float:
        """Not counting the edges, which enclose nothing."""
        cells = boxes.read(self._bot, self.box.room) == self._shell
        sides = (np.moveaxis(cells, axis, 0)[[0, -1], 1:-1, 1:-1].ravel() for axis in range(3))
        return float(np.concatenate(list(sides)).mean())

    def _name(self, patch: Patch) -> str:
        properties = self._game.blocks.properties
        usual = properties(patch.block.default_state)
        pairs = [f"{k}={v}" for k, v in properties(patch.state).items() if v != usual[k]]
        return patch.block.name + (f"[{','.join(pairs)}]" if pairs else "")


def feet_at(cell: BlockPos) -> Vec3:
    return cell.centre.offset(0, -0.5, 0)
