"""Each of Grim's checks flags one sequence of packets, and lets the game's own pass."""

import contextlib

import attrs
import pytest

from actors.game import BlockPos, Face, Stack, Vec3
from actors.game.geometry import angles_towards
from actors.protocol import messages as m
from actors.sim.server.actions.gliding import CHEST
from actors.sim.server.anticheat.penalties import PENALTIES
from actors.sim.server.records import Rule
from tests.sim.server.scripted import SPAWN, scene

START, FINISH, ABORT = m.Action.START_DIG, m.Action.FINISH_DIG, m.Action.ABORT_DIG
RELEASE = m.PlayerAction(m.Action.RELEASE_ITEM)
SWAP, DROP = m.PlayerAction(m.Action.SWAP_HANDS), m.PlayerAction(m.Action.DROP_ONE)
SWING = m.Swing()
AHEAD, BESIDE, UNDER = BlockPos(0, 63, 2), BlockPos(1, 63, 2), BlockPos(0, 63, 0)
AT_AHEAD = (0.0, 39.0)
# Steps along the ground from rest with the forward key held, as the wiki's formulas give them.
WALK = (0.098, 0.151508, 0.180723, 0.196675, 0.205385, 0.210140, 0.212736)
SPRINT = (0.1274, 0.196960, 0.234940, 0.255677, 0.267000)
JUMP = (0.42, 0.3332, 0.248136, 0.164773)


class Game:
    """A scripted client that ends its ticks as the game does."""

    def __init__(self, stage, client):
        self.client, self.server, self.player = client, stage.server, client.player
        self.rotation, self.on_ground, self.idle = (0.0, 0.0), True, 0

    @property
    def flags(self):
        found = (each for each in self.server.violations if each.rule is Rule.ANTICHEAT)
        return [each.detail.partition(":")[0] for each in found]

    def ending(self, look=None, by=None, on_ground=True):
        self.idle += 1
        if by or self.idle >= 20:
            self.idle, self.client.position = 0, self.client.position.offset(*by or (0, 0, 0))
        look, self.rotation = None if look == self.rotation else look, look or self.rotation
        landed, self.on_ground = on_ground != self.on_ground, on_ground
        move = m.Move(None if self.idle else self.client.position, look, on_ground)
        return [move] * bool(move.position or look or landed) + [m.TickEnd()]

    async def tick(self, *messages, **how):
        await self.client.do(*messages, *self.ending(**how))

    async def wait(self, ticks):
        for _ in range(ticks):
            await self.tick()

    async def walk(self, steps, *first, **keys):
        for number, step in enumerate(steps):
            begin = (m.Keys(forward=True, **keys), *first) if number == 0 else ()
            await self.tick(*begin, by=(0, 0, step))

    def sprint(self, on=True):
        return m.Sprint(self.player.id, on)

    def sneak(self, on=True):
        return m.Sneak(self.player.id, on)

    def dig(self, action, cell=AHEAD, face=Face.UP):
        return m.PlayerAction(action, cell, face, self.client.next_sequence())

    def place(self, cell=AHEAD, face=Face.UP, cursor=(0.5, 1.0, 0.5)):
        return m.UseItemOn(cell, face, Vec3(*cursor), self.client.next_sequence())

    def use(self, rotation=None):
        return m.UseItem(self.client.next_sequence(), *rotation or self.rotation)

    def interact(self, mob, point=(0.0, 0.5, -0.45)):
        return m.InteractAt(mob.id, Vec3(*point)), m.Interact(mob.id, Vec3(*point))

    def click(self, slot=9, button=0, mode=m.ClickMode.PICKUP):
        return m.Click(0, self.client.state_id, slot, button, mode)

    async def cow(self, x=0.5, z=2.5):
        """One that stands still, with the crosshair on it."""
        cow = self.server.summon("cow", (x, 64, z))
        cow.step = lambda: False
        await self.tick(look=angles_towards(SPAWN.offset(0, 1.62, 0), Vec3(x, 65.0, z)))
        await self.wait(2)
        return cow

    async def hold(self, name):
        self.player.give(name)
        await self.wait(2)

    async def raise_shield(self):
        await self.hold("shield")
        await self.tick(self.use())
        await self.wait(2)


@contextlib.asynccontextmanager
async def playing(version="1.21.11"):
    async with scene(profile="anticheat", version=version) as stage:
        game = Game(stage, await stage.join())
        await game.tick(look=AT_AHEAD)
        yield game


CASES = {}


def case(check, version="1.21.11", also=()):
    """The function plays the faulty sequence if `bad`, and the game's own if not."""

    def add(play):
        CASES[f"{check}-{version}-{play.__name__}"] = check, version, set(also), play
        return play

    return add


def in_one_tick(check, good, bad, version="1.21.11", also=(), cow=False):
    async def tick(game, faulty):
        game.mob = cow and await game.cow()
        await game.tick(*(bad if faulty else good)(game))

    tick.__name__ = str(sum(name.startswith(f"{check}-") for name in CASES))
    case(check, version, also)(tick)


def swapped(check, messages, *args, **options):
    in_one_tick(check, messages, lambda game: reversed(messages(game)), *args, **options)


def attack(game):
    return m.Attack(game.mob.id), SWING


def abort(cell=AHEAD, face=Face.DOWN):
    return m.PlayerAction(ABORT, cell, face)


swapped("PacketOrderE", lambda g: (m.SelectHotbar(1), g.place()))
swapped("PacketOrderF", lambda g: (g.place(), g.sprint()))
swapped("PacketOrderG", lambda g: (DROP, g.place()))
swapped("PacketOrderH", lambda g: (g.sneak(), g.sprint()), "1.21.4")
swapped("PacketOrderL", lambda g: (SWAP, DROP))
swapped("PacketOrderB", attack, cow=True)
swapped("PacketOrderC", lambda g: g.interact(g.mob), cow=True)
in_one_tick("PacketOrderC", lambda g: g.interact(g.mob), lambda g: g.interact(g.mob)[1:], cow=True)
in_one_tick("PacketOrderI", attack, lambda g: (RELEASE, *attack(g)), cow=True)
in_one_tick(
    "PacketOrderI",
    lambda g: (g.place(), g.dig(START), SWING),
    lambda g: (g.dig(START), SWING, g.place()),
)
in_one_tick(
    "PacketOrderJ",
    lambda g: (*attack(g), *g.interact(g.mob), g.use()),
    lambda g: (*attack(g), g.use()),
    cow=True,
)
in_one_tick(
    "PacketOrderM",
    lambda g: (*g.interact(g.mob), g.use()),
    lambda g: (g.use(), *g.interact(g.mob)),
    "26.3",
    cow=True,
)
in_one_tick("PacketOrderN", lambda g: (g.place(), g.use()), lambda g: (g.use(), g.place()))
in_one_tick("PacketOrderP", lambda g: (), lambda g: [m.ChunkBatchReceived(9.0)])
in_one_tick(
    "MultiActionsF",
    attack,
    lambda g: (*attack(g), g.dig(START, BlockPos(0, 63, 4))),
    cow=True,
    also={"RotationBreak"},
)
in_one_tick(
    "MultiPlace",
    lambda g: (g.place(), g.place()),
    lambda g: (g.place(), g.place(cursor=(0.4, 1.0, 0.5))),
)
in_one_tick(
    "MultiBreak",
    lambda g: (g.dig(START), SWING),
    lambda g: (g.dig(START), g.dig(START, face=Face.NORTH), SWING),
)
in_one_tick(
    "MultiInteractB",
    lambda g: g.interact(g.mob) * 2,
    lambda g: g.interact(g.mob) + g.interact(g.mob, (0.0, 0.6, -0.45)),
    cow=True,
)
in_one_tick("InvalidInteractTarget", attack, lambda g: (m.Attack(999), SWING), cow=True)
for release in ("1.21.11", "26.3"):
    in_one_tick(
        "InvalidInteractCursor",
        lambda g: g.interact(g.mob, (0.45, 1.4, -0.45)),
        lambda g: g.interact(g.mob, (0.0, 0.5, -0.451)),
        release,
        cow=True,
    )
in_one_tick("NoSwingBreak", lambda g: (g.dig(START), SWING), lambda g: [g.dig(START)])
in_one_tick("BadPacketsA", lambda g: [m.SelectHotbar(1)], lambda g: [m.SelectHotbar(1)] * 2)
in_one_tick("BadPacketsY", lambda g: [m.SelectHotbar(8)], lambda g: [m.SelectHotbar(9)])
in_one_tick("BadPacketsH", lambda g: [g.use()], lambda g: [m.UseItem(2, *g.rotation)])
in_one_tick("BadPacketsH", lambda g: [abort()], lambda g: [g.dig(ABORT, face=Face.DOWN)])
in_one_tick("BadPacketsI", lambda g: [m.SetFlying(False)], lambda g: [m.SetFlying(True)])
in_one_tick("BadPacketsJ", lambda g: [g.use()], lambda g: [g.use((0.0, 38.0))])
in_one_tick("BadPacketsL", lambda g: [DROP], lambda g: [attrs.evolve(DROP, face=Face.UP)])
in_one_tick("BadPacketsP", lambda g: [g.click()], lambda g: [g.click(button=3)])
in_one_tick("BadPacketsQ", lambda g: [g.sprint()], lambda g: [m.Sprint(999, True)])
in_one_tick("BadPacketsX", lambda g: [g.sprint()], lambda g: [g.sprint(), g.sprint(False)])
in_one_tick("BadPacketsZ", lambda g: [m.Keys()], lambda g: [m.Keys(sneak=True), m.Keys()])
in_one_tick(
    "SelfInteract",
    attack,
    lambda g: (m.Attack(g.player.id), SWING),
    cow=True,
    also={"InvalidInteractTarget"},
)
in_one_tick("CrashB", lambda g: (), lambda g: [m.CreativeSlot(36, None)])
in_one_tick(
    "CrashF",
    lambda g: [g.click(mode=m.ClickMode.SWAP)],
    lambda g: [g.click(-1, mode=m.ClickMode.SWAP)],
)
in_one_tick("ChatB", lambda g: [m.ChatMessage("hi")], lambda g: [m.ChatMessage("hi ")])
in_one_tick("ChatB", lambda g: [m.ChatCommand("list")], lambda g: [m.ChatMessage("/list")])
in_one_tick("FabricatedPlace", lambda g: [g.place()], lambda g: [g.place(cursor=(0.5, 1.01, 0.5))])
in_one_tick(
    "PositionPlace", lambda g: [g.place(face=Face.NORTH)], lambda g: [g.place(face=Face.SOUTH)]
)
in_one_tick(
    "PositionBreakA",
    lambda g: (g.dig(START), SWING),
    lambda g: (g.dig(START, face=Face.DOWN), SWING),
)
in_one_tick(
    "PositionBreakB",
    lambda g: (abort(BESIDE, Face.UP), g.dig(START), SWING),
    lambda g: (abort(BESIDE, Face.NORTH), g.dig(START), SWING),
)
in_one_tick("RotationPlace", lambda g: [g.place()], lambda g: [g.place(BESIDE)])
in_one_tick(
    "RotationBreak", lambda g: (g.dig(START), SWING), lambda g: (g.dig(START, BESIDE), SWING)
)
in_one_tick(
    "AirLiquidPlace", lambda g: [g.place()], lambda g: [g.place(BlockPos(0, 64, 2), Face.NORTH)]
)
in_one_tick(
    "AirLiquidBreak",
    lambda g: (g.dig(START), SWING),
    lambda g: (g.dig(START, BlockPos(0, 64, 2), Face.NORTH), SWING),
)
in_one_tick("WrongBreak", lambda g: [abort()], lambda g: [abort()] * 2)


@case("Post")
async def after_the_tick(game, bad):
    select, ending = [m.SelectHotbar(1)], game.ending()
    await game.client.do(*(ending + select if bad else select + ending))


@case("Post", "1.20.1")
async def only_while_no_tick_can_hide(game, bad):
    await game.walk(WALK[: 5 if bad else 1])
    await game.client.do(*game.ending(by=(0, 0, WALK[5 if bad else 1])), m.SelectHotbar(1))
    await game.tick(by=(0, 0, WALK[6 if bad else 2]))


@case("PacketOrderO")
async def between_move_and_end(game, bad):
    move, end = game.ending(look=(5.0, 0.0))
    ask = m.RequestStatistics()
    await game.client.do(*((move, ask, end) if bad else (move, end, ask)))


@case("TickTimer")
async def two_moves(game, bad):
    await game.tick(*[m.Move(None, (3.0, 0.0), True)] * bad, look=(5.0, 0.0))


@case("TransactionOrder")
async def a_pong_left_out(game, bad):
    await game.wait(100)
    game.client.ignores = {m.Ping} if bad else set()
    await game.tick()
    game.client.ignores = set()


@case("Timer")
async def catching_up_after_going_on(game, bad):
    await game.wait(5)
    await game.client.ticks(10)
    await game.tick()
    await game.tick()
    await game.client.do(*[m.TickEnd()] * (10 if bad else 3))


@case("Timer")
async def catching_up_with_pongs_as_late(game, bad):
    await game.wait(5)
    game.client.ignores, heard = {m.Ping}, len(game.client.got(m.Ping))
    await game.client.ticks(10)
    game.client.ignores = set()
    pongs = [m.Pong(ping.id) for ping in game.client.got(m.Ping)[heard:]]
    await game.client.do(*pongs, *[m.TickEnd()] * (16 if bad else 10))


@case("NegativeTimer")
async def half_speed(game, bad):
    await game.walk(WALK)
    for step in (0.214154, 0.214928, 0.215351, *[0.2157] * 60):
        await game.tick(by=(0, 0, step))
        await game.client.ticks(bad)


@case("BadPacketsE")
async def never_a_position(game, bad):
    for turn in range(21):
        game.idle = 0 if bad else game.idle
        await game.tick(look=(float(turn), 0.0))


@case("BadPacketsR", "1.20.1")
async def only_pongs(game, bad):
    await (game.client.ticks if bad else game.wait)(90)


@case("BadPacketsV")
async def an_early_reminder(game, bad):
    await game.wait(17 if bad else 18)
    await game.tick(by=(0, 0, 0))


@case("BadPacketsD")
async def past_the_feet(game, bad):
    await game.tick(look=(0.0, 90.5 if bad else 90.0))


@case("BadPacketsF")
async def sprinting_again(game, bad):
    for on in (True, True, True) if bad else (True, False, True):
        await game.tick(game.sprint(on))


@case("BadPacketsG", "1.21.4")
async def sneaking_again(game, bad):
    await game.tick(game.sneak())
    await game.tick(game.sneak(bad))


@case("BadPacketsH")
async def counting_on_after_a_death(game, bad):
    await game.tick(game.use())
    game.player.kill()
    await game.client.do(m.RequestRespawn())
    await game.client.ticks(3)
    game.client.sequence = 0 if bad else 1
    await game.client.do(game.use((0.0, 0.0)), m.TickEnd())


@case("BadPacketsH")
async def counting_again_in_a_new_world(game, bad):
    await game.tick(game.use())
    game.player.send(m.Respawn("the_nether", "overworld", m.GameMode.SURVIVAL))
    await game.wait(2)
    game.client.sequence = 1 if bad else 0
    await game.tick(game.use())


@case("BadPacketsJ", "26.3")
async def turning_after_a_use(game, bad):
    await game.tick(game.use(None if bad else (20.0, 0.0)), look=(20.0, 0.0))


@case("BadPacketsM")
async def respawning(game, bad):
    if not bad:
        game.player.kill()
    await game.client.do(m.RequestRespawn())


@case("AimModulo360")
async def through_north(game, bad):
    for yaw in (170.0, 178.0, -178.0 if bad else 182.0):
        await game.tick(look=(yaw, 0.0))


@case("AimDuplicateLook")
async def the_same_look(game, bad):
    await game.client.do(m.Move(None, AT_AHEAD if bad else None, True), m.TickEnd())


@case("AimDuplicateLook", "1.20.1")
async def the_move_before_a_use(game, bad):
    await game.client.do(m.Move(None if bad else SPAWN, AT_AHEAD, True), game.use())


@case("DuplicateRotPlace")
async def equal_turns(game, bad):
    for yaw in (3.0, 6.0 if bad else 6.5):
        await game.tick(look=(yaw, 39.0))
        await game.tick(game.place())


@case("RotationPlace")
async def the_look_follows_the_click(game, bad):
    game.client.ignores = {m.Ping}
    game.client.send(game.place(BESIDE))
    await game.client.ticks(0.4 if bad else 0.2)
    await game.tick(look=(-26.0, 36.0))


@case("FarPlace", also={"RotationPlace"})
async def far_click(game, bad):
    cell = BlockPos(0, 65, 5 + bad)
    game.server.set_block(cell, "stone")
    await game.tick(look=(0.0, 0.0))
    await game.tick(game.place(cell, Face.NORTH))


@case("FarBreak")
async def far_dig(game, bad):
    cell = BlockPos(0, 65, 5 + bad)
    game.server.set_block(cell, "stone")
    await game.tick(look=(0.0, 0.0))
    await game.tick(game.dig(START, cell, Face.NORTH), SWING)


async def dig(game, block, count, ticks, pause):
    """With a diamond shovel, which takes 2 ticks for dirt and 150 for stone."""
    game.player.slots[36] = Stack(game.server.game.items.named("diamond_shovel"))
    for _ in range(count):
        await game.tick()
        game.server.set_block(AHEAD, block)
        await game.wait(pause - 2)
        await game.tick(game.dig(START), SWING)
        for _ in range(ticks - 1):
            await game.tick(SWING)
        await game.tick(game.dig(FINISH), SWING)


@case("FastBreak")
async def five_ticks_between_digs(game, bad):
    await dig(game, "dirt", 21, 2, 5 if bad else 6)
    assert not game.flags
    await dig(game, "dirt", 1, 2, 5 if bad else 6)


@case("FastBreak")
async def finishing_early(game, bad):
    await dig(game, "stone" if bad else "dirt", 1, 2, 6)


@case("FastBreak")
async def with_a_tool_lost_in_a_death_not_yet_heard_of(game, bad):
    if not bad:
        game.player.kill()
    await game.tick(game.dig(START), SWING)
    await game.tick(game.dig(FINISH), SWING)
    await game.tick(game.dig(START, UNDER), SWING, look=(0.0, 90.0))
    await game.tick(game.dig(FINISH, UNDER), SWING)


@case("WrongBreak")
async def finishing_another_block(game, bad):
    await game.tick(game.dig(START, BESIDE if bad else AHEAD), SWING, look=(-26.0, 36.0))
    await game.wait(15)
    await game.tick(game.dig(FINISH), SWING, look=AT_AHEAD)


@case("AirLiquidBreak")
async def a_block_that_it_knows_is_gone(game, bad):
    game.server.set_block(AHEAD, "air")
    await game.wait(2 * bad)
    await game.tick(game.dig(START), SWING)


@case("AirLiquidBreak")
async def told_between_two_ticks(game, bad):
    game.server.set_block(AHEAD, "air" if bad else "stone")
    game.player.resend_block(AHEAD)
    game.client.send(m.RequestStatistics())
    await game.client.ticks(0.1)
    await game.tick(game.dig(START), SWING)


@case("Reach")
async def three_blocks(game, bad):
    cow = await game.cow(z=4.1 if bad else 3.8)
    await game.tick(m.Attack(cow.id), SWING)


@case("MultiInteractA")
async def two_in_one_tick(game, bad):
    cow, other = await game.cow(), await game.cow(z=3.5)
    await game.tick(m.Attack(other.id), SWING, m.Attack((cow if bad else other).id), SWING)


@case("InvalidInteractTarget")
async def one_that_it_knows_is_gone(game, bad):
    cow = await game.cow()
    game.server.overworld.entities.remove(cow)
    await game.wait(2 * bad)
    await game.tick(m.Attack(cow.id), SWING)


@case("Hitboxes")
async def looking_past(game, bad):
    cow = await game.cow()
    await game.tick(m.Attack(cow.id), SWING, look=(30.0 if bad else 5.0, 17.0))


@case("Hitboxes")
async def where_it_is_drawn(game, bad):
    cow = await game.cow()
    cow.position = cow.position.offset(-1.5, 0, 0)
    cow.report(now=True)
    await game.wait(1 if bad else 4)
    await game.tick(m.Attack(cow.id), SWING, look=(37.0, 14.0))


@case("MultiActionsA", also={"MultiActionsE"})
async def attacking_behind_a_shield(game, bad):
    cow = await game.cow()
    await game.raise_shield()
    await game.tick(*[RELEASE] * (not bad))
    await game.tick(m.Attack(cow.id), SWING)


@case("MultiActionsB", also={"MultiActionsE"})
@case("MultiActionsE", also={"MultiActionsB"})
async def digging_behind_a_shield(game, bad):
    await game.raise_shield()
    await game.tick(*[RELEASE] * (not bad))
    await game.tick(game.dig(START), SWING)


def with_keys_held(check, message):
    @case(check)
    async def keys(game, bad):
        await game.tick(m.Keys(sneak=True, left=bad))
        await game.tick(message(game))

    @case(check, "1.20.1")
    async def sprinting(game, bad):
        await game.tick(*[game.sprint()] * bad)
        await game.tick(message(game))


with_keys_held("MultiActionsC", Game.click)
with_keys_held("MultiActionsD", lambda _: m.CloseWindow(0))
with_keys_held("ChatC", lambda _: m.ChatMessage("hi"))


@case("SprintA")
async def hungry(game, bad):
    game.player.food, game.player.saturation = 6 if bad else 7, 5.0
    await game.wait(2)
    await game.walk(SPRINT[:1], game.sprint())


@case("SprintB", "1.21.4")
async def sneaking(game, bad):
    await game.tick(game.sneak())
    await game.walk((0.03822, 0.059088) if bad else (0.0294, 0.045452), *[game.sprint()] * bad)


@case("SprintC", "1.21.4")
async def using(game, bad):
    await game.raise_shield()
    await game.walk((0.02548, 0.039392) if bad else (0.0196, 0.030302), *[game.sprint()] * bad)


@case("SprintD")
async def blind(game, bad):
    await game.tick(*[game.sprint()] * (not bad))
    game.player.effects.add("blindness", 0, 200)
    await game.wait(2)
    await game.walk(SPRINT[:1], *[game.sprint()] * bad)


@case("SprintE")
async def into_a_wall(game, bad):
    game.server.fill((0, 64, 1), (2, 66, 1), "stone")
    await game.wait(2)
    await game.tick(m.Keys(forward=True, left=True), game.sprint(), by=(0.091924, 0, 0.091924))
    await game.tick(by=(0.142114, 0, 0.1080759))
    await game.tick(by=(0.169518, 0, 0))
    await game.tick(*[game.sprint(False)] * (not bad), by=(0.184481 if bad else 0.163268, 0, 0))


@case("SprintG")
async def wading(game, bad):
    game.server.fill((0, 64, 0), (0, 64, 2), "water")
    await game.wait(2)
    await game.walk((0.02, 0.035, 0.05), *[game.sprint()] * bad)


@case("NoSlow")
async def behind_a_shield(game, bad):
    await game.raise_shield()
    await game.walk(WALK[:2] if bad else (0.0196, 0.030302))


@case("Simulation")
@case("Simulation", "1.20.1")
async def a_little_fast(game, bad):
    await game.walk((*WALK[:4], WALK[4] + 0.002 * bad))


@case("Simulation", "26.3")
async def without_saying_the_keys(game, bad):
    await game.tick(*[m.Keys(forward=True)] * (not bad), by=(0, 0, WALK[0]))


@case("Simulation")
async def a_slow_fall(game, bad):
    await game.tick(m.Keys(jump=True), by=(0, JUMP[0], 0), on_ground=False)
    for rise in (*JUMP[1:3], JUMP[3] + 0.002 * bad):
        await game.tick(by=(0, rise, 0), on_ground=False)


@case("Simulation")
async def a_step_up(game, bad):
    game.server.set_block((0, 64, 1), "stone" if bad else "stone_slab")
    await game.wait(2)
    await game.walk(WALK[:1])
    await game.tick(by=(0, 1.0 if bad else 0.5, WALK[1]))


@case("Simulation")
async def a_shove_from_a_mob(game, bad):
    await game.cow(z=2.5 if bad else 1.2)
    await game.tick(by=(0, 0, -0.04))


@case("Simulation")
async def a_shove_from_a_mob_that_has_just_gone(game, bad):
    cow = await game.cow(z=1.2)
    cow.position = Vec3(20.5, 64, 0.5)
    cow.report(now=True)
    await game.wait(6 if bad else 2)
    await game.tick(by=(0, 0, -0.04))


async def thrown_over_a_slab(game, rise):
    """To a hole behind it."""
    game.server.set_block((0, 64, 1), "stone_slab")
    game.server.set_block((0, 63, 2), "air")
    await game.wait(2)
    game.player.send(m.EntityVelocity(game.player.id, Vec3(0.0, -0.125, 2.0)))
    await game.client.ticks()
    await game.tick(by=(0, rise, 2.0), on_ground=rise > 0)


@case("AntiKB", "1.20.1")
async def the_older_step_ends_lower(game, bad):
    await thrown_over_a_slab(game, -0.25 if bad else -0.125)


@case("AntiKB")
async def the_newer_step_does_not(game, bad):
    await thrown_over_a_slab(game, -0.125 if bad else 0.5)


@case("AimDuplicateLook", also={"BadPacketsE"})
async def a_passenger_repeats_its_look(game, bad):
    game.player.send(m.Passengers(9000, () if bad else (game.player.id,)))
    await game.wait(2)
    for _ in range(21):
        await game.client.do(m.Move(None, AT_AHEAD, False), m.TickEnd())


@case("GroundSpoof")
async def in_the_air(game, bad):
    await game.tick(m.Keys(jump=True), by=(0, JUMP[0], 0), on_ground=bad)


@case("Elytra")
async def gliding_from_the_ground(game, bad):
    game.player.slots[CHEST] = Stack(game.server.game.items.named("elytra"))
    await game.wait(2)
    if not bad:
        await game.tick(m.Keys(jump=True), by=(0, JUMP[0], 0), on_ground=False)
    await game.client.do(m.StartGliding(game.player.id))


@case("NoFall")
async def on_a_block_that_it_has_dug(game, bad):
    await game.tick(game.dig(START, UNDER), SWING, look=(0.0, 90.0))
    await game.wait(15)
    fall = {} if bad else {"by": (0, -0.0784, 0), "on_ground": False}
    await game.tick(game.dig(FINISH, UNDER), SWING, look=(1.0, 90.0), **fall)


@case("AntiKB")
@case("AntiKB", "1.20.1")
async def knocked_back(game, bad):
    game.player.send(m.EntityVelocity(game.player.id, Vec3(0.0, 0.36, -0.4)))
    await game.tick()
    await game.tick(by=(0, 0.36, -0.2 if bad else -0.4), on_ground=False)


@case("AntiKB")
async def knocked_under_a_roof(game, bad):
    game.server.set_block((0, 66, 1), "air" if bad else "stone")
    game.player.send(m.EntityVelocity(game.player.id, Vec3(0.0, 0.36, 0.4)))
    await game.tick()
    await game.tick(by=(0, 0, 0.4), on_ground=False)


@case("AntiKB")
async def a_ceiling_stops_only_the_lift(game, bad):
    game.server.set_block((0, 66, 0), "stone")
    await game.wait(2)
    await game.tick(m.Keys(jump=True), by=(0, 0.2, 0), on_ground=False)
    game.player.send(m.EntityVelocity(game.player.id, Vec3(0.0, 0.36, 0.4 * bad)))
    await game.client.ticks()
    await game.tick(m.Keys(), on_ground=False)
    await game.tick(by=(0, -0.0784, 0), on_ground=False)


@case("BadPacketsN", also={"AimDuplicateLook"})
@case("BadPacketsN", "1.20.1", also={"AimDuplicateLook"})
@case("BadPacketsN", "26.3")
async def confirming_after_both_pongs(game, bad):
    game.client.ignores = {m.Teleport} if bad else set()
    game.player.teleport((8.5, 64, 0.5))
    await game.client.ticks()
    if bad:
        game.client.ignores = set()
        await game.client.do(*game.client._answers(game.client.got(m.Teleport)[-1]), m.TickEnd())


@pytest.mark.parametrize("name", CASES)
async def test_a_check_flags_the_fault_and_not_the_game(name, autojump_clock):
    check, version, also, play = CASES[name]
    for bad in (False, True):
        async with playing(version) as game:
            await play(game, bad)
            await game.client.ticks()
            assert set(game.flags) - (also if bad else set()) == ({check} if bad else set()), (
                game.server.violations
            )


def test_every_check_has_a_case():
    assert {check for check, *_ in CASES.values()} == set(PENALTIES)


@pytest.mark.parametrize("version", ["1.20.1", "1.21.11", "26.3"])
async def test_a_client_that_confirms_late_is_teleported_again_and_cannot_move(
    version, autojump_clock
):
    async with scene(profile="anticheat", version=version) as stage:
        client = await stage.join(ignores={m.Teleport})
        for _ in range(3):
            await client.do(*client._answers(client.got(m.Teleport)[-1]), m.TickEnd())
            await client.step(z=WALK[0])
        assert [each.id < 0 for each in client.got(m.Teleport)] == [False, True, True, True]
        assert client.player.position == SPAWN
        spawn = client.heard.index(client.got(m.Teleport)[0])
        assert [type(each) for each in client.heard[spawn - 1 : spawn + 2 : 2]] == [m.Ping] * 2

        client.ignores = set()
        await client.do(*client._answers(client.got(m.Teleport)[-1]), m.TickEnd())
        await client.step(z=WALK[0])
        assert client.player.position == SPAWN.offset(0, 0, WALK[0])


async def test_it_pings_every_tick_and_no_other_profile_does(autojump_clock):
    for profile, expected in (("anticheat", 20), ("paper", 0)):
        async with scene(profile=profile) as stage:
            client = await stage.join()
            client.heard.clear()
            await client.ticks(20)
            assert len(client.got(m.Ping)) == expected


async def test_a_cancelled_dig_is_acknowledged_and_leaves_the_block(autojump_clock):
    async with playing() as game:
        game.server.set_block((0, 64, 2), "torch")
        await game.wait(2)
        await game.tick(game.dig(START, BlockPos(0, 64, 2), Face.SOUTH), SWING)
        await game.tick()
        assert game.flags == ["PositionBreakA"]
        assert game.server.block_name((0, 64, 2)) == "torch"
        assert game.client.got(m.BlockAck)[-1].sequence == 1


async def test_a_hidden_face_is_refused_from_the_fifth_time(autojump_clock):
    async with playing() as game:
        game.player.give("stone", 9)
        for _ in range(6):
            game.server.set_block((0, 63, 3), "air")
            await game.tick(game.place(face=Face.SOUTH))
        assert game.flags == ["PositionPlace"] * 6
        assert game.player.count("stone") == 5


async def test_a_step_that_is_far_off_is_set_back(autojump_clock):
    async with playing() as game:
        await game.walk((WALK[0], 0.3))
        await game.client.ticks()
        assert game.flags == ["Simulation"]
        assert game.client.position == game.player.position == SPAWN.offset(0, 0, WALK[0])
        assert [each.rule for each in game.server.violations] == [Rule.ANTICHEAT]
