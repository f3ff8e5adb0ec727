import random
from collections import Counter

import pytest

from actors.game import Stack, game_data
from actors.protocol import messages as m

ITEMS = game_data("1.21.11").items
CURSOR = "cursor"
PICKUP, SHIFT, SWAP, CLONE, THROW, DRAG, DOUBLE = m.ClickMode
OUTSIDE = m.OUTSIDE_WINDOW
UPDATES = m.SetSlot | m.SetCursor | m.WindowItems


def stack(text):
    """ "stone 5", "stone" or None."""
    name, _, count = (text or "").partition(" ")
    return Stack(ITEMS.named(name), int(count or 1)) if text else None


async def arrange(client, contents):
    inventory = client.player.inventory
    inventory.cursor = stack(contents.get(CURSOR))
    inventory.slots[:] = [stack(contents.get(slot)) for slot in range(46)]
    await client.ticks()
    client.heard.clear()


def contents_of(player):
    stacks = dict(enumerate(player.slots)) | {CURSOR: player.cursor}
    return {at: f"{s.name} {s.count}".removesuffix(" 1") for at, s in stacks.items() if s}


def drag(kind, *slots):
    over = [(slot, kind * 4 + 1, DRAG) for slot in slots]
    return [(OUTSIDE, kind * 4, DRAG), *over, (OUTSIDE, kind * 4 + 2, DRAG)]


CLICKS = {
    "left takes all": ({9: "dirt 5"}, [(9, 0, PICKUP)], {CURSOR: "dirt 5"}),
    "right takes half": ({9: "dirt 5"}, [(9, 1, PICKUP)], {9: "dirt 2", CURSOR: "dirt 3"}),
    "right puts one": ({CURSOR: "dirt 5"}, [(9, 1, PICKUP)], {9: "dirt", CURSOR: "dirt 4"}),
    "left tops up": (
        {9: "dirt 60", CURSOR: "dirt 9"},
        [(9, 0, PICKUP)],
        {9: "dirt 64", CURSOR: "dirt 5"},
    ),
    "unlike stacks swap": (
        {9: "dirt", CURSOR: "sand"},
        [(9, 1, PICKUP)],
        {9: "sand", CURSOR: "dirt"},
    ),
    "outside throws": ({CURSOR: "dirt 5"}, [(OUTSIDE, 1, PICKUP)], {CURSOR: "dirt 4"}),
    "the result takes nothing": ({CURSOR: "dirt"}, [(0, 0, PICKUP)], {CURSOR: "dirt"}),
    "boots are no hat": ({CURSOR: "iron_boots"}, [(5, 0, PICKUP)], {CURSOR: "iron_boots"}),
    "a head takes one": (
        {CURSOR: "carved_pumpkin 3"},
        [(5, 0, PICKUP)],
        {5: "carved_pumpkin", CURSOR: "carved_pumpkin 2"},
    ),
    "shift tops up first": (
        {9: "dirt 10", 38: "dirt 60"},
        [(9, 0, SHIFT)],
        {36: "dirt 6", 38: "dirt 64"},
    ),
    "shift leaves the hotbar": ({36: "dirt"}, [(36, 0, SHIFT)], {9: "dirt"}),
    "shift wears": (
        {9: "iron_boots", 10: "shield"},
        [(9, 0, SHIFT), (10, 0, SHIFT)],
        {8: "iron_boots", 45: "shield"},
    ),
    "shift takes off": ({8: "iron_boots"}, [(8, 0, SHIFT)], {9: "iron_boots"}),
    "shift repeats": (
        {9: "carved_pumpkin 3"},
        [(9, 0, SHIFT)],
        {5: "carved_pumpkin", 36: "carved_pumpkin 2"},
    ),
    "a number key": ({9: "dirt", 38: "sand"}, [(9, 2, SWAP)], {9: "sand", 38: "dirt"}),
    "the off hand key": ({9: "dirt"}, [(9, 40, SWAP)], {45: "dirt"}),
    "a key cannot wear dirt": ({36: "dirt"}, [(5, 0, SWAP)], {36: "dirt"}),
    "no cloning in survival": ({9: "dirt"}, [(9, 2, CLONE)], {9: "dirt"}),
    "throw one, then all": (
        {9: "dirt 5", 10: "dirt 5"},
        [(9, 0, THROW), (10, 1, THROW)],
        {9: "dirt 4"},
    ),
    "drag evenly": (
        {CURSOR: "dirt 7", 11: "sand"},
        drag(0, 9, 10, 11),
        {9: "dirt 3", 10: "dirt 3", 11: "sand", CURSOR: "dirt"},
    ),
    "drag one each": ({CURSOR: "dirt 2"}, drag(1, 9, 10, 11), {9: "dirt", 10: "dirt"}),
    "double click prefers part stacks": (
        {CURSOR: "dirt", 9: "dirt 64", 20: "dirt 3"},
        [(10, 0, DOUBLE)],
        {9: "dirt 4", CURSOR: "dirt 64"},
    ),
}


@pytest.mark.parametrize(("before", "clicks", "after"), CLICKS.values(), ids=CLICKS)
async def test_clicks(autojump_clock, client, before, clicks, after):
    await arrange(client, before)
    for click in clicks:
        await client.do(m.Click(0, client.state_id, *click))
    assert contents_of(client.player) == after


async def test_a_right_prediction_gets_no_answer(autojump_clock, stage, client):
    client.player.give("iron_pickaxe", damage=3, enchantments={"efficiency": 2})
    await client.ticks()
    client.heard.clear()
    await client.do(m.Click(0, client.state_id, 36, 0, PICKUP, {36: None}, client.player.held))
    await client.do(m.Click(0, client.state_id, 9, 0, PICKUP, {9: client.player.cursor}, None))
    assert client.player.slots[9].damage == 3
    assert client.got(UPDATES) == []
    assert stage.broken == []


async def test_a_wrong_prediction_is_corrected_slot_by_slot(autojump_clock, stage, client):
    await arrange(client, {9: "dirt 5"})
    state_id = client.state_id
    await client.do(m.Click(0, state_id, 9, 1, PICKUP, {9: stack("dirt 3")}, stack("dirt 2")))
    assert client.got(UPDATES) == [
        m.SetSlot(0, state_id + 1, 9, stack("dirt 2")),
        m.SetCursor(stack("dirt 3")),
    ]
    assert stage.broken == ["click"]


async def test_a_stale_click_is_played_and_answered_in_full(autojump_clock, stage, client):
    await arrange(client, {9: "dirt"})
    await client.do(m.Click(0, client.state_id - 1, 9, 0, PICKUP, {9: None}, stack("dirt")))
    (answer,) = client.got(UPDATES)
    assert (answer.slots[9], answer.cursor) == (None, stack("dirt"))
    assert stage.broken == []


async def test_cursed_armour_stays_on(autojump_clock, client):
    boots = client.player.slots[8] = Stack(ITEMS.named("iron_boots"), 1, 0, {"binding_curse": 1})
    for mode in (PICKUP, SHIFT, SWAP, THROW):
        await client.do(m.Click(0, client.state_id, 8, 0, mode))
    assert client.player.slots[8] == boots


async def test_closing_returns_the_cursor_and_the_grid(autojump_clock, client):
    await arrange(client, {CURSOR: "dirt", 1: "sand"})
    await client.do(m.CloseWindow(0))
    assert contents_of(client.player) == {36: "dirt", 37: "sand"}


async def test_the_drop_key_is_not_echoed(autojump_clock, client, server):
    await arrange(client, {38: "dirt 5"})
    await client.do(m.SelectHotbar(2), m.PlayerAction(m.Action.DROP_ONE))
    assert contents_of(client.player) == {38: "dirt 4"}
    assert [item.stack for item in server.items] == [stack("dirt")]
    assert client.got(UPDATES) == []


async def test_swapping_hands_is_echoed(autojump_clock, client):
    await arrange(client, {36: "dirt"})
    await client.do(m.PlayerAction(m.Action.SWAP_HANDS))
    assert [(s.slot, s.stack) for s in client.got(UPDATES)] == [(36, None), (45, stack("dirt"))]


@pytest.mark.parametrize(
    ("mode", "text", "accepted"),
    [
        (m.GameMode.CREATIVE, "dirt 64", True),
        (m.GameMode.CREATIVE, "egg 17", False),
        (m.GameMode.SURVIVAL, "dirt", False),
    ],
)
async def test_only_creative_sets_slots(autojump_clock, stage, client, mode, text, accepted):
    client.player.set_mode(mode)
    await client.do(m.CreativeSlot(36, stack(text)))
    assert client.player.held == (stack(text) if accepted else None)
    assert stage.broken == ([] if accepted else ["click"])


@pytest.mark.parametrize(
    "message", [m.SelectHotbar(9), m.Click(0, 1, 46, 0, PICKUP), m.Click(3, 1, 9, 0, PICKUP)]
)
async def test_slots_and_windows_that_do_not_exist_are_noted(
    autojump_clock, stage, client, message
):
    await client.do(message)
    assert stage.broken == ["click"]


async def test_random_clicks_neither_make_nor_lose_items(autojump_clock, client, server):
    kinds = ["dirt 40", "dirt 64", "egg 9", "iron_boots", "shield", "carved_pumpkin 5"] * 5
    await arrange(client, dict(enumerate(kinds, start=12)))

    def totals():
        on_the_ground = [item.stack for item in server.items]
        found = Counter()
        for each in filter(None, [*client.player.slots, client.player.cursor, *on_the_ground]):
            assert 0 < each.count <= each.item.stack_size
            found[each.name] += each.count
        return found

    before, dice = totals(), random.Random(1)
    for _ in range(500):
        slots = dice.choices([*range(46), OUTSIDE, -1], k=3)
        click = slots[0], dice.choice([0, 0, 1, 1, 5, 40]), dice.choice(list(m.ClickMode))
        clicks = drag(dice.randrange(3), *slots) if dice.random() < 0.2 else [click]
        await client.do(*(m.Click(0, client.state_id, *each) for each in clicks))
        assert totals() == before
