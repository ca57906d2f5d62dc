//! Training samples, and the replay buffer that holds those of the latest games.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::RngExt;

use super::self_play::SelfPlayGame;
use crate::game::Rng;
use crate::gomoku::context::{PolicyContext, policy_contexts};
use crate::gomoku::score::mate;
use crate::gomoku::{Network, Point, Position, win_rate};
use crate::search::map_jobs;

/// The λ of TD(λ): how much of a value target comes from the next position's, rather than from its own search.
const TD_LAMBDA: f32 = 0.55;
/// One sample in so many is not told the last moves.
const FORGET_RECENT_EVERY: usize = 8;
/// How many games the replay buffer holds.
pub const REPLAY_GAMES: usize = 60_000;

/// A position that was searched.
pub struct Sample {
    pub game: Arc<SelfPlayGame>,
    ply: u16,
    pub context: PolicyContext,
    /// The probability that the side to move wins.
    pub value_target: f32,
    /// The search's best move, if it is one of the context's moves and does not lose.
    pub policy_target: Option<Point>,
}

impl Sample {
    /// The moves that led here.
    pub fn moves(&self) -> &[Option<Point>] {
        &self.game.moves[..self.ply.into()]
    }

    /// The last move and the one before, as a search has them. It knows none at its root, so some samples have none.
    pub fn recent(&self) -> [Option<Point>; 2] {
        let moves = self.moves();
        if (moves.len() + self.game.moves.len()).is_multiple_of(FORGET_RECENT_EVERY) {
            return [None; 2];
        }
        let after = |[last, before]: [Option<Point>; 2], &point: &Option<Point>| [point.or(before), last];
        moves[moves.len().saturating_sub(3)..].iter().fold([None; 2], after)
    }
}

/// A game's samples, the last first.
pub fn game_samples(game: &Arc<SelfPlayGame>, network: &Network) -> Vec<Sample> {
    let Ok(start) = Position::new(network.rule(), game.size) else { return Vec::new() };
    let contexts = policy_contexts(&start, &game.moves, network).into_iter().enumerate().rev();
    let mut samples = Vec::new();
    let mut next_target: Option<f32> = game.is_drawn.then_some(0.5);
    for ((ply, context), &(best, score)) in contexts.zip(game.searches.iter().rev()) {
        let searched = win_rate(score.into()) as f32;
        let proof = mate(score.into());
        let mut value_target = searched;
        // What followed a random move says nothing about this position, and a proved result needs no correction.
        if let Some(next_target) = next_target
            && game.moves[ply] == Some(best)
            && proof.is_none()
        {
            value_target += TD_LAMBDA * (1.0 - next_target - searched);
        }
        next_target = Some(value_target);

        let Some(context) = context else { continue };
        let is_lost = proof.is_some_and(|plies| plies <= 0);
        let policy_target = (context.moves.contains(best) && !is_lost).then_some(best);
        samples.push(Sample { game: game.clone(), ply: ply as u16, context, value_target, policy_target });
    }
    samples
}

#[derive(Default)]
pub struct ReplayBuffer {
    /// Each with the number of its samples.
    games: VecDeque<(Arc<SelfPlayGame>, usize)>,
    samples: VecDeque<Sample>,
}

impl ReplayBuffer {
    /// Adds `games`, which must be of the rule of `network`, and drops the oldest.
    pub fn extend(&mut self, games: Vec<SelfPlayGame>, network: &Network) {
        let games: Vec<_> = games.into_iter().map(Arc::new).collect();
        let new_samples = map_jobs(&games, |game| game_samples(game, network));
        for (game, samples) in games.into_iter().zip(new_samples) {
            if self.games.len() == REPLAY_GAMES
                && let Some((_, count)) = self.games.pop_front()
            {
                self.samples.drain(..count);
            }
            self.games.push_back((game, samples.len()));
            self.samples.extend(samples);
        }
    }

    pub fn games(&self) -> impl Iterator<Item = &SelfPlayGame> {
        self.games.iter().map(|(game, _)| &**game)
    }

    /// As many random samples as `games` games have on average. The later a sample, the likelier it is.
    pub fn sample(&self, games: u64, rng: &mut Rng) -> Vec<&Sample> {
        let count = games as usize * self.samples.len() / self.games.len().max(1);
        // The greater of two uniform indices has a probability that rises linearly.
        let mut index = || rng.random_range(0..self.samples.len());
        (0..count).map(|_| &self.samples[index().max(index())]).collect()
    }
}
