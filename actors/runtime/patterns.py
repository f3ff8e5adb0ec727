"""Users' regular expressions, which are matched against strangers' text."""

import logging
import math

import regex

MOST_PATTERNS, LONGEST_PATTERN = 32, 200
_MATCH_SECONDS = 0.005
"""A pattern that backtracks must not hold up the tick."""

logger = logging.getLogger(__name__)


def checked_pattern(pattern: str) -> regex.Pattern[str]:
    """Raises `regex.error`."""
    if len(pattern) > LONGEST_PATTERN:
        raise regex.error(f"it is over {LONGEST_PATTERN} characters")
    # Compiling unrolls counted repeats, and nested ones multiply.
    if math.prod(map(int, regex.findall(r"\{0*([1-9]\d*)", pattern))) > 1000:
        raise regex.error("it repeats too often")
    return regex.compile(pattern)


def search_briefly(pattern: str, text: str, flags: int = 0) -> regex.Match[str] | None:
    """None also if it takes too long."""
    try:
        return regex.search(pattern, text, flags, timeout=_MATCH_SECONDS)
    except TimeoutError:
        logger.warning("the pattern %r is too slow, and was passed over", pattern)
        return None
