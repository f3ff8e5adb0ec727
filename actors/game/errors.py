class UnsupportedVersion(ValueError):
    """A game version that we have no data for."""


class UnknownName(ValueError):
    """A block, item or entity name that this game version does not have."""

    def __init__(self, kind: str, name: str, near: tuple[str, ...]) -> None:
        advice = f"; did you mean {', '.join(near)}?" if near else ""
        super().__init__(f"unknown {kind} {name[:80]!r}{advice}")
        self.near = near
