"""A value for item components, in their saved form, with as many optional parts as will fit.

Those that some item has by default need no entry, since the tests borrow every item's defaults.
"""

TEXT = {
    "text": "Sting 剑",
    "color": "gold",
    "italic": False,
    "extra": [{"text": "!", "bold": True}],
}
ARROWS = {"id": "minecraft:arrow", "count": 3, "components": {"minecraft:repair_cost": 2}}
EFFECT = {"id": "minecraft:speed", "amplifier": 2, "duration": 90}
SOUND = {"sound_id": "harness:ding", "range": 8.0}
BURST = {"shape": "star", "colors": [1, 2], "fade_colors": [3], "has_trail": True}
BLOCKS = [
    {"blocks": ["minecraft:stone", "minecraft:dirt"], "state": {"axis": "x"}},
    {"blocks": "#minecraft:logs", "state": {"age": {"min": "1", "max": "3"}}},
]
CONSUME_EFFECTS = [
    {"type": "minecraft:apply_effects", "effects": [EFFECT], "probability": 0.5},
    {"type": "minecraft:remove_effects", "effects": ["minecraft:poison", "minecraft:wither"]},
    {"type": "minecraft:clear_all_effects"},
    {"type": "minecraft:teleport_randomly", "diameter": 4.0},
    {"type": "minecraft:play_sound", "sound": SOUND},
]
MODIFIER = {
    "type": "minecraft:armor",
    "id": "harness:tough",
    "amount": 2.5,
    "operation": "add_multiplied_base",
    "slot": "head",
}

HASHED = {
    "custom_data": {"owner": "Alex", "nested": {"words": ["a", "b"]}},
    "max_stack_size": 7,
    "max_damage": 300,
    "damage": 17,
    "unbreakable": {},
    "custom_name": TEXT,
    "item_name": "Plain",
    "item_model": "harness:model",
    "lore": [TEXT, {"text": "second", "color": "red"}],
    "rarity": "epic",
    "enchantments": {"minecraft:sharpness": 5, "minecraft:mending": 1},
    "stored_enchantments": {"minecraft:wind_burst": 2},
    "attribute_modifiers": [MODIFIER],
    "custom_model_data": {"floats": [1.5], "flags": [True], "strings": ["a"], "colors": [255]},
    "repair_cost": 3,
    "enchantment_glint_override": True,
    "enchantable": {"value": 9},
    "glider": {},
    "tooltip_style": "harness:style",
    "dyed_color": 0x123456,
    "map_color": 0x654321,
    "map_id": 300,
    "writable_book_content": {"pages": [{"raw": "one", "filtered": "o"}, {"raw": "two"}]},
    "written_book_content": {
        "title": {"raw": "Title"},
        "author": "Alex",
        "generation": 1,
        "pages": [{"raw": TEXT, "filtered": TEXT}],
        "resolved": True,
    },
    "trim": {"material": "minecraft:gold", "pattern": "minecraft:wild"},
    "bucket_entity_data": {"Name": "Nemo"},
    "ominous_bottle_amplifier": 3,
    "firework_explosion": BURST,
    "fireworks": {"flight_duration": 2, "explosions": [BURST]},
    "note_block_sound": "harness:ding",
    "banner_patterns": [{"pattern": "minecraft:skull", "color": "lime"}],
    "base_color": "cyan",
    "block_state": {"facing": "west", "lit": "true"},
}
"""Those whose hash a click can state."""

_DYED = (
    *("dye", "wolf/collar", "cat/collar", "sheep/color", "shulker/color"),
    *("tropical_fish/base_color", "tropical_fish/pattern_color"),
)
_BY_CLIMATE = ("pig/variant", "cow/variant", "chicken/variant", "frog/variant")
_SOUNDING = tuple(f"{mob}/sound_variant" for mob in ("wolf", "pig", "cow", "chicken", "cat"))

OTHERS = {
    "creative_slot_lock": "",
    "map_post_processing": "01",
    "additional_trade_cost": "ac02",
    "can_place_on": BLOCKS,
    "can_break": BLOCKS,
    "tooltip_display": {"hide_tooltip": True, "hidden_components": ["minecraft:lore"]},
    "consumable": {"animation": "drink", "sound": SOUND, "on_consume_effects": CONSUME_EFFECTS},
    "death_protection": {"death_effects": CONSUME_EFFECTS},
    "use_remainder": ARROWS,
    "use_cooldown": {"seconds": 1.5, "cooldown_group": "harness:group"},
    "equippable": {
        "slot": "head",
        "equip_sound": SOUND,
        "asset_id": "harness:hat",
        "camera_overlay": "harness:blur",
        "allowed_entities": ["minecraft:pig", "minecraft:cow"],
    },
    "charged_projectiles": [ARROWS],
    "bundle_contents": [ARROWS, ARROWS],
    "container": [ARROWS, ARROWS],
    "sulfur_cube_content": ARROWS,
    "potion_contents": {
        "potion": "minecraft:healing",
        "custom_color": 255,
        "custom_effects": [EFFECT | {"hidden_effect": {"amplifier": 1, "duration": 200}}],
        "custom_name": "brew",
    },
    "suspicious_stew_effects": [{"id": "minecraft:blindness", "duration": 300}],
    "entity_data": {"id": "minecraft:pig", "Name": "Babe"},
    "block_entity_data": {"id": "minecraft:chest", "Name": "Box"},
    "lodestone_tracker": {"target": {"dimension": "minecraft:the_end", "pos": [1, -2, 3]}},
    "profile": {"name": "Alex", "properties": [{"name": "a", "value": "b", "signature": "c"}]},
    "pot_decorations": ["minecraft:brick", "minecraft:skull_pottery_sherd"],
    "bees": [
        {"entity_data": {"id": "minecraft:bee"}, "ticks_in_hive": 5, "min_ticks_in_hive": 600}
    ],
    "break_sound": SOUND,
    "villager/variant": "minecraft:swamp",
    "wolf/variant": "minecraft:rusty",
    "fox/variant": "snow",
    "salmon/size": "large",
    "parrot/variant": "green",
    "tropical_fish/pattern": "glitter",
    "mooshroom/variant": "brown",
    "rabbit/variant": "gold",
    "zombie_nautilus/variant": "minecraft:warm",
    "horse/variant": "chestnut",
    "painting/variant": "minecraft:wither",
    "llama/variant": "gray",
    "axolotl/variant": "cyan",
    "cat/variant": "minecraft:jellie",
    **dict.fromkeys(_DYED, "lime"),
    **dict.fromkeys(_BY_CLIMATE, "minecraft:warm"),
    **dict.fromkeys(_SOUNDING, "minecraft:classic"),
}

MISWRITTEN = {
    "1.21.8": {"chicken/variant"},
    "1.21.11": {"chicken/variant", "zombie_nautilus/variant", "damage_type", "bees"},
    "26.1.2": {"container", "jukebox_playable", "provides_banner_patterns", "bees"},
    "26.2": {"container", "jukebox_playable"},
}
"""Minestom lays these out as another version does. ViaVersion reads them as we do."""
