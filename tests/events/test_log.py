from actors.events import EVENTS_KEPT, EventKind, EventLog


def test_the_oldest_unread_events_are_dropped_and_counted():
    log = EventLog()
    log.mark_read([log.add(EventKind.CHAT, "read")])
    for number in range(EVENTS_KEPT + 3):
        log.add(EventKind.SYSTEM, str(number))
    assert (log.dropped, len(log.unread()), log.unread()[0].text) == (3, EVENTS_KEPT, "3")


def test_reading_one_kind_leaves_the_others_unread():
    log = EventLog()
    log.add(EventKind.CHAT, "hello")
    log.add(EventKind.DAMAGE, "ouch")
    log.add(EventKind.CHAT, "my own", own=True)
    log.mark_read(log.unread([EventKind.CHAT]))
    assert [event.text for event in log.unread()] == ["ouch"]
    assert len(log.recent([EventKind.CHAT])) == 2


def test_text_cannot_start_a_line_of_its_own():
    event = EventLog().add(EventKind.CHAT, "a\nb\u2028c\u202e" + "x" * 900, who="Eve\r")
    assert event.text.startswith("a b c x") and len(event.text) == 500
    assert event.who == "Eve "
