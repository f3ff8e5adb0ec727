"""The game's day, in ticks: 0 is sunrise and 6000 noon."""

DAY_TICKS = 24000
NIGHT = range(13000, 23000)
DUSK = 12000
BEDTIME = 12560
"""Beds work from a second earlier, in any weather."""
SUNRISE = 23600
"""By now the undead are burning."""


def time_word(time_of_day: int) -> str:
    """Calling the twilight "day" would hide that monsters are about to come, or are still out."""
    if time_of_day in NIGHT:
        return "night"
    return "dawn" if time_of_day >= NIGHT.stop else "dusk" if time_of_day >= DUSK else "day"
