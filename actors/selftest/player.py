"""The bot as it was found: its inventory, place, mode, levels and effects."""

import contextlib
import math
from collections.abc import Iterator

import attrs

from actors.bot.reports import Status
from actors.game import BlockPos, GameData, Vec3
from actors.inventory import BodyPart
from actors.runtime import Unconfirmed
from actors.selftest import saved
from actors.selftest.box import Box
from actors.selftest.console import Console, read_data
from actors.selftest.results import Denied, Refused
from actors.selftest.room import spelled
from actors.selftest.saved import Effect, SavedStack
from actors.world.slots import HOTBAR

_BARREL_SLOTS = 27
_LONGEST_EFFECT_SECONDS = 1_000_000


async def clear_inventory(console: Console) -> None:
    await console.run("clear @s", "clear.failed.single")


async def clear_effects(console: Console) -> None:
    await console.run("effect clear @s", "commands.effect.clear.everything.failed")


async def give_effect(console: Console, effect: Effect) -> None:
    seconds = min(max(math.ceil(effect.ticks / 20), 1), _LONGEST_EFFECT_SECONDS)
    line = f"effect give @s {effect.name} {'infinite' if effect.ticks < 0 else seconds}"
    if effect.amplifier or not effect.particles:  # Pumpkin takes no amplifier of 0.
        line += f" {effect.amplifier} {str(not effect.particles).lower()}"
    await console.run(line)


@attrs.define
class Player:
    """The server itself copies each stack to a barrel and back, so nothing about it is lost."""

    _console: Console
    _box: Box
    status: Status
    position: Vec3
    rotation: list[float]
    held_slot: int
    stacks: dict[str, SavedStack]
    levels: int
    points: int
    effects: list[Effect]
    stashed: bool = False
    """Its own things are in the barrels, and whatever it carries is ours."""

    @classmethod
    async def read(cls, console: Console, game: GameData, box: Box) -> "Player":
        """It changes nothing. Raises `Refused` and `Unavailable`."""
        bot = console.bot
        await console.until(lambda: bot.status().health > 0)
        if await console.data("RootVehicle") is not None:
            raise Refused("the bot is riding, and could not be put back in the saddle")
        stacks = await saved.inventory(console)
        if not await console.until(lambda: len(bot.belongings().slots) == len(stacks)):
            raise Refused("the server's /data does not list the inventory that the bot was shown")
        return cls(
            console,
            box,
            bot.status(),
            await saved.position(console),
            await saved.numbers(console, "Rotation", 2),
            bot.belongings().held_slot,
            stacks,
            await saved.experience(console, "levels"),
            await saved.experience(console, "points"),
            await saved.effects(console, game),
        )

    @property
    def barrels(self) -> list[BlockPos]:
        """In corners of the roof, which the scenes cannot touch."""
        corner, count = self._box.room.high, math.ceil(len(self.stacks) / _BARREL_SLOTS)
        return [corner, corner._replace(x=self._box.room.low.x)][:count]

    async def check_can_stash(self) -> None:
        """The box holds no container, so this changes nothing. Raises `Refused`."""
        if not self.stacks:
            return
        line = f"item replace block {spelled(self._box.at)} container.0 from entity @s hotbar.0"
        if not (await self._console.ask(line)).key.startswith("commands.item."):
            raise Refused(
                "the server has no /item replace, so the bot's inventory cannot be kept safe",
                hint="empty its inventory first, or use another account",
            )

    async def stash_inventory(self) -> None:
        """Raises `Refused`, with the inventory untouched, unless every stack was copied whole."""
        console, copies = self._console, {}
        self.stacks = await saved.inventory(console)  # It may have picked something up since.
        for barrel in self.barrels:
            await console.run(f"setblock {spelled(barrel)} barrel")
        for slot, barrel, place in self._places():
            await console.run(f"item replace block {spelled(barrel)} {place} from entity @s {slot}")
        for barrel in self.barrels:
            items = read_data(await console.ask(f"data get block {spelled(barrel)} Items"))
            copies[barrel] = saved.stacks_in(items)
        for slot, barrel, place in self._places():
            if copies[barrel].get(place) != self.stacks[slot]:
                raise Refused(f"the server did not copy the bot's {self.stacks[slot].name} whole")
        self.stashed = True
        await clear_inventory(console)
        await clear_effects(console)

    async def reselect_slot(self) -> None:
        """Select the hotbar slot that was selected. The bot can only be told to hold an item."""
        console, bot = self._console, self._console.bot
        await clear_inventory(console)
        if before := HOTBAR.index(self.held_slot):
            await console.run(f"give @s wooden_hoe {before}")
        await console.run("give @s stick")
        await console.until(lambda: "stick" in bot.belongings().totals)
        with contextlib.suppress(Unconfirmed):  # Some servers never confirm a choice of slot.
            await bot.equip("stick", BodyPart.HAND)

    async def restore_inventory(self) -> None:
        """Raises `Denied` unless the server then lists the inventory just as it did."""
        console = self._console
        if await saved.inventory(console) != self.stacks:
            await clear_inventory(console)
            for slot, barrel, place in self._places():
                source = f"block {spelled(barrel)} {place}"
                await console.run(f"item replace entity @s {slot} from {source}")
            if await saved.inventory(console) != self.stacks:
                raise Denied("the bot's inventory is not as it was")
        self.stashed = False

    async def restore_place_and_mode(self) -> None:
        """Each part is set only if it differs, so a refused run needs none of these commands."""
        console, found = self._console, self.status
        now = console.bot.status()
        if now.dimension != found.dimension or now.position.distance(self.position) > 0.01:
            yaw, pitch = self.rotation
            await console.teleport(self.position, yaw, pitch, found.dimension)
        if found.game_mode == "creative" and now.game_mode == "spectator" and not found.flying:
            await console.set_mode("survival")  # A spectator who turns creative stays in flight.
        await console.set_mode(found.game_mode)

    async def restore_levels_and_effects(self) -> None:
        console = self._console
        for unit, amount in (("levels", self.levels), ("points", self.points)):
            if await saved.experience(console, unit) != amount:
                await console.run(f"xp set @s {amount} {unit}")
        if console.bot.status().effects != self.status.effects:
            await clear_effects(console)
            for effect in self.effects:
                await give_effect(console, effect)

    def _places(self) -> Iterator[tuple[str, BlockPos, str]]:
        for index, slot in enumerate(self.stacks):
            barrel, place = divmod(index, _BARREL_SLOTS)
            yield slot, self.barrels[barrel], f"container.{place}"
