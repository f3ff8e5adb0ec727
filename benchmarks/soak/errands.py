"""What the soak asks for, each with what the server must show if the answer is `confirmed`."""

import itertools
import math
import re

import attrs

from actors import BlockPos
from benchmarks.soak.hosts import NAME

FRIEND = "Alex"
_ARRIVED_WITHIN, _NIGHT, _DAY_TICKS = 2.0, 13500, 24000
_WANTED = (
    *(("oak_planks", 12), ("crafting_table", 1), ("chest", 1), ("torch", 4), ("furnace", 1)),
    *(("stone_axe", 1), ("cobblestone", 10), ("iron_ingot", 1), ("cooked_beef", 1), ("glass", 2)),
)


@attrs.frozen
class Errand:
    tool: str
    arguments: dict
    holds: object = None
    """Asked each tick. It must have been true when the work ended."""
    agrees: object = None
    """Asked once, with the result."""


def _goal(action, holds=None, agrees=None, **arguments):
    return Errand("mc_goal", {"action": action, **arguments}, holds, agrees)


def _near(stage, cell):
    feet = cell.centre.offset(0, -0.5, 0)
    return lambda: stage.player.position.distance(feet) <= _ARRIVED_WITHIN


def _changes_from_now(stage):
    """Returns a function that lists our changes as (cell, old block, new block)."""
    log, block = stage.server.block_log, stage.server.game.blocks.of_state
    since = len(log)
    return lambda: [
        (change.pos, block(change.old).name, block(change.new).name)
        for change in log[since:]
        if change.player == NAME
    ]


# Goals


def obtain(stage):
    item, more = stage.rng.choice(_WANTED)
    count = stage.player.count(item) + more
    return _goal("obtain", lambda: stage.player.count(item) >= count, item=item, count=count)


def build(stage):
    corner, (x, y, z) = stage.ground(4, 10), (stage.rng.randint(0, 3) for _ in range(3))
    cells = [corner.offset(*at) for at in itertools.product(*(range(n + 1) for n in (x, y, z)))]
    stage.supply(stone_bricks=len(cells))
    return _goal(
        "build",
        lambda: all(stage.server.block_name(cell) == "stone_bricks" for cell in cells),
        blueprint=f"box stone_bricks 0,0,0 {x},{y},{z}",
        replace=stage.rng.random() < 0.5,
        **corner._asdict(),
    )


def goto(stage):
    cell = stage.ground(20, 120)
    return _goal("goto", _near(stage, cell), **cell._asdict())


def explore(stage):
    find = stage.rng.choice((None, "oak_log", "water", "coal_ore", "sand", "emerald_block"))
    radius = stage.rng.choice((48, 80))
    if find:

        def is_there(result):
            return stage.server.block_name(BlockPos(**result["result"]["found"])).endswith(find)

        return _goal("explore", agrees=is_there, radius=radius, find=find)
    sent = set(stage.player.loaded_chunks)

    def watch():
        if stage.server.tick % 10 == 0:
            sent.update(stage.player.loaded_chunks)
        return True

    def was_sent(result):
        x, _, z = map(int, re.search(r"around (\S+),(\S+),(-?\d+)", result["text"]).groups())
        turns = (math.tau * step / 16 for step in range(16))
        rim = ((x + radius * math.cos(turn), z + radius * math.sin(turn)) for turn in turns)
        return all((math.floor(a) >> 4, math.floor(b) >> 4) in sent for a, b in rim)

    return _goal("explore", watch, was_sent, radius=radius)


def hunt(stage):
    server, who = stage.server, stage.rng.choice(("cow", "pig", "chicken", "sheep"))
    count, since, dead = stage.rng.randint(1, 2), len(server.damage_log), set()
    if sum(mob.name == who for mob in server.mobs) < count:
        for _ in range(count):
            server.summon(who, stage.ground(5, 20).centre)

    def killed():
        dead.update(mob.id for mob in server.mobs if mob.name == who and not mob.alive)
        return len(dead) >= count

    def struck(_):
        return (
            sum((h.attacker, h.victim) == (NAME, who) for h in server.damage_log[since:]) >= count
        )

    return _goal("hunt", killed, struck, who=who, count=count)


def store(stage):
    stage.supply(chest=1, feather=5)
    item = stage.rng.choice((None, "feather"))

    def in_the_chests(result):
        cells = re.findall(r"(?:at|and) (-?\d+),(-?\d+),(-?\d+)", result["text"])
        chests = [stage.server.contents(tuple(map(int, cell))) for cell in cells]
        if not (stored := result.get("result", {}).get("stored")):
            return "nothing is left" in result["text"]
        return all(
            sum(s.count for chest in chests for s in chest if s and s.name == name) >= count
            for name, count in stored.items()
        )

    named = {"item": item} if item else {}
    return _goal("store", lambda: not stage.player.count("feather"), in_the_chests, **named)


def deliver(stage):
    item, count = stage.rng.choice((("stick", 3), ("dirt", 2), ("bread", 1)))
    friend = stage.player_named(FRIEND)
    friend.teleport(stage.ground(4, 16).centre)
    wanted = friend.count(item) + count
    return _goal(
        "deliver",
        lambda: stage.player_named(FRIEND).count(item) >= wanted,
        item=item,
        count=count,
        who=FRIEND,
    )


def sleep(stage):
    sky, lay_down = stage.server.sky, False
    stage.supply(red_bed=1)
    if sky.is_day and stage.rng.random() < 0.4:
        sky.set_time(sky.day_time // _DAY_TICKS * _DAY_TICKS + _NIGHT)

    def slept():
        nonlocal lay_down
        lay_down |= stage.player.bed is not None
        return lay_down and not _NIGHT <= sky.day_time % _DAY_TICKS < 23000

    return _goal("sleep", slept)


def farm(stage):
    server, corner, changes = stage.server, stage.ground(7, 11), _changes_from_now(stage)
    server.fill(corner.offset(0, -1, 0), corner.offset(2, -1, 1), "farmland", moisture=7)
    server.fill(corner, corner.offset(2, 0, 1), "wheat", age=7)
    server.fill(corner.offset(0, 1, 0), corner.offset(2, 2, 1), "air")

    def as_logged(result):
        claimed = re.search(r"harvested (\d+) crops and replanted (\d+)", result["text"])
        reaped = {cell for cell, old, new in changes() if (old, new) == ("wheat", "air")}
        sown = {cell for cell, _, new in changes() if new == "wheat"}
        if not claimed:  # A death can take us far from the field before the job looks for it.
            return "nothing is ripe" in result["text"]
        return len(reaped) >= int(claimed[1]) and len(sown) >= int(claimed[2])

    return _goal("farm", agrees=as_logged)


# Direct calls


def move(stage):
    cell = stage.ground(2, 20)
    return Errand("mc_move", cell._asdict(), _near(stage, cell))


def dig(stage):
    (block, drop), count = stage.rng.choice((("dirt", "dirt"), ("stone", "cobblestone"))), 3
    carried, gained = stage.player.count(drop), 0

    def has_gained():
        nonlocal carried, gained
        now = stage.player.count(drop)
        carried, gained = now, gained + max(now - carried, 0)
        return gained >= count

    return Errand("mc_dig", {"name": block, "count": count}, has_gained)


def craft(stage):
    stage.supply(oak_log=2)
    item = stage.rng.choice(("stick", "bowl", "oak_button"))
    count = stage.player.count(item) + 1
    return Errand(
        "mc_craft", {"name": item, "count": count}, lambda: stage.player.count(item) >= count
    )


def place(stage):
    stage.supply(cobblestone=1)
    cell = stage.ground(1, 4)
    return Errand(
        "mc_act",
        {"mode": "place", "name": "cobblestone", **cell._asdict()},
        lambda: stage.server.block_name(cell) == "cobblestone",
    )


def break_(stage):
    cell, changes = stage.ground(1, 2).offset(0, -1, 0), _changes_from_now(stage)

    def as_logged(result):
        return result.get("broken", 1) is None or any(at == cell for at, _, _ in changes())

    return Errand("mc_act", {"mode": "break", **cell._asdict()}, agrees=as_logged)


def equip(stage):
    name = stage.rng.choice(("stone_sword", "bread", "dirt"))
    return Errand(
        "mc_act",
        {"mode": "equip", "name": name, "to": "hand"},
        lambda: stage.player.held is not None and stage.player.held.name == name,
    )


def say(stage):
    text, log = f"line {stage.rng.randrange(10**6)}", stage.server.chat_log
    return Errand("mc_say", {"message": text}, agrees=lambda _: log and log[-1].text == text)


def look_around(stage):
    tool = stage.rng.choice(("mc_status", "mc_inventory", "mc_scan", "mc_events", "mc_task"))
    return Errand(tool, {})


PICTURES = (
    Errand("mc_observe", {"width": 320}),
    Errand("mc_photo", {"width": 320, "radius": 12}),
    Errand("mc_map", {"format": "image"}),
)


def picture(stage):
    return stage.rng.choice(PICTURES)


GOALS = (obtain, obtain, build, goto, explore, hunt, store, deliver, sleep, farm)
CALLS = (move, dig, craft, place, break_, equip, say, look_around, picture)
INTERRUPTIONS = (move, craft, place, equip, say, look_around, picture)
"""Those that start no job of their own."""
