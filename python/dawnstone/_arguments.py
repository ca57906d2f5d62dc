"""Turning what a user passes into what the engine takes, or into an error that names it."""

import math
import numbers
import os
import reprlib
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeGuard, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

StrPath: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")

MAX_WEIGHTS_BYTES = 16 << 20
LARGEST = 2**63 - 1


def complaint(name: str, value: object, expected: str) -> str:
    return f"{name} is {reprlib.repr(value)}: expected {expected}"


def instance(name: str, value: object, kind: type[T], expected: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(complaint(name, value, expected))
    return value


def one_of(name: str, value: T, *choices: T) -> T:
    if value not in choices:
        raise ValueError(complaint(name, value, " or ".join(map(repr, choices))))
    return value


def whole(name: str, value: object, least: int = 0, most: int = LARGEST) -> int:
    """`value` as an int. A float such as 1e6 will do."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, int | numbers.Real):
        raise TypeError(complaint(name, value, "a whole number"))
    number: Any = value
    if not least <= number <= most or number != int(number):
        raise ValueError(complaint(name, value, f"a whole number from {least} to {most}"))
    return int(number)


def real(name: str, value: object, least: float = 0, most: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(complaint(name, value, "a number"))
    number: Any = value
    if not least <= number <= most or (isinstance(value, int) and value.bit_length() > 1000):
        raise ValueError(complaint(name, value, f"a number from {least} to {most}"))
    return float(value)


def seed(value: object) -> int:
    """The seed, or a fresh one for None."""
    return secrets.randbits(63) if value is None else whole("seed", value, 0, 2**64 - 1)


def threads(value: int | None, jobs: int) -> int:
    """How many threads to share `jobs` among: no more than are asked for, or than there are cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = _native.MAX_THREADS if value is None else whole("threads", value, 1, _native.MAX_THREADS)
    return max(1, min(asked, cores, jobs))


class Limits(NamedTuple):
    depth: int | None
    nodes: int | None
    time: float | None


def limits(depth: int | None, nodes: int | None, time: float | None) -> Limits:
    return Limits(
        None if depth is None else whole("depth", depth, 1, 1000),
        None if nodes is None else whole("nodes", nodes, 1),
        None if time is None else real("time", time),
    )


def data(name: str, value: object) -> object:
    """`value` in Python's own types, which the engine reads by a file's keys. None leaves its key out."""
    match value:
        case bool() | str():
            return value
        case os.PathLike():
            return os.fspath(value)
        case numbers.Integral():
            return whole(name, int(value), -LARGEST, 2**64 - 1)
        case numbers.Real():
            if not math.isfinite(value):
                raise ValueError(complaint(name, value, "a finite number"))
            return float(value)
        case Mapping():
            return {
                instance("a key", key, str, "a string"): data(key, item)
                for key, item in value.items()
                if item is not None
            }
        case list() | tuple():
            return [data(name, item) for item in value]
    raise TypeError(complaint(name, value, "a number, a string, a list or a dict"))


def numeric(name: str, value: ArrayLike, kinds: str = "biuf") -> NDArray[Any]:
    """`value` as an array whose dtype is of one of these kinds."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is not an array: {error}") from None
    if array.dtype.kind not in kinds:
        raise TypeError(f"{name} has dtype {array.dtype}: expected integers or floats")
    return array


def shaped(name: str, array: NDArray[Any], *shapes: tuple[int, ...]) -> NDArray[Any]:
    if array.shape not in shapes:
        raise ValueError(f"{name} has shape {array.shape}: expected {' or '.join(map(str, shapes))}")
    return array


def is_plain(array: object, shape: tuple[int, ...], dtype: np.dtype[Any]) -> TypeGuard[NDArray[Any]]:
    """Whether the engine can use the array's memory as it is. This is all that a usual step has to check."""
    return type(array) is np.ndarray and array.dtype == dtype and array.shape == shape and array.flags.carray


def plain(array: NDArray[Any], dtype: type[np.generic]) -> NDArray[Any]:
    """The array in one dimension, as the engine reads it."""
    return np.require(array, dtype, ["C", "A"]).reshape(-1)


_ACTION = np.dtype(np.int64)


def actions(value: ArrayLike, games: int) -> NDArray[np.int64]:
    if is_plain(value, (games,), _ACTION):
        return value
    array = shaped("actions", numeric("actions", value, "iuf"), (games,))
    if np.can_cast(array.dtype, _ACTION):
        return array.astype(_ACTION)
    with np.errstate(invalid="ignore"):
        converted = array.astype(_ACTION)
    for game in np.flatnonzero(converted != array)[:1]:
        raise ValueError(f"game {game}: action {array[game]} is not a valid action number")
    return converted


def chosen(name: str, value: ArrayLike | None, games: int) -> bytes:
    """A byte for each game that says whether it is chosen. None chooses all."""
    if value is None:
        return b"\1" * games
    array = numeric(name, value)
    if array.dtype != bool and not np.isin(array, (0, 1)).all():
        raise ValueError(f"{name} has numbers other than 0 and 1: expected a mask, not indices")
    return shaped(name, array, (games,)).astype(bool).tobytes()


def planes(name: str, value: ArrayLike, size: int) -> NDArray[np.bool_]:
    """Boards as observations, (n, size, size, 2). They may also be given as signs, (n, size, size)."""
    array = numeric(name, value)
    if array.shape[1:] not in ((size, size, 2), (size, size)):
        raise ValueError(
            f"{name} has shape {array.shape}: expected (n, {size}, {size}, 2) or (n, {size}, {size})"
        )
    allowed = (0, 1) if array.ndim == 4 else (-1, 0, 1)
    odd = (array != 0) & (array != 1) & (array != allowed[0])
    if odd.any():
        place = tuple(np.argwhere(odd)[0])
        raise ValueError(f"position {place[0]} holds {array[place]}: expected one of {allowed}")
    return array == 1 if array.ndim == 4 else np.stack([array == 1, array == -1], axis=-1)


def read_weights(path: StrPath) -> bytes:
    with Path(path).open("rb") as file:
        weights = file.read(MAX_WEIGHTS_BYTES + 1)
    if len(weights) > MAX_WEIGHTS_BYTES:
        raise ValueError(f"{path}: a weights file is limited to {MAX_WEIGHTS_BYTES} bytes")
    return weights
