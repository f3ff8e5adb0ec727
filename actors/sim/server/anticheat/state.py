"""Following what the client says of itself, and what it is told once it has heard."""

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.anticheat.suspect import Checks, Sent, Suspect, Tick, on
from actors.sim.server.anticheat.terrain import KnownBlocks
from actors.sim.server.player.inventory import OFF_HAND
from actors.sim.server.player.vitals import FULL_FOOD

_USING, _OFF_HAND = 0x01, 0x02


class State(Checks):
    """It flags nothing, and hears each message after the checks have."""

    def __init__(self, suspect: Suspect) -> None:
        super().__init__(suspect)
        self._use_flags = suspect.player.type.metadata.index("living_entity_flags")
        self._used_slot = OFF_HAND
        self._use_changed_at = 0

    @on(m.Sprint)
    def sprint(self, message: m.Sprint) -> None:
        self.suspect.sprinting = message.on

    @on(m.Sneak)
    def sneak(self, message: m.Sneak) -> None:
        self.suspect.sneaking = message.on

    @on(m.Keys)
    def keys(self, keys: m.Keys) -> None:
        self.suspect.keys = keys
        if self.suspect.has(Feature.SNEAK_IN_INPUT):
            self.suspect.sneaking = keys.sneak

    @on(m.UseItem)
    def use(self, message: m.UseItem) -> None:
        suspect, player = self.suspect, self.suspect.player
        self._used_slot = OFF_HAND if message.off_hand else player.inventory.held_slot
        self._use_changed_at = suspect.pings.answered
        stack = player.slots[self._used_slot]
        hungry = suspect.food < FULL_FOOD or player.creative
        suspect.using = stack is not None and (
            stack.name == "shield"
            or bool(stack.item.nutrition and (hungry or stack.item.always_edible))
        )

    @on(m.Action.RELEASE_ITEM)
    def release(self, _: m.PlayerAction) -> None:
        self.suspect.using, self._use_changed_at = False, self.suspect.pings.answered

    @on(m.SelectHotbar)
    def select(self, _: m.SelectHotbar) -> None:
        self.suspect.using &= self._used_slot == OFF_HAND

    @on(Tick)
    def tick(self, _: Tick) -> None:
        suspect = self.suspect
        suspect.ticks += 1
        if suspect.using and suspect.player.slots[self._used_slot] is None:
            suspect.using = False

    @on(Sent(m.EntityData))
    def told_of_use(self, message: m.EntityData) -> None:
        """The game starts and stops using an item when its own metadata says so."""
        suspect = self.suspect
        if message.id != suspect.player.id or self._use_flags not in message.entries:
            return
        flags, first = message.entries[self._use_flags][1], suspect.pings.bracket()

        def heard() -> None:
            if self._use_changed_at < first:
                held = suspect.player.inventory.held_slot
                self._used_slot = OFF_HAND if flags & _OFF_HAND else held
                suspect.using = bool(flags & _USING)

        suspect.pings.once_heard(heard)

    @on(Sent(m.Health))
    def told_of_food(self, message: m.Health) -> None:
        self.suspect.pings.bracket()
        self.suspect.pings.once_heard(lambda: setattr(self.suspect, "food", message.food))

    @on(Sent(m.EffectAdded), Sent(m.EffectRemoved))
    def told_of_effect(self, message: m.EffectAdded | m.EffectRemoved) -> None:
        effects = self.suspect.effects
        change = effects.add if isinstance(message, m.EffectAdded) else effects.discard
        if message.id == self.suspect.player.id:
            self.suspect.pings.once_heard(lambda: change(message.effect))

    @on(Sent(m.Passengers))
    def told_of_seats(self, message: m.Passengers) -> None:
        suspect = self.suspect

        def heard() -> None:
            if suspect.player.id in message.ids:
                suspect.riding = message.vehicle_id
            elif suspect.riding == message.vehicle_id:
                suspect.riding = None

        suspect.pings.once_heard(heard)

    @on(Sent(m.Respawn))
    def respawn(self, _: m.Respawn) -> None:
        suspect = self.suspect
        if suspect.blocks.world is not suspect.player.level.world:
            suspect.blocks = KnownBlocks(suspect.player, suspect.pings)

        def heard() -> None:
            suspect.on_ground = suspect.sprinting = suspect.sneaking = suspect.using = False
            suspect.keys, suspect.food, suspect.riding = m.Keys(), FULL_FOOD, None
            suspect.effects.clear()

        suspect.pings.once_heard(heard)

    @on(Sent(m.BlockChanges))
    def told_of_blocks(self, message: m.BlockChanges) -> None:
        self.suspect.blocks.tell(message.changes)

    @on(Sent(m.BlockAck))
    def acknowledged(self, message: m.BlockAck) -> None:
        self.suspect.pings.once_heard(lambda: self.suspect.blocks.acknowledged(message.sequence))

    @on(Sent(m.ChunkData), Sent(m.UnloadChunk))
    def told_of_chunk(self, message: m.ChunkData | m.UnloadChunk) -> None:
        chunk, loaded = (message.x, message.z), isinstance(message, m.ChunkData)
        blocks = self.suspect.blocks
        blocks.replace_chunk(chunk, loaded=False)
        self.suspect.pings.once_heard(lambda: blocks.replace_chunk(chunk, loaded=loaded))
