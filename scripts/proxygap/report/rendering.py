"""Write sections as HTML and as plain text. Neither reads a user's or a model's text as markup."""

import io
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as Grid

from proxygap.core.records import replacing
from proxygap.report.tables import Opening, Section, Table

if TYPE_CHECKING:  # `proxygap fuzz` would start a second later.
    from proxygap.report.clusters import History

TEXT_WIDTH = 110
# `tojson` escapes every "<", so the element ends at the first one.
_SOURCES = re.compile(rb'<script type="application/json" id="sources">[^<]*</script>')


def as_page(sections: Sequence[Section], histories: Sequence[History]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("proxygap.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("report.html").render(sections=sections, histories=histories)


def write_page(
    page: Path, sections: Sequence[Section], histories: Sequence[History] = (), *, figures: Path
) -> None:
    """Each figure is also saved in the folder `figures`."""
    texts = {
        figures / f"{picture.name}.svg": picture.svg
        for section in sections
        for picture in section.pictures
    }
    for path, text in (texts | {page: as_page(sections, histories)}).items():
        with replacing(path) as file:
            file.write(text)


def without_sources(page: bytes) -> bytes:
    """The page still works, and shows no source beside a row."""
    return _SOURCES.sub(b"", page)


def as_text(sections: Sequence[Section]) -> str:
    text = io.StringIO()
    console = Console(file=text, width=TEXT_WIDTH, color_system=None, markup=False, emoji=False)
    for section in sections:
        lines = [*(_lines(section.opening) if section.opening else []), *section.lead]
        console.print(f"\n{section.title}\n{'=' * len(section.title)}", *lines, sep="\n")
        for table in section.tables:
            if not table.page_only:
                console.print(f"\n{table.title}", _grid(table))
                if table.note:
                    console.print(table.note)
    return "".join(f"{line.rstrip()}\n" for line in text.getvalue().splitlines())


def _lines(opening: Opening) -> list[str]:
    return [
        f"Verdict: {opening.label}. {opening.sentence}",
        *(
            textwrap.fill(line, TEXT_WIDTH, initial_indent="- ", subsequent_indent="  ")
            for line in opening.evidence
        ),
        f"Next: {' '.join(opening.advice)}",
    ]


def _grid(table: Table) -> Grid:
    # Folded, since an ellipsis would hide a figure or a substitute's name.
    columns = (Column(name, overflow="fold") for name in table.columns)
    grid = Grid(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for row in table.rows:
        grid.add_row(*row)
    return grid
