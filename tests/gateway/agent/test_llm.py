import logging
from itertools import pairwise

import pytest
from httpx2 import ConnectError, Response

from gateway.llm import LARGEST_REPLY, Llm, LlmError
from tests.gateway.agent.company import KEY, STALL, Api, says


async def test_it_backs_off_as_told_and_otherwise_ever_longer(autojump_clock):
    busy = Response(429, headers={"Retry-After": "17"})
    api = Api(busy, Response(503), STALL, ConnectError("no"), Response(200, text="<p>"), says("hi"))
    assert (await api.llm.complete([], attempts=6)).text == "hi"
    assert [round(b - a) for a, b in pairwise(api.times)] == [17, 2, 30 + 4, 8, 16]
    assert api.requests[0].headers["Authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    ("response", "why", "tries"),
    [
        (Response(500), "HTTP 500", 4),
        (Response(200, json={"choices": []}), "not a chat completion", 4),
        (Response(429, headers={"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}), "retry in", 1),
        (Response(307, headers={"Location": "http://elsewhere/"}), "never followed", 1),
        (Response(401, json={"error": {"message": f"bad key {KEY}"}}), "check LLM_API_KEY", 1),
        (Response(200, content=b" " * (LARGEST_REPLY + 1)), "over 1 MiB", 1),
    ],
)
async def test_it_gives_up_without_showing_the_key(autojump_clock, caplog, response, why, tries):
    caplog.set_level(logging.DEBUG)
    api = Api(response)
    with pytest.raises(LlmError, match=why) as caught:
        await api.llm.complete([])
    assert [request.url.host for request in api.requests] == ["api"] * tries
    assert KEY not in f"{caught.value} {caplog.text} {api.llm!r}"


async def test_odd_shapes_of_answer_are_read(autojump_clock):
    message = {
        "content": [{"text": f"<think>hm</think> it is {KEY}"}, 7],
        "tool_calls": [None, {"function": {"name": "a", "arguments": {"x": 1}}}],
    }
    answer = await Api({"choices": [{"message": message}]}).llm.complete([])
    assert answer.text == "it is ***"
    assert [(call.name, call.arguments) for call in answer.calls] == [("", "{}"), ("a", '{"x": 1}')]


@pytest.mark.parametrize("base", ["v1?a=b", "v1/?a=b", "v1/chat/completions?a=b"])
def test_the_address_may_be_given_in_full(base):
    llm = Llm.from_environment({"LLM_BASE_URL": f"http://api/{base}", "LLM_MODEL": "m"})
    assert llm.url == "http://api/v1/chat/completions?a=b"
