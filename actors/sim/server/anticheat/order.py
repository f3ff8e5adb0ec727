"""The order of packets within a tick, which follows from the order in which the game reads keys."""

from actors.game import Feature
from actors.protocol import messages as m
from actors.sim.server.anticheat.breaking import is_instant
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

_RELEASE, _SWAP = m.Action.RELEASE_ITEM, m.Action.SWAP_HANDS
_BLOWS = (m.Attack, m.Action.STAB)
_USES = (m.UseItemOn, m.UseItem)
_RIGHT_CLICKS = (*_USES, *INTERACTS)
_ON_ENTITY = (m.Attack, *INTERACTS)
_ON_BLOCK = (m.UseItemOn, m.Action.START_DIG, m.Action.FINISH_DIG)
_STANCES = (m.Sprint, m.Sneak)
_ACTIONS = (*m.Action, *_RIGHT_CLICKS, m.Attack)
_SLOW_DIG, _LONE_ATTACK = "a dig", "an attack"
_USE_OFF_ENTITY, _USE_OFF_BLOCK = "a use with no entity clicked", "a use with no block clicked"

_Rule = tuple[str, tuple[object, ...], tuple[object, ...]]
_NOT_AFTER: tuple[_Rule, ...] = (
    # The check, these packets, and what they may not follow in one tick.
    ("PacketOrderE", (m.SelectHotbar,), (*_BLOWS, *_RIGHT_CLICKS, _RELEASE, *_STANCES, m.LeaveBed)),
    ("PacketOrderF", _ACTIONS, _STANCES),
    ("PacketOrderG", (_SWAP, *DROPS), (*_BLOWS, *_RIGHT_CLICKS, _RELEASE, *DIGS)),
    ("PacketOrderI", INTERACTS, (_RELEASE, *DIGS)),
    ("PacketOrderI", _USES, (_RELEASE, _SLOW_DIG)),
    ("PacketOrderI", (_RELEASE,), (*_BLOWS, *_RIGHT_CLICKS, *DIGS)),
    ("PacketOrderI", _BLOWS, (*_RIGHT_CLICKS, _RELEASE, *DIGS)),
    ("PacketOrderJ", _USES, (_LONE_ATTACK,)),
    ("PacketOrderL", (_SWAP,), DROPS),
    ("PacketOrderM", INTERACTS, (_USE_OFF_ENTITY,)),
    ("PacketOrderN", (m.UseItemOn,), (_USE_OFF_BLOCK,)),
    ("MultiActionsF", _ON_ENTITY, _ON_BLOCK),
    ("MultiActionsF", _ON_BLOCK, _ON_ENTITY),
    ("BadPacketsX", (m.Sprint,), (m.Sprint,)),
    ("BadPacketsX", (m.Sneak,), (m.Sneak,)),
    ("BadPacketsZ", (m.Keys,), (m.Keys,)),
)


class Order(Checks):
    def __init__(self, client: ClientState) -> None:
        super().__init__(client)
        first, second = _STANCES if client.skips_ticks else reversed(_STANCES)
        self._rules: dict[object, list[tuple[str, tuple[object, ...]]]] = {}
        for check, kinds, earlier in (*_NOT_AFTER, ("PacketOrderH", (first,), (second,))):
            for kind in kinds:
                self._rules.setdefault(kind, []).append((check, earlier))
        punch = client.has(Feature.PUNCH)
        self._before_move = {*_ACTIONS, *_STANCES, m.SelectHotbar, m.SetFlying, *[m.Swing] * punch}
        self._swung_blows = _BLOWS[:1] if punch else _BLOWS
        self._done: set[object] = set()
        self._targets: dict[str, object] = {}
        self._late: object = None
        self._ticked = self._moved = self._swing_due = self._unswung = False
        self._pointed_at: tuple[int, bool] | None = None
        self._batches: list[int] = []

    @on(Tick)
    def tick(self, _: Tick) -> None:
        done = self._done
        if m.Swing not in done and (m.Action.START_DIG in done or m.Action.FINISH_DIG in done):
            self.flag("NoSwingBreak", "dug in a tick with no swing")
        done.clear()
        self._targets.clear()
        self._late, self._ticked = None, True

    @on(m.Message)
    def follow(self, message: m.Message) -> None:
        if not isinstance(message, UNORDERED):
            kind = kind_of(message)
            self._check_rules(kind)
            self._note(kind, message)
            self._check_post(kind)
            self._check_swing(kind)
            self._check_tick_end(kind)
            if self._batches and kind is not m.Pong:
                self._batch_overdue(self.client.pings.answered)

    def _check_rules(self, kind: object) -> None:
        for check, earlier in self._rules.get(kind, ()):
            if found := next((each for each in earlier if each in self._done), None):
                detail = f"{name_of(kind)} after {name_of(found)} in one tick"
                self.client.flag_within_tick(check, detail, cancel=kind is not _RELEASE)

    def _note(self, kind: object, message: m.Message) -> None:
        done = self._done
        if kind is m.Attack and m.Interact not in done:
            done.add(_LONE_ATTACK)
        elif kind in INTERACTS:
            done.discard(_LONE_ATTACK)
        elif kind is m.UseItem:
            done.update([_USE_OFF_ENTITY] * (m.Interact not in done))
            done.update([_USE_OFF_BLOCK] * (m.UseItemOn not in done))
        elif isinstance(message, m.PlayerAction) and kind in DIGS:
            instant = kind is m.Action.START_DIG and is_instant(self.client, message.position)
            done.update([_SLOW_DIG] * (not instant))
        done.add(kind)

    def _check_post(self, kind: object) -> None:
        if kind is m.Pong:
            if self._late:
                detail = f"{name_of(self._late)} between a tick's end and a pong"
                self.client.flag_within_tick("Post", detail)
            self._late, self._ticked = None, False
        elif self._ticked and kind in self._before_move:
            self._late = self._late or kind

    def _check_swing(self, kind: object) -> None:
        blow = kind in self._swung_blows
        if blow and self._unswung:
            self.flag("PacketOrderB", "a second attack with no swing between")
        elif self._swing_due and kind is not m.Swing:
            self.flag("PacketOrderB", f"{name_of(kind)} before the attack's swing", cancel=False)
        self._swing_due = blow and not self._unswung
        self._unswung = blow or (self._unswung and kind is not m.Swing)

    def _check_tick_end(self, kind: object) -> None:
        if kind is m.TickEnd:
            self._moved = False
        elif kind is m.Move and not self.client.is_reply:
            self._moved = not self.client.skips_ticks
        elif self._moved and kind is not m.MoveVehicle:
            self.flag("PacketOrderO", f"{name_of(kind)} between a move and its tick end")

    @on(*INTERACTS, m.Move)
    def interact(self, message: m.Interact | m.InteractAt | m.Move) -> None:
        if self.client.has(Feature.INTERACT_AT_POINT):
            return
        pointed_at, self._pointed_at = self._pointed_at, None
        if isinstance(message, m.Interact):
            if pointed_at != (message.entity_id, message.sneaking):
                self.flag("PacketOrderC", "an interact with no interact-at to match")
            return
        if isinstance(message, m.InteractAt):
            self._pointed_at = message.entity_id, message.sneaking
        if pointed_at:
            is_move = isinstance(message, m.Move)
            self.flag("PacketOrderC", "an interact-at with no interact", cancel=not is_move)

    @on(*_ON_ENTITY, *_ON_BLOCK)
    def target(self, message: m.Message) -> None:
        match message:
            case m.UseItemOn():
                self._one("MultiPlace", (message.position, message.face, message.cursor))
            case m.PlayerAction():
                self._one("MultiBreak", (message.position, message.face))
            case m.Attack() | m.Interact() | m.InteractAt():
                self._one("MultiInteractA", message.entity_id)
        has_point = m.Interact if self.client.has(Feature.INTERACT_AT_POINT) else m.InteractAt
        if isinstance(message, INTERACTS) and type(message) is has_point:
            self._one("MultiInteractB", message.point)

    def _one(self, check: str, target: object) -> None:
        if (last := self._targets.get(check, target)) != target:
            self.client.flag_within_tick(check, f"{last} and {target} in one tick")
        self._targets[check] = target

    @on(Sent(m.ChunkBatchFinished))
    def batch_sent(self, _: m.ChunkBatchFinished) -> None:
        pings = self.client.pings
        self._batches.append(ping := pings.send())
        pings.once_heard(lambda: self._batch_overdue(ping))

    @on(m.ChunkBatchReceived)
    def batch_received(self, _: m.ChunkBatchReceived) -> None:
        if (ping := self.client.pings.answered) in self._batches:
            self._batches.remove(ping)
        else:
            self.flag("PacketOrderP", "a chunk batch acknowledged out of turn")

    def _batch_overdue(self, ping: int) -> None:
        if ping in self._batches:
            self._batches.remove(ping)
            self.flag("PacketOrderP", "a chunk batch not acknowledged after its ping")
