import math

import pytest
import trio

from actors.connection import Answer, Prompt, PromptField
from actors.protocol import messages as m
from actors.protocol.nbt import Byte, Float
from actors.runtime import BodyError
from tests.connection.scripted import REGISTRIES, open_rig, settle

INPUTS = [
    {"type": "minecraft:text", "key": "password", "label": "Password", "max_length": 8},
    {"type": "boolean", "key": "stay", "label": {"text": "Remember"}, "on_true": "yes"},
    {"type": "number_range", "key": "age", "label": "Age", "start": Float(0), "end": Float(100)},
    {
        "type": "single_option",
        "key": "team",
        "label": "Team",
        "options": [{"id": "red"}, {"id": "blue", "initial": Byte(1)}],
    },
]


def form(action):
    return {
        "type": "minecraft:confirmation",
        "title": {"text": "§lLog in"},
        "body": [{"type": "plain_message", "contents": {"text": "Who are\nyou?"}}],
        "inputs": INPUTS,
        "yes": {"label": "Go", "action": action},
        "no": {"label": "Quit", "action": {"type": "custom", "id": "auth:quit", "payload": "bye"}},
    }


LOGIN = form({"type": "minecraft:dynamic/custom", "id": "auth:login", "additions": {"try": 1}})


async def held_by(rig, message):
    call = rig.connect()
    peer = await rig.accept()
    await peer.log_in()
    await peer.send(message)
    assert not (await call.reply()).online
    await peer.drain()
    return peer


async def test_a_login_dialog_is_shown_and_waits_as_long_as_the_server_does(autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.ShowDialog(LOGIN))
        await peer.keep_alive(300)
        assert rig.state.prompt == Prompt(
            "Log in",
            "Who are you?",
            (
                PromptField("password", "Password", "text", ""),
                PromptField("stay", "Remember", "boolean", False),
                PromptField("age", "Age", "number_range", 50.0, range=(0.0, 100.0)),
                PromptField("team", "Team", "single_option", "blue", ("red", "blue")),
            ),
            ("Go", "Quit"),
        )


async def test_answering_a_dialog_sends_its_fields_and_waits_for_the_world(autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.ShowDialog(LOGIN))
        call = rig.call(Answer("go", {"password": "pw", "stay": True}))
        answer = await peer.expect(m.DialogAnswer)
        assert answer == m.DialogAnswer(
            "auth:login", {"try": 1, "password": "pw", "stay": 1, "age": 50.0, "team": "blue"}
        )
        assert (type(answer.payload["stay"]), type(answer.payload["age"])) == (Byte, Float)
        await peer.join()
        state = await call.reply()
        assert (state.online, state.prompt) == (True, None)


async def test_an_answer_can_lead_to_another_prompt(autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.ShowDialog(LOGIN))
        call = rig.call(Answer("Quit"))
        assert await peer.expect(m.DialogAnswer) == m.DialogAnswer("auth:quit", "bye")
        await peer.send(m.ShowDialog({"type": "notice", "title": "Sure?"}))
        assert (await call.reply()).prompt == Prompt("Sure?", "", (), ("Ok",))


async def test_an_ignored_answer_times_out(autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.ShowDialog(LOGIN))
        call = rig.call(Answer("Go"))
        await peer.keep_alive(40)
        assert (await call.error()).reason == "timeout"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer(), "name a button"),
        (Answer("Fly"), "no button 'Fly'"),
        (Answer("Go", {"pasword": "x"}), "no field 'pasword'"),
        (Answer("Go", {"password": "much too long"}), "at most 8 characters"),
        (Answer("Go", {"stay": "yes"}), "true or false"),
        (Answer("Go", {"age": math.nan}), "from 0 to 100"),
        (Answer("Go", {"team": "green"}), "one of"),
    ],
)
async def test_a_bad_answer_leaves_the_prompt_open(answer, cause, autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.ShowDialog(LOGIN))
        with pytest.raises(BodyError, match=cause):
            await rig.ask(answer)
        assert (await peer.drain(), rig.state.held_by_prompt) == ([], True)


@pytest.mark.parametrize(
    ("action", "command"),
    [
        ({"type": "run_command", "command": "/spawn"}, "spawn"),
        (
            {"type": "dynamic/run_command", "template": 'l "$(password)" $(stay) $(age) $(team)'},
            r'l "a\"b" yes 7 blue',
        ),
    ],
)
async def test_a_registered_dialog_in_play_can_run_a_command(action, command, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined(
            registries={**REGISTRIES, "dialog": {"a": {"title": "x"}, "b": form(action)}}
        )
        await peer.send(m.ShowDialog(1))
        await settle()
        state = await rig.ask(Answer("Go", {"password": 'a"b', "stay": True, "age": 7}))
        assert (await peer.expect(m.ChatCommand)).command == command
        assert (state.online, state.prompt) == (True, None)


async def test_a_button_can_open_another_dialog(autojump_clock):
    async with open_rig() as rig:
        await held_by(rig, m.ShowDialog(form({"type": "show_dialog", "dialog": {"title": "Two"}})))
        assert (await rig.ask(Answer("Go"))).prompt.title == "Two"


async def test_a_misshapen_dialog_is_harmless(autojump_clock):
    dialog = {"title": 3, "body": [1], "inputs": [{"type": "single_option"}], "actions": [{}, {}]}
    async with open_rig() as rig:
        await held_by(rig, m.ShowDialog(dialog))
        assert len(set(rig.state.prompt.buttons)) == 2


async def test_a_cleared_dialog_cannot_be_answered(autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.ShowDialog(LOGIN))
        await peer.send(m.ClearDialog())
        await settle()
        assert (await rig.call(Answer("Go")).error()).reason == "no-prompt"


async def test_a_code_of_conduct_is_accepted_only_when_asked(autojump_clock):
    async with open_rig() as rig:
        peer = await held_by(rig, m.CodeOfConduct("Be kind."))
        assert (rig.state.prompt.text, peer.all(m.AcceptCodeOfConduct)) == ("Be kind.", [])
        call = rig.call(Answer())
        await peer.expect(m.AcceptCodeOfConduct)
        await peer.join()
        assert (await call.reply()).online


async def test_a_setting_accepts_codes_of_conduct(autojump_clock):
    async with open_rig(accept_code_of_conduct=True) as rig:
        call = rig.connect()
        peer = await rig.accept()
        await peer.log_in()
        await peer.send(m.CodeOfConduct("Be kind."))
        await peer.expect(m.AcceptCodeOfConduct)
        await trio.sleep(1)
        assert not call.done.is_set()
