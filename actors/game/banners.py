"""The patterns that a loom weaves."""

from collections.abc import Container, Mapping
from types import MappingProxyType

_CODES = """
    square_bottom_left=bl square_bottom_right=br square_top_left=tl square_top_right=tr
    stripe_bottom=bs stripe_top=ts stripe_left=ls stripe_right=rs stripe_center=cs stripe_middle=ms
    stripe_downright=drs stripe_downleft=dls small_stripes=ss cross=cr straight_cross=sc
    triangle_bottom=bt triangle_top=tt triangles_bottom=bts triangles_top=tts diagonal_left=ld
    diagonal_up_right=rd diagonal_up_left=lud diagonal_right=rud circle=mc rhombus=mr
    half_vertical=vh half_horizontal=hh half_vertical_right=vhr half_horizontal_bottom=hhb
    border=bo curly_border=cbo gradient=gra gradient_up=gru bricks=bri
    globe=glb creeper=cre skull=sku flower=flo mojang=moj piglin=pig flow=flw guster=gus
"""
CODES: Mapping[str, str] = MappingProxyType(dict(pair.split("=") for pair in _CODES.split()))
"""What NBT calls each before 1.20.5, in the order of the loom's buttons."""
MOST_LAYERS = 6
_NEVER_FREE = tuple(CODES)[-8:]
_ITEMS = {"bricks": "field_masoned", "curly_border": "bordure_indented"}


def pattern_item(pattern: str, items: Container[str]) -> str | None:
    """What must lie in the loom for it, in a version with these items."""
    name = f"{_ITEMS.get(pattern, pattern)}_banner_pattern"
    return name if name in items else None


def patterns(items: Container[str]) -> list[str]:
    """All that a version with these items has."""
    return [name for name in CODES if name not in _NEVER_FREE or pattern_item(name, items)]
