"""One version's packet descriptions in protodef's JSON form, and the edits that overlays make."""

import copy
from collections.abc import Sequence
from typing import Any, TypeAlias

from actors.protocol.states import Side, State

Type: TypeAlias = Any  # the name of a type, or [kind, arguments]
_DIRECTIONS = {Side.SERVER: "toClient", Side.CLIENT: "toServer"}


def container(**fields: Type) -> Type:
    members = [
        kind if isinstance(kind, dict) else {"name": name, "type": kind}
        for name, kind in fields.items()
    ]
    return ["container", members]


def merged(kind: Type) -> Type:
    """In a container, a member whose own fields join the container's. Its path is "_"."""
    return {"anon": True, "type": kind}


def array(element: Type) -> Type:
    return ["array", {"countType": "varint", "type": element}]


def option(inner: Type) -> Type:
    return ["option", inner]


def switch(on: str, arms: dict[str, Type], default: Type = "void") -> Type:
    return ["switch", {"compareTo": on, "fields": arms, "default": default}]


def mapper(names: Sequence[str], number: Type = "varint") -> Type:
    return ["mapper", {"type": number, "mappings": {str(n): name for n, name in enumerate(names)}}]


def packet_path(sender: Side, state: State, name: str) -> str:
    return f"{state.value}.{_DIRECTIONS[sender]}.{name}"


class Description:
    """Types by name. A packet is the type called `play.toClient.login`, and the enumeration
    `play.toClient` gives the ids.

    Edits take a path: a type's name, then names of fields or switch arms, joined by ">". Arrays
    and options are passed through. A path that does not exist raises KeyError, so an overlay
    cannot silently miss.
    """

    def __init__(self, table: dict[str, Any]) -> None:
        self.types = {name: kind for name, kind in table["types"].items() if kind != "native"}
        for state in State:
            for direction, section in table.get(state.value, {}).items():
                self._add_packets(f"{state.value}.{direction}", section["types"])

    def _add_packets(self, prefix: str, types: dict[str, Type]) -> None:
        ids, bodies = (member["type"] for member in types["packet"][1])
        self.types |= {name: kind for name, kind in types.items() if not name.startswith("packet")}
        self.types[prefix] = ids
        for name, body in bodies[1]["fields"].items():
            kind: Type = types.get(body) or self.types.get(body, container())
            self.types[f"{prefix}.{name}"] = copy.deepcopy(kind)

    def packet_names(self, sender: Side, state: State) -> dict[int, str]:
        ids: Type = self.types.get(f"{state.value}.{_DIRECTIONS[sender]}", mapper(()))
        return {int(number, 0): name for number, name in ids[1]["mappings"].items()}

    def define(self, name: str, kind: Type) -> None:
        self.types[name] = kind

    def get(self, path: str) -> Type:
        holder, key = self._locate(path)
        return holder[key]

    def replace(self, path: str, kind: Type) -> None:
        holder, key = self._locate(path)
        holder[key] = kind

    def add_fields(self, path: str, after: str | None = None, /, **fields: Type) -> None:
        """Insert fields after the one named, or else at the end."""
        members = _parts(self.get(path))
        at = members.index(_member(members, after)) + 1 if after else len(members)
        members[at:at] = container(**fields)[1]

    def drop_fields(self, path: str, *names: str) -> None:
        members = _parts(self.get(path))
        for name in names:
            members.remove(_member(members, name))

    def move_fields(self, path: str, after: str | None, *names: str) -> None:
        """Put fields after the one named, or else at the start."""
        members = _parts(self.get(path))
        moved = [_member(members, name) for name in names]
        self.drop_fields(path, *names)
        at = members.index(_member(members, after)) + 1 if after else 0
        members[at:at] = moved

    def add_packet(self, packets: str, after: str, name: str, body: Type) -> None:
        self.add_names(packets, after, name)
        self.define(f"{packets}.{name}", body)

    def add_arms(self, path: str, /, **arms: Type) -> None:
        _parts(self.get(path))["fields"].update(arms)

    def add_names(self, path: str, after: str, *names: str) -> None:
        """Insert names into an enumeration, which renumbers the ones that follow."""
        listed = self._names(path)
        at = listed.index(after) + 1
        self._renumber(path, listed[:at] + list(names) + listed[at:])

    def drop_names(self, path: str, *names: str) -> None:
        listed = self._names(path)
        for name in names:
            listed.remove(name)
        self._renumber(path, listed)

    def _names(self, path: str) -> list[str]:
        mappings = _parts(self.get(path))["mappings"]
        return [mappings[number] for number in sorted(mappings, key=lambda key: int(key, 0))]

    def _renumber(self, path: str, names: Sequence[str]) -> None:
        _parts(self.get(path))["mappings"] = mapper(names)[1]["mappings"]

    def _locate(self, path: str) -> tuple[dict[str, Type], str]:
        holder, (key, *steps) = self.types, path.split(">")
        for step in steps:
            parts = _parts(holder[key])
            if isinstance(parts, list):
                holder, key = _member(parts, step), "type"
            else:
                holder, key = parts["fields"], step
        if key not in holder:
            raise KeyError(path)
        return holder, key


def _parts(kind: Type) -> Any:
    """The arguments of a container, switch or mapper, looking through arrays and options."""
    name, arguments = kind
    if name == "array":
        return _parts(arguments["type"])
    return _parts(arguments) if name == "option" else arguments


def _member(members: list[dict[str, Type]], name: str) -> dict[str, Type]:
    return {member.get("name", "_"): member for member in members}[name]
