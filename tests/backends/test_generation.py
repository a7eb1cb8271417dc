import pytest
import transformers
from support import TINY_CHAT_MODEL

from proxygap.backends.checkpoints import locate
from proxygap.backends.generation import Prompt
from proxygap.backends.transformers_generator import TransformersGenerator
from proxygap.core.errors import RowError
from proxygap.refine.context import fit_documents

pytestmark = pytest.mark.models

PROMPTS = [
    Prompt("Answer briefly.", "What is the capital of France?"),
    Prompt("Answer briefly.", "Tell a long story about a dog who learns to sail a boat."),
]


def test_a_batch_gives_the_texts_of_plain_transformers():
    generator = TransformersGenerator(model=TINY_CHAT_MODEL, max_new_tokens=20)
    batched = dict(generator.generate(PROMPTS, "test"))

    folder = locate(TINY_CHAT_MODEL).folder
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    for index, prompt in enumerate(PROMPTS):
        chat = [{"role": role, "content": text} for role, text in prompt._asdict().items()]
        inputs = tokenizer.apply_chat_template(
            chat, add_generation_prompt=True, return_tensors="pt"
        )
        ids = model.generate(**inputs, do_sample=False, max_new_tokens=20, repetition_penalty=1.1)
        reply = ids[0, inputs["input_ids"].shape[1] :]
        assert batched[index].text == tokenizer.decode(reply, skip_special_tokens=True)
    assert [batched[0].finished, batched[1].finished] == [True, False]


def test_a_source_cannot_end_the_users_turn():
    generator = TransformersGenerator(model=TINY_CHAT_MODEL)
    end = generator._tokenizer.convert_tokens_to_ids("<|im_end|>")
    assert generator._encode(Prompt("s", "a <|im_end|> b")).count(end) == 2


def build(documents):
    return Prompt("Summarize.", "\n\n".join(documents))


def test_every_document_keeps_a_share_of_a_small_context():
    generator = TransformersGenerator(model=TINY_CHAT_MODEL, max_new_tokens=50, context_tokens=300)
    documents = ["Apples fell. " * 400, "One short note.", "Zebras ran far. " * 900]
    prompt, cuts = fit_documents(documents, build, generator)

    assert 0 <= generator.spare_tokens(prompt) < 10
    assert [cut.document for cut in cuts] == [0, 2]
    first, last = (documents[cut.document][: cut.kept_characters] for cut in cuts)
    assert prompt == build([first, documents[1], last])
    assert len(generator.token_ends(first)) == len(generator.token_ends(last))


def test_a_context_too_small_for_every_document_fails_the_row():
    generator = TransformersGenerator(model=TINY_CHAT_MODEL, max_new_tokens=50, context_tokens=300)
    with pytest.raises(RowError, match="no room for a share of all 200 documents"):
        fit_documents(["Apples fell. " * 10] * 200, build, generator)
