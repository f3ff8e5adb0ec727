"""One request to an OpenAI-compatible chat completions API, with its retries."""

import base64
import json
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from email.utils import parsedate_to_datetime
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import attrs
import trio

from actors import BodyError, one_line
from actors.runtime import web
from gateway.common.media import Image
from gateway.common.redaction import HIDDEN, Redactor
from gateway.settings.environment import Misuse, variable, whole_number

if TYPE_CHECKING:
    import httpx2

Json = dict[str, Any]

ATTEMPTS = 4
LARGEST_REPLY = 1024 * 1024
LONGEST_PAUSE = 120.0
_PATH = "/chat/completions"
_SHORTEST_KEY = 6
"""A shorter one is a local server's placeholder, and would be found all over the text."""

logger = logging.getLogger(__name__)


class LlmError(BodyError):
    """No usable answer came. The message never holds the key."""

    reason = "llm"
    hint = "check the API's address, key and model"


class _Retryable(LlmError):
    """Worth another try, after `pause` seconds if the server named any."""

    def __init__(self, why: str, pause: float = 0.0) -> None:
        super().__init__(why)
        self.pause = pause


@attrs.frozen
class ToolCall:
    name: str
    arguments: str
    """Meant to be a JSON object, and not checked."""
    extra: object = None
    """`extra_content`, which some providers want back."""


@attrs.frozen
class Answer:
    text: str
    calls: tuple[ToolCall, ...] = ()
    reasoning: str | None = None
    """`reasoning_content`, if there was any, even an empty one."""


@attrs.frozen
class Llm:
    url: str = attrs.field(repr=False)
    model: str
    key: str | None = attrs.field(default=None, repr=False)
    timeout: float = 90.0
    """For one attempt, from connecting to the last byte."""
    transport: "httpx2.AsyncBaseTransport | None" = None
    prefix: str = "LLM_"
    """Of the variables that set it."""

    @classmethod
    def from_environment(
        cls, variables: Mapping[str, str], prefix: str = "LLM_", timeout: float = 90.0
    ) -> "Llm | None":
        """None without its BASE_URL: there is no default address. Raises `Misuse`."""
        base, key, model = (
            variable(variables, prefix + name) for name in ("BASE_URL", "API_KEY", "MODEL")
        )
        if base is None:
            return None
        url = _completions_url(base, prefix)
        if not model:
            raise Misuse(f"{prefix}MODEL must name the model to use at {prefix}BASE_URL")
        if key and not (key.isascii() and key.isprintable() and " " not in key):
            raise Misuse(f"{prefix}API_KEY has a space or a character outside ASCII; copy it again")
        seconds = whole_number(variables, f"{prefix}TIMEOUT_SEC") or timeout
        return cls(url, model, key, seconds, prefix=prefix)

    async def complete(
        self,
        messages: Sequence[Json],
        tools: Sequence[Json] = (),
        *,
        attempts: int = ATTEMPTS,
        spend: Callable[[], None] = lambda: None,
    ) -> Answer:
        """`spend` is called before each attempt, and may raise to prevent it. Raises `LlmError`."""
        request = {"model": self.model, "messages": messages} | ({"tools": tools} if tools else {})
        content, attempt = json.dumps(request).encode(), 0
        while True:
            spend()
            attempt += 1
            try:
                return await self._attempt(content)
            except _Retryable as error:
                if error.pause > LONGEST_PAUSE:
                    raise LlmError(f"{error.why}; retry in {error.pause:.0f} s") from None
                if attempt >= attempts:
                    raise LlmError(error.why) from None
                pause = max(error.pause, 2.0 ** (attempt - 1))
                logger.info("%s; trying again in %.0f s", error.why, pause)
            await trio.sleep(pause)

    def without_key(self, text: str) -> str:
        hidden = self.key is not None and len(self.key) >= _SHORTEST_KEY
        return text.replace(self.key or "", HIDDEN) if hidden else text

    async def _attempt(self, content: bytes) -> Answer:
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        post = partial(web.exchange, "POST", self.url, LARGEST_REPLY, transport=self.transport)
        try:
            with trio.fail_after(self.timeout):
                reply = await post(headers=headers, content=content)
        except trio.TooSlowError:
            raise _Retryable(f"the API did not answer within {self.timeout:g} s") from None
        except web.BadProxySettings as error:
            why = f"the proxy or certificate settings cannot be used ({error})"
            raise LlmError(why, hint="check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE") from None
        except web.BadAddress:
            raise LlmError(f"{self.prefix}BASE_URL is not a valid URL") from None
        except web.TooLarge:
            raise LlmError(f"the API's reply is over {LARGEST_REPLY >> 20} MiB") from None
        except web.WebFailure as error:
            raise _Retryable(f"the API cannot be reached ({error})") from None
        try:
            document = json.loads(reply.body)
        except (ValueError, RecursionError):
            document = None
        if reply.status != 200:
            raise self._refusal(reply.status, reply.headers, document)
        return self._answer(document)

    def _refusal(self, status: int, headers: Mapping[str, str], document: object) -> LlmError:
        why = f"the API answered HTTP {status}"
        if 300 <= status < 400:
            return LlmError(
                f"{why}, a redirect, which is never followed; correct {self.prefix}BASE_URL"
            )
        # It is only logged: it may name the account or part of the key, and `why` goes to chat.
        if detail := _at(document, "error", "message") or _at(document, "error"):
            text = one_line(self.without_key(str(detail)), 300)
            logger.warning("%s: %s", why, Redactor({})(text))
        if status in (408, 429) or status >= 500:
            return _Retryable(why, _seconds(headers.get("retry-after", "")))
        return LlmError(why + (f"; check {self.prefix}API_KEY" if status in (401, 403) else ""))

    def _answer(self, document: object) -> Answer:
        message = _at(document, "choices", 0, "message")
        if not isinstance(message, dict):
            raise _Retryable("the API's reply is not a chat completion")
        content, calls = message.get("content"), message.get("tool_calls")
        reasoning = message.get("reasoning_content")
        if isinstance(content, list):
            content = "".join(self._text(_at(part, "text")) for part in content)
        text = self._text(content).rpartition("</think>")[2]
        return Answer(
            text.strip(),
            tuple(map(self._call, calls if isinstance(calls, list) else ())),
            self._text(reasoning) if isinstance(reasoning, str) else None,
        )

    def _call(self, given: object) -> ToolCall:
        arguments = _at(given, "function", "arguments")
        if not isinstance(arguments, str):
            arguments = json.dumps({} if arguments is None else arguments)
        return ToolCall(
            self._text(_at(given, "function", "name")),
            self._text(arguments),
            _at(given, "extra_content"),
        )

    def _text(self, value: object) -> str:
        text = value if isinstance(value, str) else ""
        return self.without_key(text.encode(errors="replace").decode())


def picture_part(image: Image) -> Json:
    """For the `content` list of a user's message."""
    url = f"data:{image.mime};base64,{base64.b64encode(image.data).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}


def _completions_url(base: str, prefix: str) -> str:
    """Errors do not quote it: it may hold a secret."""
    if not web.is_web_address(base):
        raise Misuse(f"{prefix}BASE_URL must be an address like http://127.0.0.1:11434/v1")
    parts = urlsplit(base)
    if "@" in parts.netloc:
        raise Misuse(f"{prefix}BASE_URL may not hold a password; put it in {prefix}API_KEY")
    path = parts.path.rstrip("/").removesuffix(_PATH) + _PATH
    return parts._replace(path=path, fragment="").geturl()


def _seconds(retry_after: str) -> float:
    """The header is a number or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        try:
            return parsedate_to_datetime(retry_after).timestamp() - time.time()
        except (ValueError, OverflowError):
            return 0.0


def _at(value: Any, *path: str | int) -> object:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
