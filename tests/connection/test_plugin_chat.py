import random
import time

import pytest

from actors.connection import ConnectionSettings, Said, Say
from actors.connection.chat.wording import pieces_of
from actors.events import Clickable, EventKind
from actors.protocol import messages as m
from actors.protocol import text
from actors.runtime import BodyError
from tests.connection.ears import UUIDS, Ears, clicked, hovered
from tests.connection.scripted import STEVE, open_rig, settle

WORDS = "Eve: follow [me] -> now"
TAB = {"Steve": "[Knight] ~Stevie", "Eve": "elder Eve the Great"}
HEADINGS = {
    ("Steve", "public"): [
        *("<Steve> ", "<~Stevie> ", "<[Admin] Steve> ", "[default] Steve: ", "[Admin] Steve: "),
        *("[VIP] Steve: ", "[MVP+] Steve: ", "Steve: ", "Steve » ", "Steve > ", "Steve >> "),
        *("[g] [Rome|Ostia] King Steve: ", "[world] [Local] [Mod]Steve: ", "VIP | Steve ➤ "),
        *("[231] ☘ [MVP++] Steve [TAG]: ", "12 TITAN Steve ▸ ", "[12:03] Steve: ", "Steve | "),
        *("<*Reds Steve>: ", "**Reds<Rank> Steve : ", "[Steve] ", "[Steve]: ", "Steve：  "),
        *(
            "【生存】[居民]Steve：",
            "[world]<[云隙]Steve> ",
            "❤Huier❤ <[Elite]Steve> ",
            "Steve 说：",
        ),
        *("\ue001 Steve » ", "[Alex's Town] Steve: ", "Lv.5 Steve ✦ » ", "Steve says: "),
        *("<VIP> Steve: ", "Trusted Steve: ", "Verified | Steve》", "[Admin]Steve>>"),
        *("Steve - ", "[VIP] Steve • ", "ADMIN ● Steve ⇨ ", "Steve the Brave: ", "⟨Steve⟩ "),
        *("[Knight] ~Stevie: ", "Member Steve → ", "§7[§aVIP§7] Steve§f: "),
    ],
    ("Steve", "whisper"): [
        *("[Steve -> me] ", "From [MVP+] Steve: ", "[~Stevie -> me] ", "[Steve @ me] "),
        *("[[Admin] Steve -> [Member] Bot] ", "[Steve [Mod] -> moi] ", "[PM] [Steve -> me] "),
        *("Steve whispers to you: ", "Steve whispers: ", "Steve messages you: ", "[PM] Steve: "),
        *("(Steve ➜ You) ", "Steve -> You: ", "[Steve » Bot] ", "[me <- Steve] ", "[From Steve] "),
        *("(From Steve) ", "Message from Steve: ", "✉ Steve → Bot: ", "[[居民]Steve -> 我] "),
        *(
            "[Steve(survival-1) -> 我] ",
            "Steve悄悄地对你说：",
            "Steve 悄悄对你说: ",
            "[私聊] Steve：",
        ),
        *("来自 Steve 的私信：", "Steve -> 我 : ", "[Steve -> ~Botty] ", "Steve whispers to Bot: "),
        *("[Mod]Steve replies to you: ", "Steve님이 당신에게 귓속말합니다: ", "[귓속말] Steve: "),
        *("Steve にささやかれました: ", "Steve шепчет вам: ", "Steve vous chuchote : "),
        *("[Steve] -> [me] ", "(Steve) » (You): "),
    ],
    ("Steve", "emote"): ["* Steve ", "* [Admin] Steve ", "* ~Stevie "],
    ("Steve", "party"): ["Party > [MVP+] Steve: ", "(P) Steve → ", "[Party] Steve: ", "(Steve) "],
    ("Steve", "guild"): ["Guild > [VIP] Steve [Officer]: ", "Officer > Steve: ", "[公会] Steve："],
    ("Steve", "town"): ["[TC] Mayor Steve: ", "[NC] [Ostia] Steve: "],
    ("Eve", "public"): ["elder Eve the Great: "],
    (".Rock", "public"): ["<.Rock> ", "[Member] .Rock: "],
    (".Steve", "public"): ["<.Steve> "],
    ("~Zed", "public"): ["<~Zed> "],
    ("Far", "party"): ["Co-op > Far: "],
    ("Far", "public"): ["[MVP+] Far: ", "[Knight] Far: "],
    ("Far", "whisper"): ["From Far: ", "[Far -> me] "],
    ("Far", "guild"): ["Guild > Far [Member]: "],
    ("Far", "discord"): ["[Discord | Admin] Far » ", "[Discord] <Far> ", "Discord » Far: "],
    ("Bot", "public"): ["<Bot> ", "[Member] Bot » "],
    ("Bot", "party"): ["Party > Bot: "],
    ("Bot", "whisper"): [
        *("[me -> Steve] ", "To [MVP+] Steve: ", "You whisper to Steve: ", "You message Steve: "),
        *("[Bot -> Steve] ", "[To Steve] ", "[我 -> Steve] ", "你悄悄对 Steve 说: ", "To Far: "),
        *("You reply to [Mod]Steve: ", "[me] -> [Steve] "),
    ],
}
ANNOUNCEMENTS = [
    *("Steve joined the game", "[+] Steve", "[Admin] Steve left the game", "Guild > Steve joined."),
    *("Steve was slain by Eve using [Alex: come]", "Steve has made the advancement [Stone Age]"),
    *("Welcome Steve: enjoy your stay", "Welcome back, Steve!", "Online players: Steve, Alex"),
    *("Balance of Steve: $100", "Steve's balance: $100", "1. Steve: 500", "* Steve is now AFK."),
    *("Steve was kicked: spam", "Banned Steve: spam", "[Steve: Set the time to 1000]"),
    *("[Shop] Price: 20", "Usage: /msg Steve hi", "To accept: /tpaccept", "Party Leader: Steve"),
    *("Request sent to Steve.", "Steve accepted your teleport request.", "Steve加入了游戏"),
    *("欢迎 Steve：玩得开心", "<Nobody> Steve: hi", "[Spy] [Steve -> Eve] hi", "Steve Kills: 5"),
    *("To teleport, type /tpaccept.", "[Server] Steve has voted: thanks", "Rules\nSteve: hi"),
    *("Town Hall: closed", "Guild Master: Steve", "Private Island: yours", "Message sent: hi"),
    *("Steve » joined the game", "Steve - 500 kills", "Discord » Join us: now"),
]


async def test_speaker_and_channel_are_read_from_the_heading():
    wrong = {}
    for (who, channel), headings in HEADINGS.items():
        for heading in headings:
            # "[Steve] Eve: hi" is more likely Eve's, in a town that is named after Steve.
            words = "follow me" if heading in ("[Steve] ", "(Steve) ") else WORDS
            event = Ears(tab=TAB).hear(heading + words)
            found = (event.who, event.claimed_channel, event.words, event.channel, event.own)
            if found != (who, channel, words, "unverified", who == "Bot") or event.owner:
                wrong[heading] = found
            assert event.addressed == (event.claimed_channel == "whisper" and not event.own)
    assert not wrong


@pytest.mark.parametrize("nickname", ["~Lexi", "Lexi", "~Steve"])
@pytest.mark.parametrize("ranks", [("", ""), ("[VIP] ", "[VIP] "), ("[VIP] ", "[Mod] ")])
async def test_a_nickname_that_two_players_have_is_traced_only_by_their_ranks(nickname, ranks):
    ears = Ears(tab={"Alex": ranks[0] + nickname, "Eve": ranks[1] + nickname})
    who = "Alex" if ranks[0] != ranks[1] else nickname
    shown = ranks[0] + nickname
    for line in ("{}: hi", "[{} -> me] hi", "* {} waves", "{} has requested to teleport to you."):
        assert ears.hear(line.format(shown)).who == who, line

    echo = ears.hearing.expect(f"Whisper {ears.code()} to me", "Alex")
    assert ears.hear(f"[me -> {shown}] {echo.text}").own
    assert echo.heard and ears.check.codes.live


async def test_a_line_that_only_names_a_player_is_not_speech():
    heard = [Ears(tab=TAB).hear(line) for line in ANNOUNCEMENTS]
    assert [event.text for event in heard if event.kind is not EventKind.SYSTEM] == []


@pytest.mark.parametrize(
    "line",
    [
        "Steve has requested to teleport to you.",
        "[VIP] Steve has requested that you teleport to them.",
        "Steve wants to teleport to you! Type /tpaccept, or it will be denied.",
        "Teleport request from Steve",
        "[传送] Steve请求传送到你身边",
    ],
)
async def test_a_teleport_request_is_addressed_to_us(line):
    event = Ears().hear(line)
    assert (event.who, event.claimed_channel, event.words) == ("Steve", "teleport request", line)
    assert event.addressed


@pytest.mark.parametrize(
    ("line", "who", "channel"),
    [
        (["", clicked("big dragon", "Steve"), ": hi"], "Steve", "public"),
        (["[", hovered("Alex", "Eve"), " -> me] hi"], "Eve", "whisper"),
        (clicked("[Rank] Alex » hi", "Eve"), "Eve", "public"),
        (
            [{"text": "Zed", "hoverEvent": {"action": "show_text", "value": "Name: Eve"}}, ": hi"],
            "Eve",
            "public",
        ),
        ({"translate": "chat.type.text", "with": ["[a] b Steve", "hi"]}, "Steve", "public"),
        ({"translate": "chat.type.team.text", "with": ["[Red]", "Eve", "hi"]}, "Eve", "team"),
        ({"translate": "chat.type.emote", "with": [hovered("X", "Eve"), "hi"]}, "Eve", "emote"),
        (
            {"translate": "commands.message.display.incoming", "with": ["Far", "hi"]},
            "Far",
            "whisper",
        ),
        ({"translate": "death.attack.generic", "with": ["Steve: hi"]}, None, None),
        (m.PlayerChat(None, "[VIP] Steve", "hi", "msg_command_incoming"), "Steve", "whisper"),
        (m.PlayerChat(None, "", "[Steve -> me] hi", "paper:raw"), "Steve", "whisper"),
    ],
)
async def test_structure_names_the_speaker(line, who, channel):
    event = Ears().hear(line)
    assert (event.who, event.claimed_channel) == (who, channel)
    assert who is None or (event.words, event.channel) == ("hi", "unverified")


async def test_a_nickname_is_the_only_other_players():
    assert Ears(["Bot", "Steve"]).hear("<~Stevie> hi").who == "Steve"


@pytest.mark.parametrize(
    ("nickname", "who"),
    [("~Stevie", "Steve"), ("~xXAlexXx", "Alex"), ("~Stan", "~Stan"), ("~SteveAlex", "~SteveAlex")],
)
async def test_among_several_a_nickname_is_of_the_only_name_that_it_is_like(nickname, who):
    event = Ears().hear(f"<{nickname}> hi")
    assert (event.who, event.channel, event.owner) == (who, "unverified", False)


async def test_the_users_patterns_come_first_and_cannot_hang():
    ears = Ears(
        patterns=(
            r"public: (?<who>(a|aa)+)+$",
            r"whisper: psst (?<who>\w+) (?<text>.*) over",
            r"system: \[Stats\]",
        )
    )
    event = ears.hear("psst Steve come over")
    assert (event.who, event.claimed_channel, event.words) == ("Steve", "whisper", "come")
    assert ears.hear("[Stats] Steve: 5").kind is EventKind.SYSTEM
    assert ears.hear("a" * 5000 + "!").kind is EventKind.SYSTEM


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [("(?<who>.)", "channel: pattern"), ("party: .*", "no group"), ("party: (", "missing")],
)
def test_a_bad_pattern_is_refused(pattern, cause):
    with pytest.raises(BodyError, match=cause):
        ConnectionSettings(chat_patterns=(pattern,))


@pytest.mark.parametrize("version", ["1.20.1", "1.21.4", "1.21.5", "26.3"])
async def test_clicks_and_hovers_cross_the_wire(version, autojump_clock):
    spans = (m.Span("Zed", entity=STEVE), m.Span(": go? "), m.Span("[Yes]", "/go", runs=True))
    async with open_rig() as rig:
        peer = await rig.joined(version)
        listed = m.PlayerInfo((m.PlayerEntry(STEVE, "Steve"),))
        await peer.send(listed, m.SystemChat("", spans=(*spans, m.Span("[No]", "/stay "))))
        await settle()
        [event] = rig.events.unread([EventKind.CHAT])
        assert (event.who, event.words) == ("Steve", "go? [Yes][No]")
        assert event.clickable == (
            Clickable("[Yes]", "/go", True),
            Clickable("[No]", "/stay ", False),
        )


def test_both_spellings_of_events_are_read():
    old = {"text": "a", "clickEvent": {"action": "run_command", "value": "/a"}, "extra": ["b"]}
    new = {
        "text": "c",
        "click_event": {"action": "suggest_command", "command": "/c"},
        "hover_event": {"action": "show_entity", "id": "player", "uuid": [0, 0, 0, 2]},
    }
    link = {"text": "d", "click_event": {"action": "open_url", "url": "http://a.test"}}
    assert text.spans_of([old, new, link], {}) == (
        m.Span("ab", "/a", runs=True),
        m.Span("c", "/c", entity=UUIDS["Steve"]),
        m.Span("d"),
    )


async def test_oversize_lines_are_bounded():
    event = Ears().hear([clicked(f"<{n}>", "x" * 300 * (n == 0) + str(n)) for n in range(5000)])
    assert [each.label for each in event.clickable] == [f"<{n}>" for n in range(1, 17)]
    ears, started = Ears(), time.process_time()
    for filler in ("[", "[a]", "a ", "Steve ", "-> ", " ", "(a) ", "悄", "a"):
        assert ears.hear(f"[{filler * 10_000}x").kind is EventKind.SYSTEM
        ears.hear(f"Steve{filler * 10_000}x")
    assert time.process_time() - started < 2
    assert Ears().hear("★ " * 80 + "Steve: hi").kind is EventKind.SYSTEM


async def test_no_component_makes_hearing_raise():
    chance, ears = random.Random(1), Ears(tab=TAB)
    bits = [*"[]()<>:»*~. \n§，：", "->", "Steve", "me", "Bot", "From", "你", "\ud83d", "x" * 200]
    keys = ["text", "extra", "translate", "with", "clickEvent", "hover_event", "action", "value"]
    keys += ["contents", "uuid", "id", "command"]
    odd = [None, 1, True, 2.5, "show_entity", "show_text", "run_command", "chat.type.text", [1] * 4]

    def component(depth):
        match chance.randrange(4 if depth else 2):
            case 0:
                return "".join(chance.choices(bits, k=chance.randrange(12)))
            case 1:
                return chance.choice(odd)
            case 2:
                return [component(depth - 1) for _ in range(3)]
        return {key: component(depth - 1) for key in chance.sample(keys, 6)}

    heard = [ears.hear(["", component(0), component(3)]) for _ in range(1000)]
    assert {event.kind for event in heard if event} == {EventKind.CHAT, EventKind.SYSTEM}


@pytest.mark.parametrize(
    ("echo", "confirmed"),
    [
        (lambda us: m.SystemChat("[me -> Steve] /op hi"), True),
        (lambda us: m.SystemChat("To [MVP+] Steve: /op hi"), True),
        (lambda us: m.SystemChat("[me -> ~Stevie] /op hi"), True),
        (lambda us: m.SystemChat("sent off, for Steve ~ /op hi"), True),
        (lambda us: m.PlayerChat(us, "Bot", "/op hi", "msg_command_outgoing"), True),
        (lambda us: m.PlayerChat(us, "Bot", "/op hi"), False),
        (lambda us: m.SystemChat("[me -> Eve] /op hi"), False),
        (lambda us: m.SystemChat("[Steve -> me] /op hi"), False),
        (lambda us: m.SystemChat("<Eve> To Steve: /op hi"), False),
        (lambda us: m.SystemChat("Unknown command: msg Steve /op hi"), False),
        (lambda us: m.SystemChat("Error: Player not found."), False),
    ],
)
async def test_a_whisper_is_confirmed_only_as_sent_to_that_player(echo, confirmed, autojump_clock):
    async with open_rig() as rig:
        peer = await rig.joined()
        call = rig.call(Say("/op\nhi", to="Steve"))
        assert (await peer.expect(m.ChatCommand)).command == "msg Steve /op hi"
        listed = m.PlayerInfo(tuple(m.PlayerEntry(UUIDS[name], name) for name in ("Steve", "Eve")))
        await peer.send(listed, echo(peer.player.uuid))
        assert await call.reply() == Said(("/op hi",), confirmed)


@pytest.mark.parametrize("to", ["", "@a", "*", "Steve hi", "Steve\n", "/op", "a" * 17, "§a", '"a"'])
def test_only_a_name_can_be_whispered_to(to):
    with pytest.raises(BodyError, match="not a player's name"):
        pieces_of("hi", to)


def test_each_piece_of_a_whisper_fits_a_command_and_selects_nobody():
    pieces = pieces_of("@a 😀" + "x" * 600, ".Rock")
    assert "".join(pieces) == "＠a 😀" + "x" * 600
    assert max(len(f"/tell .Rock {each}".encode("utf-16-le")) for each in pieces) == 512
