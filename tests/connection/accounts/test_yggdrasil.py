import os
import stat
import struct

import httpx2
import pytest
import trio
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding
from httpx2 import Response

from actors.connection.accounts import AccountStore
from tests.connection.accounts.fake_sessions import SECRET
from tests.connection.accounts.fakes import API
from tests.connection.accounts.support import (
    LOGIN,
    PASSWORD,
    editing,
    fails,
    files_with_secrets,
    load,
    save,
    snapshot,
)


@pytest.fixture
async def steve(store, auth):
    account = await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD, default=True)
    auth.requests.clear()
    return account


def steps(auth):
    return [request.url.path.rpartition("/")[2] for request in auth.requests]


def key(account):
    return f"mcp-mc-agent/{account.inner_id}"


async def test_a_game_server_can_confirm_the_join(store, auth, steve):
    player = await store.identity()
    await player.join_session("-7c9d5b00")
    async with httpx2.AsyncClient(trust_env=False) as game_server:
        query = {"username": "Steve", "serverId": "-7c9d5b00"}
        confirmed = await game_server.get(auth.has_joined_url, params=query)
    assert player.online
    assert confirmed.json()["id"] == player.uuid.hex


async def test_a_sites_address_leads_to_its_api(store, auth):
    account = await store.add_yggdrasil(auth.url + "/", LOGIN, PASSWORD, server_name="我的")
    assert (account.server.url, account.server.name) == (auth.yggdrasil_url, "我的")


async def test_secrets_are_stored_privately_in_one_file(state, steve, tmp_path):
    entry = load(state / "credentials.json")[key(steve)]
    assert entry["kind"] == "grant"
    assert list(entry["payload"]) == ["password", "accessToken", "clientToken", "refreshedAt"]
    assert files_with_secrets(tmp_path) == ["credentials.json"]
    if os.name == "posix":
        assert stat.S_IMODE((state / "credentials.json").stat().st_mode) == 0o600


async def test_no_result_shows_a_secret(store, steve):
    player = await store.identity()
    keys = await player.chat_keys()
    assert SECRET not in repr([steve, await store.list(), store, player, vars(player), keys])
    assert "private" not in repr(keys)


async def test_a_good_token_is_used_without_writing(store, state, auth, steve):
    before = snapshot(state)
    await store.identity()
    assert (steps(auth), snapshot(state)) == (["validate"], before)


async def test_a_stale_token_is_refreshed_and_a_new_name_is_learned(store, auth, steve):
    auth.yggdrasil.users[LOGIN].players[0]["name"] = "Stephen"
    auth.yggdrasil.age_tokens()
    assert (await store.identity()).name == "Stephen"
    assert (await store.identity()).name == "Stephen"
    assert steps(auth) == ["validate", "refresh", "validate"]


async def test_a_revoked_token_is_replaced_using_the_password(store, auth, steve):
    auth.yggdrasil.tokens.clear()
    await (await store.identity()).join_session("1")
    assert steps(auth) == ["validate", "refresh", "authenticate", "join"]


async def test_a_token_that_went_stale_since_connecting_is_renewed_to_rejoin(store, auth, steve):
    player = await store.identity()
    auth.yggdrasil.age_tokens()
    await player.join_session("1")
    assert steps(auth) == ["validate", "join", "refresh", "join"]


async def test_many_bots_renew_one_token_once(store, auth, steve):
    async def join(number):
        await (await store.identity()).join_session(str(number))

    auth.yggdrasil.age_tokens()
    async with trio.open_nursery() as nursery:
        for number in range(4):
            nursery.start_soon(join, number)
    assert (len(auth.calls("refresh")), auth.calls("authenticate")) == (1, [])
    assert len(auth.sessions.joins) == 4


async def test_an_outage_does_not_spend_the_password_or_the_token(store, state, auth, steve):
    before = snapshot(state)
    auth.script(f"{API}/authserver/validate", Response(503))
    with fails("auth-unreachable", "503"):
        await store.identity()
    assert (steps(auth), snapshot(state)) == (["validate"], before)


async def test_a_wrong_password_stores_nothing(store, state, auth):
    with fails("bad-credentials", "Invalid username or password"):
        await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD + "x")
    assert not state.exists()


async def test_adding_again_replaces_a_changed_password(store, auth, steve):
    auth.yggdrasil.users[LOGIN].password = "new"
    with fails("bad-credentials", "add yggdrasil"):
        await store.refresh()
    assert await store.add_yggdrasil(auth.url, LOGIN, "new") == steve
    assert await store.refresh() == steve


async def test_an_account_without_a_password_is_stored_and_completed_later(store, auth):
    account = await store.add_yggdrasil(auth.url, LOGIN, None, default=True)
    for call in (store.identity, store.refresh):
        with fails("login-required", "no password"):
            await call()
    assert auth.requests == []
    assert (await store.add_yggdrasil(auth.url, LOGIN, PASSWORD)).inner_id == account.inner_id
    assert (await store.identity()).name == "Steve"


async def test_one_of_several_players_must_be_named(store, auth):
    auth.yggdrasil.add_user(LOGIN, PASSWORD, "One", "Two")
    for name in (None, "Three"):
        with fails("choose-profile", "One, Two.*--name"):
            await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD, name=name)


async def test_each_player_of_one_login_is_its_own_account(store, auth):
    auth.yggdrasil.add_user(LOGIN, PASSWORD, "One", "Two")
    for name in ("two", "one"):
        await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD, name=name)
    auth.yggdrasil.tokens.clear()
    for name in ("One", "Two"):
        await (await store.identity(name)).join_session(name)
        assert auth.sessions.joins[name]["name"] == name


async def test_a_server_that_picks_another_player_is_not_accepted(store, auth):
    auth.yggdrasil.add_user(LOGIN, PASSWORD, "One", "Two")
    auth.yggdrasil.binds_first_player = True
    with fails("choose-profile", "as One, not Two"):
        await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD, name="Two")


async def test_a_user_with_no_player_is_told_to_make_one(store, auth):
    auth.yggdrasil.add_user(LOGIN, PASSWORD)
    with fails("no-profile"):
        await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD)


async def test_a_missing_auth_server_is_named(store, state, steve):
    with editing(state / "accounts.json") as document:
        document["authServers"] = []
    with fails("unknown-auth-server"):
        await store.identity()


async def test_the_newer_token_and_the_only_password_are_taken_from_either_folder(
    store, state, legacy, auth, steve
):
    with editing(state / "credentials.json") as credentials:
        payload = credentials[key(steve)]["payload"]
        save(legacy / "credentials.json", {key(steve): payload | {"password": None}})
        payload.update(accessToken="old", refreshedAt=1)
    await store.identity()
    assert steps(auth) == ["validate"]
    assert (await store.refresh()).has_credential


@pytest.mark.parametrize("bare", [False, True])
async def test_unknown_keys_of_a_credential_survive_a_refresh(store, state, steve, bare):
    payload = {"password": PASSWORD, "note": "mine"}
    entry = payload if bare else {"kind": "grant", "payload": payload}
    save(state / "credentials.json", {key(steve): entry, "other": 1})
    await store.refresh()
    after = load(state / "credentials.json")
    assert (after["other"], after[key(steve)]["payload"]["note"]) == (1, "mine")
    assert set(after[key(steve)]) == {"kind", "payload"}


async def test_a_token_is_saved_even_if_the_caller_gives_up_as_it_arrives(state, offline_auth):
    auth = offline_auth
    store = AccountStore(state, services=auth.services())
    steve = await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD, default=True)
    auth.yggdrasil.age_tokens()

    def cancel_on_refresh(request):
        if request.url.path.endswith("refresh"):
            scope.cancel()
        return auth.handle(request)

    impatient = AccountStore(
        state, services=auth.services(transport=httpx2.MockTransport(cancel_on_refresh))
    )
    with trio.CancelScope() as scope:
        await impatient.identity()
    stored = load(state / "credentials.json")[key(steve)]["payload"]["accessToken"]
    assert scope.cancel_called
    assert [stored] == list(auth.yggdrasil.tokens)


async def test_chat_keys_are_those_that_the_service_signed(store, auth, steve):
    player = await store.identity()
    keys = await player.chat_keys()
    signed = player.uuid.bytes + struct.pack(">q", keys.expires_at) + keys.public_key
    auth.sessions.service_key.verify(keys.key_signature, signed, padding.PKCS1v15(), hashes.SHA1())
    assert serialization.load_der_public_key(keys.public_key) == keys.private_key.public_key()
    assert await player.chat_keys() is keys


async def test_chat_keys_are_fetched_again_when_due(store, auth, steve):
    auth.sessions.keys_fresh_ms = -1
    player = await store.identity()
    assert await player.chat_keys() is not await player.chat_keys()


async def test_expired_chat_keys_are_not_handed_out(store, auth, steve):
    auth.sessions.keys_last_ms = -1
    with fails("bad-reply", "expired.*clock"):
        await (await store.identity()).chat_keys()


async def test_a_server_without_certificates_gives_no_chat_keys(store, auth, steve):
    auth.yggdrasil.issues_chat_keys = False
    assert await (await store.identity()).chat_keys() is None
