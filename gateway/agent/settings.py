"""What the agent's own variables decide."""

from collections.abc import Mapping

import attrs

from actors import AccountType
from gateway.llm import Llm
from gateway.settings.environment import Misuse, switch, variable, whole_number

_MODES = ("api", "mock")


@attrs.frozen(kw_only=True)
class AgentSettings:
    llm: Llm | None = None
    """None leaves only the built-in orders."""
    auth: AccountType | None = None
    vision: bool = False
    calls_per_hour: int = 120
    max_steps: int = 16
    """Answers of the model in one turn."""
    context_chars: int = 24_000


def read_settings(variables: Mapping[str, str]) -> AgentSettings:
    """Raises `Misuse`."""
    llm, usual = None, AgentSettings()
    if _choice(variables, "LLM_MODE", _MODES) != "mock":
        llm = Llm.from_environment(variables)
        if llm is None:
            raise Misuse("set LLM_BASE_URL and LLM_MODEL, or LLM_MODE=mock to play with no model")
    auth = _choice(variables, "MC_AUTH", tuple(AccountType))
    return AgentSettings(
        llm=llm,
        auth=AccountType(auth) if auth else None,
        vision=switch(variables, "LLM_VISION", default=usual.vision),
        calls_per_hour=whole_number(variables, "LLM_CALLS_PER_HOUR") or usual.calls_per_hour,
        max_steps=whole_number(variables, "LLM_MAX_STEPS") or usual.max_steps,
        context_chars=whole_number(variables, "LLM_CONTEXT_CHARS", 8000) or usual.context_chars,
    )


def _choice(variables: Mapping[str, str], name: str, choices: tuple[str, ...]) -> str | None:
    text = variable(variables, name)
    if text and text.lower() not in choices:
        raise Misuse(f"{name} must be {' or '.join(choices)}")
    return text and text.lower()
