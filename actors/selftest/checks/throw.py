from actors.selftest.room import feet_at
from actors.selftest.scene import Scene


async def pearl(scene: Scene) -> None:
    await scene.stand(0, 0, 3)
    await scene.give("ender_pearl", 2)
    scene.room.summoned.add("endermite")
    await scene.bot.look(feet_at(scene.at(0, 0, -2)))
    flight = (await scene.bot.use_item("ender_pearl")).flight
    landing = flight.teleported_to if flight else None
    is_there = landing and landing.distance(feet_at(scene.at(0, 0, -1))) < 2.5
    scene.expect(is_there, "the pearl takes the bot to where it falls", landing)
    await scene.expect_counts(ender_pearl=1)


async def snowball(scene: Scene) -> None:
    await scene.give("snowball", 2)
    scene.room.summoned.add("snowball")
    await scene.bot.look(feet_at(scene.at(0, 0, -2)))
    await scene.bot.use_item("snowball")
    await scene.expect_counts(snowball=1)


async def eye_in_frame(scene: Scene) -> None:
    frame = await scene.put((0, 0, -2), "end_portal_frame")
    await scene.give("ender_eye", 2)
    await scene.bot.use_block(frame, "ender_eye")
    await scene.expect_block(frame, "end_portal_frame[eye=true]")
    await scene.expect_counts(ender_eye=1)
