"""What a result says was done, held against what the server saw."""

from collections import Counter
from itertools import pairwise

import attrs

from actors import Vec3
from tests.gateway.table import NAME

ARRIVED_WITHIN = 1.6
LAST_STEP_TICKS = 20
"""Nothing answers a legal move, so the last one may still be on its way."""


@attrs.frozen
class Moment:
    """Us on the server, at the end of a tick."""

    tick: int
    position: Vec3
    carried: Counter
    equipped: frozenset

    @classmethod
    def of(cls, server, player):
        carried = Counter()
        for stack in filter(None, (*player.slots, player.cursor)):
            carried[stack.name] += stack.count
        equipped = filter(None, (player.held, *player.slots[5:9], player.slots[45]))
        return cls(server.tick, player.position, carried, frozenset(s.name for s in equipped))


@attrs.frozen
class Answered:
    tool: str
    arguments: dict
    result: dict
    first_tick: int
    """The earliest of which news could reach us during the call."""
    last_tick: int


class Evidence:
    def __init__(self, server, moments, call):
        # A call may join a job, and then reports all that the job did.
        joins = call.tool in ("mc_dig", "mc_goal", "mc_task", "mc_sequence")
        self._first, self._last = 0 if joins else call.first_tick, call.last_tick + 1
        self._server, self._call, self._all_moments = server, call, moments
        self._moments = self._during(moments)

    def _during(self, entries, longer=0):
        return [each for each in entries if self._first <= each.tick <= self._last + longer]

    def claims(self):
        """Each thing that the result says, and whether it is so."""
        yield from self._of_blocks()
        yield from self._of_items()
        call = self._call
        if call.tool == "mc_sequence":
            for row in call.result.get("results", ()):
                yield from self._of_action(call.arguments["steps"][row["i"]], row, row["ok"])
        else:
            confirmed = call.result.get("outcome") == "confirmed"
            yield from self._of_action(call.arguments, call.result, confirmed)

    def _of_blocks(self):
        block_of = self._server.game.blocks.of_state
        ours = [each for each in self._during(self._server.block_log) if each.player == NAME]
        for verb, state in (("dug", "old"), ("placed", "new")):
            blocks = [(block_of(getattr(each, state)), each.pos) for each in ours]
            done = [f"{block.name} at {cell}" for block, cell in blocks if not block.air]
            changes = self._call.result.get("changes", {}).get(verb, ())
            if isinstance(changes, int):  # A job gives only their number.
                yield f"{verb} {changes} blocks", len(done) >= changes
            else:
                yield from ((f"{verb} {change}", change in done) for change in changes)

    def _of_items(self):
        came, left = Counter(), Counter()
        for before, after in pairwise(self._moments):
            if before.carried != after.carried:
                came += after.carried - before.carried
                left += before.carried - after.carried
        tool, arguments, result = self._call.tool, self._call.arguments, self._call.result
        for name, count in result.get("gained", {}).items():
            yield f"gained {count} {name}", came[name] >= count
        if tool == "mc_chest":
            moved = left if arguments.get("action") == "put" else came
            for name, count in result.get("moved", {}).items():
                yield f"moved {count} {name}", moved[name] >= count
        if tool == "mc_craft":
            for step in result.get("steps", ()):
                yield f"crafted {step['got']} {step['name']}", came[step["name"]] >= step["got"]
        if count := result.get("tossed"):
            yield f"tossed {count}", left.total() >= count
        if arguments.get("action") == "obtain" and result.get("status") == "done":
            name, count = arguments["item"], arguments.get("count", 1)
            yield f"obtained {count} {name}", any(m.carried[name] >= count for m in self._moments)

    def _of_action(self, arguments, result, confirmed):
        went = arguments.get("action") == "goto" and result.get("status") == "done"
        if "x" in arguments and (went or result.get("arrived")):
            goal = Vec3(arguments["x"] + 0.5, arguments["y"], arguments["z"] + 0.5)
            moments = self._during(self._all_moments, LAST_STEP_TICKS)
            off = min(each.position.distance(goal) for each in moments)
            yield f"arrived at {goal}, {off:.2f} away", off <= ARRIVED_WITHIN
        if confirmed and (sent := result.get("sent")):
            heard = " ".join(line.text for line in self._during(self._server.chat_log))
            yield f"said {sent[:20]}", sent in heard
        if confirmed and (name := result.get("equipped")):
            moments = self._during(self._all_moments, LAST_STEP_TICKS)
            yield f"equipped {name}", any(name in each.equipped for each in moments)
        if hits := result.get("hits"):
            ours = [each for each in self._during(self._server.damage_log) if each.attacker == NAME]
            yield f"hit {hits} times", len(ours) >= hits
