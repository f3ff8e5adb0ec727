"""Our own look: the game's shapes and map colours, with textures drawn by rule."""

from actors.game import GameData
from actors.render.builtin import patterns
from actors.render.builtin.blocks import block_model
from actors.render.builtin.items import item_part
from actors.render.builtin.mobs import mob_parts
from actors.render.models import Appearance, Model, Part, Texture


class BuiltIn:
    """A `Style` that has something for every block and entity."""

    def __init__(self, game: GameData) -> None:
        self._game = game

    def block(self, state: int) -> Model:
        return block_model(self._game, state)

    def entity(self, appearance: Appearance) -> tuple[Part, ...]:
        if appearance.kind == "item":
            return (item_part(self._game, appearance.item),)
        return mob_parts(appearance)

    def water(self) -> Texture:
        return patterns.ripples((240, 240, 240), alpha=150)
