import pytest

from actors.game import (
    VERSIONS,
    Feature,
    UnsupportedVersion,
    game_data,
    version_for_protocol,
    version_named,
)


def test_protocols_run_in_order_without_a_gap():
    assert [version.protocol for version in VERSIONS] == list(range(763, 763 + len(VERSIONS)))


def test_releases_of_one_protocol_share_their_data():
    assert game_data("1.21.7") is game_data(" 1.21.8 ") is game_data(version_for_protocol(772))


def test_an_unsupported_release_is_refused_with_the_supported_ones():
    with pytest.raises(UnsupportedVersion, match=r"'1\.19\.4'; supported: 1\.20, 1\.20\.1"):
        game_data("1.19.4")


def test_an_unknown_protocol_has_no_version():
    assert version_for_protocol(762) is None


def test_a_feature_starts_with_its_version():
    assert not version_named("1.21.1").has(Feature.TICK_END)
    assert version_named("1.21.2").has(Feature.TICK_END)
