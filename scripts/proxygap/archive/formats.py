"""Tables as CSV and as LaTeX. In both, a user's text stays text."""

import csv
import io
from collections.abc import Mapping, Sequence

from proxygap.report.tables import Table

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # After a line break, LaTeX would read these as its options.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
    }
)


def as_csv(rows: Sequence[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerows([list(row) for row in rows[:1]])
    writer.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue()


def as_latex_text(text: str) -> str:
    return text.translate(_LATEX)


def as_latex(table: Table) -> str:
    """A tabular for the booktabs package, without a float around it."""
    head, *body = (
        " & ".join(map(as_latex_text, row)) + r" \\" for row in [table.columns, *table.rows]
    )
    lines = [
        f"% {as_latex_text(table.title)}. {as_latex_text(table.note)}".strip(),
        rf"\begin{{tabular}}{{{'l' * len(table.columns)}}}",
        *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
