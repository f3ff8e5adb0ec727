"""Fabric API: it sends its registries, in play on 1.20.1 and later to those who ask."""

from actors.connection.loaders.loader import Exchange, Loader
from actors.connection.state import Phase
from actors.protocol import messages as m
from actors.protocol.loaders import fabric
from actors.protocol.loaders.payloads import Parts


class Fabric(Loader):
    name = "fabric"

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self._slices = Parts()
        self._split = fabric.Split()
        self._synced_in_play = False

    def handle(self, message: m.Message) -> m.Message | bytes | None:
        exchange = self._exchange
        match message:
            case m.LoginPluginRequest(channel=fabric.EARLY_REGISTRATION):
                self._recognise()
            case m.Ping(fabric.PING) if exchange.phase is Phase.CONFIGURATION:
                self._recognise()
                # Before the pong, which would mark us as a plain client.
                self._send("minecraft:register", f"{fabric.SLICED_SYNC}\0{fabric.SYNC}".encode())
            case m.JoinGame() if self._synced_in_play:  # A proxy has moved us.
                self._synced_in_play = False
                exchange.forget()
            case m.PluginMessage(fabric.SLICED_SYNC, b""):
                self._take_registries(self._slices.take())
            case m.PluginMessage(fabric.SLICED_SYNC, data):
                self._slices.add(data)
            case m.PluginMessage(fabric.SYNC, data):
                self._take_registries(data)
            case m.PluginMessage(fabric.SPLIT, data):
                return self._split.add(data)
            case m.PluginMessage(fabric.OPEN_SCREEN | fabric.OPEN_MENU, data):
                return fabric.open_window(exchange.version, data, exchange.numbers.get("menu", {}))
        return message

    def _take_registries(self, data: bytes) -> None:
        self._recognise()
        if self._exchange.phase is Phase.CONFIGURATION:
            self._send(fabric.SYNC_COMPLETE)
        else:
            self._synced_in_play = True
        self._exchange.learn(fabric.read_sync(data))
        self._exchange.apply()
