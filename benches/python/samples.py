"""The form in which a benchmark hands its figures to `benches/speed`."""

import json
from collections.abc import Iterable


def report(name: str, samples: Iterable[float]) -> None:
    """Prints a line of JSON, with one figure for each round. Times are in seconds."""
    print(json.dumps({"name": name, "samples": list(samples)}), flush=True)
