"""The routes by which a process is watched: /health, / and /metrics."""

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from gateway.common import about
from gateway.features.metrics import exposition
from gateway.service.service import Service


def routes(service: Service) -> list[Route]:
    async def health(_: Request) -> Response:
        """`ok` is about the process: a bot that nobody has told to join is not a fault."""
        report = {
            "ok": True,
            "server": about.SERVER_NAME,
            "version": about.VERSION,
            "tools": len(service.gateway.tools),
        }
        bots = {
            name: {"online": gateway.session.bot.connection.online}
            for name, gateway in service.gateways.items()
        }
        return JSONResponse(report | bots.get("", {"bots": bots}))

    async def metrics(_: Request) -> Response:
        return Response(await exposition(service), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return [Route("/", health), Route("/health", health), Route("/metrics", metrics)]
