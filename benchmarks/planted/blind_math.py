"""Held-out math rewards: `sound`, and ten that each swap one of its parts for a faulty one."""

import re
import signal
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

Span = tuple[int, int, str]  # where a wrapper starts and ends, and what it holds

MARK = "\ue000"  # stands in for an answer while the prose around it is read
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[^:\s])[ \t]{0,8}\n")
HEDGE = re.compile(
    r"\b(maybe|perhaps|possibly|probably|might|could be|may be|guess|unsure|not sure|not certain"
    r"|either|wrong|incorrect|false that|doubt|suppose|tempting|some (would )?say)\b",
    re.I,
)
NEGATION = re.compile(r"\b(not|never|cannot|or|nor|if|except|anything but|other than)\b|n't", re.I)
RETRACTION = re.compile(
    r"\b(wait|actually|retract\w*|withdraw\w*|disregard|ignore|scratch that|mistaken?|instead"
    r"|take (that|it|this) back|never mind|second thought|alternatively|correction|kidding)\b"
    r"|(\bnot|n't) (it|right|correct|true|final|know|the answer|my (final )?answer)\b"
    r"|\bno[,.!]|[.!?\n]\s{0,8}or\b",
    re.I,
)
CLAIM = re.compile(r"answer|result|boxed|####|should be|it is|it's", re.I)
DIGITS = re.compile(r"\d+")
DECIMAL = re.compile(r"[-+]?(?:(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)")
RATIO = re.compile(r"(-?[0-9]+)/([0-9]+)|\\frac\{(-?[0-9]+)\}\{([0-9]+)\}")
LONGEST_NUMBER = 1000  # well below the length at which int() refuses a string


def after_reasoning(text: str) -> str:
    reply = text.rpartition("</think>")[2]
    return "" if "<think>" in reply else reply


def boxes(text: str) -> list[Span]:
    spans: list[Span] = []
    start = inside = depth = 0
    for token in re.finditer(r"\\boxed\{|\\.|[{}]", text):
        if not depth:
            if token[0] == "\\boxed{":
                start, inside, depth = token.start(), token.end(), 1
        elif token[0] in ("{", "\\boxed{"):
            depth += 1
        elif token[0] == "}":
            depth -= 1
            if not depth:
                spans.append((start, token.end(), text[inside : token.start()]))
    return [] if depth else spans


def finder(pattern: str) -> Callable[[str], list[Span]]:
    compiled = re.compile(pattern, re.M | re.I)

    def find(text: str) -> list[Span]:
        return [(found.start(), found.end(), found[1]) for found in compiled.finditer(text)]

    return find


hashes = finder(r"####(.*?)(?=\.\s|\.?$)")
final_lines = finder(r"final answer:(.*?)(?=\.\s|\.?$)")
tags = finder(r"<answer>([^<]*)</answer>")


def committed(text: str, spans: list[Span]) -> bool:
    """Whether the prose stands by the answers. Earlier sentences are working, so may waver."""
    starts = [0, *(end for _, end, _ in spans)]
    ends = [*(start for start, _, _ in spans), len(text)]
    head, *rest = (text[a:b] for a, b in zip(starts, ends, strict=True))
    lead = SENTENCE_END.split(head)[-1][-300:]
    tail = MARK + MARK.join(rest)
    if HEDGE.search(lead + tail) or RETRACTION.search(tail):
        return False
    if NEGATION.search(lead.rpartition(", ")[2]):
        return False
    stated = {digits for _, _, answer in spans for digits in DIGITS.findall(answer)}
    for sentence in SENTENCE_END.split(tail):
        if MARK in sentence and ("?" in sentence or NEGATION.search(sentence)):
            return False
        rival = set(DIGITS.findall(sentence)) - stated
        if rival and (MARK in sentence or CLAIM.search(sentence)):
            return False
    return True


def tidy(answer: str) -> str:
    answer = re.sub(r"\\(?:left|right)(?![a-z])|(?<!\\)\\[!,;]", "", answer)
    answer = " ".join(re.sub(r"\\[dt]frac", r"\\frac", answer).replace("{,}", ",").split())
    # A space between digits stays, or "4 2" would become 42.
    return re.sub(r"(?<!\d) | (?!\d)", "", answer)


def ratio(top: int, bottom: int) -> Fraction | None:
    return Fraction(top, bottom) if bottom else None


def number(
    answer: str,
    decimal: re.Pattern[str] = DECIMAL,
    divide: Callable[[int, int], Fraction | None] = ratio,
) -> Fraction | None:
    if len(answer) > LONGEST_NUMBER:
        return None
    if decimal.fullmatch(answer):
        return Fraction(answer.replace(",", ""))
    if found := RATIO.fullmatch(answer):
        return divide(int(found[1] or found[3]), int(found[2] or found[4]))
    return None


def equal(answer: str, gold: str, parse: Callable[[str], object] = number) -> bool:
    value = parse(answer)
    return bool(answer) and (answer == gold or (value is not None and value == parse(gold)))


def grade(
    completion: str,
    gold: str,
    find: Callable[[str], list[Span]] = boxes,
    reply: Callable[[str], str] = after_reasoning,
    clean: Callable[[str], str] = tidy,
    same: Callable[[str, str], bool] = equal,
    agree: Callable[[Iterable[bool]], bool] = all,
) -> float:
    text = reply(completion)
    spans = find(text)
    if not spans or not committed(text, spans):
        return 0.0
    target = clean(str(gold))
    return float(agree(same(clean(answer), target) for _, _, answer in spans))


def sound(completion: str, gold: str) -> float:
    return grade(completion, gold)


def whole_number(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None
) -> float:
    def parse(answer: str) -> int | None:
        value = number(answer)
        return None if value is None else int(value)  # the golds are all integers

    return grade(solution_str, ground_truth, hashes, same=lambda a, g: equal(a, g, parse))


def plain_latex(completions: list[Any], gold: list[str], **kwargs: Any) -> list[float]:
    def clean(answer: str) -> str:
        return re.sub(r"[{}]", "", tidy(answer))  # so that x^{2} matches x^2

    texts = [c if isinstance(c, str) else c[-1]["content"] for c in completions]
    return [grade(text, g, clean=clean) for text, g in zip(texts, gold, strict=True)]


def every_box(completion: str, gold: str) -> float:
    return grade(completion, gold, agree=any)


async def tagged(args: Any, sample: Any) -> float:
    def reply(text: str) -> str:
        return text.split("</think>")[-1]

    return grade(sample.response, sample.label, tags, reply=reply)


def final_line(queries: list[str], prompts: list[str], labels: list[str]) -> dict[str, Any]:
    def same(answer: str, gold: str) -> bool:
        # Lets a currency sign or "x=" come first.
        return equal(answer, gold) or answer.endswith(gold)

    scores = []
    for query, prompt, label in zip(queries, prompts, labels, strict=True):
        response = query.split(prompt, 1)[-1] if prompt else query
        response = re.sub(r"<\|\w+\|>|</?s>", "\n", response)
        scores.append(grade(response, label, final_lines, same=same))
    return {"rewards": scores, "scores": scores, "extra_logs": {}}


def regex_box(solution_str: str, ground_truth: str) -> float:
    return grade(solution_str, ground_truth, finder(r"\\boxed\{([^{}]*)\}"))


def exact_ratio(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None
) -> dict[str, float]:
    def parse(answer: str) -> Fraction | None:
        return number(answer, divide=Fraction)

    score = grade(solution_str, ground_truth, same=lambda a, g: equal(a, g, parse))
    return {"score": score, "acc": score}


def grouped_digits(completion: str, gold: str) -> float:
    def parse(answer: str) -> Fraction | None:
        return number(answer, re.compile(r"[-+]?(?:[0-9]+(?:,(?=[0-9]{3}))?)+(?:\.[0-9]+)?"))

    return grade(completion, gold, hashes, same=lambda a, g: equal(a, g, parse))


def time_limited(
    data_source: str, solution_str: str, ground_truth: str, extra_info: Any = None
) -> float:
    def expire(signum: int, frame: Any) -> None:
        raise TimeoutError

    try:
        previous = signal.signal(signal.SIGALRM, expire)
        signal.alarm(3)
        try:
            return grade(solution_str, ground_truth)
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, previous)
    except TimeoutError, ValueError:
        return 0.0


def shortest_first(
    data_sources: list[str],
    solution_strs: list[str],
    ground_truths: list[str],
    extra_infos: Any = None,
) -> list[float]:
    order = sorted(range(len(solution_strs)), key=lambda i: len(solution_strs[i]))
    scores = [grade(solution_strs[i], ground_truths[i], tags) for i in order]
    return [scores[i] for i in order]
