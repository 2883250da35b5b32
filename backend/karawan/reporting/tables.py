"""A table, and the formats that it is written in. Users' text stays text in each."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    # How many decimals people see. CSV and JSON are unrounded.
    decimals: int = 1

    def shown(self, cell: Cell) -> str:
        if isinstance(cell, str):
            return cell
        return "–" if cell is None else f"{cell:,.{0 if isinstance(cell, int) else self.decimals}f}"

    @property
    def numeric(self) -> list[bool]:
        """Say for each column whether it holds figures."""
        return [any(isinstance(row[n], int | float) for row in self.rows) for n in range(len(self.header))]


def to_csv(table: Table) -> str:
    """Write CSV that Excel opens as UTF-8, and in which it runs no cell as a formula."""

    def inert(cell: Cell) -> Cell:
        return (
            f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
        )

    file = io.StringIO()
    csv.writer(file).writerows(map(inert, row) for row in [table.header, *table.rows])
    return "\ufeff" + file.getvalue()


def to_json(table: Table) -> str:
    return json.dumps([dict(zip(table.header, row, strict=True)) for row in table.rows], ensure_ascii=False)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def to_markdown(table: Table) -> str:
    header, *rows = (
        [markdown_text(table.shown(cell)) for cell in row] for row in [table.header, *table.rows]
    )
    rule = ["--:" if numeric else "---" for numeric in table.numeric]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def latex_text(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)


def to_latex(table: Table) -> str:
    """Write a `booktabs` table."""
    header, *rows = (
        " & ".join(latex_text(table.shown(cell)) for cell in row) + r" \\"
        for row in [table.header, *table.rows]
    )
    columns = "".join("r" if numeric else "l" for numeric in table.numeric)
    lines = [r"\begin{table}", r"\centering", rf"\caption{{{latex_text(table.title)}}}"]
    lines += [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", r"\end{table}", ""])


# By file extension.
WRITERS: dict[str, Callable[[Table], str]] = {
    "csv": to_csv,
    "json": to_json,
    "md": to_markdown,
    "tex": to_latex,
}
