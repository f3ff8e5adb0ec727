"""A coarse map of the biomes that the server has sent, which outlasts their chunks."""

from actors.game import BlockPos

SQUARE = 32
_MOST_SQUARES = 8192

Square = tuple[int, int]


def square_of(cell: BlockPos) -> Square:
    return cell.x // SQUARE, cell.z // SQUARE


def middle_of(square: Square) -> BlockPos:
    """The column that stands for it: the first of its last chunk."""
    return BlockPos(SQUARE * square[0] + SQUARE // 2, 0, SQUARE * square[1] + SQUARE // 2)


class BiomeMap:
    def __init__(self) -> None:
        self.squares: dict[Square, tuple[str, str]] = {}
        """The biome under the sky and that at y=0, the longest unseen first."""

    def note(self, square: Square, surface: str, deep: str) -> None:
        self.squares.pop(square, None)
        self.squares[square] = surface, deep
        if len(self.squares) > _MOST_SQUARES:
            del self.squares[next(iter(self.squares))]

    @property
    def is_varied(self) -> bool:
        """A flat world is not."""
        return len({surface for surface, _ in self.squares.values()}) > 1
