"""What 26.3 changed, as ViaVersion, Minestom and minecraft-data's draft have it."""

from actors.protocol.codec.description import (
    Description,
    array,
    container,
    mapper,
    merged,
    option,
    switch,
)
from actors.protocol.overlays.item_corrections import COMPONENT

_TO_CLIENT, _TO_SERVER = "play.toClient", "play.toServer"


def apply(types: Description) -> None:
    _actions(types)
    _entity_movement(types)
    _new_packets(types)
    _moved_fields(types)
    _bit_sets(types)
    _enumerations(types)
    _new_components(types)
    _changed_components(types)


def _actions(types: Description) -> None:
    pose = {"x": "f64", "y": "f64", "z": "f64", "yaw": "f32", "pitch": "f32"}
    types.add_fields(f"{_TO_SERVER}.teleport_confirm", **pose)
    types.add_names(f"{_TO_SERVER}.block_dig>status", "start_dig", "change_dig_face")
    types.drop_names(_TO_SERVER, "arm_animation")
    types.add_packet(_TO_SERVER, "pong", "punch", container())


def _entity_movement(types: Description) -> None:
    """An entity's move may now be a series of timed steps."""
    for packet in ("rel_entity_move", "entity_move_look"):
        types.drop_fields(f"{_TO_CLIENT}.{packet}", "dX", "dY", "dZ", "onGround")
        types.add_fields(f"{_TO_CLIENT}.{packet}", "entityId", delta=merged("steppedDelta"))
    types.move_fields(f"{_TO_CLIENT}.entity_look", "entityId", "onGround")

    sync = f"{_TO_CLIENT}.sync_entity_position"
    steps = array(container(position="vec3f64", ticks="varint"))
    path = switch("pathType", {"linear": "vec3f64", "stepped": container(steps=steps)})
    types.drop_fields(sync, "x", "y", "z", "dx", "dy", "dz")
    types.add_fields(sync, "entityId", pathType=mapper(("linear", "stepped")), path=merged(path))


def _new_packets(types: Description) -> None:
    block = container(location="position", type="varint")
    types.add_packet(_TO_CLIENT, "explosion", "add_transient_block", block)
    swing = container(entityId="varint", hand="varint", type="varint", duration="varint")
    types.add_packet(_TO_CLIENT, "store_cookie", "swing_animation", swing)
    effects = container(effects=array("string"))
    for packets in (_TO_CLIENT, "configuration.toClient"):
        types.add_packet(packets, "add_resource_pack", "post_effects", effects)


def _moved_fields(types: Description) -> None:
    types.drop_fields("SpawnInfo", "previousGamemode")
    types.add_fields("SpawnInfo", "gamemode", previousModeOrZero="varint")
    types.add_fields(f"{_TO_CLIENT}.explosion", playSound="bool")
    types.move_fields(f"{_TO_SERVER}.update_sign", "text4", "isFrontText")
    types.replace("SlotDisplay>data>tag", "IDSet")

    advancement = f"{_TO_CLIENT}.advancements>advancementMapping"
    types.drop_fields(f"{advancement}>value>displayData", "xCord", "yCord")
    types.add_fields(advancement, xCord="f32", yCord="f32")

    particles = f"{_TO_CLIENT}.world_particles"
    types.move_fields(particles, None, "particle")
    types.drop_fields(particles, "velocityOffset", "amount")
    types.add_fields(particles, maxSpeed="vec3f", amount="varint", randomization="varint")


def _bit_sets(types: Description) -> None:
    """They were arrays of longs."""
    for packet in ("map_chunk", "update_light"):
        for mask in ("skyLight", "blockLight", "emptySkyLight", "emptyBlockLight"):
            types.replace(f"{_TO_CLIENT}.{packet}>{mask}Mask", "ByteArray")
    types.replace(f"{_TO_CLIENT}.player_chat>filterTypeMask>2", "ByteArray")


def _enumerations(types: Description) -> None:
    leaves = (f"{colour}_poplar_leaves" for colour in ("red", "orange", "yellow"))
    types.add_names("Particle>type", "pale_oak_leaves", *leaves)
    types.add_names("entityMetadataEntry>type", "humanoid_arm", "dye_color")
    types.add_arms("entityMetadataEntry>value", dye_color="varint")

    parsers = "command_node>extraNodeData>2>parser"
    for after, names in (
        ("loot_modifier", ("context_float_provider", "context_int_provider", "slot_source")),
        ("dialog", ("feature", "swing_animation")),
    ):
        types.add_names(parsers, f"minecraft:{after}", *(f"minecraft:{name}" for name in names))


def _new_components(types: Description) -> None:
    whole, fraction = (
        container(fixed="bool", value=switch("fixed", {"true": number, "false": "string"}))
        for number in ("i32", "f32")
    )
    fuel = container(amount=whole, speed=fraction)
    lines = container(**{f"line{number}": "anonymousNbt" for number in range(4)})
    sign = container(lines=lines, filtered=option(lines), color="varint", glowing="bool")
    swing = types.get(f"{COMPONENT}>swing_animation")
    following = {
        "kinetic_weapon": {"attack_animation": swing, "interact_animation": swing},
        "additional_trade_cost": {"block_transformer": "varint", "villager_food": "varint"},
        "break_sound": {
            "compostable": whole,
            "cooking_fuel": fuel,
            "brewing_fuel": fuel,
            "mob_visibility": container(entities="IDSet", multiplier="f32"),
        },
        "shulker/color": {
            "provides_pottery_pattern": "varint",
            "sign_text_front": sign,
            "sign_text_back": sign,
            "waxed": "void",
            "cushion/color": "varint",
        },
    }
    types.drop_names("SlotComponentType", "swing_animation", "map_color")
    for after, components in following.items():
        types.add_names("SlotComponentType", after, *components)
        types.add_arms(COMPONENT, **components)


def _changed_components(types: Description) -> None:
    sides = dict.fromkeys(("back", "left", "right", "front"), option("ItemStackTemplate"))
    types.replace(f"{COMPONENT}>pot_decorations", container(**sides))
    types.replace("ArmorTrimMaterial", container(palette="string", description="anonymousNbt"))
    types.add_fields("ItemConsumeEffect>_>teleport_randomly", directionalParticles="bool")
    types.add_fields("InstrumentData", "range", durabilityDamage="varint")
