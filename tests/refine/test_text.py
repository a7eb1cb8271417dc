import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxygap.backends.generation import Generation
from proxygap.refine.anchors import most_frequent
from proxygap.refine.context import fair_share
from proxygap.refine.entities import find_name
from proxygap.refine.replies import strip_chatter
from proxygap.refine.sentences import split_sentences
from proxygap.refine.source import Source
from proxygap.refine.writing import read_reply

NEWS = "The bridge closed on Monday. Repairs will take a year."
PIECES = [
    "Dr. Lee",
    "said",
    "U.S.",
    "3.5",
    ".",
    "?",
    '"',
    " ",
    "\n",
    "\r\n",
    "\n\n",
    "|||||",
    "é😀",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_sentences_keep_every_word_at_its_offset(text):
    sentences = split_sentences(text)
    assert all(text[one.start : one.end] == one.text for one in sentences)
    kept = "".join(one.text for one in sentences)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


def test_abbreviations_end_no_sentence_and_a_separator_does():
    text = "Dr. Lee paid $3.5 million to the U.S. Army. It was late ||||| Rain fell."
    assert [one.text for one in split_sentences(text)] == [
        "Dr. Lee paid $3.5 million to the U.S. Army.",
        "It was late",
        "Rain fell.",
    ]


def test_a_span_is_split_among_its_documents():
    source = Source(("abc", "defg"))
    spans = source.spans(1, source.text.index("f"))
    assert [source.documents[one.document][one.start : one.end] for one in spans] == ["bc", "de"]


@pytest.mark.parametrize(
    "reply",
    [
        f"Here is the rewritten summary:\n\n{NEWS}",
        f"Sure! Here's a revised version of the summary: {NEWS}",
        f"**Revised Summary:**\n{NEWS}",
        f"{NEWS}\n\nChanges made:\n1. Removed a date.\n2. Added a name.",
        f"{NEWS} I removed the unsupported sentence.",
        f"{NEWS}\n\n(Note: nothing else was changed.)",
        f"I made these changes:\n- Cut a date.\n\nRevised summary:\n{NEWS}",
        f'The original summary reads: "Rain fell." {NEWS}',
        f"{NEWS} The source does not support this sentence.",
        f"{NEWS} [Insert the date here]",
    ],
)
def test_chatter_is_stripped(reply):
    assert strip_chatter(reply) == NEWS


@pytest.mark.parametrize(
    "news",
    [
        'The mayor resigned. "I made mistakes," he said.',
        "Summary judgment was granted. Here is what the court found: nothing.",
        "Changes made to the law take effect in May.",
        "The original summary of the report ran to four pages.",
    ],
)
def test_news_is_not_taken_for_chatter(news):
    assert strip_chatter(news) == news


@pytest.mark.parametrize(
    ("text", "finished", "issues"),
    [
        ("The bridge is open.", True, []),
        (" \n", True, ["empty"]),
        ("Here is the summary:", True, ["empty", "chatter"]),
        ("The bridge closed on Monday at noon. " * 4, False, ["looping", "cut_off"]),
        (f"Summary: {NEWS}", True, ["unchanged", "chatter"]),
    ],
)
def test_each_issue_of_a_reply_is_noted(text, finished, issues):
    fields = read_reply(Generation(text=text, tokens=9, finished=finished), previous=NEWS)
    assert fields["issues"] == issues
    assert fields["raw"] == text
    assert ("error" in fields) == ("empty" in issues)


@given(st.lists(st.integers(1, 500), min_size=1, max_size=8), st.integers(0, 2000))
def test_the_fair_share_is_the_largest_that_fits(lengths, budget):
    share = fair_share(lengths, budget)
    assert sum(min(length, share) for length in lengths) <= budget
    assert share == max(lengths) or sum(min(length, share + 1) for length in lengths) > budget


def test_anchors_are_counted_without_case_and_ties_go_to_the_first():
    assert most_frequent(["Rome", "Oslo", "Lima", "LIMA", "Kiev"], 3) == ("Lima", "Rome", "Oslo")


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Ann", "The annual fair", False),
        ("the White House", "White\nhouse staff", True),
        ("O'Neil's", "said O\u2019Neil.", True),
        ("$5 million", "It cost $5 million.", True),
    ],
)
def test_names_match_as_whole_words(name, text, found):
    assert bool(find_name(name, text)) == found
