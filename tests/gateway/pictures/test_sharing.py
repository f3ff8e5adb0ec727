"""Shared links, fetched over loopback."""

import socket
from contextlib import asynccontextmanager

import httpx2
import pytest

from actors import BodyError
from gateway.pictures.links import Sharing
from gateway.settings.environment import Environment
from tests.gateway.processes import free_port
from tests.gateway.table import seated, write_config

TOOL, PAGE = "mc_kit_express", b"<script>alert(1)</script>"


@pytest.fixture
def express(tmp_path):
    folder = tmp_path / ".mcp-mc-agent" / ".express"
    folder.mkdir(parents=True)
    (folder / "家 1.html").write_bytes(PAGE)
    (folder / "unshared.txt").write_text("not yet")
    (tmp_path / "private.txt").write_text("private")
    return folder


@asynccontextmanager
async def sharing(tmp_path, address=None, **config):
    write_config(tmp_path / "state", **{"expressEnabled": True} | config)
    variables = {"MCBODY_SHARE_ADDRESS": address} if address else {}
    environment = Environment(state_dir=tmp_path / "state", workspace=tmp_path, variables=variables)
    async with seated(environment, None) as table, httpx2.AsyncClient(trust_env=False) as web:
        yield table, web


async def test_a_link_serves_its_file_and_nothing_else(tmp_path, express):
    async with sharing(tmp_path) as (table, web):
        spellings = (
            ".express/家 1.html",
            ".mcp-mc-agent/.express/家 1.html",
            express / "家 1.html",
        )
        [url] = {(await table.ok(TOOL, path=str(path))).block for path in spellings}
        assert url.startswith("http://127.0.0.1:")
        reply = await web.get(url)
        assert (reply.status_code, reply.content) == (200, PAGE)
        assert reply.headers["content-security-policy"].startswith("sandbox; default-src 'none'")
        assert reply.headers["x-content-type-options"] == "nosniff"
        base, token, name = url.rsplit("/", 2)
        for other in (
            "",
            f"{token}/",
            f"{token}/unshared.txt",
            f"x{token}/{name}",
            f"{token}/..%2Funshared.txt",
        ):
            assert (await web.get(f"{base}/{other}")).status_code == 404
        assert (await web.get(url, headers={"Host": "other.test"})).status_code == 403
        assert (await web.post(url)).status_code == 405


async def test_only_files_in_the_folder_are_shared_even_through_links(tmp_path, express):
    (express / "link.txt").symlink_to(tmp_path / "private.txt")
    async with sharing(tmp_path) as (table, web):
        for path in ("private.txt", ".express/link.txt", ".express/../../private.txt"):
            await table.fails(TOOL, "not-allowed", path=path)
        await table.fails(TOOL, "not-found", path=".express/absent.txt")
        url = (await table.ok(TOOL, path=".express/unshared.txt"))["url"]
        (express / "link.txt").replace(express / "unshared.txt")
        assert (await web.get(url)).status_code == 404


async def test_a_picture_from_elsewhere_is_copied_in(tmp_path, express):
    (tmp_path / "photo.png").write_bytes(b"first")
    async with sharing(tmp_path) as (table, web):
        url = await table.gateway.session.part(Sharing).link(tmp_path / "photo.png")
        (tmp_path / "photo.png").unlink()
        reply = await web.get(url)
        assert (reply.content, reply.headers["content-type"]) == (b"first", "image/png")


async def test_with_sharing_off_there_is_a_notice_and_no_link(tmp_path, express):
    async with sharing(tmp_path, expressEnabled=False) as (table, _):
        result = await table.ok(TOOL, path=".express/unshared.txt")
        assert not result["enabled"] and result.block.startswith("sharing is off")
        with pytest.raises(BodyError, match="sharing is off"):
            await table.gateway.session.part(Sharing).link(express / "unshared.txt")


async def test_links_start_with_the_base_of_a_proxy(tmp_path, express):
    port, base = free_port(), "https://pictures.test/mc"
    async with sharing(tmp_path, str(port), expressBase=f"{base}/") as (table, web):
        url = (await table.ok(TOOL, path=".express/unshared.txt"))["url"]
        assert url.startswith(f"{base}/")
        direct = url.replace("https://pictures.test", f"http://127.0.0.1:{port}")
        assert (await web.get(direct, headers={"Host": "pictures.test"})).text == "not yet"


@pytest.mark.parametrize(
    ("address", "base"), [("soon", ""), (None, "pictures.test"), (None, "https://pictures.test")]
)
async def test_settings_that_cannot_give_a_working_link_are_named(tmp_path, express, address, base):
    async with sharing(tmp_path, address, expressBase=base) as (table, _):
        await table.fails(TOOL, "bad-setting", path=".express/unshared.txt")


async def test_a_taken_port_fails_the_call_and_not_the_server(tmp_path, express):
    taken = socket.create_server(("127.0.0.1", 0))
    async with sharing(tmp_path, str(taken.getsockname()[1])) as (table, web):
        with taken:
            await table.fails(TOOL, "cannot-listen", path=".express/unshared.txt")
        url = (await table.ok(TOOL, path=".express/unshared.txt"))["url"]
        assert (await web.get(url)).text == "not yet"
