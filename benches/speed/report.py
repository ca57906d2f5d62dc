"""Writes a run's tables into PERF.md, and draws its chart."""

import os
import re
from pathlib import Path
from statistics import median

from programs import ROOT
from tables import Comparison, Table, rounded
from timing import last_json, output

AHEAD, BEHIND = "#0072b2", "#d55e00"


def write(tables: list[Table]) -> None:
    page = ROOT / "PERF.md"
    text = fill(page.read_text(), "machine", f"The speed tables were all measured on {machine()}.")
    for table in tables:
        text = fill(text, table.name, str(table))
    page.write_text(text)
    headlines = [row for table in tables for row in table.comparisons if row.headline]
    draw_chart(headlines, ROOT / "book/src/pictures/speed.svg")


def fill(text: str, anchor: str, contents: str) -> str:
    """Replaces what stands between a pair of mdBook's anchors."""
    start, end = f"<!-- ANCHOR: {anchor} -->\n", f"<!-- ANCHOR_END: {anchor} -->"
    before, rest = text.split(start)
    return f"{before}{start}{contents}\n{rest[rest.index(end) :]}"


def processor() -> str:
    facts = dict(re.findall(r"^([\w ]+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return f"{facts['model name']} (family {facts['cpu family']}, model {facts['model']})"


def machine() -> str:
    tier = last_json(ROOT / "target/speed/dawnstone", "bench", "playouts", "--time", "0.01")["simd"]
    rust = output("rustc", "--version").split()[1]
    return f"{processor()}: {os.cpu_count()} cores, the `{tier}` tier, Rust {rust}"


def draw_chart(comparisons: list[Comparison], path: Path) -> None:
    # A child's peak memory counts this process's, so the import waits until all is measured.
    import matplotlib.pyplot as plt

    bars = sorted((median(row.speed_ups), row.headline) for row in comparisons)
    speed_ups = [speed_up for speed_up, _ in bars]
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 10})
    figure, axes = plt.subplots(figsize=(9, 1 + 0.3 * len(bars)), layout="constrained")
    drawn = axes.barh(
        [label for _, label in bars],
        [speed_up - 1 for speed_up in speed_ups],
        left=1,
        color=[AHEAD if speed_up >= 1 else BEHIND for speed_up in speed_ups],
    )
    axes.bar_label(drawn, [f"{rounded(speed_up)}×" for speed_up in speed_ups], padding=3)
    axes.set(xscale="log", xlim=(min(speed_ups) / 3, max(speed_ups) * 3))
    axes.set_xlabel(f"Dawnstone's speed-up (log scale)\n{processor()}")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.margins(y=0.01)
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
