"""Text components, as JSON or NBT, rendered to the plain text that a player would read."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

MAX_LENGTH = 32767
_MAX_DEPTH = 64
_MAX_ARGUMENTS = 8
_MAX_PARTS = 20_000  # a translation can repeat its arguments, so parts can grow exponentially

_PLACEHOLDER = re.compile(r"%(?:([1-9]\d{0,3})\$)?[sd]|%%")
_LEGACY_CODE = re.compile("§.?", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


def render(component: Any, language: Mapping[str, str]) -> str:
    """The text of a component, given as a JSON string or parsed. See `render_parsed`."""
    return render_parsed(
        from_json(component) if isinstance(component, str) else component, language
    )


def render_parsed(component: Any, language: Mapping[str, str]) -> str:
    """The text of parsed JSON or NBT, without formatting and cut to `MAX_LENGTH`. Never raises.

    Here a str is literal text, even if a player made it look like JSON.
    """
    renderer = _Renderer(language)
    renderer.add(component, 0)
    text = _LEGACY_CODE.sub("", "".join(renderer.pieces)[:MAX_LENGTH])
    return _SURROGATE.sub("\ufffd", text)  # half a pair could not be written as UTF-8 later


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
    def __init__(self, language: Mapping[str, str]) -> None:
        self.pieces: list[str] = []
        self._language = language
        self._room = MAX_LENGTH
        self._parts = _MAX_PARTS

    @property
    def _full(self) -> bool:
        return self._room <= 0 or self._parts <= 0

    def add(self, component: Any, depth: int) -> None:
        self._parts -= 1
        if self._full or depth > _MAX_DEPTH or component is None:
            return
        if isinstance(component, Mapping):
            self._add_content(component, depth + 1)
            self.add(component.get("extra"), depth + 1)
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
        self._room -= len(text)
