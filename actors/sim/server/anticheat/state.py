"""Following what the client says of itself, and what it is told once it has heard."""

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.actions import bows
from actors.sim.server.anticheat.client import Checks, ClientState, Sent, Tick, on
from actors.sim.server.anticheat.terrain import KnownBlocks
from actors.sim.server.player import components
from actors.sim.server.player.inventory import OFF_HAND
from actors.sim.server.player.vitals import FULL_FOOD

_USING, _OFF_HAND = 0x01, 0x02


class State(Checks):
    """It flags nothing, and hears each message after the checks have."""

    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._use_flags = client.player.type.metadata.index("living_entity_flags")
        self._used_slot = OFF_HAND
        self._use_changed_at = 0

    @on(m.Sprint)
    def sprint(self, message: m.Sprint) -> None:
        self.client.sprinting = message.on

    @on(m.Sneak)
    def sneak(self, message: m.Sneak) -> None:
        self.client.sneaking = message.on

    @on(m.Keys)
    def keys(self, keys: m.Keys) -> None:
        self.client.keys = keys
        if self.client.has(Feature.SNEAK_IN_INPUT):
            self.client.sneaking = keys.sneak

    @on(m.UseItem)
    def use(self, message: m.UseItem) -> None:
        client, player = self.client, self.client.player
        self._used_slot = OFF_HAND if message.off_hand else player.inventory.held_slot
        self._use_changed_at = client.pings.answered
        stack = player.slots[self._used_slot]
        hungry = client.food < FULL_FOOD or player.creative
        food = stack and components.meal_of(stack, player.server.game.version)
        client.using = stack is not None and (
            stack.name == "shield"
            or bows.can_draw(player, stack)
            or bool(food and (hungry or food.always_edible))
        )

    @on(m.Action.RELEASE_ITEM)
    def release(self, _: m.PlayerAction) -> None:
        self.client.using, self._use_changed_at = False, self.client.pings.answered

    @on(m.SelectHotbar)
    def select(self, _: m.SelectHotbar) -> None:
        self.client.using &= self._used_slot == OFF_HAND

    @on(Tick)
    def tick(self, _: Tick) -> None:
        client = self.client
        client.ticks += 1
        if client.using and client.player.slots[self._used_slot] is None:
            client.using = False

    @on(Sent(m.EntityData))
    def told_of_use(self, message: m.EntityData) -> None:
        """The game starts and stops using an item when its own metadata says so."""
        client = self.client
        if message.id != client.player.id or self._use_flags not in message.entries:
            return
        flags, first = message.entries[self._use_flags][1], client.pings.bracket()

        def heard() -> None:
            if self._use_changed_at < first:
                held = client.player.inventory.held_slot
                self._used_slot = OFF_HAND if flags & _OFF_HAND else held
                client.using = bool(flags & _USING)

        client.pings.once_heard(heard)

    @on(Sent(m.Health))
    def told_of_food(self, message: m.Health) -> None:
        self.client.pings.bracket()
        self.client.pings.once_heard(lambda: setattr(self.client, "food", message.food))

    @on(Sent(m.EffectAdded), Sent(m.EffectRemoved))
    def told_of_effect(self, message: m.EffectAdded | m.EffectRemoved) -> None:
        effects = self.client.effects
        change = effects.add if isinstance(message, m.EffectAdded) else effects.discard
        if message.id == self.client.player.id:
            self.client.pings.once_heard(lambda: change(message.effect))

    @on(Sent(m.Passengers))
    def told_of_seats(self, message: m.Passengers) -> None:
        client = self.client

        def heard() -> None:
            if client.player.id in message.ids:
                client.riding = message.vehicle_id
            elif client.riding == message.vehicle_id:
                client.riding = None

        client.pings.once_heard(heard)

    @on(Sent(m.Respawn))
    def respawn(self, _: m.Respawn) -> None:
        client = self.client
        if client.blocks.world is not client.player.level.world:
            client.blocks = KnownBlocks(client.player, client.pings)

        def heard() -> None:
            client.on_ground = client.sprinting = client.sneaking = client.using = False
            client.keys, client.food, client.riding = m.Keys(), FULL_FOOD, None
            client.effects.clear()

        client.pings.once_heard(heard)

    @on(Sent(m.BlockChanges))
    def told_of_blocks(self, message: m.BlockChanges) -> None:
        self.client.blocks.tell(message.changes)

    @on(Sent(m.BlockAck))
    def acknowledged(self, message: m.BlockAck) -> None:
        self.client.pings.once_heard(lambda: self.client.blocks.acknowledged(message.sequence))

    @on(Sent(m.ChunkData), Sent(m.UnloadChunk))
    def told_of_chunk(self, message: m.ChunkData | m.UnloadChunk) -> None:
        chunk, loaded = (message.x, message.z), isinstance(message, m.ChunkData)
        blocks = self.client.blocks
        blocks.replace_chunk(chunk, loaded=False)
        self.client.pings.once_heard(lambda: blocks.replace_chunk(chunk, loaded=loaded))
