"""The conversation with the model. It forgets whole exchanges, so a call keeps its result."""

import json
from collections.abc import Sequence

from gateway.common.media import Image
from gateway.llm import Answer, Json, ToolCall, picture_part

MOST_CALLS = 8
_LONGEST_RESULT = 4000
_INTERRUPTED = "Interrupted by the owner, perhaps part way; look before relying on it."


class Conversation:
    def __init__(self, most_chars: int) -> None:
        self._most = most_chars
        self._exchanges: list[list[Json]] = []
        self._order: list[Json] | None = None
        self._calls = 0
        self.picture: Image | None = None
        """The newest, until the model has been shown it."""

    def add_order(self, text: str) -> None:
        """The latest is never forgotten."""
        self.add_news(text)
        self._order = self._exchanges[-1]

    def add_news(self, text: str) -> None:
        self._add([{"role": "user", "content": text}])

    def add_answer(self, answer: Answer) -> list[tuple[ToolCall, Json]]:
        """Each call to run, with the message for `set_result`. Until then it is interrupted."""
        calls, share = answer.calls[:MOST_CALLS], self._most // 8
        said: Json = {"role": "assistant", "content": cut(answer.text, share)}
        results = []
        for call in calls:
            self._calls += 1
            # Given ids may be missing or repeated, and some providers insist on nine characters.
            call_id = f"c{self._calls:08d}"
            said.setdefault("tool_calls", []).append(_echo(call, call_id, 2 * share // len(calls)))
            results.append({"role": "tool", "tool_call_id": call_id, "content": _INTERRUPTED})
        if answer.reasoning is not None:  # DeepSeek refuses a history in which any is missing.
            said["reasoning_content"] = cut(answer.reasoning, share)
        if calls or answer.text:
            self._add([said, *results])
        return list(zip(calls, results, strict=True))

    def set_result(self, message: Json, text: str, of: int) -> None:
        """`of` results share the room."""
        message["content"] = cut(text, min(_LONGEST_RESULT, self._most // 4 // of))

    def messages(self) -> list[Json]:
        self._trim()
        messages = [message for exchange in self._exchanges for message in exchange]
        if self.picture:
            caption = {"type": "text", "text": "The picture from the last tool result:"}
            messages.append({"role": "user", "content": [caption, picture_part(self.picture)]})
            self.picture = None
        return messages

    def _add(self, exchange: list[Json]) -> None:
        self._exchanges.append(exchange)
        self._trim()

    def _trim(self) -> None:
        kept = self._exchanges
        while len(kept) > 1 and (_size(kept) > self._most or kept[0][0]["role"] != "user"):
            oldest = int(kept[0] is self._order)
            if oldest == len(kept) - 1:
                return
            del kept[oldest]


def cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… (cut)"


def arguments_of(call: ToolCall) -> Json | None:
    """None unless they are a JSON object."""
    try:
        arguments = json.loads(call.arguments.strip() or "{}")
    except (ValueError, RecursionError):
        return None
    return arguments if isinstance(arguments, dict) else None


def _echo(call: ToolCall, call_id: str, room: int) -> Json:
    """Providers refuse a history with bad JSON or an odd name in it."""
    fits = arguments_of(call) and len(call.arguments) <= room
    plain = call.name.isascii() and call.name.isidentifier() and len(call.name) <= 64
    function = {
        "name": call.name if plain else "invalid",
        "arguments": call.arguments if fits else "{}",
    }
    echo = {"id": call_id, "type": "function", "function": function}
    return echo | ({"extra_content": call.extra} if call.extra else {})


def _size(exchanges: Sequence[object]) -> int:
    return len(json.dumps(exchanges, ensure_ascii=False))
