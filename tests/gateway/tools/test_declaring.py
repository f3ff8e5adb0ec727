"""What tools and goals declare about themselves."""

import attrs
import pytest

from gateway.calls.dispatch import arguments_for
from gateway.calls.steps import tool_of_step
from gateway.calls.tool import Call
from gateway.common.arguments import BadArgument, argument, parameters
from gateway.tools import TOOLS
from gateway.tools.jobs import goal
from gateway.tools.jobs.goals.row import Goal, GoalArguments


def declaring(name, attribute, kind, field):
    own = {attribute: attrs.field(type=kind, default=None, metadata=field.metadata)}
    arguments = attrs.make_class(name, own, (GoalArguments,), frozen=True, kw_only=True)
    return Goal(name, "", "", "", arguments=arguments)


@pytest.mark.parametrize(
    "other",
    [
        ("bait", int, argument()),
        ("bait", str, argument("Item id")),
        ("bait", str, argument(key="lure")),
        ("lure", str, argument(key="bait")),
        ("radius", str, argument()),
    ],
)
def test_two_goals_may_share_an_argument_but_not_declare_it_differently(other):
    fish, trap = (declaring(name, "bait", str, argument()) for name in ("fish", "trap"))
    assert [each.key for each in parameters(goal.all_arguments([fish, trap]))].count("bait") == 1
    with pytest.raises(TypeError, match=r'fish and trap declare "(bait|radius)" differently'):
        goal.all_arguments([fish, declaring("trap", *other)])


async def test_arguments_become_a_job_without_starting_it(opened, autojump_clock):
    async with opened(join=False) as table:
        session = table.gateway.session

        async def job_of(**given):
            return await goal.job_of(Call(session), arguments_for(goal.TOOL, given, [], {}))

        assert await job_of(action="hunt", who="cow") == ("hunt", {"who": "cow", "count": 1})
        _, spec = await job_of(action="build", file="hut.txt", x=1, y=2, z=3, rotate=-90)
        assert (spec["path"], spec["rotate"]) == (str(session.workspace.root / "hut.txt"), 270)
        with pytest.raises(BadArgument, match="stop cannot be a step"):
            await job_of(action="stop")
        assert not await session.bot.jobs.all()


def test_no_two_tools_share_a_short_name_but_where_one_starts_a_whole_job():
    names = [name for tool in TOOLS if tool is not goal.TOOL for name in tool.step_names]
    assert len(names) == len(set(names))
    assert goal.TOOL.step_names.keys() & names == {"goto", "move", "store"}


async def test_a_short_name_implies_only_arguments_that_its_tool_takes(opened, autojump_clock):
    async with opened(join=False) as table:
        session = table.gateway.session
        for tool in TOOLS:
            for op, implied in tool.step_names.items():
                given = {"name": "hut"} if implied == {"action": "move"} else {}
                meant = tool_of_step(session, op, given, whole_jobs=tool is goal.TOOL)
                assert meant == (tool.name, given | implied)
                for key, value in implied.items():
                    assert getattr(arguments_for(tool, implied, [], {}), key) == value
        assert tool_of_step(session, " Store", {"all": 1})[1] == {"all": 1, "action": "put"}
        with pytest.raises(BadArgument, match='"op" is store, so "action" cannot be "take"'):
            tool_of_step(session, "store", {"action": "take"})


def test_the_tools_that_change_things_are_gated():
    gated = {tool.name.removeprefix("mc_") for tool in TOOLS if tool.gated}
    assert gated == {
        "move",
        "act",
        "dig",
        "build",
        "give",
        "command",
        "menu",
        "sequence",
        "furnace",
        "chest",
    }
