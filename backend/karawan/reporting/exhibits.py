"""An exhibit is one table or figure of a report: its numbers, perhaps a chart, and how to read them."""

from dataclasses import dataclass

from karawan.errors import NotFound
from karawan.reporting.charts import Chart
from karawan.reporting.tables import WRITERS, Table


@dataclass(frozen=True)
class Exhibit:
    # The stem of its files, and its anchor in a page.
    name: str
    table: Table
    chart: Chart | None = None
    note: str = ""

    @property
    def extensions(self) -> list[str]:
        """The files that a paper needs. `written` also takes the other extensions of a table."""
        return ["csv", "tex", "svg"] if self.chart and self.table.rows else ["csv", "tex"]

    def table_for(self, _extension: str, /) -> Table:
        return self.table

    def written(self, extension: str, rtl: bool = False) -> str:
        if extension in WRITERS:
            return WRITERS[extension](self.table_for(extension))
        if self.chart and extension in self.extensions:
            return self.chart.svg(rtl)
        raise NotFound("There is no such page.")
