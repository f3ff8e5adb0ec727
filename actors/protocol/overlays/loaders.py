"""What Forge and NeoForge change in vanilla's packets, for a client that says it has them."""

from actors.game.numbering import Numbering
from actors.protocol.codec.description import Description, array, option
from actors.protocol.releases import V1_21_2

_NEOFORGE_REGISTRY = "neoforge:holder_set_type"
_ARGUMENT = "command_node>extraNodeData>2"
_ARGUMENT_DATA = {
    "forge:enum": "string",
    "forge:modid": "void",
    "neoforge:enum": "string",
    "neoforge:modid": "void",
}


def apply(types: Description, protocol: int, numbering: Numbering) -> None:
    for name, number in numbering["command_argument_type"].items():
        if name in _ARGUMENT_DATA:
            types.get(f"{_ARGUMENT}>parser")[1]["mappings"][str(number)] = name
            types.add_arms(f"{_ARGUMENT}>properties", **{name: _ARGUMENT_DATA[name]})
    has_cures = _NEOFORGE_REGISTRY in numbering and protocol < V1_21_2
    if has_cures and "ItemEffectDetail" in types.types:
        types.add_fields("ItemEffectDetail", cures=option(array("string")))
