"""Text components, as JSON or NBT, rendered to the plain text that a player would read."""

import json
import re
import struct
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any
from uuid import UUID

import attrs

MAX_LENGTH = 32767
MOST_SPANS, LONGEST_CLICK, LONGEST_HOVER = 64, 256, 256
_MAX_DEPTH = 64
_MAX_ARGUMENTS = 8
_MAX_PARTS = 20_000  # a translation can repeat its arguments, so parts can grow exponentially

_PLACEHOLDER = re.compile(r"%(?:([1-9]\d{0,3})\$)?[sd]|%%")
_LEGACY_CODE = re.compile("§.?", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


@attrs.frozen
class Span:
    """A stretch of text, with what clicking it does and what hovering over it shows."""

    text: str
    command: str = ""
    runs: bool = False
    """A click sends `command`, instead of putting it in the chat box."""
    hover: str = ""
    entity: UUID | None = None


def render(component: Any, language: Mapping[str, str], most: int = MAX_LENGTH) -> str:
    """The text of a component, given as a JSON string or parsed. See `render_parsed`."""
    return render_parsed(
        from_json(component) if isinstance(component, str) else component, language, most
    )


def render_parsed(component: Any, language: Mapping[str, str], most: int = MAX_LENGTH) -> str:
    """The text of parsed JSON or NBT, without formatting and cut to `most`. Never raises.

    Here a str is literal text, even if a player made it look like JSON.
    """
    # A gradient spends a few parts, or 14 characters of colour codes, on each letter.
    renderer = _Renderer(language, min(16 * most, MAX_LENGTH), min(4 * most, _MAX_PARTS))
    renderer.add(component, 0)
    return _plain("".join(renderer.pieces))[:most]


def spans_of(component: Any, language: Mapping[str, str]) -> tuple[Span, ...]:
    """`render_parsed` in parts, or none if no part has a click or a hover. Never raises.

    What follows the first `MOST_SPANS` is one plain part. Overlong commands are dropped.
    """
    renderer = _Renderer(language)
    renderer.add(component, 0)
    pieces = (each for each in zip(renderer.pieces, renderer.styles, strict=True) if each[0])
    spans: list[Span] = []
    for _, run in groupby(pieces, lambda each: tuple(map(id, each[1]))):
        texts, styles = zip(*run, strict=True)
        spans.append(_span(_plain("".join(texts)), *styles[0]))
        if len(spans) == MOST_SPANS:
            break
    if all(span == Span(span.text) for span in spans):
        return ()
    whole, parts = _plain("".join(renderer.pieces)), "".join(span.text for span in spans)
    if not whole.startswith(parts):  # A colour code straddles two parts, or the text is cut.
        return ()
    return tuple(span for span in (*spans, Span(whole[len(parts) :])) if span.text)


def component_of(spans: Sequence[Span], *, snake_case: bool) -> dict[str, Any]:
    """The reverse of `spans_of`. Events are spelt in snake case from 1.21.5."""
    click, hover = ("click_event", "hover_event") if snake_case else ("clickEvent", "hoverEvent")
    parts = []
    for span in spans:
        part: dict[str, Any] = {"text": span.text}
        if span.command:
            action = "run_command" if span.runs else "suggest_command"
            part[click] = {"action": action, "command" if snake_case else "value": span.command}
        if span.entity and snake_case:
            part[hover] = {"action": "show_entity", "id": "player", "uuid": str(span.entity)}
        elif span.entity:
            contents = {"type": "player", "id": str(span.entity)}
            part[hover] = {"action": "show_entity", "contents": contents}
        elif span.hover:
            part[hover] = {"action": "show_text", "value" if snake_case else "contents": span.hover}
        parts.append(part)
    return {"text": "", "extra": parts}


def _plain(text: str) -> str:
    text = _LEGACY_CODE.sub("", text[:MAX_LENGTH])
    return _SURROGATE.sub("\ufffd", text)  # half a pair could not be written as UTF-8 later


def _span(text: str, click: Any, hover: Any) -> Span:
    click, hover = (each if isinstance(each, Mapping) else {} for each in (click, hover))
    action, command = click.get("action"), click.get("command", click.get("value"))
    is_command = action in ("run_command", "suggest_command") and isinstance(command, str)
    if not is_command or len(command) > LONGEST_CLICK:
        command = ""
    span = Span(text, _SURROGATE.sub("\ufffd", command), bool(command) and action == "run_command")
    contents = hover.get("contents", hover.get("value"))
    if hover.get("action") == "show_text":
        renderer = _Renderer({}, LONGEST_HOVER, LONGEST_HOVER)
        renderer.add(contents, 0)
        return attrs.evolve(span, hover=_plain("".join(renderer.pieces))[:LONGEST_HOVER])
    if hover.get("action") == "show_entity":
        uuid = contents.get("id") if isinstance(contents, Mapping) else hover.get("uuid")
        return attrs.evolve(span, entity=_uuid(uuid))
    return span


def _uuid(value: Any) -> UUID | None:
    """From its text, or from four signed integers."""
    try:
        if isinstance(value, str):
            return UUID(value)
        return UUID(bytes=struct.pack(">4i", *value[:5]))
    except (ValueError, TypeError, KeyError, struct.error):
        return None


def from_json(source: str) -> Any:
    """The component in a JSON string. Servers also send bare text, which stands for itself."""
    try:
        component = json.loads(source)
    except (ValueError, RecursionError):
        return source
    return component if isinstance(component, str | list | dict) else source


def translation_key(component: Any) -> str | None:
    key = _leading(component).get("translate")
    return key if isinstance(key, str) else None


def translation_arguments(component: Any, language: Mapping[str, str]) -> tuple[str, ...]:
    arguments = _leading(component).get("with")
    if not isinstance(arguments, list):
        return ()
    return tuple(render_parsed(each, language) for each in arguments[:_MAX_ARGUMENTS])


def _leading(component: Any) -> Mapping[str, Any]:
    """A command's failure comes inside an empty component that colours it red."""
    for _ in range(_MAX_DEPTH):
        if not isinstance(component, Mapping):
            break
        extra = component.get("extra")
        if component.get("text") != "" or not (isinstance(extra, list) and extra):
            return component
        component = extra[0]
    return {}


def translated(key: str, text: str, language: Mapping[str, str]) -> dict[str, Any]:
    """The component with this translation key that renders as `text`, as far as one does."""
    literals = _PLACEHOLDER.split(language.get(key, key))[::2]
    match = re.fullmatch("(.*?)".join(map(re.escape, literals)), text, re.DOTALL)
    if match and match.groups():
        return {"translate": key, "with": list(match.groups())}
    return {"translate": key} if key in language else {"translate": key, "fallback": text}


class _Renderer:
    def __init__(
        self, language: Mapping[str, str], room: int = MAX_LENGTH, parts: int = _MAX_PARTS
    ) -> None:
        self.pieces: list[str] = []
        self.styles: list[tuple[Any, Any]] = []
        """The click and hover event of each piece."""
        self._style: tuple[Any, Any] = (None, None)
        self._language = language
        self._room = room
        self._parts = parts

    @property
    def _full(self) -> bool:
        return self._room <= 0 or self._parts <= 0

    def add(self, component: Any, depth: int) -> None:
        self._parts -= 1
        if self._full or depth > _MAX_DEPTH or component is None:
            return
        if isinstance(component, Mapping):
            outer = click, hover = self._style
            self._style = (
                component.get("click_event", component.get("clickEvent", click)),
                component.get("hover_event", component.get("hoverEvent", hover)),
            )
            self._add_content(component, depth + 1)
            self.add(component.get("extra"), depth + 1)
            self._style = outer
        elif isinstance(component, list | tuple):
            for part in component[: self._parts]:
                if not self._full:
                    self.add(part, depth + 1)
        else:
            self._emit(json.dumps(component) if isinstance(component, bool) else str(component))

    def _add_content(self, component: Mapping[str, Any], depth: int) -> None:
        key = component.get("translate", component.get("keybind"))
        if "text" in component:
            self.add(component["text"], depth)
        elif isinstance(key, str):
            fallback, arguments = component.get("fallback"), component.get("with")
            template = self._language.get(key, fallback if isinstance(fallback, str) else key)
            self._add_template(template, arguments if isinstance(arguments, list) else [], depth)
        else:
            # NBT lists hold one type, so mixed elements come wrapped under an empty key.
            self.add(component.get("", component.get("selector")), depth)

    def _add_template(self, template: str, arguments: Sequence[Any], depth: int) -> None:
        done = unnumbered = 0
        for match in _PLACEHOLDER.finditer(template):
            if self._full:
                return
            self._emit(template[done : match.start()])
            done = match.end()
            if match[0] == "%%":
                self._emit("%")
                continue
            index = int(match[1]) - 1 if match[1] else unnumbered
            unnumbered += not match[1]
            self.add(arguments[index] if index < len(arguments) else match[0], depth)
        self._emit(template[done:])

    def _emit(self, text: str) -> None:
        self.pieces.append(text)
        self.styles.append(self._style)
        self._room -= len(text)
