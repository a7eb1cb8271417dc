import threading
import time

import pytest
from pydantic import ValidationError
from support import chat_server

from proxygap.backends.generation import Prompt
from proxygap.backends.openai_generator import OpenAIGenerator
from proxygap.core.errors import InputError

KEY = "made-up-key-0123"
PROMPTS = [Prompt("Repeat.", str(number)) for number in range(12)]


def replies(url, prompts=PROMPTS, **settings):
    return OpenAIGenerator(url=url, model="m", context_tokens=9999, **settings).generate(
        prompts, ""
    )


def echo(request):
    return request["messages"][-1]["content"], "stop"


def test_concurrency_is_used_and_bounded_and_replies_keep_their_prompts():
    room, together = threading.Semaphore(3), threading.Barrier(3, timeout=30)

    def answer(request, _headers):
        if not room.acquire(blocking=False):
            return 400
        together.wait()
        room.release()
        return echo(request)

    with chat_server(answer) as url:
        texts = {index: reply.text for index, reply in replies(url, concurrency=3)}
    assert texts == {number: str(number) for number in range(12)}


def test_overload_and_server_errors_are_retried():
    failures = [429, 503]
    with chat_server(lambda request, _: failures.pop() if failures else echo(request)) as url:
        assert [reply.text for _, reply in replies(url, PROMPTS[:1], retries=2)] == ["0"]


def test_a_silent_server_times_out():
    with (
        chat_server(lambda *_: time.sleep(1) or 500) as url,
        pytest.raises(ConnectionError, match="timed out"),
    ):
        list(replies(url, PROMPTS[:1], timeout_seconds=0.05, retries=0))


def test_a_refusal_stops_the_requests_and_keeps_the_earlier_replies():
    asked, kept = [], []

    def answer(request, _headers):
        asked.append(request)
        return 400 if len(asked) == 3 else echo(request)

    with chat_server(answer) as url, pytest.raises(InputError, match="400"):
        kept.extend(index for index, _ in replies(url, concurrency=1))
    assert (len(asked), kept) == (3, [0, 1])


def test_only_our_own_variable_is_sent_and_no_error_repeats_it(monkeypatch):
    sent = []
    with chat_server(lambda _, headers: sent.append(headers["Authorization"]) or 401) as url:
        for variable in ("OPENAI_API_KEY", "PROXYGAP_API_KEY"):
            monkeypatch.setenv(variable, KEY)
            with pytest.raises(InputError, match="Set PROXYGAP_API_KEY") as caught:
                list(replies(url, PROMPTS[:1]))
            assert KEY not in str(caught.value)
    assert sent == ["Bearer none", f"Bearer {KEY}"]


@pytest.mark.parametrize(
    "url", ["http://me:pw@localhost/v1", "http://localhost/?key=a", "localhost"]
)
def test_an_address_may_hold_no_secret(url):
    with pytest.raises(ValidationError, match="a key goes in PROXYGAP_API_KEY"):
        OpenAIGenerator(url=url, model="m", context_tokens=9)
