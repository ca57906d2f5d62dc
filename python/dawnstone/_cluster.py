"""Sharing work among the workers of a Dask cluster.

Every task is a pure function of its arguments. So it does not matter how the work is cut up, where a task
runs, or whether Dask runs it again after a worker has died. A task uses one thread, and travels as a
`partial`, which keeps Dask from looking inside its arguments.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, TypeVar

from ._arguments import complaint

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

TASK_SECONDS = 0.5
"""What a task should take: far more than it costs to schedule, and little to lose."""

SECONDS_PER_THREAD = 0.008
"""On a large cluster a task takes this for each thread, so that the scheduler sees 125 tasks a second."""

RECOUNT_SECONDS = 2.0
"""How often to look for workers that have joined or left."""

LARGEST_TASK = 20_000
QUEUED_PER_THREAD = 2
BACKLOG_PER_THREAD = 64


def slots(client: Client) -> int:
    """How many tasks the cluster runs at once."""
    if not hasattr(client, "nthreads"):
        raise TypeError(complaint("client", client, "a distributed.Client"))
    if client.status != "running":
        raise ValueError(f"the client is {client.status}: expected one that is running")
    dask: Any = client
    return max(1, sum(dask.nthreads().values()))


def in_stretches(client: Client, total: int, task: Callable[[int, int], Callable[[], T]]) -> Generator[T]:
    """The values of ``task(first, end)()`` for stretches that cover ``range(total)``, in order.

    The stretches begin short, and grow to suit the time that they are seen to take.
    """
    threads, counted = slots(client), time.monotonic()
    import distributed

    dask: Any = distributed
    completed = dask.as_completed(loop=client.loop)
    running: dict[Any, tuple[int, int]] = {}
    early: dict[int, tuple[int, T]] = {}
    issued, due, length = 0, 0, 1
    try:
        while due < total:
            while (
                issued < total
                and len(running) < QUEUED_PER_THREAD * threads
                and len(early) < BACKLOG_PER_THREAD * threads
            ):
                # Shorter towards the end, so that the workers finish together.
                end = issued + max(1, min(length, (total - issued) // (QUEUED_PER_THREAD * threads)))
                future = client.submit(_timed, task(issued, end), pure=False)
                running[future], issued = (issued, end), end
                completed.add(future)
            future = next(completed)
            (first, end), (seconds, value) = running.pop(future), future.result()
            early[first] = end, value
            aim = max(TASK_SECONDS, SECONDS_PER_THREAD * threads)
            length = min(int((end - first) * min(8, aim / max(seconds, 1e-6))), LARGEST_TASK)
            while due in early:
                due, value = early.pop(due)
                yield value
            if time.monotonic() > counted + RECOUNT_SECONDS:
                threads, counted = slots(client), time.monotonic()
    finally:
        for future in running:
            future.release()


def _timed(task: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    value = task()
    return time.perf_counter() - started, value
