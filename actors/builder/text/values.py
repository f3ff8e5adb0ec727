"""Parameters, and whole-number arithmetic on them. Everything here raises ValueError."""

import ast
import functools
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, Self

import attrs

Values = Mapping[str, int | str]

NAME = r"[a-z][a-z0-9_]{0,39}"
_NUMBER = re.compile(r"-?\d{1,9}")
_WORD = re.compile(r"[\w:%,+]{1,200}")
_PARAMETER = re.compile(rf"({NAME}) ?= ?(\S+)(?: from (-?\d{{1,9}}) to (-?\d{{1,9}}))?")
_LONGEST_SUM, _LARGEST = 80, 10**9
_OPERATORS: Mapping[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
}


@attrs.frozen
class Parameter:
    name: str
    default: str
    limits: tuple[int, int] | None

    @classmethod
    def parse(cls, text: str) -> Self:
        if (match := _PARAMETER.fullmatch(text)) is None:
            raise ValueError(f'{text[:60]!r} is not a parameter like "width = 7 from 5 to 15"')
        return cls(match[1], match[2], (int(match[3]), int(match[4])) if match[3] else None)

    def value(self, given: str | None) -> int | str:
        text = self.default if given is None else given
        if not (self.limits or _NUMBER.fullmatch(self.default)):
            if not _WORD.fullmatch(text):
                raise ValueError(f"{self.name} is a word like {self.default}, not {text[:40]!r}")
            return text
        low, high = self.limits or (-_LARGEST, _LARGEST)
        if not (_NUMBER.fullmatch(text) and low <= int(text) <= high):
            limits = f" from {low} to {high}" if self.limits else ""
            raise ValueError(f"{self.name} is a whole number{limits}, not {text[:40]!r}")
        return int(text)

    def __str__(self) -> str:
        limits = " ({} to {})".format(*self.limits) if self.limits else ""
        return f"{self.name}={self.default}{limits}"


def filled_in(text: str, values: Values) -> str:
    """With each `{name}` or `{sum}` replaced."""

    def value(match: re.Match[str]) -> str:
        return str(values[match[1]] if match[1] in values else number(match[1], values))

    return re.sub(r"\{([^{}]*)\}", value, text)


def number(text: str, values: Values) -> int:
    if _NUMBER.fullmatch(text):
        return int(text)
    try:
        result = _evaluate(_tree(text[: _LONGEST_SUM + 1].strip()), values)
    except ZeroDivisionError:
        raise ValueError(f"{text!r} divides by zero") from None
    except SyntaxError:
        raise ValueError(f"{text[:40]!r} is not a whole number, nor a sum like width-1") from None
    if abs(result) >= _LARGEST:
        raise ValueError(f"{text!r} is too large")
    return result


@functools.lru_cache(256)
def _tree(text: str) -> ast.expr:
    if len(text) > _LONGEST_SUM or not re.fullmatch(r"[\w +*/%()<>=-]+", text, re.ASCII):
        raise SyntaxError
    return ast.parse(text, mode="eval").body


def _evaluate(node: ast.expr, values: Values) -> int:
    """Python parses the sum, and never runs it."""
    match node:
        case ast.Constant(value=int(value)):
            return value
        case ast.Name(id=name):
            if not isinstance(found := values.get(name), int):
                known = ", ".join(key for key in values if isinstance(values[key], int))
                raise ValueError(
                    f"{name!r} is not a number; those named are {known[:120] or 'none'}"
                )
            return found
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluate(operand, values)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
            if type(op) in _OPERATORS:
                return int(_OPERATORS[type(op)](_evaluate(left, values), _evaluate(right, values)))
    raise SyntaxError


def numbers(text: str, values: Values) -> list[int]:
    """Those of points such as `0,0,0 to (4, 2, width-1)`."""
    found = []
    for word in re.split(r"[\s,]+", text.strip()):
        unclosed = word.count("(") - word.count(")")
        bare = word.removeprefix("(" * (unclosed > 0)).removesuffix(")" * (unclosed < 0))
        found += [] if bare in ("", "to", "at", "and") else [number(bare, values)]
    return found
