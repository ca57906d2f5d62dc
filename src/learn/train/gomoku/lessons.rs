//! What the latest games have to teach.

use std::collections::VecDeque;
use std::sync::Arc;

use rand::RngExt;
use rayon::prelude::*;

use super::games::Game;
use crate::game::Rng;
use crate::gomoku::context::{PolicyContext, policy_contexts};
use crate::gomoku::score::mate;
use crate::gomoku::{Network, Point, Position, win_rate};

/// How much of a position's chance comes from the next position's, rather than from its own search.
const HINDSIGHT: f32 = 0.7;
/// The games that are remembered.
pub const GAMES: usize = 60_000;

/// A position that was searched.
pub struct Lesson {
    pub game: Arc<Game>,
    ply: u16,
    pub outlook: PolicyContext,
    /// That the side to move wins.
    pub chance: f32,
    /// One of the outlook's moves, unless they all lose.
    pub best: Option<Point>,
}

impl Lesson {
    /// The moves that led here.
    pub fn moves(&self) -> &[Point] {
        &self.game.moves[..self.ply.into()]
    }

    /// The last move and the one before.
    pub fn recent(&self) -> [Option<Point>; 2] {
        let mut backwards = self.moves().iter().rev().copied();
        [backwards.next(), backwards.next()]
    }
}

/// A game's lessons, the last first.
pub fn lessons(game: &Arc<Game>, network: &Network) -> Vec<Lesson> {
    let Ok(start) = Position::new(network.rule(), game.size) else { return Vec::new() };
    let steps = policy_contexts(&start, &game.moves, network).into_iter().enumerate().rev();
    let mut next = game.is_drawn.then_some(0.5);
    let lessons = steps.zip(game.searches.iter().rev()).filter_map(|((ply, outlook), &(best, score))| {
        let (searched, proof) = (win_rate(score.into()) as f32, mate(score.into()));
        // What came after a stray move says nothing of this position, and nothing is surer than a proof.
        let later = next.filter(|_| game.moves[ply] == best && proof.is_none());
        let chance = later.map_or(searched, |later: f32| searched + HINDSIGHT * (1.0 - later - searched));
        next = Some(chance);
        let outlook = outlook?;
        let best =
            Some(best).filter(|&best| outlook.moves.contains(best) && proof.is_none_or(|plies| plies > 0));
        Some(Lesson { game: game.clone(), ply: ply as u16, outlook, chance, best })
    });
    lessons.collect()
}

#[derive(Default)]
pub struct Memory {
    /// Each with the number of its lessons.
    games: VecDeque<(Arc<Game>, usize)>,
    lessons: VecDeque<Lesson>,
}

impl Memory {
    /// Takes in `games` of the rule of `network`, and forgets the oldest.
    pub fn extend(&mut self, games: Vec<Game>, network: &Network) {
        let games: Vec<_> = games.into_iter().map(Arc::new).collect();
        let taught: Vec<_> = games.par_iter().map(|game| lessons(game, network)).collect();
        for (game, lessons) in games.into_iter().zip(taught) {
            if self.games.len() == GAMES
                && let Some((_, count)) = self.games.pop_front()
            {
                self.lessons.drain(..count);
            }
            self.games.push_back((game, lessons.len()));
            self.lessons.extend(lessons);
        }
    }

    pub fn games(&self) -> impl Iterator<Item = &Game> {
        self.games.iter().map(|(game, _)| &**game)
    }

    /// As many random lessons as `games` games have on average. The later a lesson, the likelier it is.
    pub fn sample(&self, games: u64, rng: &mut Rng) -> Vec<&Lesson> {
        let count = games as usize * self.lessons.len() / self.games.len().max(1);
        let mut index = || rng.random_range(0..self.lessons.len());
        (0..count).map(|_| &self.lessons[index().max(index())]).collect()
    }
}
