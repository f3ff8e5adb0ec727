"""Saying that a result leaves out what the bot has not seen."""

from actors import Bot
from gateway.calls.tool import Result

WHAT = "unseen ore and loot"


def withholding(bot: Bot, result: Result) -> Result:
    """The words are the same whether or not anything is hidden, or they would give it away."""
    if bot.settings.xray:
        return result
    return result | (
        {"text": f"{result['text']}\nwithheld: {WHAT}"} if "text" in result else {"withheld": WHAT}
    )
