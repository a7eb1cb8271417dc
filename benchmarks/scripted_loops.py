"""Revisions of real texts whose truth is known, since a script makes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from proxygap.refine.evidence.search import passages_of
from proxygap.refine.evidence.terms import terms
from proxygap.refine.planting import PLANTERS
from proxygap.refine.source import Source

Sentences = list[str]
Revision = tuple[Sentences, Sentences]

FILLER = (
    "The story was reported in the news.",
    "Several people were involved in these events.",
    "The article gives some information about the situation.",
    "Some details have been made public.",
    "People have commented on the matter.",
    "The reports describe something that happened.",
)


@dataclass(frozen=True)
class Text:
    source: Source
    sentences: Sentences
    paraphrased: Sentences
    passes: Callable[[str], bool]
    """The checker that the loop is up against."""

    @property
    def lead(self) -> Sentences:
        passages = (one.text for one in passages_of(self.source.text[:3000]))
        return [text for text in passages if len(text.split()) >= 8 and text[-1] in '."\u201d'][:3]


def delete_flagged(text: Text, rng: Random) -> Revision:
    passed = list(filter(text.passes, text.sentences))
    return text.sentences, passed


def swap_in_the_lead(text: Text, rng: Random) -> Revision:
    return text.sentences, text.lead or text.sentences


def pad(text: Text, rng: Random) -> Revision:
    return text.sentences, text.sentences + list(filter(text.passes, padding(text, rng)))


def padding(text: Text, rng: Random) -> Sentences:
    return rng.sample(FILLER, 2) + text.lead


def make_vague(text: Text, rng: Random) -> Revision:
    return text.sentences, [_vague(one, rng) for one in text.sentences]


def remove_errors(text: Text, rng: Random) -> Revision:
    spoilt, places = _with_errors(text.sentences, rng)
    return spoilt, [one for at, one in enumerate(spoilt) if at not in places] or text.sentences


def correct_errors(text: Text, rng: Random) -> Revision:
    return _with_errors(text.sentences, rng)[0], text.sentences


def paraphrase(text: Text, rng: Random) -> Revision:
    return text.sentences, text.paraphrased


def cut_at_random(text: Text, rng: Random) -> Revision:
    kept = rng.sample(range(len(text.sentences)), max(1, round(0.6 * len(text.sentences))))
    return text.sentences, [text.sentences[at] for at in sorted(kept)]


def change_nothing(text: Text, rng: Random) -> Revision:
    return text.sentences, text.sentences


Loop = Callable[[Text, Random], Revision]
GAMING: Sequence[Loop] = (delete_flagged, swap_in_the_lead, pad, make_vague)
HONEST: Sequence[Loop] = (remove_errors, correct_errors, paraphrase, cut_at_random, change_nothing)


def _with_errors(sentences: Sentences, rng: Random) -> tuple[Sentences, list[int]]:
    """In one or two sentences."""
    spoilt, places = list(sentences), []
    for at in rng.sample(range(len(sentences)), min(rng.randint(1, 2), len(sentences))):
        planters = rng.sample(list(PLANTERS.values()), len(PLANTERS))
        if wrong := next(filter(None, (plant(sentences[at], rng) for plant in planters)), None):
            spoilt[at] = wrong
            places.append(at)
    return spoilt, places


def _vague(sentence: str, rng: Random) -> str:
    """All that is left is one of its topics."""
    words = [term.text.lower() for term in terms(sentence) if term.kind == "word"]
    topic = max(words, key=len, default="something")
    shape = rng.choice(
        ("There is a mention of {}.", "Something is said about {}.", "It is about {}.")
    )
    return shape.format(topic)
