"""What was seen stays seen, and what was noted through rock waits until it is."""

from tests.support.playing import GROUND, playing, virtual

NEAR, DEEP = (4, GROUND, 0), (4, GROUND - 6, 0)


async def known(game):
    remembered = [tuple(place.position) for place in await game.bot.recall.places("ore")]
    found = (await game.bot.find_blocks("iron_ore", 16, 16)).positions
    return remembered, list(map(tuple, found))


@virtual
async def test_an_ore_that_we_saw_is_known_at_the_next_login_though_it_is_covered(tmp_path):
    async with playing(settings={"memory_dir": tmp_path}) as game:
        await game.put(NEAR, "iron_ore")
        await game.put(DEEP, "iron_ore")
        await game.settle(1)
        await game.put((4, GROUND + 1, 0), "dirt")
        await game.bot.disconnect()
        game.bot.recall._recorder._kept = None  # As in a new process.
        await game.bot.connect("sim")
        assert await known(game) == ([NEAR], [NEAR])


@virtual
async def test_an_ore_noted_through_rock_is_kept_and_shown_only_once_it_is_seen():
    async with playing() as game:
        game.bot.recall._writer._xray = True  # As the first release noted ore in sealed caves.
        await game.put(DEEP, "iron_ore")
        assert await known(game) == ([], [])
        game.bot.recall._writer._xray = False
        await game.put((4, GROUND - 6, 1), "air")
        count = "SELECT count(*) FROM places WHERE kind = 'ore'"
        assert await game.bot.recall._writer.read(lambda db: db.execute(count).fetchone()) == (1,)
        assert await game.bot.recall.count("ore") == 0
        await game.put((4, GROUND - 5, 1), "air")
        await game.teleport(4, GROUND - 6, 1)
        assert await known(game) == ([DEEP], [DEEP])
