//! Othello in an environment: a [`Batch`], with one board in each vector lane.

use std::slice::from_ref;

use super::Batched;
use super::batch::Boards;
use crate::game::{Color, Game, Outcome};
use crate::othello::{Batch, Bitboard, Position};
use crate::simd::Tier;

impl Batched for Position {
    type Boards = Batch;
}

impl Boards<Position> for Batch {
    fn repeat(tier: Tier, start: &Position, games: usize) -> Batch {
        Batch::on_tier(tier, std::iter::repeat_n(*start, games))
    }

    fn position(&self, game: usize) -> Position {
        self.get(game).unwrap_or_default()
    }

    fn replace(&mut self, game: usize, position: &Position) {
        _ = self.set(game, *position);
    }

    fn copy(&mut self, game: usize, source: &Batch, original: usize) {
        self.replace(game, &source.position(original));
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = Color> {
        self.turns().iter().copied()
    }

    #[inline(always)]
    fn cells(&self) -> impl Iterator<Item = [&[u64]; 3]> {
        let [movers, opponents, legal] = self.bitboards();
        let games = movers.iter().zip(opponents).zip(legal);
        games.map(|((mover, opponent), legal)| [from_ref(mover), from_ref(opponent), from_ref(legal)])
    }

    #[inline(always)]
    fn play(&mut self, actions: &[i64], over: &[bool], mut ended: impl FnMut(usize, Outcome, Color)) {
        let disc = |(&action, &over): (&i64, &bool)| {
            u64::from((action.cast_unsigned() < 64) & !over) << (action & 63)
        };
        self.play_unchecked(actions.iter().zip(over).map(disc));
        // Only a side with no square can be in a game that is over, and few sides have none.
        for first in (0..self.len()).step_by(64) {
            let legal = self.legal_moves()[first..].iter().take(64).enumerate();
            let stuck = legal.fold(0, |stuck, (i, legal)| stuck | u64::from(legal.is_empty()) << i);
            for game in Bitboard(stuck).iter().map(|offset| first + offset.index()) {
                let position = self.position(game);
                if over[game] {
                    // It passed with the rest, and should have stood still.
                    self.replace(game, &Position::new(position.board().pass(), !position.turn()));
                } else if let Some(outcome) = position.outcome() {
                    ended(game, outcome, !position.turn());
                }
            }
        }
    }
}
