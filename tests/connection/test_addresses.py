import errno
import socket

import dns.message
import dns.rcode
import dns.rrset
import pytest
import trio

from actors.connection import ConnectionSettings, NetworkError, Target, parse_address
from actors.connection.dialling import Network, Route, find_service
from actors.runtime import BodyError
from tests.connection.scripted import open_rig


@pytest.mark.parametrize(
    ("address", "parsed"),
    [
        ("mc.test", ("mc.test", None)),
        (" mc.test:25566 ", ("mc.test", 25566)),
        ("10.0.0.2:1", ("10.0.0.2", 1)),
        ("[::1]:65535", ("::1", 65535)),
        ("[::1]", ("::1", None)),
        ("fe80::1", ("fe80::1", None)),
        ("我的世界.test", ("我的世界.test", None)),
    ],
)
def test_addresses_are_parsed(address, parsed):
    assert parse_address(address) == parsed


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("", "host is empty"),
        (":25565", "host is empty"),
        ("mc.test:", "not a number"),
        ("mc.test:0", "from 1 to 65535"),
        ("mc.test:65536", "from 1 to 65535"),
        ("mc.test:²", "not a number"),
        ("mc.test:" + "9" * 5000, "not a number"),
        ("http://mc.test", "is a URL"),
        ("[::1", "brackets"),
        ("[mc.test]:1", "brackets"),
        ("a:b:c", "neither a host name"),
        ("mc test", "neither a host name"),
        ("a..b", "neither a host name"),
        ("a" * 256, "longer than 255"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_address_names_its_fault(address, cause):
    with pytest.raises(BodyError, match=cause):
        parse_address(address)


@pytest.mark.parametrize("bad", [{"port": 0}, {"host": "a\0b"}, {"subserver": "a\0b"}])
def test_a_bad_target_cannot_be_made(bad):
    with pytest.raises(BodyError):
        Target(**{"host": "mc.test", **bad})


@pytest.mark.parametrize("bad", [{"view_distance": 200}, {"login_command": "/login a\nb"}])
def test_settings_that_would_get_us_kicked_are_refused(bad):
    with pytest.raises(BodyError):
        ConnectionSettings(**bad)


@pytest.fixture
async def network(nursery):
    """A network whose name server, on loopback, has SRV records for mc.test alone."""
    with trio.socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
        await server.bind(("127.0.0.1", 0))

        async def serve():
            while True:
                data, client = await server.recvfrom(2048)
                response = dns.message.make_response(dns.message.from_wire(data))
                name = response.question[0].name
                if name.to_text() == "_minecraft._tcp.mc.test.":
                    records = "20 9 1 spare.test.", "10 5 25600 real.test."
                    response.answer.append(dns.rrset.from_text(name, 60, "IN", "SRV", *records))
                else:
                    response.set_rcode(dns.rcode.NXDOMAIN)
                await server.sendto(response.to_wire(), client)

        nursery.start_soon(serve)
        yield Network(find_service=lambda host: find_service(host, server.getsockname()))
        nursery.cancel_scope.cancel()


@pytest.mark.parametrize(
    ("target", "route"),
    [
        (Target("mc.test"), Route("real.test", 25600, "real.test")),
        (Target("mc.test", subserver="lobby"), Route("real.test", 25600, "lobby")),
        (Target("mc.test", 25565), Route("mc.test", 25565, "mc.test")),
        (Target("plain.test"), Route("plain.test", 25565, "plain.test")),
    ],
)
async def test_the_srv_record_is_used_when_no_port_is_given(network, target, route):
    assert await network.route(target) == route


async def test_a_silent_name_server_falls_back_to_the_default_port(autojump_clock):
    async def silent(host):
        await trio.sleep_forever()

    network = Network(find_service=silent)
    assert await network.route(Target("mc.test")) == Route("mc.test", 25565, "mc.test")
    assert trio.current_time() == 2


async def test_a_dead_port_is_refused_and_mentions_open_to_lan():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
    with pytest.raises(NetworkError, match=f"127.0.0.1:{port} refused") as caught:
        await Network().open(Route("127.0.0.1", port, "localhost"))
    assert caught.value.code == "ECONNREFUSED"
    assert "Open to LAN" in caught.value.hint


async def test_small_packets_are_not_held_back():
    with socket.create_server(("127.0.0.1", 0)) as server:
        async with await Network().open(Route(*server.getsockname(), "localhost")) as stream:
            assert stream.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize("version", ["1.21.11", None])
@pytest.mark.parametrize(
    ("failure", "code", "why"),
    [
        (socket.gaierror(socket.EAI_NONAME, "?"), "ENOTFOUND", "the host mc.test is unknown"),
        (ConnectionRefusedError(), "ECONNREFUSED", "refused the connection"),
        (OSError(errno.EHOSTUNREACH, "No route"), "EHOSTUNREACH", "No route"),
        (None, "ETIMEDOUT", "did not answer in time"),
    ],
)
async def test_each_way_of_not_reaching_a_server_has_its_message(
    version, failure, code, why, autojump_clock
):
    async with open_rig() as rig:
        rig.dial_error, rig.dial_seconds = failure, 0 if failure else 1000
        error = await rig.connect(version).error()
        assert (error.code, len(rig.dialled_at)) == (code, 1)
        assert why in error.why
        assert trio.current_time() < 8, "with an SRV look-up, still within 10 s"
