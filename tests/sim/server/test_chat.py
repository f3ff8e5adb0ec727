import pytest

from actors.protocol import messages as m


async def test_chat_is_echoed_to_all_and_numbered_for_each(autojump_clock, stage, client, server):
    server.say("Kim", "first")
    other = await stage.join("Sam")
    await other.do(m.ChatMessage("héllo %s"))
    for listener, index in ((client, 1), (other, 0)):
        said = listener.got(m.PlayerChat)[-1]
        assert (said.sender, said.text, said.global_index) == (other.player.uuid, "héllo %s", index)
    assert [line[1:] for line in server.chat_log] == [("Kim", "first"), ("Sam", "héllo %s")]


async def test_a_whisper_reaches_only_its_target(autojump_clock, stage, client):
    sam, kim = await stage.join("Sam"), await stage.join("Kim")
    assert await client.command("msg sam a [secret") == ["You whisper to Sam: a [secret"]
    assert [(c.type, c.text) for c in sam.got(m.PlayerChat)] == [
        ("msg_command_incoming", "a [secret")
    ]
    assert kim.got(m.PlayerChat) == []
    assert await client.command("msg Nobody hi") == ["No player was found"]


@pytest.mark.parametrize(
    ("text", "kick"),
    [
        ("a\nb", "multiplayer.disconnect.illegal_characters"),
        ("§c", "multiplayer.disconnect.illegal_characters"),
        ("\x7f", "multiplayer.disconnect.illegal_characters"),
        ("😀" * 129, "disconnect.genericReason"),
        ("😀" * 128, None),
    ],
    ids=["newline", "section sign", "delete", "too long", "longest"],
)
async def test_bad_text_is_kicked(autojump_clock, client, server, text, kick):
    await client.do(m.ChatMessage(text))
    assert client.kick == kick
    assert len(server.chat_log) == (kick is None)


async def test_the_eleventh_message_of_a_burst_is_spam(autojump_clock, client):
    await client.do(*[m.ChatMessage("hi"), m.ChatCommand("msg Alex hi")] * 5)
    for _ in range(5):
        await client.ticks(20)
        await client.do(m.ChatMessage("steady"))
    assert client.kick is None
    await client.do(m.ChatMessage("one too many"))
    assert client.kick == "disconnect.spam"


async def test_acknowledging_unsigned_chat_is_kicked(autojump_clock, client, server):
    server.say("Kim", "unsigned")
    await client.do(m.ChatMessage("hi", last_seen=m.LastSeen(offset=1)))
    assert client.kick == "multiplayer.disconnect.chat_validation_failed"


async def test_commands_need_op(autojump_clock, client):
    answer = await client.command("give @s diamond")
    assert answer == ["Unknown or incomplete command. See below for error", "give<--[HERE]"]
    assert client.player.count("diamond") == 0
