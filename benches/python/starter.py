"""The built-in book's scores, beside searches that go six plies deeper."""

import random
import statistics

import numpy as np
from dawnstone import Book, othello

ENTRIES = 200
DEPTH = 18 + 6


def folded(board: othello.Board) -> bytes:
    """The same for a position in any orientation."""
    turns = [np.rot90(board.observation(), turn) for turn in range(4)]
    return min(image.tobytes() for turn in turns for image in (turn, turn[::-1]))


def entries(book: Book) -> list[str]:
    """The moves to each of the book's positions."""
    lines, seen = [""], set()
    for line in lines:
        for move in book.query(line).moves:
            if move.in_book and (key := folded(othello.Board(line + move.move))) not in seen:
                seen.add(key)
                lines.append(line + move.move)
    return lines


if __name__ == "__main__":
    book = Book("starter-othello")
    lines = entries(book)
    sample = random.Random(1).sample(lines, ENTRIES)
    deeper = othello.evaluate([othello.Board(line) for line in sample], depth=DEPTH).scores
    scores = np.array([book.query(line).score for line in sample], float)
    distances = abs(scores - deeper)
    error = 1.96 * statistics.stdev(distances) / ENTRIES**0.5
    print(
        f"{ENTRIES} of {len(lines)} entries are {distances.mean():.2f} ± {error:.2f} discs from depth {DEPTH}"
    )
    for draw in ("", "f5d6", "f5f6"):
        print(f"{draw or 'the start'}: {book.query(draw).score}")
