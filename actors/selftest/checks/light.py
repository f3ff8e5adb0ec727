from actors.selftest.scene import Scene


async def torchlight(scene: Scene) -> None:
    """A mushroom takes at most 12 and wheat at least 8: a torch's 14, two and six blocks on."""
    await scene.stand(0, 0, 3)
    await scene.fill((-4, 0, -1), (4, 3, 1), "stone")
    await scene.fill((-3, 1, 0), (3, 2, 0), "air")
    await scene.put((-3, 1, 0), "torch")
    await scene.put((3, 0, 0), "farmland[moisture=7]")
    await scene.stand(1, 1, 0)
    for item, x, block in (("red_mushroom", -1, "red_mushroom"), ("wheat_seeds", 3, "wheat")):
        await scene.give(item)
        await scene.bot.place(scene.at(x, 1, 0), item)
        await scene.expect_block(scene.at(x, 1, 0), block)
