from actors.game import BlockPos
from actors.runtime import Unconfirmed
from actors.selftest.results import Unavailable
from actors.selftest.scene import Scene
from actors.world import Progress

_TRIES = 3


async def boat(scene: Scene) -> None:
    """It drops where the server has it, so picking it up shows that the server took our moves."""
    kind = "oak_boat" if "oak_boat" in scene.game.entities.by_name else "boat"
    await scene.across((0, 0), (-4, 4), "stone")
    await scene.across((0, 0), (-3, 3), "water")
    await scene.stand(-3, 1, 4)
    await scene.give("oak_boat")
    scene.room.summoned.add(kind)
    await scene.bot.look(scene.at(-3, 0, 2).centre.offset(0.0, 0.4, 0.0))
    await scene.bot.use_item("oak_boat")
    await _ride(scene, kind, "oak_boat", scene.at(3, 1, -4))


async def minecart(scene: Scene) -> None:
    await scene.across((0, 0), (-1, 1), "stone")
    await scene.fill((-3, 0, 0), (-1, 0, 0), "redstone_block")
    await scene.put((4, 1, 0), "stone")
    await scene.fill((-4, 1, 0), (3, 1, 0), "rail[shape=east_west]")
    await scene.fill((-3, 1, 0), (-1, 1, 0), "powered_rail[shape=east_west,powered=true]")
    await scene.stand(-4, 0, 2)
    await scene.give("minecart")
    scene.room.summoned.add("minecart")
    await scene.bot.use_block(scene.at(-4, 1, 0), "minecart")
    await _ride(scene, "minecart", "minecart", scene.at(3, 1, 1))


async def wild_horse(scene: Scene) -> None:
    """It makes up its mind within seconds, as a rule."""
    await scene.summon("horse", (0, 0, -2))
    for _ in range(_TRIES):
        try:
            (effect, *_) = (await scene.bot.use_entity("horse")).effects
        except Unconfirmed:
            raise Unavailable("the server's horses take no rider") from None
        if decided := "threw" in effect or "tamed" in effect:
            break
    await scene.stand(0, 0, 3)
    scene.expect(decided, "the horse throws its rider, or is tamed", effect)


async def _ride(scene: Scene, kind: str, item: str, goal: BlockPos) -> None:
    await scene.expect_counts(**{item: 0})
    used = await scene.bot.use_entity(kind)
    scene.expect(f"we are riding the {kind}" in used.effects, f"the bot sits in the {kind}")
    await scene.bot.walk_to(goal, progress=(progress := Progress()))
    rode = len(progress.notes) == 1 and int(progress.notes[0].split()[4]) >= 5
    scene.expect(rode, f"the {kind} carries the bot across", progress.notes)
    await scene.expect_at(goal)
    await scene.expect_counts(**{item: 1})
