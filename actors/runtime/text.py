"""Showing other people's text so that it cannot pass for our own."""

import json
import re
import unicodedata

LONGEST_TEXT = 500
_LONGEST_FLAG = 8

# Not what is unassigned, which may be an emoji that is newer than the tables.
_HIDDEN = r"[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{Noncharacter_Code_Point}\U000e0000-\U000e007f]"
# Joiners bind emoji and the letters of some scripts. Tags spell a region's flag, or else hide text.
_JOINER = r"(?<=[^\x00-\x7f\p{Cf}\p{Z}])[\u200c\u200d]"
_FLAG = r"\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰғɢʜɪᴊᴋʟᴍɴᴏᴘǫʀꜱѕᴛᴜᴠᴡʏᴢ", "abcdeffghijklmnopqrsstuvwyz")
_QUOTATION = re.compile(r'"(?:[^"\\]|\\.)*(?P<end>"|\\?$)')


def visible(text: str) -> str:
    """`text` with a space for whatever could start a new line or hide characters."""
    if text.isprintable():
        return text
    import regex  # Not before it is needed: the greeting must be quick.

    return regex.sub(f"({_JOINER}|{_FLAG})|{_HIDDEN}", lambda found: found[1] or " ", text)


def is_visible(text: str) -> bool:
    """As `str.isprintable`, but for every emoji too."""
    return visible(text) == text


def plain_letters(text: str) -> str:
    """`text` without case or fancy letters, to compare what a server shows with what is typed."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_SMALL_CAPITALS)


def whole_characters(text: str, most: int) -> str:
    """At most that many code points of its start, not ending inside an emoji or before an accent.

    Only a character that is itself longer than that is cut.
    """
    if len(text) <= most:
        return text
    import regex

    starts = [each.start() for each in regex.finditer(r"\X", text[: most + 1])]
    return text[: starts[-1] or most]


def one_line(text: str, limit: int = LONGEST_TEXT) -> str:
    """`visible`, and cut to `limit`."""
    shown = visible(text[: limit + _LONGEST_FLAG])
    return shown if len(shown) <= limit else whole_characters(shown, limit - 1) + "…"


def quoted(text: str, limit: int = LONGEST_TEXT) -> str:
    """A stranger's words, in quotes that they cannot close. The caller says whose they are."""
    return json.dumps(one_line(text, limit), ensure_ascii=False)


def shortened(text: str, limit: int = LONGEST_TEXT) -> str:
    """`one_line` for our own text with `quoted` words in it: a cut leaves no quotes open."""
    shown = visible(text[: limit + _LONGEST_FLAG])
    if len(shown) <= limit:
        return shown
    head = whole_characters(shown, limit - 2)
    for quotation in _QUOTATION.finditer(head):
        if quotation["end"] != '"':
            return head[: quotation.start("end")] + '…"'
    return head + "…"
