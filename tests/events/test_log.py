from actors.events import KEPT, EventLog, Kind


def test_the_oldest_unread_events_are_dropped_and_counted():
    log = EventLog()
    log.mark_read([log.add(Kind.CHAT, "read")])
    for number in range(KEPT + 3):
        log.add(Kind.SYSTEM, str(number))
    assert (log.dropped, len(log.unread()), log.unread()[0].text) == (3, KEPT, "3")


def test_reading_one_kind_leaves_the_others_unread():
    log = EventLog()
    log.add(Kind.CHAT, "hello")
    log.add(Kind.DAMAGE, "ouch")
    log.add(Kind.CHAT, "my own", own=True)
    log.mark_read(log.unread([Kind.CHAT]))
    assert [event.text for event in log.unread()] == ["ouch"]
    assert len(log.recent([Kind.CHAT])) == 2


def test_text_cannot_start_a_line_of_its_own():
    event = EventLog().add(Kind.CHAT, "a\nb\u2028c\u202e" + "x" * 900, who="Eve\r")
    assert event.text.startswith("a b c x") and len(event.text) == 500
    assert event.who == "Eve "
