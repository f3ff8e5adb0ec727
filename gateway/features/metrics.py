"""/metrics, in Prometheus's text format. Everything is read when it is asked for."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping

import attrs
from prometheus_client import CollectorRegistry, Metric, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString

from actors import Bot, EventKind
from actors.jobs import JobStatus
from gateway.calls.actor import Gateway
from gateway.calls.counters import BOUNDS
from gateway.common import about
from gateway.service.service import Service
from gateway.tools.shared.views import status_or_none

_GAUGES = (
    ("online", "1 while in a world"),
    ("health", "Of 20; absent while offline"),
    ("food", "Of 20; absent while offline"),
    ("worst_tick_lateness_seconds", "Since joining; absent while offline"),
    ("chunks", "Loaded; absent while offline"),
    ("entities", "In range; absent while offline"),
    ("calls_running", "Tool calls not yet answered"),
)
_COUNTERS = (
    ("ticks", "Since joining; absent while offline"),
    ("corrections", "Teleports by the server since joining; absent while offline"),
    ("reconnects", "Logins that reached a world, after the first"),
    ("deaths", "Of the bot"),
    ("chat_lines", "Heard"),
)


async def exposition(service: Service) -> bytes:
    gateways = {name or "default": gateway for name, gateway in service.gateways.items()}
    jobs = {
        name: Counter(job.status for job in await gateway.session.bot.jobs.all())
        for name, gateway in gateways.items()
    }
    registry = CollectorRegistry()
    registry.register(_Collector(gateways, jobs))
    ProcessCollector(registry=registry)
    return generate_latest(registry)


@attrs.frozen(eq=False)
class _Collector:
    gateways: Mapping[str, Gateway]
    jobs: Mapping[str, Counter[JobStatus]]

    def collect(self) -> Iterator[Metric]:
        info = GaugeMetricFamily("mcbody_info", "Always 1", labels=["version"])
        info.add_metric([about.VERSION], 1)
        yield info
        yield from self._plain()
        yield from self._calls()
        jobs = GaugeMetricFamily("mcbody_jobs", "In the ledger", labels=["bot", "status"])
        for (bot, counts), status in itertools.product(self.jobs.items(), JobStatus):
            jobs.add_metric([bot, status], counts[status])
        yield jobs

    def _plain(self) -> Iterator[Metric]:
        readings = {bot: _readings(gateway) for bot, gateway in self.gateways.items()}
        for kind, table in ((GaugeMetricFamily, _GAUGES), (CounterMetricFamily, _COUNTERS)):
            for name, meaning in table:
                family = kind(f"mcbody_{name}", meaning, labels=["bot"])
                for bot, values in readings.items():
                    if name in values:
                        family.add_metric([bot], values[name])
                yield family

    def _calls(self) -> Iterator[Metric]:
        calls = CounterMetricFamily("mcbody_calls", "Tool calls", labels=["bot", "tool", "outcome"])
        times = HistogramMetricFamily("mcbody_call_seconds", "Their time", labels=["bot", "tool"])
        for bot, gateway in self.gateways.items():
            for (tool, outcome), count in gateway.counters.endings.items():
                calls.add_metric([bot, tool, outcome], count)
            for tool, durations in gateway.counters.durations.items():
                totals = itertools.accumulate(durations.counts)
                buckets = list(zip(map(floatToGoString, BOUNDS), totals, strict=True))
                times.add_metric([bot, tool], buckets, durations.seconds)
        yield from (calls, times)


def _readings(gateway: Gateway) -> dict[str, float]:
    bot = gateway.session.bot
    return _while_online(bot) | {
        "online": bot.connection.online,
        "calls_running": gateway.counters.running,
        "reconnects": max(bot.connection.connects - 1, 0),
        "deaths": bot.events.totals["died"],
        "chat_lines": bot.events.totals[EventKind.CHAT],
    }


def _while_online(bot: Bot) -> dict[str, float]:
    if (status := status_or_none(bot)) is None:
        return {}
    inside = bot.diagnostics()
    return {
        "health": status.health,
        "food": status.food,
        "worst_tick_lateness_seconds": inside.worst_tick_lateness,
        "chunks": inside.chunks,
        "entities": inside.entities,
        "ticks": inside.ticks,
        "corrections": inside.corrections,
    }
