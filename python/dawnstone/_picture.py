"""A board as SVG. It holds nothing but numbers and the names of cells, so there is no text to escape."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ._board import Board

# The unit is one cell, and the centre of the top left cell is at (0, 0).
FELT, WOOD, INK, MARK = "#2f7d4f", "#e2b96f", "#1b1b1b", "#d8402f"
PIECES = INK, "#f7f5ef"


def draw(board: Board) -> str:
    is_othello = board.action_count > board.size**2
    width, height = board.size + 1.2, board.size + 1.8
    pixels = 36 if is_othello else 24
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-1.3 -1.3 {width:g} {height:g}" '
        f'width="{pixels * width:.0f}" height="{pixels * height:.0f}" font-family="sans-serif" '
        f'font-size="{13 / pixels:.2f}" text-anchor="middle" role="img">',
        f'<rect x="-1.3" y="-1.3" width="{width:g}" height="{height:g}" fill="white"/>',
        *_grid(board, is_othello),
        *_pieces(board, is_othello),
        f'<text x="{(board.size - 1) / 2:g}" y="{board.size + 0.2:g}">{_caption(board, is_othello)}</text>',
        "</svg>",
    ]
    return "".join(parts)


def _caption(board: Board, is_othello: bool) -> str:
    state = {None: f"{board.turn} to move", "draw": "a draw"}.get(board.outcome, f"{board.outcome} wins")
    black, white = board.observation("black").sum(axis=(0, 1))
    return f"black {black}, white {white}: {state}" if is_othello else state


def _grid(board: Board, is_othello: bool) -> Iterator[str]:
    size = board.size
    yield f'<rect x="-0.5" y="-0.5" width="{size}" height="{size}" fill="{FELT if is_othello else WOOD}"/>'
    # Discs lie between the lines, and stones on their crossings.
    first, length = (-0.5, size) if is_othello else (0, size - 1)
    lines = "".join(f"M{first} {first + i}h{length}M{first + i} {first}v{length}" for i in range(length + 1))
    yield f'<path d="{lines}" stroke="{INK}" stroke-width="0.03" stroke-opacity="0.7"/>'
    for i in range(size):
        name = board.name(i * size + i)
        yield f'<text x="{i}" y="-0.7">{name[0]}</text><text x="-0.9" y="{i + 0.15:g}">{name[1:]}</text>'


def _pieces(board: Board, is_othello: bool) -> Iterator[str]:
    def circle(cell: int, radius: float, paint: str) -> str:
        return f'<circle cx="{cell % board.size}" cy="{cell // board.size}" r="{radius}" {paint}/>'

    pieces = board.observation("black").reshape(-1, 2)
    for cell, side in np.argwhere(pieces):
        yield circle(cell, 0.43, f'fill="{PIECES[side]}" stroke="{INK}" stroke-width="0.03"')
    legal = board.mask()[: len(pieces)]
    if is_othello:
        yield from (
            circle(cell, 0.1, f'fill="{INK}" opacity="0.4"') for cell in np.flatnonzero(legal).tolist()
        )
    elif not board.is_over:
        for cell in np.flatnonzero(~legal & ~pieces.any(axis=1)).tolist():
            x, y = cell % board.size - 0.22, cell // board.size - 0.22
            yield f'<path d="M{x:g} {y:g}l.44 .44m0 -.44l-.44 .44" stroke="{MARK}" stroke-width="0.1"/>'
    yield from (
        circle(board.action(move), 0.12, f'fill="{MARK}"') for move in board.moves[-1:] if move != "pass"
    )
