"""How large a picture may be, and how the child says no."""

LONGEST_SIDE = 16384
MOST_PIXELS = 40_000_000


class Refusal(Exception):
    """Its arguments are those of a `BodyError`: why, the reason and the hint."""


def broken(why: str) -> Refusal:
    return Refusal(why, "broken-image", "give a whole PNG, JPEG, GIF, WebP or SVG")


def check_size(width: float, height: float, what: str) -> None:
    if max(width, height) > LONGEST_SIDE or width * height > MOST_PIXELS:
        raise too_large(f"{what} is {width:.6g}x{height:.6g}")


def too_large(fact: str) -> Refusal:
    return Refusal(
        f"{fact}; the limit is {LONGEST_SIDE} a side and {MOST_PIXELS // 10**6} million pixels",
        "too-large",
        "make it smaller",
    )
