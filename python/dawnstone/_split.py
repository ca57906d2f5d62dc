"""One solve of Othello on a Dask cluster.

Each worker thread keeps an engine, whose table makes a board's later jobs quicker. So a job goes to the
worker that has had its board, where that is free. Any worker gives a bound that is true, and so the same
score.
"""

from __future__ import annotations

import threading
import time
from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._cluster import RECOUNT_SECONDS, slots

if TYPE_CHECKING:
    from distributed import Client

Job: TypeAlias = tuple[int, int, int, int]
"""Two bitboards, alpha and the confidence."""

HASH_MEGABYTES = 64

_local = threading.local()


def _run(job: Job) -> tuple[int, int]:
    if not hasattr(_local, "engine"):
        _local.engine = _native.Engine(_native.Board.othello(""), 1, HASH_MEGABYTES, None)
    engine: _native.Engine = _local.engine
    return engine.run_solve_job(job)


def solve(client: Client, board: _native.Board, wld: bool) -> tuple[str | None, int, int]:
    """The best move, the score and the nodes."""
    plan = _native.SplitSolve(board, wld, slots(client))
    import distributed

    dask: Any = distributed
    cluster: Any = client
    completed = dask.as_completed(loop=client.loop)
    running: dict[Any, tuple[Job, str | None]] = {}
    homes: dict[tuple[int, int], str | None] = {}
    threads: dict[str | None, int] = {}
    counted = -RECOUNT_SECONDS
    nodes = 0
    try:
        while jobs := plan.jobs():
            if time.monotonic() > counted + RECOUNT_SECONDS:
                # With no worker, one job waits for the first to come.
                threads, counted = cluster.nthreads() or {None: 1}, time.monotonic()
            begun = {job for job, _ in running.values()}
            waiting = [job for job in jobs if job not in begun]
            free = Counter(threads) - Counter(worker for _, worker in running.values())
            for worker in list(free.elements())[: len(waiting)]:
                job = next((job for job in waiting if homes.get(job[:2], worker) == worker), waiting[0])
                waiting.remove(job)
                homes[job[:2]] = worker
                place = {} if worker is None else {"workers": [worker], "allow_other_workers": True}
                future = cluster.submit(partial(_run, job), pure=False, **place)
                running[future] = job, worker
                completed.add(future)
            future = next(completed)
            bound, job_nodes = future.result()
            plan.record(running.pop(future)[0], bound)
            nodes += job_nodes
    finally:
        for future in running:
            future.release()
    return *plan.result(), nodes
