"""Each way of decoding, on tiny random models, against transformers one prompt at a time."""

from random import Random

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from proxygap.backends import row_attention, row_decoding
from proxygap.backends.batch_decoding import BatchDecoder
from proxygap.backends.loading import in_batches
from proxygap.backends.prefixes import Prefixes
from proxygap.backends.prompt_lookup import Lookup
from proxygap.backends.row_decoding import RowDecoder
from proxygap.backends.warm_start import SCRATCH
from proxygap.core.errors import InputError
from proxygap.core.progress import Progress

STOP, NEW_TOKENS, PENALTY = 1, 30, 1.1
# So few tokens that guesses are often made, and sometimes right.
SOURCE = Random(0).choices(range(2, 12), k=600)
PROMPTS = [SOURCE, [*SOURCE[:530], 3, 4], SOURCE[:257], SOURCE[40:49], [5]]


def tiny(kind, **settings):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=12,
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.2,
        pad_token_id=0,
        **{"sliding_window": None, **settings},
    )
    return transformers.AutoModelForCausalLM.from_config(config).eval()


def plain(model):
    settings = {"max_new_tokens": NEW_TOKENS, "repetition_penalty": PENALTY, "eos_token_id": STOP}
    outputs = [model.generate(torch.tensor([prompt]), **settings) for prompt in PROMPTS]
    return [ids[0, len(prompt) :].tolist() for ids, prompt in zip(outputs, PROMPTS, strict=True)]


def decoded(decoder):
    replies = dict(decoder.decode(PROMPTS, Progress("test", len(PROMPTS), "texts")))
    return [replies[index] for index in range(len(PROMPTS))]


def by_rows(model, name="tiny"):
    return decoded(RowDecoder(model, Prefixes(name), {STOP}, NEW_TOKENS, PENALTY))


@pytest.mark.parametrize("kind", row_attention.MODEL_TYPES)
def test_rows_get_the_tokens_of_plain_decoding(kind, monkeypatch):
    monkeypatch.setattr(row_decoding, "MAX_ROWS", 3)
    model = tiny(kind)
    expected = plain(model)
    assert row_attention.suits(model)
    assert by_rows(model) == expected


def test_a_sliding_window_is_left_to_transformers():
    model = tiny("mistral", sliding_window=16)
    expected = plain(model)
    assert not row_attention.suits(model)
    replies = decoded(BatchDecoder(model, {STOP}, NEW_TOKENS, PENALTY))
    assert [reply[: len(one)] for reply, one in zip(replies, expected, strict=True)] == expected


def test_a_stored_prefix_is_not_read_again_and_serves_one_model(tmp_path, monkeypatch):
    monkeypatch.setenv(SCRATCH, str(tmp_path))
    model, computed = tiny("llama"), []
    expected = plain(model)
    model.model.embed_tokens.register_forward_pre_hook(
        lambda _, ids: computed.append(ids[0].numel())
    )

    def tokens_computed(name):
        computed.clear()
        assert by_rows(model, name) == expected
        return sum(computed)

    first, again, other = map(tokens_computed, ["one", "one", "another"])
    assert first - again == 599 + (531 - 512) + 8
    assert other == first


@given(st.lists(st.integers(0, 3), max_size=40))
def test_a_guess_continues_an_earlier_occurrence(tokens):
    guess = Lookup(tokens).guess()
    assert not guess or bytes([*tokens[-2:], *guess]) in bytes(tokens)


def test_a_copy_is_guessed_further_as_it_goes_on():
    assert Lookup([*range(50), 10, 11]).guess() == [12]
    assert Lookup([*range(50), *range(10, 16)]).guess() == [16, 17, 18, 19, 20]


def test_batches_shrink_until_they_fit_in_memory():
    lengths = [10] * 9 + [3] * 5

    def run(batch):
        if sum(lengths[index] for index in batch) > 25:
            raise torch.OutOfMemoryError
        return [-index for index in batch]

    assert sorted(in_batches(run, lengths, 1000)) == [(index, -index) for index in range(14)]
    lengths.append(26)
    with pytest.raises(InputError, match="no room for one text of 26 tokens"):
        list(in_batches(run, lengths, 1000))
