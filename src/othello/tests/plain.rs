//! The rules as they are told: walk from the square in each direction.

use crate::othello::{Bitboard, Board, Square};

pub fn flips(board: Board, square: Square) -> Bitboard {
    let mut flipped = Vec::new();
    for (across, down) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
        let step = |distance: i32| {
            let column = i32::from(square.column()) + across * distance;
            let row = i32::from(square.row()) + down * distance;
            ((0..8).contains(&column) && (0..8).contains(&row))
                .then(|| Square::new((row * 8 + column) as usize))?
        };
        let run = (1..).map_while(step).take_while(|&next| board.opponent().contains(next)).count() as i32;
        if step(run + 1).is_some_and(|end| board.mover().contains(end)) {
            flipped.extend((1..=run).filter_map(step));
        }
    }
    flipped.into_iter().filter(|_| board.empties().contains(square)).collect()
}

pub fn legal_moves(board: Board) -> Bitboard {
    board.empties().iter().filter(|&square| !flips(board, square).is_empty()).collect()
}

pub fn play(board: Board, square: Square) -> Board {
    let flipped = flips(board, square);
    Board::new(board.opponent() & !flipped, board.mover() | flipped | square.into()).unwrap()
}

pub fn perft(board: Board, depth: u32) -> u64 {
    match legal_moves(board) {
        _ if depth == 0 => 1,
        legal if !legal.is_empty() => legal.iter().map(|square| perft(play(board, square), depth - 1)).sum(),
        _ if legal_moves(board.pass()).is_empty() => 1,
        _ => perft(board.pass(), depth - 1),
    }
}
