"""What the tools of the workshop share: where to work, and lists of items."""

from collections import Counter
from collections.abc import Mapping

from actors import Stack
from actors.workshop import Site
from gateway.calls.tool import Result
from gateway.common.quoting import one_line, quoted, word
from gateway.tools.shared.places import Located

FARTHEST = 32
_LONGEST_NAME, _LONGEST_LORE = 60, 160
_MOST_EFFECTS, _MOST_KINDS = 6, 27


def site_of(arguments: Located, radius: int, *, place: bool = False) -> Site:
    return Site(arguments.point.cell if arguments.point else None, radius, place)


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {word(name)}" for name, count in counts.items()) or "nothing"


def enchantments_of(stack: Stack) -> dict[str, int]:
    return dict(stack.all_enchantments)


def marks_of(stack: Stack) -> Result:
    """What sets it apart from a new one, but for wear. Players and servers wrote the texts."""
    book, use = stack.book, stack.components.consumable
    effects = (*stack.effects, *(use.effects if use else ()))[:_MOST_EFFECTS]
    lore = " / ".join(filter(None, map(str.strip, stack.lore)))
    marks = {
        "enchantments": enchantments_of(stack),
        "trim": stack.trim and " ".join(map(word, stack.trim)),
        "layers": [" ".join(map(word, layer)) for layer in stack.layers[:_MOST_EFFECTS]],
        "playerGivenName": stack.custom_name,
        "itemName": stack.item_name,
        "potion": stack.potion,
        "effects": {effect.name: effect.level for effect in effects},
        "book": book and {"title": book.title, "author": book.author, "pages": len(book.pages)},
        "lore": one_line(lore, _LONGEST_LORE),
        "unbreakable": stack.components.unbreakable,
        "holds": _inside(stack),
    }
    return {key: value for key, value in marks.items() if value}


def mark_words(marks: Result) -> list[str]:
    words = [f"{word(name)} {level}" for name, level in marks.get("enchantments", {}).items()]
    words += [f"{marks['trim']} trim"] if "trim" in marks else []
    words += marks.get("layers", [])
    words += [f"of {word(marks['potion'])}"] if "potion" in marks else []
    words += [f"gives {word(name)} {level}" for name, level in marks.get("effects", {}).items()]
    for key, source in (("playerGivenName", "a player"), ("itemName", "the server")):
        words += [f"named by {source} {quoted(marks[key], _LONGEST_NAME)}"] if key in marks else []
    if (book := marks.get("book")) and book["title"] is not None:
        words.append(f"titled {quoted(book['title'], 40)} by {quoted(book['author'], 20)}")
    words += [f"{book['pages']} pages"] if book else []
    words += [f"with the lore {quoted(marks['lore'], _LONGEST_LORE)}"] if "lore" in marks else []
    words += ["unbreakable"] if "unbreakable" in marks else []
    return words + ([f"holds [{', '.join(marks['holds'])}]"] if "holds" in marks else [])


def _inside(holder: Stack) -> list[str]:
    kinds = Counter[str]()
    for stack in filter(None, holder.contents):
        kinds[word(stack.name) + aside(stack)] += stack.count
    more = [f"{len(kinds) - _MOST_KINDS} more"] if len(kinds) > _MOST_KINDS else []
    return [f"{count} {kind}" for kind, count in kinds.items()][:_MOST_KINDS] + more


def described(stack: Stack) -> str:
    """With what sets it apart from a new one."""
    marks, most = mark_words(marks_of(stack)), stack.traits.max_damage
    if stack.damage and most:
        marks.insert(len(enchantments_of(stack)), f"{most - stack.damage}/{most} uses")
    return listed({stack.name: stack.count}) + (f" ({', '.join(marks)})" if marks else "")


def aside(stack: Stack | None) -> str:
    """To follow its id in passing: its brew and the name that it shows, if it has either."""
    brew = f" of {word(stack.potion)}" if stack and stack.potion else ""
    name = stack and stack.shown_name
    return brew + (f" named {quoted(name, _LONGEST_NAME)}" if name else "")
