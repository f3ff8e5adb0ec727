"""Where minecraft-data's packets differ from the game's, as ViaVersion and Minestom have them."""

from actors.protocol.codec.description import (
    Description,
    array,
    container,
    mapper,
    option,
    switch,
)
from actors.protocol.releases import (
    V1_20_3,
    V1_20_5,
    V1_21_2,
    V1_21_4,
    V1_21_5,
    V1_21_6,
    V1_21_9,
)

_PLAYER_ACTIONS = (
    "start_dig",
    "abort_dig",
    "finish_dig",
    "drop_stack",
    "drop_one",
    "release_item",
    "swap_hands",
    "stab",
)


def apply(types: Description, protocol: int) -> None:
    _numbers(types, protocol)
    _metadata(types, protocol)
    _explosion(types, protocol)
    _particles(types, protocol)
    _recipes(types, protocol)
    types.replace("play.toServer.block_dig>status", mapper(_PLAYER_ACTIONS))
    if protocol >= V1_21_2:
        steps = container(
            position="vec3f64", velocity="vec3f64", yaw="i8", pitch="i8", weight="f32"
        )
        types.replace("play.toClient.move_minecart>steps", array(steps))
    if protocol >= V1_21_4:
        flags = types.get("play.toClient.player_info>action")[1]["flags"]
        flags[-2:] = "update_list_order", "update_hat"
    if protocol >= V1_21_6:
        for state in ("configuration", "play"):
            types.replace(f"{state}.toServer.custom_click_action>nbt", ["sized", "anonOptionalNbt"])


def _recipes(types: Description, protocol: int) -> None:
    """Each recipe gets a type of its own, so that an unreadable one need not cost the rest."""
    if protocol >= V1_21_2:
        entries = types.get("play.toClient.recipe_book_add>entries")
        types.define("UnlockedRecipe", entries[1]["type"])
        return
    listed = "play.toClient.declare_recipes>recipes"
    if protocol >= V1_20_5:
        # The game has no such serializer, as minecraft-data's pull request 1291 found.
        types.drop_names(f"{listed}>type", "minecraft:crafting_special_banneraddpattern")
    types.define("ListedRecipe", types.get(listed)[1]["type"])


def _numbers(types: Description, protocol: int) -> None:
    """Fields of the wrong width or sign, and bit sets that we want as plain numbers."""
    types.replace("play.toClient.multi_block_change>records", array("varlong"))
    types.replace("play.toClient.respawn>copyMetadata", "u8")
    types.replace("play.toClient.initialize_world_border>speed", "varlong")
    types.replace("play.toClient.world_border_lerp_size>speed", "varlong")
    types.replace(
        "play.toClient.face_player>entity_feet_eyes", switch("isEntity", {"true": "varint"})
    )
    types.define("PositionUpdateRelatives", "u32" if protocol >= V1_21_2 else "u8")
    if protocol < V1_20_5:
        types.replace("play.toClient.entity_effect>amplifier", "u8")
    if protocol < V1_21_2:
        types.replace("play.toClient.set_slot>windowId", "i8")
    if protocol >= V1_21_5:
        types.replace("play.toServer.chat_command_signed>checksum", "u8")


def _metadata(types: Description, protocol: int) -> None:
    if protocol >= V1_21_9:
        return
    value = "entityMetadataEntry>value" if protocol >= V1_20_5 else "entityMetadataItem"
    place = container(dimensionName="string", location="position")
    types.replace(f"{value}>optional_global_pos", option(place))
    if protocol == V1_20_5:  # these could not be given inline before 1.21
        types.replace(f"{value}>wolf_variant", "varint")
        types.replace(f"{value}>painting_variant", "varint")


def _particles(types: Description, protocol: int) -> None:
    if protocol >= V1_20_5:
        for ending in ("", "_ominous"):
            wrong = f"trial_spawner_detected_player{ending}"
            types.add_names("Particle>type", wrong, f"trial_spawner_detection{ending}")
            types.drop_names("Particle>type", wrong)


def _explosion(types: Description, protocol: int) -> None:
    if protocol == V1_20_3:  # described with the particles and the sound of 1.20.5
        data = ["particleData", {"compareTo": "type"}]
        types.define("Particle", container(type="varint", data=data))
        types.replace("play.toClient.explosion>sound", "ItemSoundEvent")
    if protocol == V1_21_2:
        types.replace("play.toClient.explosion>playerKnockback", option("vec3f64"))
