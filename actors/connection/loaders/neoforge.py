"""NeoForge: it wants its mods' channels declared, and tells them only by refusing us."""

from collections.abc import Mapping

import attrs

from actors.connection.loaders.loader import Exchange, Loader, NeedsMods, Rejoin, mods_of
from actors.connection.state import Phase
from actors.protocol import messages as m
from actors.protocol.loaders import neoforge
from actors.protocol.loaders.neoforge import Channel
from actors.protocol.loaders.payloads import Parts

MOST_CHANNELS = 2**13


class NeoForge(Loader):
    name = "neoforge"

    def __init__(self, exchange: Exchange) -> None:
        super().__init__(exchange)
        self._split = Parts()

    def handle(self, message: m.Message) -> m.Message | bytes | None:
        exchange = self._exchange
        if not (isinstance(message, m.PluginMessage) and neoforge.is_spoken(exchange.version)):
            return message
        match message.channel:
            case neoforge.SPLIT:
                return self._split.add_marked(neoforge.read_part(message.data))
            case neoforge.OPEN_SCREEN:
                return neoforge.open_window(exchange.version, message.data)
            case _ if exchange.phase is not Phase.CONFIGURATION:
                pass
            case neoforge.QUERY:
                self._recognise()
                self._send(neoforge.QUERY, neoforge.query(self._offered))
            case neoforge.REFUSAL:
                raise self._learn_from(neoforge.read_refusal(message.data, self._offered))
            case neoforge.REGISTRY:
                exchange.learn(neoforge.read_registry(message.data))
            case neoforge.DATA_MAPS:
                self._send(neoforge.DATA_MAPS_REPLY, neoforge.data_maps_reply(message.data))
            case neoforge.SYNC_COMPLETED:
                exchange.apply()
                self._send(neoforge.SYNC_COMPLETED)
            case task if task in neoforge.ACKNOWLEDGEMENTS:
                self._send(neoforge.ACKNOWLEDGEMENTS[task])
        return message

    @property
    def _offered(self) -> Mapping[str, Channel]:
        return {**neoforge.OWN_CHANNELS, **self._exchange.demands.channels}

    def _learn_from(self, faults: Mapping[str, Channel | None]) -> NeedsMods:
        demands = self._exchange.demands
        learnt = {name: channel for name, channel in faults.items() if channel}
        hopeless = [name for name in faults if name not in learnt]
        why = f"the server refuses a client without {mods_of(hopeless or faults)}"
        if hopeless or not learnt:
            return NeedsMods(why)
        if len(channels := demands.channels | learnt) > MOST_CHANNELS:
            self._exchange.demands = attrs.evolve(demands, channels={})  # Some may be outdated.
            return NeedsMods(f"{why}; we declare at most {MOST_CHANNELS} channels")
        self._exchange.demands = attrs.evolve(demands, channels=channels)
        return Rejoin(why)
