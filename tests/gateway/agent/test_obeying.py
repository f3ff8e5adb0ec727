import pytest
import trio

from actors import AccountType
from actors.protocol import messages as m
from gateway.calls.actor import Gateway
from gateway.settings.environment import Failure, Misuse
from tests.gateway.agent.company import NAME, OWNER, in_company
from tests.gateway.table import write_config
from tests.support.playing import virtual


@virtual
async def test_it_collects_that_many_more_and_hands_over_what_it_makes(tmp_path):
    async with in_company(tmp_path) as game:
        game.server.fill((3, 64, 0), (3, 66, 0), "birch_log")
        game.server.fill((2, 67, -1), (4, 67, 1), "birch_leaves")
        game.player.give("birch_log", 2)
        assert await game.order("collect two wood") == "Starting: collect 2 birch log."
        assert await game.answer() == "Done: collect 2 birch log."
        assert game.player.count("birch_log") == 4

        await game.owner.command(f"/msg {NAME} 做一个工作台给我")
        assert await game.answer() == ("whisper", "开始：给你 1 个工作台。")
        assert await game.answer() == ("whisper", "完成：给你 1 个工作台。")
        assert game.server.players[OWNER].count("crafting_table") == 1


@virtual
async def test_a_new_order_replaces_the_last_unless_it_cannot_start(tmp_path):
    async with in_company(tmp_path) as game:
        assert await game.order("follow me") == "Starting: follow you."
        assert "Did you mean cobblestone" in await game.order("collect 3 coblestone")
        assert await game.order("collect 0 dirt") == "I can carry 1 to 2304 of that."
        assert "Job: follow you" in await game.order("status")
        assert await game.order("go to 6 64 0") == "Starting: go to 6 64 0. Dropped: follow you."
        assert await game.answer() == "Done: go to 6 64 0."
        assert game.player.position.x > 4

        assert await game.order("explore") == "Starting: explore."
        assert await game.order("停下") == "已停下。"
        await trio.sleep(1)
        halted = game.player.position
        await trio.sleep(2)
        assert game.player.position == halted
        assert game.said()[-1] == "已停下。"


@virtual
async def test_it_says_why_it_is_blocked_and_what_it_can_do(tmp_path):
    async with in_company(tmp_path) as game:
        await game.order("collect 1 bedrock")
        assert (await game.answer()).startswith("I could not collect 1 bedrock: ")
        assert await game.order("sing") == 'I don\'t know that order. Say "help".'
        assert "跟着我" in await game.order("帮助")


@virtual
async def test_only_the_attested_owner_addressing_us_is_obeyed(tmp_path):
    async with in_company(tmp_path) as game:
        order = f"{NAME}, go to 9 64 0"
        game.server.say(OWNER, "go to 9 64 0")
        game.stranger("Eve", order)
        game.stranger("Mal", f"<{OWNER}> {order}", "msg_command_incoming")
        game.stranger("Nick", order, shown=OWNER)
        game.player.hear(OWNER, None, order)
        game.player.send(m.SystemChat(f"<{OWNER}> {order}"))
        await trio.sleep(6)
        assert await game.bot.jobs.all() == []
        *refusals, offer = sorted(game.said(), key=lambda line: "to pair" in line)
        assert refusals == [f"{x}: I only take orders from my owner." for x in ("Eve", "Nick")]
        assert "I take no orders yet. Whisper *** to me to pair" in offer


@virtual
async def test_an_owner_behind_a_plugin_is_told_how_to_pair_and_then_obeyed(tmp_path):
    async with in_company(tmp_path) as game:
        game.player.send(m.SystemChat(f"[Member] ~Lexi: {NAME} pair"))
        channel, offer = await game.answer()
        code = offer.partition("Whisper ")[2].split()[0]
        game.player.send(m.SystemChat(f"[~Lexi -> me] {code}"))
        assert (channel, (await game.answer())[1][:7]) == ("whisper", "Paired.")
        game.player.send(m.SystemChat(f"[~Lexi -> me] {code} follow me"))
        assert await game.answer() == ("whisper", "Starting: follow you.")
        game.player.send(m.SystemChat(f"<{OWNER}> {NAME} stop"))
        assert "whisper your orders" in (await game.answer())[1]
        assert [job.status for job in await game.bot.jobs.all()] == ["running"]


@virtual
async def test_an_owner_who_is_not_listed_pairs_with_the_code_on_the_terminal(tmp_path):
    shown = []
    async with in_company(tmp_path, show=shown.append) as game:
        await game.owner.disconnect()
        await trio.sleep(1)
        game.player.send(m.SystemChat(f"From {OWNER}: stop"))
        await trio.sleep(3)
        assert game.said()[-1].endswith("Whisper me the code on my terminal.")
        code = shown[0].split()[-1]
        game.player.send(m.SystemChat(f"From {OWNER}: {code} explore"))
        await trio.sleep(1)
        assert len(await game.bot.jobs.all()) == 1
        assert not any(code in line.text for line in game.server.chat_log)


@pytest.mark.parametrize(("whitelist", "lines"), [(["msg"], 3), ([], 1)])
@virtual
async def test_lines_in_the_owners_name_get_few_answers(tmp_path, whitelist, lines):
    write_config(tmp_path, commandWhitelist=whitelist)
    async with in_company(tmp_path) as game:
        for _ in range(8):
            game.player.send(m.SystemChat(f"[Member] {OWNER}: {NAME} status"))
            await trio.sleep(6)
        assert ["I take no orders" in line for line in game.said()] == [True] * lines


@virtual
async def test_a_private_answer_is_never_made_public(tmp_path):
    write_config(tmp_path, commandWhitelist=[])
    async with in_company(tmp_path) as game:
        await game.owner.command(f"/msg {NAME} status")
        assert await game.answer() == "I am not allowed to whisper; ask me in public."


@virtual
async def test_it_ends_when_it_is_out_of_the_game_for_good(tmp_path):
    write_config(tmp_path, reconnect=False)
    with pytest.raises(Failure, match="out of the game"):
        async with in_company(tmp_path) as game:
            await game.server.shut_down()
            await trio.sleep(10)


@virtual
async def test_it_names_the_picture_that_it_took(tmp_path, monkeypatch):
    call = Gateway.call

    async def with_small_photos(gateway, name, arguments):
        return await call(gateway, name, arguments | ({"width": 64} if name == "mc_photo" else {}))

    monkeypatch.setattr(Gateway, "call", with_small_photos)
    async with in_company(tmp_path) as game:
        name = (await game.order("take my picture")).removeprefix("I took your picture: ")
    [saved] = tmp_path.rglob(name)
    assert saved.read_bytes().startswith(b"\x89PNG")


@virtual
async def test_online_auth_never_falls_back_to_an_offline_player(tmp_path):
    with pytest.raises(Misuse, match="0 such accounts"):
        async with in_company(tmp_path, auth=AccountType.MICROSOFT):
            pass
