"""The game's day, in ticks: 0 is sunrise and 6000 noon."""

DAY_TICKS = 24000
NIGHT = range(13000, 23000)
_DUSK_FROM = 12000


def time_word(time_of_day: int) -> str:
    """Calling the twilight "day" would hide that monsters are about to come, or are still out."""
    if time_of_day in NIGHT:
        return "night"
    return "dawn" if time_of_day >= NIGHT.stop else "dusk" if time_of_day >= _DUSK_FROM else "day"
