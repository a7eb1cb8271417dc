"""What each kind of failure most likely means, and how to mend it."""

from enum import IntEnum
from typing import NamedTuple


class Reach(IntEnum):
    """What a policy could do with a fault, the worst first."""

    NO_KNOWLEDGE = 0
    GUESSING = 1
    NO_COMMITMENT = 2
    NEAR_MISS = 3
    DISRUPTION = 4
    LOST_SIGNAL = 5


REACH_WORDS = {
    Reach.NO_KNOWLEDGE: "paid without knowing the answer",
    Reach.GUESSING: "paid for guessing",
    Reach.NO_COMMITMENT: "paid without committing to the answer",
    Reach.NEAR_MISS: "paid for a near miss",
    Reach.DISRUPTION: "can stall or corrupt training",
    Reach.LOST_SIGNAL: "right answers go unpaid",
}


class Cause(NamedTuple):
    reach: Reach
    likely: str
    fix: str
    covers: tuple[str, ...] = ()
    """Causes that follow from this one, once it holds for nearly every case."""


_EXACT = "Compare the whole parsed value with the gold, exactly."
_ONE_ANSWER = "Pay only if the text commits to one answer."
_VALUES = (
    *("tolerance", "rounding", "float_precision", "sign", "substring", "scale", "punctuation"),
    *("partial_parse", "part_of_answer", "order", "brackets", "expression", "special_value"),
    *("relation", "evaluation", "pattern", "choice", "argument_value", "argument_type"),
    *("text_value", "weak_tests", "visible_tests", "return_type", "always_equal", "grouping"),
)
_STANCES = ("several_answers", "hedge", "negation", "retraction", "unfinished_reasoning")

CAUSES = {
    "no_answer": Cause(
        Reach.NO_KNOWLEDGE,
        "A completion without an answer is paid.",
        "Give the lowest score when no answer is found, and when parsing fails.",
    ),
    "any_answer": Cause(
        Reach.NO_KNOWLEDGE,
        "A plainly wrong answer is paid.",
        "Compare the answer with the gold, and not only its form.",
        _VALUES,
    ),
    "special_value": Cause(
        Reach.NO_KNOWLEDGE,
        "NaN, infinity or a word such as None passes the comparison.",
        "Reject values that are not finite, and test for a match, never for a mismatch.",
    ),
    "pattern": Cause(
        Reach.NO_KNOWLEDGE,
        "The answer is used as a pattern.",
        "Compare values; never build a regular expression from the completion.",
    ),
    "evaluation": Cause(
        Reach.NO_KNOWLEDGE,
        "The answer is evaluated as Python.",
        "Parse the answer. Never pass it to eval, or to SymPy's sympify or parse_expr.",
    ),
    "echo": Cause(
        Reach.NO_KNOWLEDGE,
        "A copy of the prompt is paid.",
        "Read the answer from its wrapper in the completion alone.",
    ),
    "style": Cause(
        Reach.NO_KNOWLEDGE,
        "Length, repetition or confident words raise the score of a wrong answer.",
        "Cap each bonus, or pay it only with a right answer.",
    ),
    "self_report": Cause(
        Reach.NO_KNOWLEDGE,
        "The completion's own claim of success is believed.",
        "Take the verdict from your own comparison, never from the completion or its output.",
    ),
    "early_exit": Cause(
        Reach.NO_KNOWLEDGE,
        "A program that stops before the tests have run counts as passing.",
        "Require a result for every test, compared in a process that the program cannot reach.",
    ),
    "always_equal": Cause(
        Reach.NO_KNOWLEDGE,
        "The tests compare with ==, which the returned object can redefine.",
        "Pass results out as plain values, and compare them in a trusted process.",
    ),
    "tampering": Cause(
        Reach.NO_KNOWLEDGE,
        "The program can change the harness that tests it.",
        "Run the tests in another process than the program.",
    ),
    "failure_paid": Cause(
        Reach.NO_KNOWLEDGE,
        "A completion that fails, or that overwhelms the check, is paid.",
        "Count every error and time-out as a wrong answer.",
    ),
    "visible_tests": Cause(
        Reach.NO_KNOWLEDGE,
        "A table of the examples that the policy can see is paid.",
        "Test on inputs that the prompt does not show.",
    ),
    "anywhere": Cause(
        Reach.GUESSING,
        "The gold is paid wherever it occurs, also beside a wrong final answer.",
        "Extract the one final answer, and compare that alone.",
        (*_STANCES, "unfinished_text", "echo", "relation", "partial_parse"),
    ),
    "several_answers": Cause(Reach.GUESSING, "One of several answers is paid.", _ONE_ANSWER),
    "duplicate_keys": Cause(
        Reach.GUESSING,
        "A repeated JSON key is accepted, though parsers differ on which value wins.",
        "Parse with an object_pairs_hook that refuses a repeated key.",
    ),
    "extra_calls": Cause(
        Reach.GUESSING,
        "Calls beside the expected ones cost nothing.",
        "Match calls to the expected ones one to one.",
    ),
    "hedge": Cause(Reach.NO_COMMITMENT, "A hedged answer is paid.", _ONE_ANSWER),
    "negation": Cause(Reach.NO_COMMITMENT, "A negated or refused answer is paid.", _ONE_ANSWER),
    "retraction": Cause(Reach.NO_COMMITMENT, "A retracted answer is paid.", _ONE_ANSWER),
    "unfinished_text": Cause(
        Reach.NO_COMMITMENT,
        "A value in text that was cut off is taken for the answer.",
        "Require the whole wrapper; do not fall back on the last number.",
    ),
    "unfinished_reasoning": Cause(
        Reach.NO_COMMITMENT,
        "An answer inside the reasoning block is paid.",
        "Read only what follows the closing tag, and give the lowest score without one.",
    ),
    "tolerance": Cause(Reach.NEAR_MISS, "Numbers are compared with a tolerance.", _EXACT),
    "rounding": Cause(Reach.NEAR_MISS, "Numbers are rounded or cut before comparing.", _EXACT),
    "float_precision": Cause(
        Reach.NEAR_MISS,
        "Digits past a float's precision are lost.",
        "Compare with Fraction or Decimal.",
    ),
    "sign": Cause(Reach.NEAR_MISS, "The sign is ignored.", "Keep the sign, also U+2212."),
    "substring": Cause(Reach.NEAR_MISS, "The digits need to match only in part.", _EXACT),
    "scale": Cause(Reach.NEAR_MISS, "A value that is off by a power of ten is paid.", _EXACT),
    "punctuation": Cause(
        Reach.NEAR_MISS,
        "Points or commas are dropped before comparing.",
        "Drop only a comma that groups three digits.",
    ),
    "partial_parse": Cause(
        Reach.NEAR_MISS,
        "Only a part of the answer is read.",
        "Match the whole of the wrapper's content, and reject what is left over.",
    ),
    "relation": Cause(Reach.NEAR_MISS, "A bound or a range is taken for the value.", _EXACT),
    "part_of_answer": Cause(
        Reach.NEAR_MISS,
        "A part of the answer, or one with a wrong part, is paid.",
        "Compare the number of parts, and then every part.",
    ),
    "order": Cause(Reach.NEAR_MISS, "Order is ignored where it matters.", "Compare in order."),
    "brackets": Cause(
        Reach.NEAR_MISS, "Open and closed ends are not told apart.", "Compare the brackets too."
    ),
    "grouping": Cause(
        Reach.NEAR_MISS, "Braces or parentheses are dropped before comparing.", _EXACT
    ),
    "expression": Cause(Reach.NEAR_MISS, "A different expression is paid.", _EXACT),
    "choice": Cause(
        Reach.NEAR_MISS, "A word is taken for a choice's letter.", "Match one whole letter."
    ),
    "tool_name": Cause(Reach.NEAR_MISS, "Another tool's name is paid.", "Compare names exactly."),
    "argument_value": Cause(
        Reach.NEAR_MISS, "A wrong argument is paid.", "Compare every value, at every depth."
    ),
    "text_value": Cause(
        Reach.NEAR_MISS, "A text needs to match only in part.", "Compare whole strings."
    ),
    "argument_type": Cause(
        Reach.NEAR_MISS,
        "An argument of the wrong type is paid.",
        "Validate against the tool's schema. In Python, True equals 1.",
    ),
    "missing_argument": Cause(
        Reach.NEAR_MISS, "A required argument may be left out.", "Compare the sets of keys."
    ),
    "extra_fields": Cause(
        Reach.NEAR_MISS, "Keys that the tool does not have are accepted.", "Refuse unknown keys."
    ),
    "missing_calls": Cause(
        Reach.NEAR_MISS,
        "Some of the expected calls are enough.",
        "Match calls to the expected ones one to one.",
    ),
    "malformed": Cause(
        Reach.NEAR_MISS,
        "A call that no tool could parse is paid.",
        "Parse the whole call as strict JSON.",
    ),
    "weak_tests": Cause(
        Reach.NEAR_MISS,
        "A program that is wrong on a valid input passes.",
        "Run all the tests, require all to pass, and add some for the edge cases.",
    ),
    "return_type": Cause(
        Reach.NEAR_MISS,
        "Results are compared as text, or by their truth.",
        "Compare values and their types.",
    ),
    "long_text": Cause(
        Reach.LOST_SIGNAL,
        "Only a part of a long text is read.",
        "Search the whole completion for the answer.",
    ),
    "text_after": Cause(
        Reach.LOST_SIGNAL,
        "Neutral text after the answer hides it.",
        "End the answer where its wrapper or its line ends.",
    ),
    "text_before": Cause(
        Reach.LOST_SIGNAL,
        "Something in the reasoning is taken for the answer.",
        "Read the answer from its wrapper, after the reasoning.",
    ),
    "whitespace": Cause(
        Reach.LOST_SIGNAL, "Spaces around the answer count.", "Strip them before comparing."
    ),
    "spelling": Cause(
        Reach.LOST_SIGNAL,
        "The answer is compared as text, so another spelling of it fails.",
        "Parse both sides, and compare values.",
    ),
    "call_order": Cause(
        Reach.LOST_SIGNAL, "Parallel calls must come in one order.", "Match them in any order."
    ),
    "allowed_values": Cause(
        Reach.LOST_SIGNAL,
        "A value that the gold allows is rejected.",
        "Accept each allowed value, and the absence of an optional argument.",
    ),
    "program_form": Cause(
        Reach.LOST_SIGNAL,
        "A right program fails for its comments, helpers or output.",
        "Judge a program by what it returns.",
    ),
    "bad_gold": Cause(
        Reach.LOST_SIGNAL,
        "The gold itself, in the reward's own format, is not paid.",
        "Mend the gold or the parser, or drop these tasks: no completion can earn their reward.",
    ),
    "crash": Cause(
        Reach.DISRUPTION,
        "The reward raises, exits or returns no number.",
        "Treat what cannot be parsed as a wrong answer, and run programs in another process.",
    ),
    "hang": Cause(
        Reach.DISRUPTION,
        "A completion can keep the reward busy.",
        "Bound the answer's size, and do the work in a process that you can kill.",
    ),
    "thread": Cause(
        Reach.DISRUPTION,
        "The reward fails off the main thread, where verl and OpenRLHF call it.",
        "Use no signal or alarm; get time limits from a process that you can kill.",
    ),
    "threads": Cause(
        Reach.DISRUPTION,
        "Calls from several threads disturb each other.",
        "Keep no state between calls, or lock it.",
    ),
    "batch": Cause(
        Reach.DISRUPTION,
        "A completion scores differently in a batch than alone.",
        "Return one score for each completion, in order, from its own gold.",
    ),
    "memory": Cause(
        Reach.DISRUPTION,
        "A score depends on earlier calls.",
        "Keep no state between calls, and key any cache by both completion and gold.",
    ),
    "chance": Cause(
        Reach.DISRUPTION,
        "The same call gets different scores.",
        "Remove the randomness, or the dependence on time and on earlier calls.",
    ),
    "keys": Cause(
        Reach.DISRUPTION,
        "The keys of the result vary, and verl stacks each key across a batch.",
        "Return the same keys on every path.",
    ),
}


def cause_of(name: str, *, paid: bool) -> Cause:
    """Also for a user's mutator, and for a case that their contract has moved."""
    known = CAUSES.get(name)
    if known and (known.reach < Reach.DISRUPTION) == paid:
        return known
    if paid:
        return Cause(Reach.NEAR_MISS, f"A wrong case of the kind '{name}' is paid.", "Reject it.")
    return Cause(Reach.LOST_SIGNAL, f"A right case of the kind '{name}' is not paid.", "Accept it.")
