"""One spelling for what LaTeX and Unicode can write in many ways. No rule changes a value."""

import re

_CHARACTERS = str.maketrans(
    {
        **dict.fromkeys("\u2212\u2013", "-"),
        **dict.fromkeys("\u00a0\u2009\u202f\n\r\t~", " "),
        **dict.fromkeys("\u00d7\u00b7\u22c5", "\\cdot "),
        **dict.fromkeys("\u2264\u2a7d", "\\le "),
        **dict.fromkeys("\u2265\u2a7e", "\\ge "),
        **dict.fromkeys("\u00a3\u20ac\u00a5\u20b9\u2705\u2713\u2714\ufe0f", ""),
        "\u00f7": "/",
        "\u2260": "\\ne ",
        "\u00b1": "\\pm ",
        "\u2248": "\\approx ",
        "\u03c0": "\\pi ",
        "\u221e": "\\infty ",
        "\u222a": "\\cup ",
        "\u2208": "\\in ",
        "\u00b0": "^\\circ ",
        "\u221a": "sqrt",
        "\u2205": "\\emptyset ",
        "\u00bd": "\\frac{1}{2}",
        "\u00bc": "\\frac{1}{4}",
        "\u00be": "\\frac{3}{4}",
        **{chr(wide): chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5E)},
    }
)
_SUPERSCRIPTS = "\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079\u207b"
_LOWERED = str.maketrans(_SUPERSCRIPTS, "0123456789-")
_NESTED = r"(?:[^()]|\([^()]*\))*+"
_SYNONYMS = {
    **dict.fromkeys(("dfrac", "tfrac", "cfrac"), "\\frac"),
    **dict.fromkeys(("dbinom", "tbinom"), "\\binom"),
    **dict.fromkeys(("textbf", "textit", "textrm", "textnormal", "mbox", "mathrm"), "\\text"),
    **dict.fromkeys(("leq", "leqslant"), "\\le"),
    **dict.fromkeys(("geq", "geqslant"), "\\ge"),
    **dict.fromkeys(("left", "right", "big", "Big", "bigg", "Bigg", "displaystyle", "rm"), ""),
    **dict.fromkeys(("bigl", "bigr", "Bigl", "Bigr", "biggl", "biggr"), ""),
    **dict.fromkeys(("mathbf", "boldsymbol", "boxed"), ""),
    "neq": "\\ne",
    "lt": "<",
    "gt": ">",
    "mid": "|",
    "lg": "\\log",
    "backslash": "\\setminus",
    "times": "\\cdot",
    "varnothing": "\\emptyset",
    "degree": "^\\circ",
    "lbrace": "\\{",
    "rbrace": "\\}",
    "langle": "(",
    "rangle": ")",
    # A lone \\ is a matrix's line break, and must not be taken for the start of a command.
    "\\": "\\\\",
    "!": "",
    ",": " ",
    ";": " ",
    ":": " ",
    " ": " ",
    "%": "%",
    "$": "",
    **dict.fromkeys("()[]", ""),
}
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")
# Data sets that were escaped once too little, or once too often.
_LOST_BACKSLASH = re.compile(r"\f(?=rac)|\t(?=ext|imes|heta)|\r(?=ight)")
_DOUBLED_BACKSLASH = re.compile(r"\\(?=\\[a-zA-Z])")
_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=\d) ?\\q?quad ?(?=\d)", ", "),
        (r"(?:\s|\\q?quad)+", " "),
        (
            r"\\(?:text)?color ?\{\w+\}|,? ?\\forall ?[a-z] ?\\in ?\\mathbb ?\{[RZN]\}(?=[$. ]*\Z)",
            "",
        ),
        (r"\A ?\*\*([^*]+)\*\*", r"\1"),
        (r"\^\{?\\text\{(st|nd|rd|th)\}\}?", r"\1"),
        (r"(?:\{|\A)([^{}]+)\\choose([^{}]+)(?:\}|\Z)", r"\\binom{\1}{\2}"),
        (r"\\log_(\d)", r"\\log_{\1}"),
        (r"\\text ?\{ ?(sin|cos|tan|cot|sec|csc|log|ln) ?\}(?= ?[(\\a-z])", r"\\\1 "),
        # These repeat what the question says, and single out no value.
        (r"\A[$ ]*\\text ?\{ ?only ?\}|\\text ?\{,? ?only ?\}[$ ]*\Z", ""),
        (r",? ?\\text ?\{,? ?for (?:all|any|every|some) [a-z ]+\} ?[a-z]?[$. ]*\Z", ""),
        (r"(?:, ?|(\())[kn] ?\\in ?(?:\\mathbb ?)?\{?Z\}?(?(1)\))[$. ]*\Z", ""),
        (r"\$|\A ?\*\*|\*\*(?=[. ]*\Z)|\\text ?\{ ?\}", ""),
        (r"\{,\}", ","),
        (r"(?<=\})\.(?=[)\]])", ""),
        (r"\*\*", "^"),
        (r"<=", r"\\le "),
        (r">=", r"\\ge "),
        (r"\^ ?(?:\{ ?\\circ ?\}|\\circ)", "\u00b0"),
        (rf"\^ ?\(({_NESTED})\)", r"^{\1}"),
        (rf"(?<![a-zA-Z\\])\\?sqrt ?\(({_NESTED})\)", r"\\sqrt{\1}"),
        (r"(?<![a-zA-Z\\])sqrt ?(\d+|[a-z])", r"\\sqrt{\1}"),
        (r"\\sqrt ?(\w|\\pi)", r"\\sqrt{\1}"),
        (r"\\frac ?(\w|\\pi)", r"\\frac{\1}"),
        (r"(\\frac ?\{(?:[^{}]|\{[^{}]*\})*+\}) ?(\w|\\pi)", r"\1{\2}"),
        (r"(?<![a-zA-Z\\])(pi|sin|cos|tan|ln|log)(?![a-zA-Z])", r"\\\1"),
        (r"(?i:\\text ?\{ ?infinity ?\}|(?<![a-z\\])inf(?:inity)?\b)", r"\\infty"),
        (r"\\text ?\{([ei])\}", r"\1"),
        (r",? ?(?:\\text ?\{,? ?(or|and) ?\}|(?<= )(or|and)(?= ))", r" \\\1\2 "),
        (r"  +", " "),
        (r"(?<=[^a-zA-Z\d,]) | (?=[^a-zA-Z\d])", ""),
    )
]


def tidy(text: str) -> str:
    text = _LOST_BACKSLASH.sub(lambda found: repr(found[0])[1:-1].replace("x0c", "f"), text)
    if "\\begin" not in text:
        text = _DOUBLED_BACKSLASH.sub("", text)
    if not text.isascii():
        raised = re.sub(f"[{_SUPERSCRIPTS}]+", r"^{\g<0>}", text)
        text = raised.translate(_LOWERED)
    text = _COMMAND.sub(
        lambda found: _SYNONYMS.get(found[1], found[0]), text.translate(_CHARACTERS)
    )
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    text = text.strip()
    return text if text.endswith("..") else text.removesuffix(".")
