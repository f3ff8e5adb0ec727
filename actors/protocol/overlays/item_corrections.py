"""Where minecraft-data's item components differ from the game's, as ViaVersion has them.

Components carry no size, so one wrong field makes a whole inventory unreadable.
"""

from actors.protocol.codec.description import Description, array, container, option
from actors.protocol.releases import (
    V1_20_5,
    V1_21,
    V1_21_2,
    V1_21_4,
    V1_21_5,
    V1_21_9,
    V1_21_11,
    V26_1,
)

COMPONENT = "SlotComponent>data"


def apply(types: Description, protocol: int) -> None:
    if protocol < V1_20_5:
        return
    types.replace("ItemWrittenBookPage>filteredContent", option("anonymousNbt"))
    _block_predicates(types, protocol)
    if protocol < V1_21_2:
        _before_1_21_2(types, protocol)
    if protocol < V1_21_4:
        types.replace(f"{COMPONENT}>custom_model_data", "varint")
        types.add_fields("ArmorTrimMaterial", "ingredientId", modelIndex="f32")
    if protocol < V1_21_5:
        types.replace(f"{COMPONENT}>stored_enchantments", types.get(f"{COMPONENT}>enchantments"))
    if protocol == V1_21_2:
        pattern = ["registryEntryHolder", {"otherwise": {"type": "BannerPattern"}}]
        types.replace("BannerPatternLayer>pattern", pattern)
    if protocol >= V1_21:
        types.replace("EntityMetadataPaintingVariant>width", "varint")
        types.replace("EntityMetadataPaintingVariant>height", "varint")
    if protocol >= V1_21_5:  # described as opaque bytes
        types.replace("UntrustedSlotComponent>data", ["sized", types.get(COMPONENT)])
    if protocol >= V1_21_9:
        bee = container(type="varint", nbtData="anonymousNbt", ticks="varint", minTicks="varint")
        types.replace(f"{COMPONENT}>bees>bees", array(bee))
    if protocol >= V26_1:
        _from_26_1(types)


def _block_predicates(types: Description, protocol: int) -> None:
    types.replace("ItemBlockPredicate>nbt", option("anonymousNbt"))
    bounds = container(minValue=option("string"), maxValue=option("string"))
    types.replace("ItemBlockProperty>value>false", bounds)
    if protocol >= V1_21_5:
        kind = {"isPredicate": "bool"} if protocol >= V1_21_11 else {}
        matcher = container(**kind, type="varint", value="anonymousNbt")
        types.replace("DataComponentMatchers>partialMatchers", array(matcher))


def _before_1_21_2(types: Description, protocol: int) -> None:
    types.replace("Slot>itemCount", "varint")
    types.drop_fields(f"{COMPONENT}>potion_contents", "customName")
    types.replace(f"{COMPONENT}>food>effects>effect", "ItemPotionEffect")
    if protocol >= V1_21:
        types.replace(f"{COMPONENT}>food>usingConvertsTo", option("Slot"))
    else:
        types.drop_fields(f"{COMPONENT}>food", "usingConvertsTo")
    types.replace("ArmorTrimMaterial>overrideArmorAssets>key", "varint")
    instrument = container(soundEvent="ItemSoundHolder", useDuration="varint", range="f32")
    types.replace("InstrumentData", instrument)
    types.drop_fields("EntityMetadataPaintingVariant", "title", "author")


def _from_26_1(types: Description) -> None:
    """Registry entries can no longer be given by name, and tags became sets."""
    for name, field in (
        ("instrument", "data"),
        ("provides_trim_material", "material"),
        ("jukebox_playable", "song"),
    ):
        types.replace(f"{COMPONENT}>{name}", types.get(f"{COMPONENT}>{name}>{field}>true"))
    for name in (
        "damage_type",
        "chicken/variant",
        "chicken/sound_variant",
        "zombie_nautilus/variant",
    ):
        types.replace(f"{COMPONENT}>{name}", "varint")
    types.replace(f"{COMPONENT}>damage_resistant", "IDSet")
    types.replace(f"{COMPONENT}>provides_banner_patterns", "IDSet")
    types.replace(f"{COMPONENT}>blocks_attacks>bypassedBy", option("IDSet"))
