"""Turning descriptions into codecs, each when it is first needed."""

import json
import threading
from collections.abc import Mapping
from typing import Any

from actors.protocol.codec import composites, motion, scalars
from actors.protocol.codec.description import Type
from actors.protocol.codec.scalars import Codec

_NUMBER_CODES = {
    "i8": "b",
    "i16": "h",
    "i32": "i",
    "i64": "q",
    "u8": "B",
    "u16": "H",
    "u32": "I",
    "u64": "Q",
    "f32": "f",
    "f64": "d",
    "bool": "?",
}
_NATIVE: Mapping[str, Codec] = {
    **{name: scalars.Number(code) for name, code in _NUMBER_CODES.items()},
    "void": scalars.Void(),
    "varint": scalars.VarInt(32),
    "varlong": scalars.VarInt(64),
    "string": scalars.String(),
    "UUID": scalars.Uuid(),
    "restBuffer": scalars.Rest(),
    "lpVec3": motion.PackedVector(),
    "steppedDelta": motion.SteppedDelta(),
    "nbt": scalars.Nbt(named=True),
    "optionalNbt": scalars.Nbt(named=True),
    "anonymousNbt": scalars.Nbt(named=False),
    "anonOptionalNbt": scalars.Nbt(named=False),
}
_COORDINATES = frozenset(
    {"x", "y", "z", "yaw", "pitch", "cursorX", "cursorY", "cursorZ"}
    | {"playerMotionX", "playerMotionY", "playerMotionZ"}
)
_UNRELIABLE = frozenset({"Slot", "command_node", "Particle"})
_SWITCH_KEYS = {"true": True, "false": False}


class Compiler:
    def __init__(self, types: Mapping[str, Type]) -> None:
        self._types = types
        self._codecs = dict(_NATIVE)
        self._under_way: set[str] = set()
        self._lock = threading.RLock()  # every connection in the process shares this compiler

    def named(self, name: str) -> Codec:
        return self._codecs.get(name) or self._define(name)

    def start_of(self, name: str, last_field: str) -> Codec:
        """A codec for the fields of a container up to and including `last_field`."""
        key = f"{name}>{last_field}"
        if key not in self._codecs:
            members = self._types[name][1]
            end = [member.get("name") for member in members].index(last_field) + 1
            self._codecs[key] = self._container(members[:end])
        return self._codecs[key]

    def _define(self, name: str) -> Codec:
        with self._lock:
            if name in self._under_way:
                return composites.Recursive(lambda: self.named(name))
            self._under_way.add(name)
            codec = self._compile(self._types[name])
            self._under_way.remove(name)
            if name == "Slot" and "SlotComponent" in self._types:
                codec = composites.PartialStack(codec, lambda: self.named("SlotComponent"))
            self._codecs[name] = composites.Unreliable(codec) if name in _UNRELIABLE else codec
            return self._codecs[name]

    def _compile(self, kind: Type) -> Codec:
        if isinstance(kind, str):
            return self.named(kind)
        name, arguments = kind
        match name:
            case "container":
                return self._container(arguments)
            case "array":
                return self._array(arguments)
            case "switch":
                return self._switch(arguments)
            case "option":
                return composites.Option(self._compile(arguments))
            case "sized":
                return composites.Sized(self._compile(arguments))
            case "buffer":
                return scalars.Buffer(arguments.get("count"))
            case "bitfield":
                return scalars.BitField(arguments)
            case "bitflags":
                return composites.Flags(self.named(arguments["type"]), arguments["flags"])
            case "mapper":
                names = {int(number, 0): name for number, name in arguments["mappings"].items()}
                return composites.Mapper(self.named(arguments["type"]), names)
            case "registryEntryHolder":
                return composites.Holder(self._compile(arguments["otherwise"]["type"]))
            case "registryEntryHolderSet":
                return composites.HolderSet(self.named("string"))
            case "entityMetadataLoop":
                return composites.Metadata(self._compile(arguments["type"]))
            case "topBitSetTerminatedArray":
                _, item = arguments["type"][1]
                return composites.Equipment(self._compile(item["type"]))
        return self._compile(_filled_in(self._types[name], arguments))

    def _container(self, members: list[dict[str, Any]]) -> Codec:
        return composites.Container([(item.get("name"), self._member(item)) for item in members])

    def _member(self, member: dict[str, Any]) -> Codec:
        if member.get("name") in _COORDINATES and member["type"] in ("f32", "f64"):
            return scalars.Finite(_NUMBER_CODES[member["type"]])
        return self._compile(member["type"])

    def _array(self, arguments: dict[str, Any]) -> Codec:
        element = arguments["type"]
        if "count" in arguments:
            count = composites.Reference(arguments["count"])
            return composites.Array(self._compile(element), count)
        if element == "u8":
            return scalars.Buffer()
        if element == "varint":
            return scalars.VarInts()
        if isinstance(element, str) and element in _NUMBER_CODES:
            return scalars.Numbers(_NUMBER_CODES[element])
        return composites.Array(self._compile(element))

    def _switch(self, arguments: dict[str, Any]) -> Codec:
        arms = {
            int(key) if key.isdigit() else _SWITCH_KEYS.get(key, key): self._compile(arm)
            for key, arm in arguments["fields"].items()
        }
        default = self._compile(arguments.get("default", "void"))
        return composites.Switch(composites.Reference(arguments["compareTo"]), arms, default)


def _filled_in(template: Type, arguments: Mapping[str, Any]) -> Type:
    """A type with parameters, with each "$parameter" replaced by its argument."""
    text = json.dumps(template)
    for parameter, argument in arguments.items():
        text = text.replace(f'"${parameter}"', json.dumps(argument))
    return json.loads(text)
