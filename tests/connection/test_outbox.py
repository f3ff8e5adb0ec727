from actors.connection import Outbox
from actors.protocol import messages as m


def test_no_slot_is_chosen_in_the_tick_of_leaving_a_bed():
    sent = []
    outbox = Outbox(sent.append)
    outbox.send(m.LeaveBed(1))
    outbox.send(m.SelectHotbar(3))
    for _ in range(2):
        outbox.begin_tick()
        outbox.end_tick(moving=False)
    assert sent == [m.LeaveBed(1), m.TickEnd(), m.SelectHotbar(3), m.TickEnd()]
