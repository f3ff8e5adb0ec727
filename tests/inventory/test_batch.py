"""Which clicks a move takes, and what it expects of them."""

import attrs
import pytest

from actors import Stack, game_data
from actors.inventory.batch import Batch, all_fit, room_in
from actors.protocol.messages import ClickMode
from tests.support.bare_world import empty_world

ITEMS = game_data("1.21.11").items


def stack(count, name="dirt", custom_name=None):
    return attrs.evolve(Stack(ITEMS.named(name), count), custom_name=custom_name)


def batch_of(stacks):
    window = empty_world().slots.own
    for slot, each in stacks.items():
        window.slots[slot] = each
    return Batch(window)


def counts(batch):
    return {slot: each.count for slot, each in enumerate(batch.draft) if each}


def clicks(batch):
    return [(click.slot, click.mode) for click in batch.messages]


def test_a_slot_has_room_only_for_its_own_kind_and_up_to_a_full_stack():
    theres = None, stack(60), stack(64), stack(99), stack(1, "sand"), stack(1, "dirt", "Mine")
    assert [room_in(there, stack(1)) for there in theres] == [64, 4, 0, 0, 0, 0]
    assert room_in(stack(10, "ender_pearl"), stack(1, "ender_pearl")) == 6


@pytest.mark.parametrize(
    ("stacks", "slots", "fits"),
    [
        ([stack(4)], [stack(60)], True),
        ([stack(5)], [stack(60)], False),
        ([stack(68)], [stack(60), None], True),
        ([stack(69)], [stack(60), None], False),
        ([stack(1), stack(1, "sand")], [None], False),
        ([stack(1), stack(1, "sand")], [stack(1), stack(1), stack(1)], False),
    ],
)
def test_stacks_fit_by_topping_up_and_then_into_empty_slots(stacks, slots, fits):
    assert all_fit(stacks, slots) == fits


def test_a_shift_is_one_click_unless_it_must_go_by_the_cursor():
    quick, slow = (batch_of({9: stack(5)}) for _ in range(2))
    assert quick.shift(9, [10]) == slow.shift(9, [10], by_cursor=True) == 5
    assert clicks(quick) == [(9, ClickMode.QUICK_MOVE)]
    assert clicks(slow) == [(9, ClickMode.PICKUP), (10, ClickMode.PICKUP)]


def test_nothing_is_clicked_for_an_empty_source_or_a_full_target():
    batch = batch_of({9: stack(5), 10: stack(64)})
    assert (batch.shift(11, [12]), batch.shift(9, [10]), batch.move(11, 12, 1)) == (0, 0, 0)
    assert batch.messages == []


def test_spreading_and_gathering_say_how_many_went():
    batch = batch_of({9: stack(20), 11: stack(60), 12: stack(62)})
    assert batch.spread(9, [10, 11], 7) == 7
    assert counts(batch) == {9: 13, 10: 3, 11: 64, 12: 62}
    assert batch.spread(9, [11, 12], 9) == 2
    assert batch.gather([9, 10], 13, 20) == 14
    assert counts(batch) == {11: 64, 12: 64, 13: 14}


def test_a_result_tops_a_stack_up_while_all_of_it_fits():
    batch = batch_of({0: stack(4), 10: stack(58)})
    batch.take_result(0, [9, 10], times=3)
    assert counts(batch) == {0: 4, 9: 8, 10: 62}


def test_small_stacks_come_first_and_precious_ones_only_when_asked_for():
    named = stack(1, "dirt", "Mine")
    batch = batch_of({9: named, 10: stack(30), 11: stack(2), 12: stack(1, "sand")})
    assert batch.holding("dirt") == batch.holding_like(stack(1)) == [11, 10]
    assert batch.holding("dirt", precious=True) == [11, 10, 9]
    assert batch.holding_like(named) == [9]
