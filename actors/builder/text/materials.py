"""What stands for a block in a text: a state, a mix of them, a sign's text, a frame's item."""

import re

import attrs

from actors.builder.blueprint import (
    FRAMES,
    LONGEST_SIGN_LINE,
    Frame,
    Wanted,
    split_state,
    typed_state,
)
from actors.builder.substitutes import Substitutes
from actors.builder.text.canvas import Mix
from actors.game import Face
from actors.game.names import canonical
from actors.runtime.text import is_visible

_ONE = r"(?:\d+ ?% ?)?[^\s\[,+]+(?:\[[^\]]*\])?"
MATERIAL = rf"{_ONE}(?: ?[,+] ?{_ONE})*"
"""As it stands among other words."""

_BETWEEN = re.compile(r"[,+](?![^\[]*\])")
_WEIGHTED = re.compile(r"(?:(\d{1,3}) ?%)?(.*)")
_LONGEST = 1000


def mix_of(substitutes: Substitutes, text: str, sign: tuple[str, ...] | None = None) -> Mix:
    """Raises ValueError."""
    if len(text) > _LONGEST:
        raise ValueError(f"a block or a mix has at most {_LONGEST} characters")
    parts = [_WEIGHTED.findall(part.strip())[0] for part in _BETWEEN.split(text)]
    given = [int(share) for share, _ in parts if share]
    unweighted = len(parts) - len(given)
    if 0 in given or (unweighted and sum(given) >= 100):
        raise ValueError(f"{text[:60]!r} leaves no share for one of its blocks")
    # Those with no percentage share what is left.
    weights = [int(share) * max(unweighted, 1) if share else 100 - sum(given) for share, _ in parts]
    mix = Mix(tuple(_wanted(substitutes, state) for _, state in parts), tuple(weights))
    return mix if sign is None else mix.mapped(lambda each: _written(each, sign))


def _wanted(substitutes: Substitutes, text: str) -> Wanted:
    state, _, holds = text.lower().partition(" holds ")
    name, properties = split_state(state)
    if canonical(name) in FRAMES:
        if properties.keys() != {"facing"} or properties["facing"].upper() not in Face.__members__:
            raise ValueError(f"a frame needs a facing and no more, as in {FRAMES[0]}[facing=south]")
        frame = Frame(canonical(name), properties["facing"], canonical(holds) or None)
        return Wanted(substitutes.blocks.named("air"), frame=frame)
    if holds:
        raise ValueError(f"only an {FRAMES[0]} holds an item")
    if other := substitutes.typed(name, properties):
        text = str(other)
    return typed_state(substitutes.blocks, text)


def _written(sign: Wanted, lines: tuple[str, ...]) -> Wanted:
    if not sign.block.name.endswith("_sign"):
        raise ValueError(f"only a sign has text, not {sign.block.name}")
    if len(lines) > 4 or any(len(line) > LONGEST_SIGN_LINE for line in lines):
        raise ValueError(f"a sign has four lines of at most {LONGEST_SIGN_LINE} characters")
    if not all(is_visible(line) and "§" not in line for line in lines if line):
        raise ValueError("a sign's text cannot have control characters or §")
    return attrs.evolve(sign, text=lines)
