use rand::Rng as _;
use rand::seq::IndexedRandom;

use super::{boards, plain};
use crate::game::{Color, Game, stream};
use crate::othello::playout::RANDOM_BITS;
use crate::othello::{Batch, BatchError, Board, Move, Position, playouts};
use crate::simd::Tier;

fn positions(count: usize) -> Vec<Position> {
    boards(10)
        .into_iter()
        .rev()
        .step_by(2)
        .take(count)
        .map(|board| Position::new(board, Color::Black))
        .collect()
}

#[test]
fn a_batch_plays_each_game_as_it_would_go_alone_on_every_tier() {
    for tier in Tier::available() {
        let mut rng = stream(3, 0);
        let mut alone = positions(601);
        let mut batch = Batch::on_tier(tier, alone.clone());
        for _ in 0..12 {
            let legal: Vec<_> = alone.iter().map(|position| plain::legal_moves(position.board())).collect();
            assert_eq!(batch.legal_moves(), legal);
            let pick = |position: &Position| position.moves().choose(&mut rng).copied().unwrap_or(Move::Pass);
            let moves: Vec<Move> = alone.iter().map(pick).collect();
            batch.try_play(&moves).unwrap();
            for (position, mv) in alone.iter_mut().zip(moves) {
                let board = position.board();
                let next =
                    if let Move::Place(square) = mv { plain::play(board, square) } else { board.pass() };
                *position = Position::new(next, !position.turn());
            }
            assert!(batch.positions().eq(alone.iter().copied()));
        }
    }
}

#[test]
fn a_refused_call_leaves_the_batch_as_it_was() {
    let mut batch: Batch = [Position::START; 2].into_iter().collect();
    let (f5, a1) = ("f5".parse().unwrap(), "a1".parse().unwrap());
    assert_eq!(batch.try_play(&[f5, a1]).unwrap_err().to_string(), "game 1: a1 is illegal: it flips no disc");
    assert!(matches!(batch.try_play(&[Move::Pass, f5]), Err(BatchError::Illegal(0, _))));
    assert_eq!(batch.try_play(&[f5]), Err(BatchError::MoveCount(1, 2)));
    assert_eq!(batch.set(2, Position::START), Err(BatchError::NoSuchGame(2)));
    assert!(batch.positions().eq([Position::START; 2]));

    batch.set(1, "f5".parse().unwrap()).unwrap();
    batch.try_play(&[f5, "d6".parse().unwrap()]).unwrap();
    assert_eq!(batch.get(1), "f5d6".parse().ok());
}

/// Game `index` of a playout, played alone with its own bit of each random word.
fn plain_playout(mut board: Board, seed: u64, index: usize) -> Board {
    let mut rng = stream(seed, index as u64 / 64);
    while !board.is_over() {
        for _ in 0..2 {
            let fraction: u64 =
                (0..RANDOM_BITS).map(|digit| (rng.next_u64() >> (index % 64) & 1) << digit).sum();
            let legal = board.legal_moves();
            let rank = (fraction * u64::from(legal.len())) >> RANDOM_BITS;
            board = legal.iter().nth(rank as usize).map_or(board.pass(), |square| plain::play(board, square));
        }
    }
    board
}

#[test]
fn bit_sliced_playouts_are_the_plain_games_on_every_tier() {
    let starts = positions(601);
    let ends: Vec<_> =
        starts.iter().enumerate().map(|(game, start)| plain_playout(start.board(), 9, game)).collect();
    for tier in Tier::available() {
        let mut batch = Batch::on_tier(tier, starts.clone());
        batch.play_out(9);
        assert!(batch.positions().map(|position| position.board()).eq(ends.iter().copied()), "{tier}");
    }
}

#[test]
fn playouts_tally_the_plain_games() {
    let scores: Vec<i32> = (0..1100).map(|game| plain_playout(Board::START, 4, game).final_score()).collect();
    let played = playouts(Board::START, 1100, 4);
    let count = |sign| scores.iter().filter(|score| score.signum() == sign).count() as u64;
    assert_eq!((played.wins, played.draws, played.losses), (count(1), count(0), count(-1)));
    assert_eq!(played.discs, i64::from(scores.iter().sum::<i32>()));
}
