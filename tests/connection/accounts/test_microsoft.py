import os
import shutil
import stat

import attrs
import pytest
import trio
from httpx2 import Response

from actors.connection.accounts import AccountStore, AuthServices, DeviceCode
from tests.connection.accounts.fake_microsoft import AZURE_APP, CONSOLE_APP, USER_CODE
from tests.connection.accounts.fakes import PATHS
from tests.connection.accounts.support import editing, fails, files_with_secrets, save, snapshot

EMAIL = "farmer@example.com"
LIVE, MCA = "836c33_live-cache.json", "836c33_mca-cache.json"


@pytest.fixture
def store(state, legacy, offline_auth):
    return AccountStore(state, legacy, offline_auth.services())


@pytest.fixture
def microsoft(offline_auth):
    return offline_auth.microsoft


async def sign_in(store, show_code=lambda code: None):
    account = await store.add_microsoft(EMAIL, default=True)
    return await store.login(account.inner_id, show_code)


@pytest.fixture
async def cache(store, state, offline_auth):
    """The token folder of an account that has signed in."""
    account = await sign_in(store)
    offline_auth.requests.clear()
    return state / "msa" / account.inner_id


def age(cache, seconds):
    with editing(cache / MCA) as document:
        document["mca"]["obtainedOn"] -= seconds * 1000


@pytest.mark.parametrize("client_id", [CONSOLE_APP, AZURE_APP])
async def test_signing_in_renewing_and_joining_work_over_http(state, auth, client_id):
    store = AccountStore(state, services=auth.services(client_id=client_id))
    shown = []
    account = await sign_in(store, shown.append)
    assert shown == [DeviceCode(USER_CODE, "https://link.invalid/code", 900)]
    assert (account.name, account.has_credential) == ("Alex", True)
    auth.microsoft.revoke("minecraft")
    player = await store.identity()
    await player.join_session("abc")
    assert auth.sessions.joins == {"abc": {"id": player.uuid.hex, "name": "Alex"}}
    assert (await player.chat_keys()).private_key.key_size == 2048


def test_the_client_id_comes_from_the_environment():
    own = AuthServices.from_environment({"MCP_MC_AGENT_MSA_CLIENT_ID": f" {AZURE_APP} "})
    assert (own.client_id, own.uses_azure) == (AZURE_APP, True)
    assert AuthServices.from_environment({"MCP_MC_AGENT_MSA_CLIENT_ID": ""}) == AuthServices()


def test_the_fakes_replace_every_real_url():
    fields = attrs.asdict(AuthServices())
    assert {name for name, value in fields.items() if "://" in str(value)} == set(PATHS)


async def test_tokens_are_stored_privately_under_prismarine_auths_names(
    cache, state, autojump_clock
):
    assert files_with_secrets(state) == [LIVE, MCA]
    if os.name == "posix":
        assert {stat.S_IMODE((cache / name).stat().st_mode) for name in (LIVE, MCA)} == {0o600}


async def test_slow_down_adds_five_seconds_to_every_later_poll(store, microsoft, autojump_clock):
    microsoft.interval = 5
    microsoft.polls = ["authorization_pending", "slow_down", "authorization_pending", "slow_down"]
    await sign_in(store)
    assert trio.current_time() == 5 + 5 + 10 + 10 + 15


async def test_polling_outlasts_a_rate_limit_and_an_outage(store, offline_auth, autojump_clock):
    offline_auth.script(PATHS["live_token"], Response(429), Response(502))
    assert (await sign_in(store)).name == "Alex"
    assert trio.current_time() == 1 + 6 + 11


async def test_polling_ends_when_the_code_does(store, microsoft, autojump_clock):
    microsoft.interval, microsoft.polls = 60, ["authorization_pending"] * 100
    with fails("code-expired"):
        await sign_in(store)
    assert 840 <= trio.current_time() <= 900


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ("authorization_declined", "declined"),
        ("access_denied", "declined"),
        ("expired_token", "code-expired"),
        ("bad_verification_code", "auth-refused"),
    ],
)
async def test_a_code_that_will_never_work_ends_the_wait(
    store, state, microsoft, error, reason, autojump_clock
):
    microsoft.polls = [error]
    with fails(reason):
        await sign_in(store)
    assert files_with_secrets(state) == []


@pytest.mark.parametrize(
    ("code", "reason", "saying"),
    [
        (2148916238, "child-account", "family"),
        (2148916233, "no-xbox-profile", "xbox.com"),
        (2148916227, "account-banned", "banned"),
        (2148916235, "xbox-region", "country"),
        (2148916262, "auth-refused", "XErr 2148916262"),
    ],
)
async def test_xboxs_refusals_are_explained(store, microsoft, code, reason, saying, autojump_clock):
    microsoft.xbox_error = code
    with fails(reason, saying):
        await sign_in(store)


@pytest.mark.parametrize(
    ("owns", "reason"),
    [
        ([], "no-licence"),
        (["product_minecraft_bedrock"], "no-licence"),
        (["product_minecraft"], "no-profile"),
    ],
)
async def test_no_licence_is_told_apart_from_no_player_name(
    store, microsoft, owns, reason, autojump_clock
):
    microsoft.player, microsoft.owns = None, owns
    with fails(reason):
        await sign_in(store)


async def test_a_game_pass_player_needs_no_entitlements(store, microsoft, autojump_clock):
    microsoft.owns = []
    assert (await sign_in(store)).name == "Alex"


async def test_a_failed_sign_in_keeps_the_working_one(store, cache, microsoft, autojump_clock):
    before = snapshot(cache)
    microsoft.player = None
    with fails("no-profile"):
        await sign_in(store)
    assert snapshot(cache) == before


async def test_an_unknown_or_unapproved_azure_app_is_named(state, offline_auth, autojump_clock):
    offline_auth.microsoft.approved_app = False
    for client_id, saying in [("typo", "does not accept"), (AZURE_APP, "not approved")]:
        with fails("bad-client-id", f"{saying}.*MCP_MC_AGENT_MSA_CLIENT_ID"):
            await sign_in(AccountStore(state, services=offline_auth.services(client_id=client_id)))


async def test_an_azure_sign_in_leaves_the_live_one_alone(
    state, cache, offline_auth, autojump_clock
):
    before = (cache / LIVE).read_bytes()
    await sign_in(AccountStore(state, services=offline_auth.services(client_id=AZURE_APP)))
    assert (cache / LIVE).read_bytes() == before


async def test_connecting_never_starts_a_sign_in(store, offline_auth, autojump_clock):
    account = await store.add_microsoft(EMAIL)
    with fails("login-required", f"mcbody accounts login {account.inner_id}"):
        await store.identity(account.inner_id)
    assert offline_auth.requests == []


async def test_a_cached_token_is_used_without_writing(
    store, state, cache, offline_auth, autojump_clock
):
    age(cache, 86400 - 600)
    before = snapshot(state)
    await store.identity()
    assert [request.url.path for request in offline_auth.requests] == [PATHS["profile"]]
    assert snapshot(state) == before


async def test_a_token_about_to_expire_is_renewed_every_time(
    store, cache, offline_auth, autojump_clock
):
    for _ in range(2):
        age(cache, 86400 - 60)
        await store.identity()
    assert len(offline_auth.calls("login_with_xbox")) == len(offline_auth.calls("profile")) == 2


async def test_a_new_refresh_token_is_kept_when_a_later_step_fails(
    store, cache, offline_auth, autojump_clock
):
    offline_auth.script(PATHS["minecraft_login"], Response(429, headers={"Retry-After": "90"}))
    with fails("rate-limited", "wait 90 s"):
        await store.refresh()
    assert (await store.refresh()).name == "Alex"


async def test_a_revoked_sign_in_asks_for_a_new_one(store, cache, microsoft, autojump_clock):
    age(cache, 86400)
    microsoft.revoke("refresh")
    with fails("login-required", "expired or was revoked"):
        await store.identity()


async def test_a_cache_that_another_program_wrote_in_the_old_folder_works(
    store, legacy, microsoft, autojump_clock
):
    account = await store.add_microsoft(EMAIL, default=True)
    token = {"access_token": "old", "expires_in": 86400, "obtainedOn": 1}
    folder = legacy / "msa" / account.inner_id
    save(folder / LIVE, {"token": token | {"refresh_token": microsoft.issue("refresh", "live")}})
    save(folder / MCA, {})
    assert (await store.identity()).name == (await store.refresh()).name == "Alex"


async def test_unknown_keys_of_a_cache_survive_a_refresh(store, cache, autojump_clock):
    with editing(cache / LIVE) as document:
        document["other"], document["token"]["user_id"] = 1, "u"
    await store.refresh()
    with editing(cache / LIVE) as document:
        assert (document["other"], document["token"]["user_id"]) == (1, "u")


async def test_a_broken_cache_is_reported_before_a_code_is_shown(
    store, cache, offline_auth, autojump_clock
):
    (cache / LIVE).write_text("{")
    with fails("broken-file", LIVE):
        await sign_in(store)
    assert (offline_auth.requests, (cache / LIVE).read_text()) == ([], "{")


async def test_an_account_removed_while_signing_in_leaves_no_secrets(store, state, autojump_clock):
    with fails("unknown-account"):
        await sign_in(store, lambda code: shutil.rmtree(state))
    assert files_with_secrets(state) == []


async def test_only_a_microsoft_account_signs_in_with_a_code(store, autojump_clock):
    with fails("wrong-account-type"):
        await store.login("DeepSeek", print)


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        ("InsufficientPrivilegesException", "multiplayer-disabled"),
        ("UserBannedException", "account-banned"),
    ],
)
async def test_a_restricted_account_is_explained_not_retried(
    store, cache, offline_auth, error, reason, autojump_clock
):
    offline_auth.sessions.restriction = error
    with fails(reason):
        await (await store.identity()).join_session("1")
    assert len(offline_auth.calls("join")) == 1
