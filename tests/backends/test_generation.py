"""One contract for every generator. vLLM takes part where it is installed."""

import os
from functools import cache

import pytest
import transformers
from support import TINY_CHAT_MODEL, chat_server

from proxygap.backends.checkpoints import locate
from proxygap.backends.generation import Prompt
from proxygap.backends.openai_generator import OpenAIGenerator
from proxygap.backends.transformers_generator import TransformersGenerator
from proxygap.backends.vllm_generator import VllmGenerator
from proxygap.core.errors import RowError
from proxygap.refine.context import fit_documents

pytestmark = pytest.mark.models

PROMPTS = [
    Prompt("Answer briefly.", "Translate to French: cat"),
    Prompt("Answer briefly.", "Tell a long story about a dog who learns to sail a boat."),
]
SETTINGS = {"max_new_tokens": 20, "repetition_penalty": 1.1, "context_tokens": 300}


@cache
def plain_model():
    folder = locate(TINY_CHAT_MODEL).folder
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    return transformers.AutoTokenizer.from_pretrained(folder), model


def plain_reply(chat, tokens, penalty):
    """As the documentation of transformers shows."""
    tokenizer, model = plain_model()
    inputs = tokenizer.apply_chat_template(
        chat, add_generation_prompt=True, return_tensors="pt", return_dict=True
    )
    ids = model.generate(
        **inputs, do_sample=False, max_new_tokens=tokens, repetition_penalty=penalty
    )
    reply = ids[0, inputs["input_ids"].shape[1] :]
    ended = "stop" if reply[-1] == tokenizer.eos_token_id else "length"
    return tokenizer.decode(reply, skip_special_tokens=True), ended


def serve(request, _headers):
    assert request["temperature"] == 0
    return plain_reply(request["messages"], request["max_tokens"], request["repetition_penalty"])


@pytest.fixture(params=["transformers", "vllm", "server", "server without tokenizer"])
def generator(request):
    if request.param == "vllm":
        pytest.importorskip("vllm")
        yield VllmGenerator(model=TINY_CHAT_MODEL, enforce_eager=True, **SETTINGS)
    elif request.param == "transformers":
        yield TransformersGenerator(model=TINY_CHAT_MODEL, **SETTINGS)
    else:
        plain_model()
        with chat_server(serve) as url:
            yield OpenAIGenerator(
                # A real server can take the place of ours.
                url=os.environ.get("PROXYGAP_TEST_SERVER", url),
                model=TINY_CHAT_MODEL.partition("@")[0],
                tokenizer=TINY_CHAT_MODEL if request.param == "server" else None,
                **SETTINGS,
            )


def test_the_texts_are_those_of_plain_greedy_decoding(generator):
    replies = dict(generator.generate(PROMPTS, "test"))
    expected = [plain_reply(prompt.messages(), 20, 1.1)[0] for prompt in PROMPTS]
    assert [replies[index].text for index in (0, 1)] == expected
    assert [replies[index].finished for index in (0, 1)] == [True, False]


def test_the_signature_follows_the_settings_that_decide_a_text(generator):
    assert generator.model_copy(update={"max_new_tokens": 21}).signature != generator.signature
    assert generator.model_copy(update={"concurrency": 1}).signature == generator.signature


def test_a_source_cannot_end_the_users_turn():
    tokens = TransformersGenerator(model=TINY_CHAT_MODEL).tokens
    end = tokens.tokenizer.convert_tokens_to_ids("<|im_end|>")
    assert tokens.encode(Prompt("s", "a <|im_end|> b")).count(end) == 2


def build(documents):
    return Prompt("Summarize.", "\n\n".join(documents))


def test_every_document_keeps_a_share_of_a_small_context(generator):
    documents = ["Apples fell. " * 400, "One short note.", "Zebras ran far. " * 900]
    prompt, cuts = fit_documents(documents, build, generator)

    assert 0 <= generator.spare_tokens(prompt) < 10
    assert [cut.document for cut in cuts] == [0, 2]
    first, last = (documents[cut.document][: cut.kept_characters] for cut in cuts)
    assert prompt == build([first, documents[1], last])
    assert len(generator.token_ends(first)) == len(generator.token_ends(last))


def test_a_context_too_small_for_every_document_fails_the_row(generator):
    with pytest.raises(RowError, match="no room for a share of all 200 documents"):
        fit_documents(["Apples fell. " * 10] * 200, build, generator)
