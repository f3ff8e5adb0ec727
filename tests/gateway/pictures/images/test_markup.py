"""What an SVG may refer to."""

import gzip
import io
from urllib.parse import quote

import pytest
import resvg_py
from PIL import Image

from gateway.pictures.images import markup
from gateway.pictures.images.limits import Refusal
from tests.gateway.pictures.images.samples import RED, claiming, picture, svg, uri

LEAK = '<image href="private.png"/>'
ZIPPED = gzip.compress(svg(LEAK).encode())


def reason_for(text):
    with pytest.raises(Refusal) as refusal:
        markup.check(text)
    return refusal.value.args[1]


def test_unchecked_resvg_would_draw_a_local_file(tmp_path):
    (tmp_path / "private.png").write_bytes(picture())
    text = svg(f'<image href="{tmp_path / "private.png"}" width="8" height="4"/>')
    drawn = Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_string=text)))
    assert drawn.getpixel((2, 2))[:3] == RED
    assert reason_for(text) == "not-allowed"


@pytest.mark.parametrize(
    "text",
    [
        svg('<image xlink:href="private.png"/>'),
        svg('<image xmlns:q="http://www.w3.org/1999/xlink" q:href="private.png"/>'),
        svg('<image href="&#112;rivate.png"/>'),
        svg('<image href="#private.png"/>'),
        svg('<image href="data:/../private.png"/>'),
        svg('<filter><feImage href="#/../private.png"/></filter>'),
        svg('<use href="other.svg#a"/>'),
        svg('<rect fill="url(other.svg#a)"/>'),
        svg("<rect style=\"fill: URL( 'other.svg' )\"/>"),
        svg(r"<style>a { fill: \75 r\l(other.svg) }</style>"),
        svg('<style>@im<![CDATA[port "other.css";]]></style>'),
        svg("<foreignObject>words</foreignObject>"),
        svg("<script>1</script>"),
        '<?xml-stylesheet href="other.css"?>' + svg(""),
        '<!DOCTYPE svg [<!ENTITY a SYSTEM "private.txt">]>' + svg("<text>&a;</text>"),
        '<!DOCTYPE svg [<!ATTLIST image href CDATA "private.png">]>' + svg("<image/>"),
        svg(f'<image href="{uri(svg(LEAK), "image/svg+xml")}"/>'),
        svg(f'<image href="data:image/svg+xml,{quote(svg(LEAK))}"/>'),
        svg(f'<image href="{uri(svg(LEAK), "text/plain")}"/>'),
    ],
)
def test_nothing_outside_the_document_may_be_named(text):
    assert reason_for(text) == "not-allowed"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<svg><g></svg>", "broken-image"),
        ("<html/>", "broken-image"),
        (svg('<image href="data:image/png;base64,../x"/>'), "broken-image"),
        (svg(f'<image href="{uri(svg(LEAK))}"/>'), "broken-image"),
        (
            svg(f'<image href="{uri(ZIPPED, "image/svg+xml")}"/>'),
            "broken-image",
        ),
        (svg(f'<image href="{uri(claiming(9000, 9000))}"/>'), "too-large"),
        (svg("<g>" * 300 + "</g>" * 300), "too-large"),
    ],
    ids=range(7),
)
def test_what_is_broken_or_huge_is_refused(text, reason):
    assert reason_for(text) == reason


def test_references_within_the_document_are_allowed():
    inner = uri(svg(f'<image href="{uri(picture())}"/>'), "image/svg+xml")
    doctype = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">'
    body = f"""<use xlink:href="#a"/><rect fill="url('#b') red"/><image href="{inner}"/>"""
    assert markup.check(doctype + svg(body + "<text>url(a) @import</text>")) == (40, 20)


@pytest.mark.parametrize(
    "size",
    [
        'width="1in" height="30pt"',
        'viewBox="0,0 30,20"',
        'width="60" viewBox="0 0 10 20"',
        'width="50%" height="100%" viewBox="0 0 40 20"',
    ],
)
def test_the_size_that_we_check_is_the_one_that_resvg_draws(size):
    drawn = resvg_py.svg_to_bytes(svg_string=svg("", size), dpi=96.0)
    assert markup.check(svg("", size)) == Image.open(io.BytesIO(drawn)).size
