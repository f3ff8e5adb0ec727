"""Packets that the game never sends, or not while the player is doing something else."""

from collections.abc import Container, Mapping
from types import MappingProxyType

from actors.protocol import messages as m
from actors.sim.server.anticheat.client import (
    DIGS,
    DROPS,
    INTERACTS,
    UNORDERED,
    Checks,
    ClientState,
    Sent,
    Tick,
    kind_of,
    name_of,
    on,
)

_HOTBAR = range(9)
_BUTTONS: Mapping[m.ClickMode, Container[int]] = MappingProxyType(
    {
        m.ClickMode.PICKUP: range(3),
        m.ClickMode.QUICK_MOVE: range(3),
        m.ClickMode.CLONE: range(3),
        m.ClickMode.SWAP: (*_HOTBAR, 40),
        m.ClickMode.THROW: range(2),
        m.ClickMode.DRAG: (0, 1, 2, 4, 5, 6, 8, 9, 10),
        m.ClickMode.PICKUP_ALL: (0,),
    }
)
_BLANKS = "".join(map(chr, range(ord(" ") + 1)))


class Packets(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        self._slot: int | None = None
        self._sequence = 0
        self._world = ""
        self._stances = {m.Sprint: False, m.Sneak: False}
        self._may_repeat: set[type[m.Message]] = {m.Sprint}
        self._dead = self._window_just_opened = self._just_dropped = False

    @on(m.SelectHotbar)
    def select(self, message: m.SelectHotbar) -> None:
        if message.index == self._slot:
            self.flag("BadPacketsA", f"slot {message.index} twice running")
        if message.index not in _HOTBAR:
            self.flag("BadPacketsY", f"slot {message.index}")
        self._slot = message.index

    @on(m.Sprint, m.Sneak)
    def stance(self, message: m.Sprint | m.Sneak) -> None:
        kind = type(message)
        if self._stances[kind] == message.on:
            if kind not in self._may_repeat:
                self.flag("BadPacketsF" if kind is m.Sprint else "BadPacketsG", f"{message} again")
            self._may_repeat.discard(kind)
        if kind is m.Sneak:
            self._may_repeat.discard(kind)
        self._stances[kind] = message.on

    @on(m.Sprint, m.Sneak, m.LeaveBed)
    def own_id(self, message: m.Sprint | m.Sneak | m.LeaveBed) -> None:
        if message.entity_id != self.client.player.id:
            self.flag("BadPacketsQ", f"{message} is about another entity")

    @on(m.Attack, *INTERACTS)
    def other_id(self, message: m.Attack | m.Interact | m.InteractAt) -> None:
        if message.entity_id == self.client.player.id:
            self.flag("SelfInteract", f"{message} is about itself")

    @on(m.UseItem, m.UseItemOn, *DIGS)
    def sequence(self, message: m.UseItem | m.UseItemOn | m.PlayerAction) -> None:
        expected = 0
        if kind_of(message) is not m.Action.ABORT_DIG:
            expected, self._sequence = self._sequence + 1, message.sequence
        if message.sequence != expected:
            self.flag("BadPacketsH", f"sequence {message.sequence}, not {expected}")

    @on(*(action for action in m.Action if action not in DIGS))
    def bare_action(self, message: m.PlayerAction) -> None:
        if message != m.PlayerAction(message.action):
            releases = message.action is m.Action.RELEASE_ITEM
            self.flag("BadPacketsL", f"{message} should be all zeroes", cancel=not releases)

    @on(m.SetFlying)
    def fly(self, message: m.SetFlying) -> None:
        if message.on and not self.client.player.may_fly:
            self.flag("BadPacketsI", "flying without the ability")

    @on(m.CreativeSlot)
    def set_creative_slot(self, _: m.CreativeSlot) -> None:
        if not self.client.player.creative:
            self.flag("CrashB", "a creative slot outside creative mode")

    @on(Sent(m.Death))
    def died(self, _: m.Death) -> None:
        self._dead = True

    @on(Sent(m.Health))
    def hurt(self, message: m.Health) -> None:
        self._dead |= message.health <= 0

    @on(Sent(m.GameEvent))
    def won(self, event: m.GameEvent) -> None:
        """The end of the credits is a request to respawn."""
        self._dead |= event.kind is m.GameEventKind.WIN_GAME

    @on(Sent(m.JoinGame))
    def joined(self, message: m.JoinGame) -> None:
        self._world = message.place.dimension

    @on(Sent(m.Respawn))
    def respawned(self, message: m.Respawn) -> None:
        def heard() -> None:
            self._dead, self._may_repeat = False, {m.Sprint, m.Sneak}
            if message.dimension != self._world:
                self._world, self._sequence = message.dimension, 0

        self.client.pings.bracket()
        self.client.pings.once_heard(heard)

    @on(m.RequestRespawn)
    def respawn(self, _: m.RequestRespawn) -> None:
        if not self._dead:
            self.flag("BadPacketsM", "asked to respawn while alive")

    @on(m.Attack, m.Action.STAB, m.Swing, *DIGS)
    def left_click(self, message: m.Message) -> None:
        kind = kind_of(message)
        if self.client.using and not (kind is m.Swing and self._just_dropped):
            letter = "E" if kind is m.Swing else "B" if kind in DIGS else "A"
            self.flag(f"MultiActions{letter}", f"{name_of(kind)} while using an item")

    @on(m.Message)
    def drop(self, message: m.Message) -> None:
        """The swing that follows a drop is no left click."""
        if not isinstance(message, (m.Swing, *UNORDERED)):
            self._just_dropped = kind_of(message) in DROPS

    @on(Sent(m.OpenWindow))
    def opened(self, _: m.OpenWindow) -> None:
        self.client.pings.once_heard(lambda: setattr(self, "_window_just_opened", True))

    @on(Tick)
    def tick(self, _: Tick) -> None:
        self._window_just_opened = False

    @on(m.Click)
    def click(self, click: m.Click) -> None:
        if click.button not in _BUTTONS[click.mode]:
            self.flag("BadPacketsP", f"button {click.button} for {click.mode.name}")
        if click.mode is m.ClickMode.SWAP and click.slot < 0:
            self.flag("CrashF", f"a swap with slot {click.slot}")
        if not self._window_just_opened:
            self._at_rest("MultiActionsC", "clicked in a window")

    @on(m.CloseWindow)
    def close(self, _: m.CloseWindow) -> None:
        if not self._window_just_opened:
            self._at_rest("MultiActionsD", "closed a window")

    @on(m.ChatMessage, m.ChatCommand)
    def chat(self, message: m.ChatMessage | m.ChatCommand) -> None:
        is_command = isinstance(message, m.ChatCommand)
        text = f"/{message.command}" if isinstance(message, m.ChatCommand) else message.text
        if not text or text != text.strip(_BLANKS) or text.startswith("/") != is_command:
            self.flag("ChatB", f"the chat box would not send {text!r}")
        self._at_rest("ChatC", "chatted")

    def _at_rest(self, check: str, verb: str) -> None:
        """An open screen lets go of the keys."""
        client, keys = self.client, self.client.keys
        if client.sprinting and not (client.player.swimming and client.on_ground):
            self.flag(check, f"{verb} while sprinting")
        elif keys.forward or keys.backward or keys.left or keys.right or keys.jump:
            self.flag(check, f"{verb} with a movement key held")
