"""Whether the crosshair is on the entity that is clicked, where the client draws it."""

import math

import attrs

from actors.game import Box, EntityType, Feature, Vec3
from actors.game.floats import f32
from actors.protocol import messages as m
from actors.sim.server.anticheat import sight
from actors.sim.server.anticheat.client import (
    INTERACTS,
    LEAST_MOVE,
    Checks,
    ClientState,
    Sent,
    Tick,
    on,
)
from actors.sim.server.anticheat.drawn import Drawn
from actors.sim.server.end.dragon import PART_SIZES
from actors.sim.server.entities.living import Living
from actors.sim.server.entities.mobs.slimes import Slime

MARGIN = 0.0005
SEARCHED_BEYOND = 3.0
_PACKING_ERROR = 1 / 32766


class Reach(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._drawn = client.drawn
        self._types: dict[int, EntityType] = {}
        """Of every entity that the client may have."""
        self._clicked: dict[int, tuple[Box, Vec3]] = {}

    @property
    def _reach(self) -> float:
        return self.client.player.attributes.reach("entity")

    @on(Sent(m.SpawnEntity))
    def spawned(self, message: m.SpawnEntity) -> None:
        at, self._types[message.id] = message.position, message.type
        if message.type.name == "ender_dragon":  # Grim knows its parts' ids, but not their boxes.
            self._types |= {message.id + 1 + n: message.type for n in range(len(PART_SIZES))}
        elif "health" in message.type.metadata:
            drawn = {message.id: Drawn(message.type, Box(*at, *at), at, 0)}
            self.client.pings.once_heard(lambda: self._drawn.update(drawn))

    @on(Sent(m.EntityData))
    def resized(self, message: m.EntityData) -> None:
        kind = self._types.get(message.id)
        if (
            kind
            and kind.name in ("slime", "magma_cube")
            and (size := message.entries.get(kind.metadata.index("size")))
        ):
            side = Slime.SIDE * size[1]

            def heard() -> None:
                if drawn := self._drawn.get(message.id):
                    drawn.type = attrs.evolve(kind, width=side, height=side)

            self.client.pings.once_heard(heard)

    @on(Sent(m.RemoveEntities))
    def removed(self, message: m.RemoveEntities) -> None:
        def heard() -> None:
            for number in message.ids:
                self._drawn.pop(number, None)
                if number not in self.client.player.tracked.shown:
                    self._types.pop(number, None)

        self.client.pings.once_heard(heard)

    @on(Sent(m.MoveEntity), Sent(m.PlaceEntity))
    def moved(self, message: m.Motion) -> None:
        def heard() -> None:
            if drawn := self._drawn.get(message.id):
                drawn.start, drawn.since = drawn.feet(self.client), self.client.ticks
                if isinstance(message, m.PlaceEntity):
                    drawn.target = message.position
                else:
                    drawn.target = drawn.target.offset(*message.delta)

        self.client.pings.once_heard(heard)

    @on(m.Attack, *INTERACTS)
    def click(self, message: m.Attack | m.Interact | m.InteractAt) -> None:
        client, drawn = self.client, self._drawn.get(message.entity_id)
        target = client.player.level.entities.by_id.get(message.entity_id)
        dead = isinstance(target, Living) and not target.alive
        if drawn and not (dead or client.blocked or client.riding or client.player.may_fly):
            margin = MARGIN + LEAST_MOVE
            box = drawn.box(client).grown(margin, margin, margin)
            self._clicked[message.entity_id] = box, client.position
            client.cancelled |= sight.nearest(box, client.position) > self._reach

    @on(m.Attack, *INTERACTS)
    def target(self, message: m.Attack | m.Interact | m.InteractAt) -> None:
        packed = self.client.has(Feature.INTERACT_AT_POINT)
        if (kind := self._types.get(message.entity_id)) is None:
            self.flag("InvalidInteractTarget", f"it has no entity {message.entity_id}")
        elif isinstance(message, m.InteractAt) or (packed and isinstance(message, m.Interact)):
            x, y, z = message.point
            slack = _PACKING_ERROR * math.ceil(max(map(abs, message.point))) * packed
            across, up = f32(kind.width) / 2 + slack, f32(kind.height) + slack
            if max(abs(x), abs(z)) > across or not 0 <= y <= up:
                self.flag("InvalidInteractCursor", f"{x, y, z} is not on a {kind.name}")

    @on(Tick, m.Pong)
    def judge(self, _: object) -> None:
        client = self.client
        rotations = (client.rotation, client.last_rotation)[: 1 + client.skips_ticks]
        while self._clicked:
            number, (box, feet) = self._clicked.popitem()
            distance = sight.seen_at(box, feet, rotations, self._reach + SEARCHED_BEYOND)
            if distance is None:
                self.flag("Hitboxes", f"not looking at entity {number}")
            elif distance > self._reach:
                self.flag("Reach", f"entity {number} is {distance:.3f} along the line of sight")
