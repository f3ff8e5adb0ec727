"""What the signs in loaded chunks say, and the editor that a server opens for one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from actors.game import BlockPos
from actors.protocol import messages as m
from actors.world.part import WorldPart

if TYPE_CHECKING:
    from actors.world.mirror import World

MOST_SIGNS = 20_000
"""Beyond these, the farthest chunk's are forgotten."""
LONGEST_LINE = 80
"""The protocol carries 384 characters, but Paper drops all that follow these."""


def is_sign(block: str) -> bool:
    return block.endswith("_sign")


class Signs(WorldPart):
    handles = (m.ChunkData, m.UnloadChunk, m.BlockChanges, m.SignText, m.OpenSignEditor)

    def __init__(self, world: "World", send: Callable[[m.Message], None]) -> None:
        self._world, self._send = world, send
        self._chunks: dict[tuple[int, int], dict[BlockPos, m.SignText]] = {}
        self._wanted: BlockPos | None = None
        self.editor: m.OpenSignEditor | None = None
        """Only while `editing`. Any other is closed at once."""
        self.editors_opened = 0

    def __iter__(self) -> Iterator[m.SignText]:
        signs = (sign for chunk in self._chunks.values() for sign in chunk.values())
        return (sign for sign in signs if self._may_be_sign(sign.position))

    def at(self, cell: BlockPos) -> m.SignText | None:
        return self._chunks.get(cell.chunk, {}).get(cell) if self._may_be_sign(cell) else None

    def side(self, cell: BlockPos, front: bool) -> tuple[str, ...]:
        """Four lines, or none if we do not know them."""
        sign = self.at(cell)
        return () if sign is None else sign.front if front else sign.back

    @contextmanager
    def editing(self, cell: BlockPos) -> Iterator[None]:
        """Keep this sign's editor open once it opens, until `submit` or the block's end."""
        self._wanted = cell
        try:
            yield
        finally:
            editor, self.editor, self._wanted = self.editor, None, None
            if editor:
                self._close(editor)

    def submit(self, lines: tuple[str, ...]) -> None:
        assert self.editor is not None
        self._send(m.UpdateSign(self.editor.position, self.editor.front, lines))
        self.editor = None

    def apply(self, message: m.Message) -> None:
        match message:
            case m.ChunkData() | m.UnloadChunk():
                self._chunks.pop((message.x, message.z), None)
                if isinstance(message, m.ChunkData) and message.signs:
                    self._keep(*message.signs)
            case m.BlockChanges() if self._chunks:
                for cell, _ in message.changes:
                    if cell in (signs := self._chunks.get(cell.chunk, {})) and not self.at(cell):
                        del signs[cell]
            case m.SignText() if self._may_be_sign(message.position):
                self._keep(message)
            case m.OpenSignEditor():
                self.editors_opened += 1
                if message.position in self._world.predicted and not self.at(message.position):
                    self._keep(m.SignText(message.position))  # We have just placed it.
                if message.position == self._wanted:
                    self.editor = message
                else:
                    self._close(message)

    def reset(self, place: m.Respawn, *, new_dimension: bool) -> Self:
        self.editor = None
        if new_dimension:
            self._chunks.clear()
        return self

    def _may_be_sign(self, cell: BlockPos) -> bool:
        name = self._world.terrain.block(cell).name
        return is_sign(name) or name == "unknown"

    def _keep(self, *signs: m.SignText) -> None:
        """They are all in one chunk."""
        chunks = self._chunks
        chunks.setdefault(signs[0].position.chunk, {}).update((s.position, s) for s in signs)
        x, z = self._world.pose.position.cell.chunk
        while sum(map(len, chunks.values())) > MOST_SIGNS:
            del chunks[max(chunks, key=lambda at: abs(at[0] - x) + abs(at[1] - z))]

    def _close(self, editor: m.OpenSignEditor) -> None:
        """The game's client sends the lines back. Where that could lose any, we send nothing."""
        lines = self.side(editor.position, editor.front)
        if lines and all(line.isprintable() and len(line) <= LONGEST_LINE for line in lines):
            self._send(m.UpdateSign(editor.position, editor.front, lines))
