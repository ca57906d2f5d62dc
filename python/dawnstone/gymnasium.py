"""Both games as Gymnasium environments, against any player.

>>> envs = VectorEnv(256, "othello", opponent="swh")
>>> observations, infos = envs.reset(seed=1)
>>> observations, rewards, terminated, truncated, infos = envs.step(infos["action_mask"].argmax(axis=1))

Importing this module registers ``dawnstone/Othello-v0`` and ``dawnstone/Gomoku-v0``, for `gymnasium.make` and
`gymnasium.make_vec`.
"""

from __future__ import annotations

from functools import partial
from typing import Any, Literal, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _arguments, _native, _pickling
from ._arguments import one_of
from ._batch import Layout, Step
from ._board import Board, Color, Move, Start, is_white, start_of, wrap
from ._forking import PerProcess
from ._player import AnyPlayer, source

__all__ = ["Env", "VectorEnv"]

Observation: TypeAlias = NDArray[np.int8]
Info: TypeAlias = dict[str, Any]


class VectorEnv(gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """`num_envs` games against `opponent`, who answers each action within the same step.

    An observation has the agent's pieces first. ``infos["action_mask"]`` has its legal actions, and
    ``infos["color"]`` is 0 where it has black. A win's reward is 1 and a loss's −1. As is Gymnasium's
    default, a game that has ended begins again at the next step, which ignores its action.

    `color` is the agent's colour; with None it is chosen at random for each game. Each game begins with
    `random_moves` random moves. `illegal` says what an illegal action does: it either raises ValueError,
    which names the game and changes nothing, or loses the game.

    A copy or a pickle has the games and their random streams, and an opponent that starts afresh.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP,
        "render_modes": ["ansi"],
        "render_fps": 1,
    }

    def __init__(
        self,
        num_envs: int = 1,
        game: Start = "othello",
        *,
        opponent: AnyPlayer = "random",
        color: Color | None = None,
        random_moves: int = 0,
        illegal: Literal["raise", "lose"] = "raise",
        render_mode: Literal["ansi"] | None = None,
    ) -> None:
        start = start_of(game)
        self._layout = layout = Layout(start, "num_envs", num_envs, random_moves)
        self.num_envs = layout.games
        self.render_mode = one_of("render_mode", render_mode, None, "ansi")
        self._recipe = (
            start,
            layout.games,
            opponent,
            None if color is None else is_white("color", color),
            layout.random_moves,
            one_of("illegal", illegal, "raise", "lose") == "lose",
        )
        self._native = _versus(*self._recipe)
        self.single_observation_space = spaces.Box(0, 1, (start.size, start.size, 2), np.int8)
        self.single_action_space = spaces.Discrete(start.action_count)
        self.observation_space = batch_space(self.single_observation_space, layout.games)
        self.action_space = batch_space(self.single_action_space, layout.games)
        self._masks: NDArray[np.bool_] | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Begins every game again, or those of ``options["reset_mask"]``."""
        where = None if self._masks is None else (options or {}).get("reset_mask")
        chosen = _arguments.chosen("reset_mask", where, self.num_envs)
        super().reset(seed=None if seed is None else _arguments.seed(seed))
        step = self._layout.fill(self._native.get().reset, None, int(self.np_random.integers(2**63)), chosen)
        return step.observations, self._infos(step)

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Plays one action in each game, and the opponent's answer."""
        self._last_masks()
        step = self._layout.fill(self._native.get().step, None, _arguments.actions(actions, self.num_envs))
        return (
            step.observations,
            step.rewards,
            step.terminated,
            np.zeros(self.num_envs, bool),
            self._infos(step),
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal in each game."""
        return self._last_masks().copy()

    @property
    def boards(self) -> list[Board]:
        """Each game as it stands."""
        return list(map(wrap, map(self._native.get().get, range(self.num_envs))))

    def render(self) -> tuple[Any, ...] | None:
        return tuple(map(str, self.boards)) if self.render_mode else None

    def __reduce__(self) -> _pickling.Reduced:
        fields = {name: value for name, value in vars(self).items() if name != "_native"}
        saved = [
            (wrap(game["board"]), game["as_white"], game["stream"], game["outcome"])
            for game in self._native.get().save()
        ]
        return _pickling.reduced(type(self)._resumed, fields, saved)

    @classmethod
    def _resumed(cls, fields: dict[str, Any], saved: list[Any]) -> VectorEnv:
        envs = object.__new__(cls)
        vars(envs).update(fields, _native=_versus(*fields["_recipe"]))
        games = [
            {"board": board._native, "as_white": as_white, "stream": stream, "outcome": outcome}
            for board, as_white, stream, outcome in saved
        ]
        envs._native.get().restore(games)
        return envs

    def _last_masks(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._masks

    def _infos(self, step: Step) -> Info:
        self._masks = step.masks
        everywhere = np.ones((2, self.num_envs), bool)
        masks = step.masks.astype(np.int8)
        return {
            "action_mask": masks,
            "_action_mask": everywhere[0],
            "color": step.turns,
            "_color": everywhere[1],
        }


class Env(gymnasium.Env[Observation, Move]):
    """One game of a `VectorEnv`, with the same arguments.

    Here an illegal action loses the game unless ``illegal="raise"``, since Gymnasium's checker and many of
    its agents try any action of the space.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: Start = "othello",
        *,
        opponent: AnyPlayer = "random",
        color: Color | None = None,
        random_moves: int = 0,
        illegal: Literal["raise", "lose"] = "lose",
        render_mode: Literal["ansi"] | None = None,
    ) -> None:
        self._one = VectorEnv(
            1,
            game,
            opponent=opponent,
            color=color,
            random_moves=random_moves,
            illegal=illegal,
            render_mode=render_mode,
        )
        self.observation_space = self._one.single_observation_space
        self.action_space = self._one.single_action_space
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """Begins a game."""
        super().reset(seed=seed)
        observations, infos = self._one.reset(seed=int(self.np_random.integers(2**63)))
        return observations[0], _first(infos)

    def step(self, action: Move) -> tuple[Observation, float, bool, bool, Info]:
        """Plays an action, and the opponent's answer."""
        observations, rewards, terminated, _, infos = self._one.step([self.board.action(action)])
        return observations[0], float(rewards[0]), bool(terminated[0]), False, _first(infos)

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal."""
        return self._one.action_masks().reshape(-1)

    @property
    def board(self) -> Board:
        """The game as it stands."""
        return self._one.boards[0]

    def render(self) -> Any:
        return str(self.board) if self.render_mode else None


def _versus(
    start: Board, games: int, opponent: AnyPlayer, as_white: bool | None, random_moves: int, forfeits: bool
) -> PerProcess[_native.Versus]:
    arguments = start._native, games, source("opponent", opponent), as_white, random_moves, forfeits
    return PerProcess(partial(_native.Versus, *arguments), lambda new, old: new.restore(old.save()))


def _first(infos: Info) -> Info:
    return {"action_mask": infos["action_mask"][0], "color": int(infos["color"][0])}


for _name in "Othello", "Gomoku":
    gymnasium.register(
        f"dawnstone/{_name}-v0",
        entry_point=f"{__name__}:Env",
        vector_entry_point=f"{__name__}:VectorEnv",
        kwargs={"game": _name.lower()},
    )
