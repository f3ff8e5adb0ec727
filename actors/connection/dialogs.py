"""Reading a server's dialog as a `Prompt`, and working out what pressing a button does."""

import re
from collections.abc import Mapping
from typing import Any

import attrs

from actors.connection.errors import BadInput
from actors.connection.state import Prompt, PromptField
from actors.events import one_line
from actors.protocol.messages import AcceptCodeOfConduct, DialogAnswer, Message, ShowDialog
from actors.protocol.nbt import Byte, Float
from actors.protocol.text import render

LONGEST_TEXT = 4000
LONGEST_LABEL = 100
MOST_PARTS = 64
_DEFAULT_TEXT_LENGTH = 32

Value = str | bool | float
Nbt = Mapping[str, Any]
Effect = Message | str | None
"""A message to send, a `ShowDialog` to open, a command to run, or nothing but closing."""


class Conduct:
    def __init__(self, text: str) -> None:
        text = one_line(render(text, {}), LONGEST_TEXT)
        self.prompt = Prompt("Code of conduct", text, (), ("Accept",))

    def press(self, button: str | None, values: Mapping[str, Value]) -> Effect:
        _button_index(self.prompt, button)
        _check_keys(self.prompt, values)
        return AcceptCodeOfConduct()


class Dialog:
    """Whatever is missing or of the wrong type in the server's NBT reads as empty."""

    def __init__(self, dialog: Nbt, language: Mapping[str, str]) -> None:
        self._language = language
        self._inputs = _compounds(dialog.get("inputs"))
        self._buttons = [
            button
            for key in ("action", "yes", "no", "actions", "exit_action")
            for button in _compounds(dialog.get(key))
        ] or [{"label": "Ok"}]
        body = " ".join(self._paragraph(part) for part in _listed(dialog.get("body")))
        self.prompt = Prompt(
            title=self._label(dialog.get("title")),
            text=one_line(body.strip(), LONGEST_TEXT),
            fields=tuple(self._field(control) for control in self._inputs),
            buttons=_distinct([self._label(button.get("label")) for button in self._buttons]),
        )

    def press(self, button: str | None, values: Mapping[str, Value]) -> Effect:
        """Raises `BodyError` for a button or value that the dialog does not have."""
        action = _compound(self._buttons[_button_index(self.prompt, button)].get("action"))
        _check_keys(self.prompt, values)
        filled = [
            _fill(control, field, values.get(field.key))
            for control, field in zip(self._inputs, self.prompt.fields, strict=True)
        ]
        match _type(action):
            case "custom":
                return DialogAnswer(str(action.get("id")), action.get("payload"))
            case "dynamic/custom":
                tags = {entry.key: entry.tag for entry in filled}
                return DialogAnswer(
                    str(action.get("id")), {**_compound(action.get("additions")), **tags}
                )
            case "run_command":
                return str(action.get("command", ""))
            case "dynamic/run_command":
                words = {entry.key: entry.word for entry in filled}
                template = str(action.get("template", ""))
                return re.sub(r"\$\((\w+)\)", lambda key: words.get(key[1], ""), template)
            case "show_dialog":
                return ShowDialog(action.get("dialog", {}))
        return None

    def _label(self, component: Any) -> str:
        return one_line(render(component, self._language), LONGEST_LABEL)

    def _paragraph(self, part: Any) -> str:
        part = _compound(part).get("description", part)
        return render(_compound(part).get("contents", part), self._language)[:LONGEST_TEXT]

    def _field(self, control: Nbt) -> PromptField:
        key, kind = self._label(control.get("key")), one_line(_type(control), LONGEST_LABEL)
        field = PromptField(key, self._label(control.get("label")), kind, "")
        initial = control.get("initial")
        if kind == "boolean":
            return attrs.evolve(field, initial=bool(initial))
        if kind == "number_range":
            low, high = sorted(_number(control.get(end), 0.0) for end in ("start", "end"))
            return attrs.evolve(
                field, initial=_number(initial, (low + high) / 2), range=(low, high)
            )
        if kind == "single_option":
            options = _listed(control.get("options"))
            ids = [one_line(_option_id(option), LONGEST_LABEL) for option in options]
            marked = [id for id, o in zip(ids, options, strict=True) if _compound(o).get("initial")]
            return attrs.evolve(field, initial=[*marked, *ids, ""][0], options=tuple(ids))
        return attrs.evolve(field, initial=one_line(str(initial or "")))


@attrs.frozen
class _Filled:
    """One input's value, as NBT and as it reads in a command."""

    key: str
    tag: Any
    word: str


def _fill(control: Nbt, field: PromptField, given: Value | None) -> _Filled:
    # Errors do not quote the value, which is often a password.
    value = field.initial if given is None else given
    if field.kind == "boolean":
        if not isinstance(value, bool):
            raise BadInput(f"the field {field.key!r} takes true or false")
        word = control.get("on_true", "true") if value else control.get("on_false", "false")
        return _Filled(field.key, Byte(value), str(word))
    if field.range is not None:
        low, high = field.range
        if isinstance(value, str | bool) or not low <= value <= high:
            raise BadInput(f"the field {field.key!r} takes a number from {low:g} to {high:g}")
        return _Filled(field.key, Float(value), str(float(value)).removesuffix(".0"))
    if field.kind == "single_option":
        if value not in field.options:
            raise BadInput(f"the field {field.key!r} takes one of {list(field.options)}")
        return _Filled(field.key, value, str(value))
    longest = _number(control.get("max_length"), _DEFAULT_TEXT_LENGTH)
    if not isinstance(value, str) or len(value) > longest:
        raise BadInput(f"the field {field.key!r} takes text of at most {longest:g} characters")
    return _Filled(field.key, value, re.sub(r"""["'\\]""", r"\\\g<0>", value))


def _button_index(prompt: Prompt, button: str | None) -> int:
    if button is None and len(prompt.buttons) == 1:
        return 0
    for index, label in enumerate(prompt.buttons):
        if button is not None and label.strip().casefold() == button.strip().casefold():
            return index
    problem = "name a button" if button is None else f"there is no button {button[:80]!r}"
    raise BadInput(f"{problem}; the prompt has {list(prompt.buttons)}")


def _check_keys(prompt: Prompt, values: Mapping[str, Value]) -> None:
    keys = [field.key for field in prompt.fields]
    for key in values:
        if key not in keys:
            raise BadInput(f"there is no field {key[:80]!r}; the prompt has {keys}")


def _distinct(labels: list[str]) -> tuple[str, ...]:
    """Buttons are pressed by label, so equal labels are numbered."""
    folded = [label.strip().casefold() for label in labels]
    return tuple(
        label if folded.count(fold) == 1 else f"{label} ({number})"
        for number, (label, fold) in enumerate(zip(labels, folded, strict=True), 1)
    )


def _listed(value: Any) -> list[Any]:
    """A list of one may be written as its element."""
    if value is None:
        return []
    return value[:MOST_PARTS] if isinstance(value, list) else [value]


def _compound(value: Any) -> Nbt:
    return value if isinstance(value, Mapping) else {}


def _compounds(value: Any) -> list[Nbt]:
    return [element for element in _listed(value) if isinstance(element, Mapping)]


def _type(compound: Nbt) -> str:
    return str(compound.get("type", "")).removeprefix("minecraft:")


def _number(value: Any, default: float) -> float:
    return float(value) if isinstance(value, int | float) else default


def _option_id(option: Any) -> str:
    return str(option.get("id", option.get("", "")) if isinstance(option, Mapping) else option)
