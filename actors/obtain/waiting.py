"""How a method lets go of the body while all that is left is to wait."""


class Waiting(Exception):
    """The job rests, and then plans again."""

    def __init__(self, seconds: float, why: str) -> None:
        self.seconds, self.why = seconds, why
