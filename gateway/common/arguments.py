"""An attrs class of arguments is the one source of a schema, its validation and its reference."""

import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar, get_args

import attrs

import actors
from actors import BodyError, Reason
from gateway.common.quoting import quoted
from gateway.common.values import (
    MOST_KEYS,
    Answers,
    BadValue,
    Counts,
    Document,
    Objects,
    Patch,
    Strings,
    did_you_mean,
    near_matches,
    structure,
)

Arguments = TypeVar("Arguments")
Value = TypeVar("Value")

_TYPO_LIKENESS = 0.7
_JSON_TYPES = types.MappingProxyType(
    {
        float: "number",
        int: "number",
        bool: "boolean",
        str: "string",
        Document: "string",
        object: "any",
        Answers: "object",
        Counts: "object",
        Patch: "object",
        Strings: "array",
        Objects: "array",
    }
)
_ITEM_TYPES = types.MappingProxyType[Any, str]({Strings: "string", Objects: "object"})


class BadArgument(BodyError):
    reason = Reason.BAD_ARGUMENT
    hint = "correct the arguments and call again"


@attrs.frozen
class Rules:
    about: str
    choices: tuple[str, ...]
    clamp: tuple[int, int] | None
    within: tuple[float, float] | None
    key: str | None
    true_means: str | None
    also: tuple[str, ...]


def argument(
    about: str = "",
    default: Any = None,
    *,
    required: bool = False,
    choices: Sequence[str] = (),
    clamp: tuple[int, int] | None = None,
    within: tuple[float, float] | None = None,
    key: str | None = None,
    true_means: str | None = None,
    also: tuple[str, ...] = (),
) -> Any:
    """A field. A number outside `clamp` is moved into it; one outside `within` is refused.

    Its JSON name is `key`, or else its own name in camel case. The model reads `about` in every
    conversation, so leave it out where the name says enough. With `true_means`, true stands for
    that choice and false for none. `also` are unlisted names that models give it by mistake.
    """
    rules = Rules(about, tuple(choices), clamp, within, key, true_means, also)
    return attrs.field(default=attrs.NOTHING if required else default, metadata={Rules: rules})


@attrs.frozen
class Parameter:
    """One field, as the outside sees it."""

    attribute: str
    key: str
    kind: Any
    required: bool
    default: Any
    rules: Rules

    @property
    def json_type(self) -> str:
        return _JSON_TYPES[self.kind]

    def read(self, given: object) -> Any:
        """The value, not yet clamped. Raises `BadArgument`."""
        if self.rules.true_means and isinstance(given, bool | str):
            with suppress(BadValue):
                return self.rules.true_means if structure(given, bool) else self.default
        try:
            return self._checked(structure(given, self.kind))
        except BadValue as error:
            raise BadArgument(f'"{self.key}" {error}') from None

    def _checked(self, value: Any) -> Any:
        if self.rules.choices:
            return _choice(value, self.rules.choices)
        if (within := self.rules.within) and not within[0] <= value <= within[1]:
            raise BadValue(f"must be from {within[0]} to {within[1]}, not {value:.10g}")
        if self.kind is str and not self.required:
            # Some models fill every optional string with "".
            return value.strip() or self.default
        return value


def parameters(arguments: type) -> tuple[Parameter, ...]:
    return tuple(map(_parameter, attrs.fields(arguments)))


def schema(arguments: type) -> dict[str, Any]:
    """Only the plainest JSON Schema: one keyword that a client dislikes can cost every tool."""
    declared = parameters(arguments)
    required = [each.key for each in declared if each.required]
    properties = {each.key: _property(each) for each in declared}
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def parse(
    arguments: type[Arguments],
    given: Mapping[str, object],
    notes: list[str],
    clamped: dict[str, float],
) -> Arguments:
    """Adds to `notes` what was not taken as given, and to `clamped` the numbers as they were asked.

    Raises `BadArgument`.
    """
    declared, values = parameters(arguments), {}
    for each in declared:
        for typed in each.rules.also:
            given = renamed(given, typed, each.key)
    notes += _ignored(given, [each.key for each in declared])
    for each in declared:
        if each.key in given:
            values[each.attribute] = clamp(each, each.read(given[each.key]), notes, clamped)
        elif each.required:
            choices = ", ".join(each.rules.choices or ())
            raise missing(each.key, choices and f"it is one of {choices}")
    return arguments(**values)


def renamed(given: Mapping[str, object], typed: str, meant: str) -> Mapping[str, object]:
    """`given` with the key `typed` called `meant`, unless that is given too."""
    if meant in given:
        return given
    return {meant if key == typed else key: value for key, value in given.items()}


@attrs.frozen
class Reading:
    """The arguments that one mode of a tool reads."""

    mode: str
    keys: str
    """With spaces between. "x" stands for a whole point, and "a|b" for either but not both."""


def by_action(**keys: str) -> Callable[[Any], Reading]:
    """For a tool with an `action`: what each reads besides."""
    return lambda arguments: Reading(arguments.action, f"action {keys[arguments.action]}")


def check_read(arguments: Any, reading: Reading) -> None:
    """Raises `BadArgument` for one that would be ignored. A default asks for nothing."""

    declared = parameters(type(arguments))
    has_point = any(each.key == "z" for each in declared)

    def spelt(keys: Sequence[str], joint: str = ", ") -> str:
        return joint.join('"x", "y", "z"' if has_point and k == "x" else f'"{k}"' for k in keys)

    given = [
        each.key
        for each in declared
        if getattr(arguments, each.attribute) not in (each.default, "")
        and not (has_point and each.key in ("y", "z"))
    ]
    groups = [group.split("|") for group in reading.keys.split()]
    read = [key for group in groups for key in group]
    if unread := [key for key in given if key not in read]:
        raise BadArgument(f"{reading.mode} does not take {spelt(unread)}; it takes {spelt(read)}")
    for group in groups:
        if len(both := [key for key in group if key in given]) > 1:
            raise BadArgument(f"{reading.mode} takes {spelt(both, ' or ')}, not both")


def _ignored(given: Mapping[str, object], known: Sequence[str]) -> list[str]:
    """An unknown argument is tolerated, but the call then does not do what its caller meant."""
    notes = list(typos(given, known).values())
    unknown = [key for key in islice(given, MOST_KEYS) if key not in known]
    if others := [key for key in unknown if not typos({key: None}, known)][:5]:
        listed = ", ".join(quoted(key, 40) for key in others)
        notes.append(f"ignored {listed}; the arguments are {', '.join(known) or 'none'}")
    return notes


def typos(given: Mapping[str, object], known: Sequence[str]) -> dict[str, str]:
    """A note for each known key that seems to be misspelt. Other unknown keys are tolerated."""
    absent = [key for key in known if key not in given]
    return {
        near[0]: f'{quoted(key, 40)} was ignored; did you mean "{near[0]}"?'
        for key in islice(given, MOST_KEYS)
        if key not in known and (near := near_matches(key, absent, _TYPO_LIKENESS))
    }


def missing(key: str, purpose: str = "") -> BadArgument:
    return BadArgument(f'"{key}" is missing{f"; {purpose}" if purpose else ""}')


def needed(key: str, value: Value | None, purpose: str = "") -> Value:
    """Raises `BadArgument` if it was left out or is blank."""
    if value is None or (isinstance(value, str) and not value.strip()):
        raise missing(key, purpose)
    return value


@contextmanager
def naming(key: str) -> Iterator[None]:
    """Blame this argument for a name that the game turns out not to have."""
    try:
        yield
    except actors.UnknownName as error:  # Named late, because it brings numpy.
        raise BadArgument(f'"{key}": {error}', reason=Reason.UNKNOWN_NAME) from None


def _parameter(field: "attrs.Attribute[Any]") -> Parameter:
    rules: Rules = field.metadata[Rules]
    first, *others = field.name.split("_")
    key = rules.key or first + "".join(map(str.title, others))
    kind = get_args(field.type)[0] if isinstance(field.type, types.UnionType) else field.type
    required = field.default is attrs.NOTHING
    return Parameter(field.name, key, kind, required, None if required else field.default, rules)


def _property(parameter: Parameter) -> dict[str, Any]:
    keywords = {
        "type": parameter.kind is not object and parameter.json_type,
        "items": {"type": _ITEM_TYPES[parameter.kind]} if parameter.kind in _ITEM_TYPES else None,
        "enum": list(parameter.rules.choices),
        "default": parameter.default,
        "description": parameter.rules.about,
    }
    return {keyword: value for keyword, value in keywords.items() if value}


def _choice(typed: str, choices: Sequence[str]) -> str:
    def bare(name: str) -> str:
        return name.strip().lower().replace("-", "").replace("_", "")

    for choice in choices:
        if bare(choice) == bare(typed):
            return choice
    raise BadValue(
        f"must be one of {', '.join(choices)}, not {quoted(typed, 40)}"
        + did_you_mean(typed, choices)
    )


def clamp(parameter: Parameter, value: Any, notes: list[str], clamped: dict[str, float]) -> Any:
    if parameter.rules.clamp is None:
        return value
    least, most = parameter.rules.clamp
    allowed = min(max(value, least), most)
    if allowed != value:
        clamped[parameter.key] = value
        notes.append(f'"{parameter.key}" was clamped from {value:.10g} to {allowed}')
    return allowed
