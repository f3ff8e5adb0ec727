import random

import pytest

from actors import BodyError
from actors.menus import Button, Page
from actors.menus.labels import button_for
from gateway.tools.shared.menus import page_view

LABELS = (
    "» BedWars «",
    "ꜱᴋʏᴡᴀʀꜱ",
    "Sky",
    "Buy 16",
    "-1",
    "→",
    "ＰＶＰ arena",
    "生存服",
    "",
    "Cane",
)
BUTTONS = [
    Button(slot, "paper" if label else "iron_ore", 1, label, ())
    for slot, label in enumerate(LABELS)
]


@pytest.mark.parametrize(
    ("typed", "slot"),
    [
        *(("bed wars", 0), ("§aBEDWARS", 0), ("bed", 0), ("SkyWars", 1), ("sky", 2), ("16", 3)),
        *(("Buy 1", None), ("+1", None), ("1", None), ("-1", 4), ("→", 5), ("pvp", 6), ("生存", 7)),
        *(("minecraft:iron_ore", 8), ("iron ore", 8), ("no", None), ("←", None)),
    ],
)
def test_a_label_is_matched_whole_and_then_in_part_whatever_its_decoration(typed, slot):
    found = button_for(typed, BUTTONS)
    assert (found and found.slot) == slot


@pytest.mark.parametrize(
    ("typed", "shown", "fits"),
    [
        *(("Buy 1", "Buy 1,000", False), ("Buy 1", "Buy 1k", False), ("500", "$1,500", False)),
        *(("Buy 1.5", "Buy 15", False), ("Buy 1", "Buy 1.5", False), ("1 6", "16", False)),
        *(("axe", "Iron Pickaxe", False), ("lock", "Unlock", False), ("Rank V", "Rank VII", False)),
        *(("Buy 1000", "Buy 1,000", True), ("bedwars", "Bed Wars (12 playing)", True)),
        *(("wars", "BedWars", True), ("64", "Bread x64", True), ("Rank V", "Buy Rank V!", True)),
        *(("shop", "ѕʜᴏᴘ", True), ("存服", "加入生存服务器", True), ("surv", "Survival", True)),
    ],
)
def test_a_label_never_presses_another_amount_or_another_word(typed, shown, fits):
    assert bool(button_for(typed, [Button(0, "paper", 1, shown, ())])) == fits


def test_an_ambiguous_label_lists_the_candidates():
    with pytest.raises(BodyError, match=r'"Sky 0" in slot 0, "Sky 1" in slot 1$'):
        button_for("sky", [Button(n, "paper", 1, f"Sky {n}", ()) for n in (0, 1)])


def test_no_label_breaks_the_matching():
    chance, letters = random.Random(1), "ab1+-§ (\\[*.ᴀ①\ud800\n_"
    for _ in range(2000):
        typed, *labels = ("".join(chance.choices(letters, k=chance.randint(1, 5))) for _ in "123")
        buttons = [Button(slot, "paper", 1, label, ()) for slot, label in enumerate(labels)]
        try:
            assert button_for(typed, buttons) in (None, *buttons)
        except BodyError as error:
            assert error.reason == "ambiguous"


def test_a_page_is_shown_within_bounds_and_one_button_whole():
    buttons = tuple(Button(n, "paper", 1, f"Kit {n}", ("x" * 30,) * 24) for n in range(256))
    page = Page("Kits", None, range(256), buttons, {})
    view = page_view(page)
    assert (len(view["buttons"]), view["moreButtons"]) == (64, 192)
    assert (len(view["buttons"][0]["lore"]), view["buttons"][0]["moreLore"]) == (2, 22)
    assert [len(row["lore"]) for row in page_view(page, 200)["buttons"]] == [24]
