"""The releases we speak, and the named differences between them."""

import enum

import attrs

from actors.game.errors import UnsupportedVersion


class Feature(enum.Enum):
    """A behaviour, and the first protocol that has it (the name keeps equal numbers apart)."""

    CONFIGURATION = 764, "a configuration state between login and play"
    CHUNK_BATCHES = 764, "chunks come in acknowledged batches"
    PING_REQUEST = 764, "the client can ping the server in play"
    NAMED_EFFECTS = 764, "saved effects have names instead of numbers"
    CHUNK_WAIT_EVENT = 765, "a game event starts the wait for chunks"
    CRAFTER = 765, "the crafter has a place among the menus"
    TICK_RATE = 765, "the server can change its tick rate and freeze, and says so"
    ITEM_COMPONENTS = 766, "items carry components instead of NBT"
    KNOWN_PACKS = 766, "data packs are negotiated before the registries"
    UNSIGNED_COMMANDS = 766, "commands with nothing to sign have a packet of their own"
    REACH_ATTRIBUTES = 766, "reach, gravity, step height and dig speed are attributes"
    FOOTING_UNDER_FEET = 766, "only what is under the feet keeps a sneaking body from an edge"
    MINING_ATTRIBUTES = 767, "enchantments act on digging through attributes"
    USE_ROTATION = 767, "using an item carries the rotation, and sends no move first"
    STEP_CANDIDATES = 767, "stepping up tries each ledge height in turn"
    MOVEMENT_ATTRIBUTES = 767, "enchantments act on moving through attributes"
    EYES_AT_EYE_HEIGHT = 767, "water must reach the eyes, not a ninth of a block below them"
    CONSUMABLES = 768, "food can be eaten only if it has the consumable component too"
    TICK_END = 768, "every tick ends with a packet"
    RECIPE_DISPLAYS = 768, "a client is told only of the recipes that it has unlocked"
    LATE_BLOCK_EFFECTS = 768, "blocks act on a body after its drag, and tiny moves count"
    PLAYER_LOADED = 769, "the server ignores us until we say that the world has loaded"
    SLOWNESS_ENDS_SPRINT = 769, "until `SQUARE_INPUT`, sneaking or using an item ends a sprint"
    FALLS_LEFT_TO_SERVER = 769, "until `SQUARE_INPUT`, a move checks for neither falls nor water"
    SADDLE_SLOT = 770, "a saddle is equipment, not a flag"
    HASHED_SLOTS = 770, "clicks carry hashes of items"
    EQUIPMENT_TAG = 770, "armour is saved apart from the inventory, and names as NBT"
    SQUARE_INPUT = 770, "keys are normalised, then stretched to a square"
    BLOCKS_ALONG_MOVE = 770, "blocks act after each axis of a move"
    SNEAK_IN_INPUT = 771, "sneaking travels with the held keys"
    BLOCKS_AT_MOVE_START = 773, "blocks also act on a body that is leaving them"
    DOUBLE_SINE_INDEX = 774, "the sine table is indexed in double precision"
    BORDER_IN_TICKS = 774, "the world border's moves are timed in ticks"
    SPEARS = 774, "a spear strikes by the stab action"
    INTERACT_AT_POINT = 775, "one packet right-clicks an entity, and says where"
    SPAWN_PROTECTION_OVERLAY = 775, "spawn protection answers with an overlay, not the block"
    EXACT_FLUID_DEPTH = 775, "depth is in double precision, and lava is checked whenever water is"
    RESTITUTION = 776, "bounces allow for the part of the tick spent falling"
    SPEARS_ONLY_STAB = 776, "the attack packet is ignored while a spear is held"
    PUNCH = 777, "the swing packet means a left click, and a right click sends none"
    CONFIRM_POSITION = 777, "confirming a teleport also says where we are"

    def __init__(self, since: int, _meaning: str) -> None:
        self.since = since


@attrs.frozen
class Version:
    """One protocol, named for the last release that speaks it."""

    name: str
    protocol: int
    aliases: tuple[str, ...] = ()
    data_version: int = attrs.field(default=0, kw_only=True)
    """The number by which saves and schematics know it, from minecraft-data's list of versions."""

    def has(self, feature: Feature) -> bool:
        return self.protocol >= feature.since

    @property
    def releases(self) -> tuple[str, ...]:
        return (*self.aliases, self.name)


VERSIONS = (
    Version("1.20.1", 763, ("1.20",), data_version=3465),
    Version("1.20.2", 764, data_version=3578),
    Version("1.20.4", 765, ("1.20.3",), data_version=3700),
    Version("1.20.6", 766, ("1.20.5",), data_version=3839),
    Version("1.21.1", 767, ("1.21",), data_version=3955),
    Version("1.21.3", 768, ("1.21.2",), data_version=4082),
    Version("1.21.4", 769, data_version=4189),
    Version("1.21.5", 770, data_version=4325),
    Version("1.21.6", 771, data_version=4435),
    Version("1.21.8", 772, ("1.21.7",), data_version=4440),
    Version("1.21.10", 773, ("1.21.9",), data_version=4556),
    Version("1.21.11", 774, data_version=4671),
    Version("26.1.2", 775, ("26.1", "26.1.1"), data_version=4790),
    Version("26.2", 776, data_version=4903),
    Version("26.3", 777, data_version=5023),
)
OLDEST, NEWEST = VERSIONS[0], VERSIONS[-1]


def version_named(name: str) -> Version:
    """Raises `UnsupportedVersion` unless `name` is a release such as "1.21.4"."""
    for version in VERSIONS:
        if name.strip() in version.releases:
            return version
    known = ", ".join(release for version in VERSIONS for release in version.releases)
    raise UnsupportedVersion(f"unsupported game version {name!r}; supported: {known}")


def version_for_protocol(protocol: int) -> Version | None:
    return next((version for version in VERSIONS if version.protocol == protocol), None)
