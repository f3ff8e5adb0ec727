import re
import shutil
from uuid import UUID

import pytest
import trio

from actors.connection.accounts import AccountStore, OfflineIdentity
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
from tests.support.needs import shared


def row(inner_id="acc-00000001", **changes):
    return {"innerID": inner_id, "type": "offline", "name": "Bob"} | changes


def roster(*accounts, **changes):
    return {"version": 1, "seeded": True, "authServers": [], "accounts": [*accounts]} | changes


async def names(store):
    return [account.name for account in (await store.list()).accounts]


async def test_a_new_user_has_an_offline_account_and_nothing_is_written(store, tmp_path):
    listing = await store.list()
    assert [server.id for server in listing.auth_servers] == ["littleskin"]
    assert await store.identity(listing.default) == OfflineIdentity("DeepSeek")
    assert list(tmp_path.iterdir()) == []


async def test_the_starter_account_keeps_its_id_once_the_file_is_written(store):
    starter = await store.find(None)
    await store.add_offline("Bob")
    assert await store.find(None) == starter


async def test_an_existing_users_files_open_unchanged(store, state):
    shutil.copytree(shared("contract/samples/state"), state)
    before = snapshot(state)
    views = [account.as_json() for account in (await store.list()).accounts]
    assert [(v["name"], v["uuidSource"], v["hasCredential"], v["default"]) for v in views] == [
        ("Builder", "derived-from-name", False, True),
        ("Scout", "custom", False, False),
        ("Miner", "custom", True, False),
        ("Farmer", "unknown", True, False),
    ]
    assert "placeholder" not in str(views)
    assert (await store.identity("Scout")).uuid == UUID("11111111-2222-4333-8444-555555555555")
    assert snapshot(state) == before


async def test_a_view_has_the_keys_of_the_tool(store, auth):
    account = await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD)
    assert account.as_json() == {
        "innerID": account.inner_id,
        "id": auth.yggdrasil.users[LOGIN].id,
        "login": LOGIN,
        "name": "Steve",
        "uuid": str(UUID(auth.yggdrasil.users[LOGIN].players[0]["id"])),
        "uuidSource": "custom",
        "type": "yggdrasil",
        "server": {"kind": "yggdrasil", "name": "Fake Skins", "url": auth.yggdrasil_url},
        "hasCredential": True,
        "credIndexOk": True,
        "default": False,
    }
    assert re.fullmatch("acc-[a-z0-9]{8}", account.inner_id)
    assert re.fullmatch("fake-skins-[0-9a-f]{4}", account.server.id)


async def test_unknown_keys_survive_a_rewrite(store, state):
    server = {"id": "s", "name": "S", "url": "https://s.invalid", "note": "服务器"}
    before = roster(row(skin="slim"), authServers=[server], theme={"dark": [1, 2.5]})
    save(state / "accounts.json", before)
    await store.add_offline("Ann", default=True)
    after = load(state / "accounts.json")
    assert after["accounts"].pop()["innerID"] == after.pop("defaultAccount")
    assert after == before


async def test_the_builtin_server_is_added_only_once(store, state):
    await store.add_offline("Ann")
    with editing(state / "accounts.json") as document:
        assert document["authServers"].pop()["id"] == "littleskin"
    assert (await store.list()).auth_servers == ()


@pytest.mark.parametrize(
    ("document", "saying"),
    [
        (roster(row(), version=2), "version 2.*upgrade"),
        (roster(row(), version="next"), "version must be 1"),
        ([row()], "JSON object"),
        (roster(accounts={"a": row()}), "accounts must be a list"),
        (roster(row(), row()), "two accounts"),
        (roster(row(), row("../..")), "account 2: innerID"),
        (roster(row(type="mojang")), "account 1: type"),
        (roster(row(uuid="nope")), "account 1: uuid"),
        (roster(row(name=None)), "account 1 has no name"),
        (roster(row(login=["a"])), "login must be text"),
        (roster(row(), authServers=[{"id": "s"}]), "auth server 1 has no url"),
    ],
)
async def test_a_file_that_cannot_be_understood_is_reported_and_kept(
    store, state, document, saying
):
    save(state / "accounts.json", document)
    with fails("broken-file", saying):
        await store.list()
    with fails("broken-file", saying):
        await store.add_offline("Ann")
    assert load(state / "accounts.json") == document


async def test_broken_credentials_stop_only_what_needs_them(store, state, auth):
    await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD)
    path = state / "credentials.json"
    path.write_bytes(broken := path.read_bytes()[:-10])
    listing = await store.list()
    assert not listing.credentials_ready
    assert [account.as_json()["credIndexOk"] for account in listing.accounts] == [True, False]
    assert (await store.identity()).name == "DeepSeek"
    for call in (store.identity, store.refresh, store.remove):
        with fails("broken-file", r"credentials\.json, line \d+"):
            await call("Steve")
    with fails("broken-file"):
        await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD)
    assert (path.read_bytes(), await names(store)) == (broken, ["DeepSeek", "Steve"])


async def test_a_change_made_elsewhere_is_seen_at_once(store, state, auth):
    await store.list()
    await AccountStore(state, services=auth.services()).add_offline("Ann", default=True)
    assert (await store.identity()).name == "Ann"


async def test_accounts_added_at_the_same_time_are_all_kept(store):
    async with trio.open_nursery() as nursery:
        for number in range(12):
            nursery.start_soon(store.add_offline, f"Bot{number}")
    assert len(await names(store)) == 13


async def test_adding_an_account_twice_keeps_one(store):
    assert await store.add_offline("Ann") == await store.add_offline("Ann")
    assert await store.add_microsoft("a@b.invalid") == await store.add_microsoft(" A@b.invalid")
    assert await names(store) == ["DeepSeek", "Ann", "a"]


async def test_an_account_is_found_by_a_name_that_is_its_alone(store):
    ann = await store.add_offline("Ann")
    assert await store.find("aNN") == ann
    twin = await store.add_offline("Ann", uuid=UUID(int=7))
    with fails("ambiguous-account", f"{ann.inner_id}.*{twin.inner_id}"):
        await store.find("Ann")


async def test_a_miss_names_the_near_matches(store):
    builder = await store.add_offline("Builder")
    for typo in ("Biulder", builder.inner_id[:-1] + "z"):
        with fails("unknown-account", rf"did you mean {builder.inner_id} \(Builder\)\?"):
            await store.find(typo)


@pytest.mark.parametrize("query", ["STEVE@", "fake sk", "/api/ygg", "yggdrasil", "456789abcdef0"])
async def test_search_looks_in_every_public_field(store, auth, query):
    steve = await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD)
    assert await store.search(query) == (steve,)
    assert await store.search(PASSWORD) == ()


async def test_removing_the_default_account_chooses_another(store, state):
    ann = await store.add_offline("Ann")
    await store.remove("DeepSeek")
    assert load(state / "accounts.json")["defaultAccount"] == ann.inner_id


async def test_a_default_that_names_nobody_means_the_first_account(store, state):
    save(state / "accounts.json", roster(row(), defaultAccount="acc-gone0000"))
    assert (await store.find(None)).name == "Bob"


async def test_accounts_in_the_old_folder_are_carried_over_by_the_first_write(store, state, legacy):
    save(legacy / "accounts.json", roster(row()))
    before = snapshot(legacy)
    assert await names(store) == ["Bob"]
    await store.add_offline("Ann")
    assert [account["name"] for account in load(state / "accounts.json")["accounts"]] == [
        "Bob",
        "Ann",
    ]
    assert snapshot(legacy) == before


async def test_removing_deletes_its_secrets_in_both_folders_and_no_others(
    store, state, legacy, auth, tmp_path
):
    await store.add_yggdrasil(auth.yggdrasil_url, LOGIN, PASSWORD)
    alex = await store.add_microsoft("alex@example.com")
    save(state / "msa" / alex.inner_id / "abcdef_xbl-cache.json", {"userToken": PASSWORD})
    with editing(state / "credentials.json") as credentials:
        credentials["other/program"] = {"kept": True}
    shutil.copytree(state, legacy)
    assert len(files_with_secrets(tmp_path)) == 4
    await store.remove("Steve")
    await store.remove("alex")
    assert files_with_secrets(tmp_path) == []
    assert load(legacy / "credentials.json") == {"other/program": {"kept": True}}
    assert await names(store) == ["DeepSeek"]


async def test_stray_spaces_and_capitals_in_an_edited_file_are_forgiven(store, state):
    edited = row(
        " acc-00000002", type=" Offline ", name="Ann ", uuid=f" {UUID(int=10).hex.upper()}"
    )
    save(state / "accounts.json", roster(row(), edited, defaultAccount="acc-00000002 "))
    assert await store.identity() == OfflineIdentity("Ann", UUID(int=10))
