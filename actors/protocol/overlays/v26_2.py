"""What 26.2 changed. No packet id moved."""

from actors.protocol.codec.description import Description, container, option, switch
from actors.protocol.overlays.item_corrections import COMPONENT


def apply(types: Description) -> None:
    types.add_fields("login.toClient.success", sessionId="UUID")
    types.add_fields("play.toClient.login", "worldState", onlineMode="bool")
    types.add_names("SlotComponentType", "bees", "sulfur_cube_content")
    types.add_arms(COMPONENT, sulfur_cube_content="ItemStackTemplate")
    _teams(types)
    _particles(types)


def _teams(types: Description) -> None:
    looks = container(
        name="anonymousNbt",
        prefix="anonymousNbt",
        suffix="anonymousNbt",
        nameTagVisibility="varint",
        collisionRule="varint",
        color=option("varint"),
        flags="u8",
    )
    path = "play.toClient.teams"
    body = container(
        team="string",
        mode=types.get(f"{path}>mode"),
        looks=switch("mode", {"add": looks, "change": looks}),
        players=types.get(f"{path}>players"),
    )
    types.replace(path, body)


def _particles(types: Description) -> None:
    plume, burst = container(waterBlocks="i32"), container(waterBlocks="i32", impulse="f32")
    geysers = {"geyser": plume, "geyser_base": burst, "geyser_poof": burst, "geyser_plume": plume}
    gases = ("sulfur_bubbles", "noxious_gas", "noxious_gas_cloud")
    types.add_names("Particle>type", "bubble", *gases, *geysers)
    types.add_names("Particle>type", "firefly", "sulfur_cube_goo")
    types.add_arms("Particle>data", **geysers)
