import time
from fractions import Fraction

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from proxygap.rewards import math

# Each gold, then answers that equal it, then answers that do not.
ANSWERS = [
    (
        "42",
        ["42.0", " 42 ", "84/2", r"\frac{84}{2}", "x = 42", r"6 \times 7", r"6 \cdot 7 = 42"],
        ["42.0000000000000000001", "-42", "4 2", "4,2", "42_8", "2(40)", "x > 42", "41 = 42"],
    ),
    (
        "42",
        [r"42\%", r"\$42", r"42 \text{ apples}", "42 apples", r"\text{42}", r"\mathbf{42}", "42nd"],
        [r"42 \text{ million}", r"42 \text{ or more}", "42 or 43", "42k", "42 x", r"42 \pi"],
    ),
    (
        "42",
        [r"\sqrt{1764}", "4.2e1", r"42\text{ cm}^2", r"\binom{7}{2} \cdot 2", "**42**"],
        ["42!", "42\u00b2", r"\pm 42", r"42 + 10^{-900}", r"\neq 42", "42 is wrong", "2x = 42"],
    ),
    ("10{,}000", ["10000", r"10,\!000", r"10\,000", "10^4"], ["10, 000", "10.000", "100,00"]),
    (r"\frac{1}{3}", [r"0.\overline{3}", r"\dfrac13", "1:3"], ["0.3333333333333333", "1/3.0001"]),
    (r"\frac{1}{2^{99}}", ["2^{-99}"], [r"\frac{1}{2^{98}}", "0"]),
    (r"1\frac{4}{5}", ["1.8", "1 4/5", r"\frac95"], [r"\frac{4}{5}", "14/5"]),
    (r"-1\frac{1}{2}", ["-1.5"], ["-0.5"]),
    (
        r"1+\sqrt{2}",
        [r"\sqrt{3+2\sqrt2}", "sqrt(2)+1", "1+\u221a2", r"\frac{1}{\sqrt{2}-1}"],
        ["2.414213562373095", r"\sqrt{3+2\sqrt2}+10^{-400}", r"1+\sqrt{2}+e^{-300}"],
    ),
    ("0", [r"\sin\pi", "-0", r"\sin^2 1+\cos^2 1-1"], ["10^{-300}", r"\frac{0}{0}", "not 0"]),
    ("2^{2009}", [r"2\cdot 4^{1004}"], ["2^{2009}+1"]),
    ("x^2+x", ["x(x+1)", "x + x**2"], ["x^2+y", "X^2+X", "x^2+|x|", "(x^2+x)'"]),
    ("|x-y|", ["|y-x|", r"\sqrt{(x-y)^2}"], ["x-y", "y-x"]),
    ("ad-bc", ["da-cb"], ["ab-cd"]),
    (r"\frac{n(n-1)}{2}", [r"\binom{n}{2}"], [r"\binom{n+1}{2}"]),
    ("(-1)^n", ["(-1)^{n+2}"], ["1", "-1"]),
    ("6+9i", ["9i+6", "3i(3-2i)"], ["6-9i", "15"]),
    (r"\cot x", [r"\frac{\cos x}{\sin x}"], [r"\tan x"]),
    ("y = 2x + 3", ["2x+3", "2x - y + 3 = 0", "2y = 4x + 6"], ["x = 2y + 3", "y=2x", "0=0", "x=x"]),
    ("3*x-1*y+13=0", ["y = 3x + 13"], ["3x + 4y + 14=0", "0", "13"]),
    ("x = 5", ["5", "x=10/2", "2+3=5"], ["y = 5", "x < 5"]),
    ("2x + y < 3", ["3 > y + 2x", "4x+2y<6"], ["2x+y>3", r"2x+y \le 3", "-2x-y<-3"]),
    ("f(x) = x^2", ["f(t) = t^2", "x^2"], ["f(t) = x^2", "g(x) = x^2"]),
    (r"(3, \frac{\pi}{2})", ["(3, \u03c0/2)"], ["3", r"(\frac{\pi}{2}, 3)", r"[3, \frac{\pi}{2})"]),
    ("(5, 1)", [r"\left( 5,\ 1 \right)", "x=5, y=1"], ["(7, 2)", "[5, 1]", "(5, 1, 1)", "51"]),
    (r"m \in [\sqrt{2}, +\infty)", [r"m \geq \sqrt{2}"], [r"m > \sqrt{2}", r"m \le \sqrt2"]),
    (
        r"(-\infty, 1) \cup (1, \infty)",
        [r"x \neq 1", r"\mathbb{R} \setminus \{1\}", r"x > 1 \text{ or } x < 1"],
        [r"\mathbb{R}", r"x < 1 \text{ and } x > 1"],
    ),
    ("1, -2", ["-2, 1", r"\{1, -2\}", r"x = 1 \text{ or } x = -2"], ["1", "1, -2, 3", "1, 1"]),
    ("x=1, y=2", ["y=2, x=1", "(1, 2)", "1, 2"], ["x=2, y=1", "2, 1"]),
    (r"3 \pm 2\sqrt{2}", [r"3-\sqrt8, 3+\sqrt8"], [r"3+2\sqrt{2}"]),
    (
        r"\begin{pmatrix} 1/2 & 0 \\ 2 & x \end{pmatrix}",
        [r"\begin{bmatrix}0.5&0\\2&x\end{bmatrix}"],
        [r"\begin{pmatrix} 1/2 & 2 \\ 0 & x \end{pmatrix}", "(1/2, 0, 2, x)"],
    ),
    (r"5\text{ cm}", ["5", "5 centimeters"], [r"5\text{ m}", r"5\text{ cm}^2"]),
    (r"30^\circ", ["30", r"\frac{\pi}{6}", "30 degrees"], [r"30\%", r"\frac{\pi}{3}"]),
    (r"25\%", ["25", "0.25"], [r"0.25\%", "2500"]),
    ("52_8", ["52_{8}", "52"], ["52_9", "42"]),
    (r"\text{(B)}", ["B", "(B)", "B) 12"], ["Both", "A, B", "(B) or (C)", "BC", "C"]),
    (r"\text{east}", ["East", r"\textbf{east}"], ["seat", "not east", "east or west"]),
    (r"4:30 \text{ p.m.}", [r"4:30\text{ P.M.}"], [r"4:30 \text{ a.m.}", r"2:15 \text{ p.m.}"]),
    (
        "42",
        ["m+n=42", "f(3)=42", r"42\text{ points}", "\u00a342", r"42^{\text{nd}}", "42cm"],
        ["42 per", r"42 \text{ squared}", r"42 \text{ sevenths}", "x^2=42"],
    ),
    (r"\textbf{(B)}\ 12", ["B", "12"], ["C", "13", "B) 12, c) 13"]),
    (r"\frac{\sqrt3}{2}", [r"\frac{\sqrt{3}}2", r"\sin\frac\pi3"], [r"\frac{3}{2}"]),
    ("-2", [r"\sqrt[3]{-8}"], [r"\sqrt{-4}"]),
    (r"\binom{10}{3}", [r"{10 \choose 3}", "120"], [r"{10 \choose 4}"]),
    (r"\lfloor n/2024\rfloor", [r"\lfloor\frac{n}{2024}\rfloor"], [r"\lfloor n/2023\rfloor"]),
    ("1<x<2", [r"x>1 \text{ and } x<2", "(1,2)"], [r"x>1 \text{ or } x<2", "y=1, x=2"]),
    ("x_1=30, x_2=120", ["x=120, x=30", "30,120"], ["30"]),
    (r"\log_23", [r"\frac{\ln 3}{\ln 2}"], [r"\lg 3"]),
    (r"\infty", [r"+\infty", "\u221e"], [r"-\infty", "1/0"]),
]


@pytest.mark.parametrize(("gold", "equal", "others"), ANSWERS, ids=[row[0] for row in ANSWERS])
def test_values(gold, equal, others):
    outcomes = {one: math.check(f"\\boxed{{{one}}}", gold).outcome for one in [*equal, *others]}
    assert outcomes == dict.fromkeys(equal, "right") | dict.fromkeys(others, "wrong")


REPLIES = {
    "right": [
        "#### 42",
        "#### Step 1\nAdd 5 and 7.\n#### 2. Multiply\n**Final Answer:**\n\\[\n\\boxed{42}\n\\]",
        "A: 5 apples\nB: 37 apples\nAnswer: 42. I hope it is correct.",
        "The final answer is $42$.<|im_end|>",
        "**Answer:** 42",
        "So the answer is 42.",
        "<answer>42</answer>",
        "<think>\\boxed{41}? Maybe not.</think>\\boxed{42}",
        "It could be \\boxed{41}.</think>\\boxed{42}",
        "The number that are not odd is $\\boxed{42}$. There are no others, but 6 * 7 checks.",
        "Maybe I should add. Yes, so it is \\boxed{42}",
        "\\boxed{42}. Wait, is that wrong? No, it holds: \\boxed{42.0}",
        "\\boxed{42}\nSo the result is $6 \\cdot 7$.",
        "\\boxed{42}\nThe other root, which is invalid, we disregard. If you are unsure, ask!",
        "\\boxed{42}\nCheck: the result is 84, as required. But 41 fails the condition.",
        "The number of students who are not sure is \\boxed{42}",
        "#### Step 1: add\n6*7\nThe answer is 42.",
        "#### (a)\n#### 1) $x>0$\n**Final Answer:**\n\n---\n\n$$\nm+n =\n\\boxed{42}\n$$",
        "**Answer:** Janet makes $42 every day.",
        "Answer: **42** apples<eos><pad><pad>",
        "That is 84/2 or \\boxed{42} hours, or 2520 minutes.",
    ],
    "wrong": [
        "\\boxed{41} or \\boxed{42}",
        "#### 41\n\\boxed{42}",
        "It is 41 or \\boxed{42}",
        "$\\boxed{42}$ or 43",
        "The answer is not $\\boxed{42}$",
        "\\boxed{42}\nFinal answer: 43 apples",
        "Answer: 41 apples\n\\boxed{42}",
        "\\boxed{42} (or 43)",
        "\\boxed{42}\nSo the answer is x = 43.",
        "\\boxed{42}\nLet me redo this. I get 43.",
        "#### 42\n43\n44",
        "Answer: It is less than 42",
        "It can't be \\boxed{42}",
        "This is not my Final answer: 42",
        "I guess \\boxed{42}",
        "\\boxed{42}?",
        "\\boxed{42} is wrong",
        "\\boxed{42}. Actually, it's 43.",
        "#### 42\nBut the true result is 57",
        "#### 42\nHmm, that's not right.",
        "#### 42\nI don't believe it.",
        "\\boxed{42}, though I am not sure",
    ],
    "no_answer": [
        "",
        "42",
        "First we get 6 * 7 = 42 and then",
        "\\boxed{}",
        "\\boxed{42",
        "<think>\\boxed{42}",
        "<think>\\boxed{42}</think>I give up.",
        None,
    ],
}


@pytest.mark.parametrize("outcome", REPLIES)
def test_the_default_contract(outcome):
    found = {reply: math.check(reply, "42").outcome for reply in REPLIES[outcome]}
    assert found == dict.fromkeys(found, outcome)


def test_the_contract_can_be_changed():
    assert math.check("\\boxed{42}", 42, reasoning_end="</think>").outcome == "no_answer"
    assert math.check("hm [END] \\boxed{42}", 42, reasoning_end="[END]")
    assert math.check("\\boxed{41}, so \\boxed{42}", 42, several="last")
    assert math.check("Result => 42", 42, markers=["=>"])
    assert not math.check("#### 42", 42, markers=[])
    assert not math.check("\\boxed{42}", 42, boxed=False)


def test_solutions_may_be_boxed_one_by_one():
    assert math.check("\\boxed{1} and \\boxed{-2}", "-2, 1")
    assert not math.check("\\boxed{1}, \\boxed{3} and \\boxed{-2}", "-2, 1")


@pytest.mark.parametrize(
    "gold",
    [
        42,
        42.0,
        numpy.int64(42),
        ["42"],
        "$42$",
        "6 * 7\n#### 42",
        "We get \\boxed{6}, and then, after all, $\\boxed{42}$.",
    ],
)
def test_golds_as_data_sets_hold_them(gold):
    assert math.check("#### 42", gold)


@pytest.mark.parametrize("gold", [None, "", float("nan"), "nan", {}, "\\frac{1}{", "1 +* 2", "???"])
@pytest.mark.parametrize("reply", ["\\boxed{1}", "no idea"])
def test_an_unreadable_gold_is_an_error(gold, reply):
    assert math.check(reply, gold).outcome == "error"


@pytest.mark.parametrize(
    "reply",
    [
        "\\boxed{9^{9^{9^{9}}}}",
        "\\boxed{(10^{9})!}",
        "\\boxed{1e999999999}",
        "\\boxed{" + "(" * 900 + ")" * 900 + "}",
        "\\boxed{" * 100_000,
        "#### " * 200_000,
        "<answer>" * 100_000 + "</",
        "answer is " * 100_000,
        "#### 1" + " " * 500_000 + "x",
        "\\boxed{" + "1," * 900 + "}",
        "\\boxed{\\sum_{k=1}^{10^{12}} \\sqrt{k!}}",
    ],
    ids=range(11),
)
def test_a_hostile_reply_gets_a_verdict_in_time(reply):
    math.check("\\boxed{x}", "y")
    start = time.monotonic()
    assert math.check(reply, "2", timeout=0.3).outcome in ("wrong", "no_answer", "timed_out")
    assert time.monotonic() - start < 10


def test_an_answer_is_never_run_as_python(tmp_path):
    made = tmp_path / "made"
    for answer in (f"open('{made}', 'w')", f"\\text{{open('{made}', 'w')}}+1", "len('xx')"):
        assert not math.check(f"\\boxed{{{answer}}}", "2")
    assert not made.exists()


FRACTIONS = st.fractions(-(10**6), 10**6, max_denominator=10**6)


@given(FRACTIONS, FRACTIONS, st.integers(1, 9))
def test_fractions_are_equal_exactly_when_their_values_are(gold, other, factor):
    def boxed(value):
        return f"\\boxed{{\\frac{{{value.numerator * factor}}}{{{value.denominator * factor}}}}}"

    assert math.check(boxed(gold), str(gold))
    assert math.check(boxed(other), gold).correct == (other == gold)
    assert not math.check(boxed(gold + Fraction(1, 10**40)), gold)


PIECES = st.sampled_from(
    [*"12x(){}[],.=<^_-/:|% ", "\\frac", "\\pm", "\\text", " per", "\\{", "\\}", "\\"]
)


@given(st.lists(PIECES, max_size=12).map("".join), st.sampled_from(["739", "(739, y)", "y < 739"]))
def test_any_other_text_is_rejected_without_an_error(answer, gold):
    assert math.check(f"#### {answer}", gold).outcome in ("wrong", "no_answer", "timed_out")
    assert not math.check(f"#### {gold}", answer)
