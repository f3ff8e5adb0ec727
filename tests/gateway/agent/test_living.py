import pytest
import trio

from gateway.tools.jobs.goals import GOALS
from tests.gateway.agent.company import OWNER, Api, calls, in_company, says
from tests.support.playing import virtual


@virtual
async def test_it_comes_goes_home_and_stays_until_told_otherwise(tmp_path):
    async with in_company(tmp_path) as game:
        owner = game.server.players[OWNER]
        assert (await game.order("go home")).startswith("I could not go home: ")
        assert await game.order("這裡是家") == "家已设在 0 64 -4。"
        plan = "go to 7 0, then come to you"
        assert await game.order("go to 7 0 and then come back") == f"Starting: {plan}."
        owner.teleport(game.server.spawn_point.offset(-4, 0, 0))
        assert await game.answer() == f"Done: {plan}."
        assert game.player.position.distance(owner.position) < 3

        await game.order("go to 6 6 and stay there")
        assert await game.answer() == "Done: go to 6 6."
        assert await game.order("don't follow me") == "I am not following you."
        assert (await game.order("状态")).endswith("任务：原地待命。")
        post = game.player.position
        game.player.teleport(post.offset(-7, 0, 0))
        await trio.sleep(5)
        assert game.player.position.distance(post) < 3.5

        assert await game.order("回家") == "开始：回家。已放弃：原地待命。"
        assert await game.answer() == "完成：回家。"
        await game.order("follow me")
        assert await game.order("don't follow me") == "Stopped."
        assert not any(job.status.live for job in await game.bot.jobs.all())


@pytest.mark.slow
@virtual
async def test_it_says_what_it_has_hands_over_a_list_and_owns_up(tmp_path):
    async with in_company(tmp_path) as game:
        assert await game.order("what do you have?") == "I have nothing."
        for item, count in (("bread", 3), ("raw_iron", 2), ("stone_sword", 1)):
            game.player.give(item, count)
        await trio.sleep(0.2)
        assert await game.order("你有什么") == "我有：3 个面包、2 个粗铁、1 个石剑。"
        assert await game.order("where's my iron") == "I have 2 raw iron on me."
        assert "“跳舞”" in await game.order("睡觉然后跳舞")
        assert await game.bot.jobs.all() == []

        await game.order("bring me food and a sword")
        assert await game.answer() == "Done: bring you 3 food and 1 sword."
        owner = game.server.players[OWNER]
        assert (owner.count("bread"), owner.count("stone_sword")) == (3, 1)
        await game.order("harvest")
        assert await game.answer() == "Done: harvest. Nothing was ripe."

        game.player.give("chest", 1)
        await game.order("put your things away")
        assert await game.answer() == "Done: put my things away."
        assert (await game.order("where is my iron?")).startswith(
            "I last saw 2 raw iron in the chest"
        )


@virtual
async def test_a_model_has_every_action_and_gets_what_is_half_understood(tmp_path):
    api = Api(calls(("mc_goal", {"action": "guard", "mode": "stay", "waitSec": 0})), says("Yes."))
    async with in_company(tmp_path, api) as game:
        assert await game.order("go home and do a dance") == "Yes."
        assert [job.goal for job in await game.bot.jobs.all()] == ["stay"]
    tools = {tool["function"]["name"]: tool["function"] for tool in api.bodies[0]["tools"]}
    assert tools["mc_goal"]["parameters"]["properties"]["action"]["enum"] == list(GOALS)
