"""A chat model behind any OpenAI-compatible server."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import cached_property
from threading import Event
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from proxygap.backends.chat_tokens import ChatTokens
from proxygap.backends.checkpoints import NO_WEIGHTS, Download, locate
from proxygap.backends.generation import Generation, Prompt
from proxygap.core.errors import InputError
from proxygap.core.hashing import signature
from proxygap.core.installation import missing_extra
from proxygap.core.progress import Progress
from proxygap.core.settings import Settings

# Not OPENAI_API_KEY, which would go to whatever server a shared config names.
KEY_VARIABLE = "PROXYGAP_API_KEY"
# Room for the server's chat template, where there is no tokenizer to measure it.
TEMPLATE_TOKENS = 64
TRANSPORT_SETTINGS = {"concurrency", "timeout_seconds", "retries"}


class OpenAIGenerator(Settings):
    url: str
    model: str
    context_tokens: PositiveInt
    tokenizer: str | None = None
    """Without one, each byte counts as a token, which no tokenizer exceeds."""
    max_new_tokens: PositiveInt = 1024
    repetition_penalty: PositiveFloat | None = None
    """No part of OpenAI's API, so it is sent only if set. vLLM's server reads it."""
    concurrency: int = Field(8, ge=1, le=256)
    timeout_seconds: PositiveFloat = 600
    retries: NonNegativeInt = 5

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or "@" in parts.netloc or parts.query:
            raise ValueError(
                "write an address such as http://localhost:8000/v1. It is stored with the"
                f" results, so it may hold no password or query; a key goes in {KEY_VARIABLE}"
            )
        return url.rstrip("/")

    @property
    def downloads(self) -> dict[str, Download]:
        return {"tokenizer": Download(self.tokenizer, NO_WEIGHTS)} if self.tokenizer else {}

    @property
    def signature(self) -> str:
        return signature("openai", **self.model_dump(exclude=TRANSPORT_SETTINGS, exclude_none=True))

    def spare_tokens(self, prompt: Prompt) -> int:
        if self._tokens:
            used = len(self._tokens.encode(prompt))
        else:
            used = TEMPLATE_TOKENS + len("".join(prompt).encode())
        return self.context_tokens - self.max_new_tokens - used

    def token_ends(self, text: str) -> list[int]:
        if self._tokens:
            return self._tokens.ends(text)
        return [end for end, character in enumerate(text, 1) for _ in character.encode()]

    def generate(self, prompts: Sequence[Prompt], label: str) -> Iterator[tuple[int, Generation]]:
        """After a failure no request starts, and those under way are still handed over."""
        client = self._client()
        stopped = Event()

        def ask(prompt: Prompt) -> Generation | None:
            try:
                return None if stopped.is_set() else self._ask(client, prompt)
            except Exception:
                stopped.set()
                raise

        prompts = [self._tokens.disarmed(prompt) if self._tokens else prompt for prompt in prompts]
        progress = Progress(label, len(prompts), "texts")
        with client, ThreadPoolExecutor(self.concurrency) as pool:
            indices = {pool.submit(ask, prompt): index for index, prompt in enumerate(prompts)}
            try:
                for request in as_completed(indices):
                    if not request.exception() and (reply := request.result()):
                        yield indices[request], reply
                        progress.advance()
            finally:
                stopped.set()
        if failure := next(filter(None, (request.exception() for request in indices)), None):
            # Unchained, since a server may quote the key in its complaint.
            raise self._explained(failure) from None

    @cached_property
    def _tokens(self) -> ChatTokens | None:
        return ChatTokens(locate(self.tokenizer, NO_WEIGHTS)) if self.tokenizer else None

    def _client(self) -> Any:
        try:
            import openai
        except ModuleNotFoundError as error:
            raise missing_extra("models") from error

        # The client retries time-outs, lost connections, 408, 409, 429 and 5xx, with back-off.
        return openai.OpenAI(
            base_url=self.url,
            api_key=_key() or "none",
            timeout=self.timeout_seconds,
            max_retries=self.retries,
        )

    def _ask(self, client: Any, prompt: Prompt) -> Generation:
        penalty = self.repetition_penalty
        completion = client.chat.completions.create(
            model=self.model,
            messages=prompt.messages(),
            temperature=0,
            max_tokens=self.max_new_tokens,
            extra_body={"repetition_penalty": penalty} if penalty else None,
        )
        if not getattr(completion, "choices", None):
            raise ValueError("the reply is no chat completion")
        choice = completion.choices[0]
        return Generation(
            text=_redacted(choice.message.content or ""), finished=choice.finish_reason == "stop"
        )

    def _explained(self, failure: BaseException) -> Exception:
        status = getattr(failure, "status_code", 0)
        message = f"the server at {self.url} failed: {_redacted(str(failure))[:500]}"
        if status in (401, 403):
            return InputError(f"{message}. Set {KEY_VARIABLE} to its key")
        return InputError(message) if status in (400, 404, 422) else ConnectionError(message)


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _redacted(text: str) -> str:
    # A short key is a placeholder such as "none", and would match ordinary words.
    return text.replace(_key(), "[key]") if len(_key()) >= 8 else text
