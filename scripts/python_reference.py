"""docs/reference/python.md, written from the source: `python -m scripts.python_reference`.

The source is parsed, not imported, so that annotations and defaults read as they were written.
"""

import ast
import copy
import functools
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from actors.runtime.files import write_atomic

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "reference" / "python.md"
PACKAGES = (
    "actors",
    "actors.jobs",
    "actors.workshop",
    "actors.menus",
    "actors.builder",
    "actors.survey",
    "actors.eyes",
    "actors.recall",
    "actors.knowledge",
    "gateway.instances",
)
_PARTS_OF_CLASSES = ("Actions", "Sensing", "ContainerCalls", "StationCalls", "Naming")
_WIDTH = 100
_INDENT = "    "
_INTRODUCTION = """\
# Python reference

<!-- fmt:off -->

Every public name, with its signature. [Embedding](../guides/embedding.md) shows how to begin. A
type that is named in a signature and not listed here is not public, and may move.

This page is generated: change the source, then run `python -m scripts.python_reference`."""


@functools.cache
def _statements(module: str) -> Sequence[ast.stmt]:
    stem = ROOT.joinpath(*module.split("."))
    files = (stem / "__init__.pyi", stem / "__init__.py", stem.with_suffix(".py"))
    tree = ast.parse(next(filter(Path.exists, files)).read_text(encoding="utf-8"))
    return [each for node in tree.body for each in _unpacked(node)]


def _unpacked(node: ast.stmt) -> Sequence[ast.stmt]:
    """`A, B = 1, 2` as two assignments."""
    match node:
        case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
            pairs = zip(names, values, strict=False)
            return [ast.Assign([name], value, lineno=node.lineno) for name, value in pairs]
    return [node]


def _name_of(node: ast.stmt) -> str | None:
    match node:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def public_names(package: str) -> list[str]:
    """Its `__all__`, or for a stub file all that it imports."""
    body = _statements(package)
    for node in body:
        if isinstance(node, ast.Assign) and _name_of(node) == "__all__":
            return sorted(ast.literal_eval(node.value))
    imports = (node for node in body if isinstance(node, ast.ImportFrom))
    return sorted(alias.asname or alias.name for node in imports for alias in node.names)


def _documented(body: Sequence[ast.stmt]) -> Iterator[tuple[ast.stmt, str | None]]:
    """Each statement with its docstring, which for an assignment is the string after it."""
    for node, after in pairwise([*body, ast.Pass()]):
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield node, ast.get_docstring(node)
        elif isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant):
            yield node, inspect.cleandoc(str(after.value.value))
        else:
            yield node, None


def _definition(module: str, name: str) -> tuple[ast.stmt, str | None]:
    """Follows imports to where `name` is defined. Raises `LookupError`."""
    for node, docstring in _documented(_statements(module)):
        if _name_of(node) == name:
            return _whole(module, node) if isinstance(node, ast.ClassDef) else node, docstring
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                if (alias.asname or alias.name) == name:
                    source = f"{module}.{node.module}" if node.level else str(node.module)
                    return _definition(source, alias.name)
    raise LookupError(f"{module} neither defines nor imports {name}")


def _whole(module: str, node: ast.ClassDef) -> ast.ClassDef:
    """With the members of the bases that only split it across files."""
    whole = copy.copy(node)
    for base in node.bases:
        if isinstance(base, ast.Name) and base.id in _PARTS_OF_CLASSES:
            part, _ = _definition(module, base.id)
            assert isinstance(part, ast.ClassDef)
            whole.bases = [each for each in whole.bases if each is not base]
            whole.body = [*whole.body, *(n for n in part.body[1:] if not _is_in(n, whole))]
    return whole


def _is_in(member: ast.stmt, node: ast.ClassDef) -> bool:
    """As one of a base that two parts share is."""
    return isinstance(member, ast.FunctionDef) and member.name in map(_name_of, node.body)


def _quoted(docstring: str | None, indent: str = "") -> list[str]:
    if not docstring:
        return []
    end = "\n" if "\n" in docstring or docstring.endswith('"') else ""
    return [f"{indent}{line}".rstrip() for line in f'"""{docstring}{end}"""'.splitlines()]


def _parameters(arguments: ast.arguments) -> Iterator[str]:
    def shown(argument: ast.arg, default: ast.expr | None = None) -> str:
        return ast.unparse(argument) + (f" = {ast.unparse(default)}" if default else "")

    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + [*arguments.defaults]
    for number, (argument, default) in enumerate(zip(positional, defaults, strict=True), 1):
        yield shown(argument, default)
        if number == len(arguments.posonlyargs):
            yield "/"
    if arguments.vararg or arguments.kwonlyargs:
        yield "*" + (shown(arguments.vararg) if arguments.vararg else "")
    yield from map(shown, arguments.kwonlyargs, arguments.kw_defaults)
    if arguments.kwarg:
        yield "**" + shown(arguments.kwarg)


def _function(
    node: ast.FunctionDef | ast.AsyncFunctionDef, name: str, docstring: str | None
) -> list[str]:
    opening = f"{'async ' if isinstance(node, ast.AsyncFunctionDef) else ''}def {name}("
    closing = f") -> {ast.unparse(node.returns)}:" if node.returns else "):"
    closing += "" if docstring else " ..."
    parameters = list(_parameters(node.args))
    lines = [opening + ", ".join(parameters) + closing]
    if len(_INDENT + lines[0]) > _WIDTH:
        lines = [opening, f"{_INDENT}{', '.join(parameters)}", closing]
        if len(_INDENT + lines[1]) > _WIDTH:
            lines[1:2] = [f"{_INDENT}{each}," for each in parameters]
    decorators = [f"@{ast.unparse(each)}" for each in node.decorator_list]
    return [*decorators, *lines, *_quoted(docstring, _INDENT)]


def _attributes(constructor: ast.FunctionDef) -> Iterator[str]:
    """The public ones that it sets, with their types where those are plain to see."""
    given = {each.arg: each.annotation for each in constructor.args.args}
    for node, docstring in _documented(constructor.body):
        for each in _unpacked(node):
            match each:
                case ast.AnnAssign(target=ast.Attribute(attr=name), annotation=annotation):
                    kind = ast.unparse(annotation)
                case ast.Assign(targets=[ast.Attribute(attr=name), *_], value=value):
                    kind = _type_of(value, given)
                case _:
                    continue
            if not name.startswith("_"):
                yield from (f"{name}: {kind}" if kind else f"{name} = ...", *_quoted(docstring))


def _type_of(value: ast.expr, given: Mapping[str, ast.expr | None]) -> str:
    match value:
        case ast.Call(func=ast.Name(id=name)) if name[0].isupper():
            return name
        case ast.Name(id=name) if annotation := given.get(name):
            return ast.unparse(annotation)
    return ""


def _class(node: ast.ClassDef, name: str, docstring: str | None) -> list[str]:
    members = _quoted(docstring)
    for member, about in _documented(node.body):
        called = _name_of(member) or "_"
        if not called.startswith("_") or called in ("__init__", "__call__", "__iter__"):
            members += _stub(member, called, about)
        if isinstance(member, ast.FunctionDef) and called == "__init__":
            members += _attributes(member)
    bases = f"({', '.join(map(ast.unparse, node.bases))})" if node.bases else ""
    decorators = [f"@{ast.unparse(each)}" for each in node.decorator_list]
    body = [(_INDENT + line).rstrip() for line in members or ["..."]]
    return [*decorators, f"class {name}{bases}:", *body]


def _stub(node: ast.stmt, name: str, docstring: str | None) -> list[str]:
    if isinstance(node, ast.ClassDef):
        return _class(node, name, docstring)
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return _function(node, name, docstring)
    line = re.sub(r"^\w+", name, ast.unparse(node))
    if len(_INDENT + line) > _WIDTH and " = " in line:
        line = line.partition(" = ")[0] + " = ..."
    return [line, *_quoted(docstring)]


def page() -> str:
    contents = ", ".join(f"[`{each}`](#{each.replace('.', '')})" for each in PACKAGES)
    parts = [_INTRODUCTION, contents]
    for package in PACKAGES:
        parts.append(f"## {package}")
        for name in public_names(package):
            node, docstring = _definition(package, name)
            stub = "\n".join(_stub(node, name, docstring))
            parts.append(f"### {name}\n\n```python\n{stub}\n```")
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    write_atomic(PAGE, page())
