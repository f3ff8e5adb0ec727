"""mcbody inside another Trio program. For a real server: `open_bot("localhost", 25565)`."""

import trio
from trio.testing import MockClock

from actors import Bot, Progress, Settings, open_bot
from actors.game import game_data
from actors.sim.server import ServerConfig, open_server
from actors.sim.server.terrain import SeededTerrain


async def cut_wood(bot: Bot) -> None:
    progress = Progress()
    with trio.move_on_after(60):  # cancelling stops the body; `progress` says how far it got
        await bot.collect("oak_log", 3, radius=32, progress=progress)
    await bot.say(f"I have cut {progress.collected} logs")
    print("carrying", bot.belongings().totals)


async def main() -> None:
    config = ServerConfig(view_distance=3)
    async with (
        open_server(config, SeededTerrain(game_data(config.version), seed=1)) as server,
        open_bot("simulator", settings=Settings(username="Woodcutter"), dial=server.dial) as bot,
    ):
        await cut_wood(bot)


if __name__ == "__main__":
    trio.run(main, clock=MockClock(autojump_threshold=0))  # the simulator needs no real time
