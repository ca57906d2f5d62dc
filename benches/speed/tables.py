"""Measurements, and the Markdown tables that show them."""

from dataclasses import dataclass, field
from enum import Enum
from statistics import median

from timing import Samples


class Unit(Enum):
    """Each value lists the scales at which a figure is shown, largest first."""

    SECONDS = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
    PER_SECOND = ((1e9, "G/s"), (1e6, "M/s"), (1e3, "k/s"), (1, "/s"))
    BYTES = ((1e6, "MB"), (1, "bytes"))
    COUNT = ((1e6, "M"), (1, ""))

    def show(self, samples: Samples) -> str:
        figure = median(samples)
        scale, symbol = next((step for step in self.value if figure >= step[0]), self.value[-1])
        return f"{rounded(figure / scale)} {symbol}".strip()


def rounded(number: float) -> str:
    """Three significant digits, or two decimals for a number below one."""
    return f"{number:,.{0 if number >= 100 else 1 if number >= 10 else 2}f}"


def show_ratios(ratios: Samples) -> str:
    spread = f" ({rounded(min(ratios))} to {rounded(max(ratios))})" if len(ratios) > 1 else ""
    return f"{rounded(median(ratios))}×{spread}"


def quotients(numerators: Samples, denominators: Samples) -> Samples:
    return [above / below for above, below in zip(numerators, denominators, strict=True)]


@dataclass
class Comparison:
    """The same work, done by Dawnstone and by a baseline."""

    work: str
    baseline: str
    unit: Unit
    ours: Samples
    theirs: Samples
    # Its label in the README's chart, if it is shown there.
    headline: str | None = None

    @property
    def speed_ups(self) -> Samples:
        """For each round. Above 1, Dawnstone is ahead."""
        if self.unit is Unit.SECONDS:
            return quotients(self.theirs, self.ours)
        return quotients(self.ours, self.theirs)


@dataclass
class Table:
    # The name of its anchor in PERF.md.
    name: str
    header: list[str]
    rows: list[list[str]]
    comparisons: list[Comparison] = field(default_factory=list)

    def __str__(self) -> str:
        header, *rows = (f"| {' | '.join(cells)} |" for cells in [self.header, *self.rows])
        return "\n".join([header, "|---" * len(self.header) + "|", *rows])


def comparison_table(name: str, comparisons: list[Comparison]) -> Table:
    rows = []
    for row in comparisons:
        figures = [row.unit.show(row.ours), row.baseline, row.unit.show(row.theirs)]
        rows.append([row.work, *figures, show_ratios(row.speed_ups)])
    return Table(name, ["Work", "Dawnstone", "Baseline", "Its figure", "Speed-up"], rows, comparisons)


def growth_table(name: str, costs: list[tuple[str, Unit, Samples, Samples]]) -> Table:
    """How a cost grows from a small size to a large one."""
    rows = [
        [work, unit.show(small), unit.show(large), f"{rounded(median(large) / median(small))}×"]
        for work, unit, small, large in costs
    ]
    return Table(name, ["Work", "Smaller", "Larger", "Ratio"], rows)
