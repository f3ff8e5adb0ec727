"""Whether the block that is dug or clicked is there, near, turned towards the eyes and in view."""

import math

from actors.game import Box
from actors.game.geometry import FULL_CUBE
from actors.protocol import messages as m
from actors.sim.server.anticheat import sight
from actors.sim.server.anticheat.client import LEAST_MOVE, Aimed, Checks, ClientState, on

Click = m.UseItemOn | m.PlayerAction
PROBATION = 10
"""After a miss, this many clicks must hit with a rotation that was sent before them."""
_NO_OUTLINE = ("bubble_column", "moving_piston")
_ANY_FACE = (
    *("_fence", "_fence_gate", "_wall", "_pane", "_door", "_stairs", "_bars", "chest", "lectern"),
    *("chorus_plant", "kelp", "kelp_plant", "_vines", "_vines_plant", "redstone_wire"),
)
"""Endings of the names of blocks whose shape a client may have wrong."""
_TALL = ("_fence", "_fence_gate", "_wall", "lectern", "piston_head")


class Clicks(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._probation = {"Place": 0, "Break": 0}
        self._flagged: Click | None = None

    @on(m.UseItemOn, m.Action.START_DIG, m.Action.FINISH_DIG)
    def click(self, click: Click) -> None:
        client, verb, cell = self.client, _verb(click), click.position
        block, placing = client.blocks.block(cell), isinstance(click, m.UseItemOn)
        finishes = isinstance(click, m.PlayerAction) and click.action is m.Action.FINISH_DIG
        absent = block.air or block.liquid or block.name in _NO_OUTLINE
        excused = cell in client.blocks.unsure or (placing and client.player.creative)
        if (absent and not excused) or (finishes and block.hardness < 0):
            self.flag(f"AirLiquid{verb}", f"{block.name} at {cell}")
        if isinstance(click, m.UseItemOn):
            spread = 1.0 if block.name.endswith(_TALL) else 0.5
            if any(abs(along - 0.5) > spread for along in click.cursor):
                self.flag("FabricatedPlace", f"the cursor {tuple(click.cursor)} is outside {cell}")
        if self._is_excused(click):
            return
        gap = sight.nearest(FULL_CUBE.moved(*cell), client.position)
        if gap > client.player.reach + math.hypot(LEAST_MOVE, LEAST_MOVE):
            self.flag(f"Far{verb}", f"{cell} is {gap:.2f} away")
        any_face = block.name.endswith(_ANY_FACE if placing else "redstone_wire")
        if not self._faces_eyes(click, any_face=any_face):
            check = "PositionPlace" if placing else "PositionBreakA"
            self.flag(check, f"the {click.face.name} face of {cell} is turned away")
        if self._probation[verb] and not self._in_view(click):
            self._flagged = click
            self.flag(f"Rotation{verb}", f"still not looking at {cell}")

    @on(Aimed)
    def aimed(self, aimed: Aimed) -> None:
        click, verb = aimed.click, _verb(aimed.click)
        aborts = isinstance(click, m.PlayerAction) and click.action is m.Action.ABORT_DIG
        if aborts or click is self._flagged or self._is_excused(click):
            return
        if self._in_view(click):
            self._probation[verb] = max(self._probation[verb] - 1, 0)
        else:
            self._probation[verb] = PROBATION
            self.flag(f"Rotation{verb}", f"not looking at {click.position}", cancel=False)

    def _is_excused(self, click: Click) -> bool:
        held = self.client.player.held
        extends = isinstance(click, m.UseItemOn) and held is not None and held.name == "scaffolding"
        return extends or self.client.riding is not None

    def _faces_eyes(self, click: Click, *, any_face: bool) -> bool:
        """Of a shape with several parts, the face that is easiest to see counts."""
        client, cell = self.client, click.position
        blocks, state = client.blocks.world.blocks, client.blocks.get(cell)
        sides = list(zip(FULL_CUBE, *blocks.outline(state), strict=True))
        core = Box(*map(max, sides[:3]), *map(min, sides[3:]))
        if any_face:
            core = Box(1.0, 1.0, 1.0, 0.0, 0.0, 0.0)
        shift_x, shift_z = blocks.offset(state, cell.x, cell.z)
        core = core.moved(cell.x + shift_x, cell.y, cell.z + shift_z)
        eyes = sight.around_eyes(client.position, LEAST_MOVE)
        axis = next(axis for axis, along in enumerate(click.face.normal) if along)
        if click.face.normal[axis] > 0:
            return eyes[axis + 3] >= core[axis + 3] or eyes.intersects(core)
        return eyes[axis] <= core[axis] or eyes.intersects(core)

    def _in_view(self, click: Click) -> bool:
        client, cube = self.client, FULL_CUBE.moved(*click.position)
        now, last = client.rotation, client.last_rotation
        rotations = now, (last[0], now[1]), last
        return (
            sight.around_eyes(client.position, LEAST_MOVE).intersects(cube)
            or sight.seen_at(cube, client.position, rotations, client.player.reach) is not None
        )


def _verb(click: Click) -> str:
    return "Place" if isinstance(click, m.UseItemOn) else "Break"
