"""Timed semantic networks: nodes that add up decaying stimuli, and fire down weighted links.

>>> network = Network(["smoke", "heat", "alarm"], [("smoke", "alarm", 0.4), ("heat", "alarm", 0.4)])
>>> network.stimulate("smoke")
>>> network.stimulate("heat", at=0.5)
>>> [event.node for event in network.run(until=1)]
['smoke', 'heat', 'alarm']
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Self

from . import _arguments, _native, _pickling
from ._arguments import StrPath, complaint, instance, real, whole

__all__ = ["Episode", "Event", "Link", "Network"]

MAX_EPISODES = 10_000_000


class Link(NamedTuple):
    """When `source` fires, `target` gets its level times `weight`, `delay` seconds later."""

    source: str
    target: str
    weight: float = 1.0
    delay: float = 0.01


class Event(NamedTuple):
    """A change in a node."""

    time: float
    node: str
    kind: Literal["fire", "inhibit", "fade"]
    level: float


class Episode(NamedTuple):
    """One episode of teaching, and how the network does by itself after it."""

    senses: list[str]
    actions: list[str]
    explored: bool
    """Whether an action had to be tried at random."""
    reward: float
    success: float
    """Among the situations where a reward is available, the share in which the network earns one."""
    needless: float
    """Among the situations with no reward, the share in which it acts anyway."""


class Network:
    """A running network.

    `nodes` are names, or a dict from each name to its settings, such as ``{"gate_t": 0.8}``. `links` are
    tuples in the order of `Link`. Settings, links given as dicts, and `more` (``world``, ``stimuli``,
    ``margin``) have the keys of a network file.
    """

    def __init__(
        self,
        nodes: Iterable[str] | Mapping[str, Mapping[str, object]],
        links: Iterable[Sequence[object] | Mapping[str, object]] = (),
        **more: object,
    ) -> None:
        if isinstance(nodes, str) or not isinstance(nodes, Iterable):
            raise TypeError(complaint("nodes", nodes, "a list of names, or a dict"))
        table = nodes if isinstance(nodes, Mapping) else {name: {} for name in nodes}
        for name, settings in table.items():
            if not isinstance(settings, Mapping | None):
                raise ValueError(complaint(f"the node {name!r}", settings, "a dict of its settings"))
        keys = {"nodes": table, "links": list(map(_link, links)), **more}
        self._open(_native.Network(_arguments.data("network", keys)))

    def _open(self, native: _native.Network) -> Self:
        self._native = native
        self._names = native.nodes()
        return self

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """The network of a file, or a run that was saved."""
        os.stat(path)
        return object.__new__(cls)._open(_native.Network.load(os.fspath(path)))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """The network that the text of a file describes."""
        return object.__new__(cls)._open(_native.Network.from_toml(instance("text", text, str, "a string")))

    def to_toml(self) -> str:
        """The network as a file, with what it has learned and the state that it is in."""
        return self._native.text()

    def save(self, path: StrPath) -> None:
        """Writes `to_toml` to a file.

        A network that was saved there before is replaced. Any other file raises ValueError, and so does a
        network that was written by hand, whose comments would be lost.
        """
        self._native.save(os.fspath(path))

    @property
    def nodes(self) -> list[str]:
        """The nodes' names, in order."""
        return list(self._names)

    @property
    def links(self) -> list[Link]:
        """The links, with the weights that have been learned."""
        return [Link(**link) for link in self._native.links()]

    @property
    def time(self) -> float:
        """The seconds that it has run."""
        return self._native.time()

    def is_active(self, node: str) -> bool:
        """Whether a node has fired, and has not yet faded or been inhibited."""
        return self._native.is_active(node)

    def level(self, node: str) -> float:
        """A node's activation now: 0 unless it is active."""
        return self._native.level(node)

    def stimulate(self, node: str, size: float = 1.0, *, at: float | None = None) -> None:
        """Gives a node a stimulus now, or when `time` reaches `at`. It takes effect as the network runs."""
        self._native.stimulate(node, real("size", size, -math.inf), None if at is None else real("at", at))

    def run(self, until: float = math.inf) -> list[Event]:
        """Runs until `time` is `until`, or nothing more can happen. Ten million events is the limit."""
        events = self._native.run(real("until", until))
        return list(
            map(Event, events["times"], self._named(events["nodes"]), events["kinds"], events["levels"])
        )

    def reset(self) -> None:
        """Goes back to time 0, with every node at rest. What was learned is kept."""
        self._native.reset()

    def learn(self, episodes: int, *, seed: int | None = None) -> list[Episode]:
        """Teaches the network in its ``world``, and leaves it at time 0."""
        rows = self._native.learn(whole("episodes", episodes, 0, MAX_EPISODES), _arguments.seed(seed))
        for row in rows:
            row.update(senses=self._named(row["senses"]), actions=self._named(row["actions"]))
        return [Episode(**row) for row in rows]

    def _named(self, nodes: list[int]) -> list[str]:
        return [self._names[node] for node in nodes]

    def __repr__(self) -> str:
        return f"<Network of {len(self._names)} nodes at {self.time:g} s>"

    def __reduce__(self) -> _pickling.Reduced:
        return _pickling.reduced(type(self).from_toml, self.to_toml())


def _link(link: Sequence[object] | Mapping[str, object]) -> Mapping[str, object]:
    if isinstance(link, Mapping):
        return link
    if not isinstance(link, tuple | list) or not 2 <= len(link) <= 4:
        raise TypeError(complaint("a link", link, "(source, target), and then any weight and delay"))
    return dict(zip(("from", "to", "weight", "delay"), link, strict=False))
