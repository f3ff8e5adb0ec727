"""What an adapter knows besides the packet: the version, the state and the server's registries."""

import functools
import json
from collections.abc import Mapping, Sequence
from typing import Any

from actors.game import GameData, Version
from actors.game.bundle import read_table
from actors.protocol import text
from actors.protocol.releases import V1_20_3, V1_21_5
from actors.protocol.states import State

UNKNOWN = "unknown"


class Context:
    def __init__(self, game: GameData) -> None:
        self.game = game
        self.protocol = game.version.protocol
        self.state = State.HANDSHAKE
        self._registries: dict[str, Sequence[str]] = {}

    def learn(self, registries: Mapping[str, Mapping[str, Any]]) -> None:
        self._registries |= {name: tuple(entries) for name, entries in registries.items()}

    def names(self, registry: str) -> Sequence[str]:
        """In id order: the server's entries, or the game's own until the server has sent any."""
        if registry in self._registries:
            return self._registries[registry]
        if registry == "enchantment":
            return self.game.enchantments
        return _default_registries(self.game.version).get(registry, ())

    def name_of(self, registry: str, number: int) -> str:
        names = self.names(registry)
        return names[number] if 0 <= number < len(names) else UNKNOWN

    def id_of(self, registry: str, name: str) -> int:
        names = self.names(registry)
        if name not in names:
            raise ValueError(f"the {registry} registry has no {name!r}")
        return names.index(name)

    def text_of(self, field: Any, most: int = text.MAX_LENGTH) -> str:
        return text.render_parsed(self._parsed(field), self.game.language, most)

    def spans_of(self, field: Any) -> tuple[text.Span, ...]:
        return text.spans_of(self._parsed(field), self.game.language)

    def key_of(self, field: Any) -> str | None:
        return text.translation_key(self._parsed(field))

    def arguments_of(self, field: Any) -> tuple[str, ...]:
        return text.translation_arguments(self._parsed(field), self.game.language)

    def component(
        self, content: str, key: str | None = None, spans: Sequence[text.Span] = ()
    ) -> Any:
        """The field for a text component. `spans` take the place of the rest."""
        value = text.translated(key, content, self.game.language) if key else {"text": content}
        if spans:
            value = text.component_of(spans, snake_case=self.protocol >= V1_21_5)
        return json.dumps(value, ensure_ascii=False) if self._text_is_json else value

    def _parsed(self, field: Any) -> Any:
        return text.from_json(field) if self._text_is_json else field

    @property
    def _text_is_json(self) -> bool:
        return self.protocol < V1_20_3 or self.state is State.LOGIN


@functools.cache
def _default_registries(version: Version) -> Mapping[str, Sequence[str]]:
    return {name: tuple(entries) for name, entries in read_table(version, "registries").items()}
