"""What an open window shows, and whether that is still what was seen."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import islice

import attrs

from actors.events import one_line
from actors.game import Stack
from actors.protocol import messages as m
from actors.world.slots import Window

MOST_BUTTONS, MOST_LINES, LONGEST_LINE, MOST_PROPERTIES = 256, 24, 120, 32
_COLOUR = re.compile("§.?")
_DIGITS = re.compile(r"\d+")
_NOT_WORDS = re.compile(r"[\W_]+")
_PRICE = re.compile(r"[$€£¥₽⛁⛃价]|price|cost|buy|sell|bid|pay|coin|gem|token", re.IGNORECASE)

Redact = Callable[[str], str]


@attrs.frozen
class Button:
    """A slot that holds something, or a merchant's offer. Its texts are a stranger's."""

    slot: int
    item: str
    count: int
    label: str
    """Empty if the item has no name of its own."""
    lore: tuple[str, ...]
    """Its enchantments come first."""
    is_filler: bool = False
    """A pane that says nothing."""


@attrs.frozen
class Page:
    title: str
    """A stranger's text."""
    kind: str | None
    """Such as "generic_9x3" or "merchant". None for a mod's that the server has not named."""
    slots: range
    """The window's own. A merchant's offers are numbered after these and ours."""
    buttons: tuple[Button, ...]
    properties: Mapping[int, int]
    """The numbers behind its gauges, such as a machine's progress."""

    def button(self, slot: int) -> Button | None:
        return next((each for each in self.buttons if each.slot == slot), None)


def page_of(window: Window, redact: Redact) -> Page:
    own = window.inner if window.slots else range(0)
    stacks = list(islice(window.stacks(own), MOST_BUTTONS))
    dressed = any(stack.shown_name for _, stack in stacks)
    buttons = [_button(slot, stack, redact, dressed=dressed) for slot, stack in stacks]
    for slot, offer in enumerate(window.offers if own else (), len(window.slots)):
        buttons.append(_offer(slot, offer, redact))
    properties = dict(sorted(window.properties.items())[:MOST_PROPERTIES])
    return Page(_clean(window.title, redact), window.menu, own, tuple(buttons), properties)


def _button(slot: int, stack: Stack, redact: Redact, *, dressed: bool = False) -> Button:
    levels = {**stack.enchantments, **stack.stored_enchantments}
    lines = [*(f"{name} {level}" for name, level in levels.items()), *stack.lore]
    lore = tuple(islice(filter(None, (_clean(line, redact) for line in lines)), MOST_LINES))
    label = _clean(stack.shown_name or "", redact)
    # Plain panes among plain things are somebody's glass.
    is_named = stack.custom_name is not None or stack.item_name is not None
    is_dressing = is_named or (dressed and stack.count == 1)
    is_filler = stack.name.endswith("glass_pane") and is_dressing and not (label or lore)
    return Button(slot, stack.name, stack.count, label, lore, is_filler)


def _offer(slot: int, offer: m.Offer, redact: Redact) -> Button:
    def amount(stack: Stack) -> str:
        return f"{stack.count} {_clean(stack.shown_name or stack.name, redact)}"

    price = " and ".join(map(amount, offer.price))
    label = f"{amount(offer.goods)} for {price}" + " (sold out)" * offer.sold_out
    return attrs.evolve(_button(slot, offer.goods, redact), label=label, is_filler=False)


def _clean(text: str, redact: Redact) -> str:
    return one_line(redact(_COLOUR.sub("", text)), LONGEST_LINE).strip()


def is_dressed(page: Page) -> bool:
    """Whether it has labels or lore. Otherwise it holds plain items, which come and go."""
    return any((each.label or each.lore) and each.slot in page.slots for each in page.buttons)


def changed_slots(old: Page, new: Page, ticking: Collection[int]) -> set[int]:
    """Filler aside. In slots that are `ticking`, as counters do, only words and prices count."""
    before, after = ({b.slot: b for b in page.buttons if not b.is_filler} for page in (old, new))
    return {
        slot
        for slot in before.keys() | after.keys()
        if before.get(slot) != after.get(slot)
        and not (slot in ticking and _gist(before.get(slot)) == _gist(after.get(slot)))
    }


def misleads(seen: Page, now: Page, slots: Collection[int], ticking: Collection[int]) -> bool:
    """Whether a click on `slots` may no longer do what it would have on the page that was `seen`.

    Other buttons count too: one "Confirm" is like another, but for what is shown beside it.
    """
    if (seen.title, seen.kind, seen.slots) != (now.title, now.kind, now.slots):
        return True
    for slot in changed_slots(seen, now, ticking):
        old, new = seen.button(slot), now.button(slot)
        if slot not in slots:
            if is_dressed(seen) and _terms(old) != _terms(new):
                return True
        elif not old or not new or is_dressed(seen) or attrs.evolve(old, count=new.count) != new:
            return True
    return False


def _gist(button: Button | None) -> object:
    if button is None or not button.label:
        return button
    return [
        line if _PRICE.search(line) else _NOT_WORDS.sub("", _DIGITS.sub("", line))
        for line in (button.label, *button.lore)
    ]


def _terms(button: Button | None) -> object:
    """What it is, and what it costs."""
    if button is None or button.is_filler:
        return None
    return button.item, button.count, button.label, list(filter(_PRICE.search, button.lore))
