//! A player against itself, from random openings.

use std::ops::ControlFlow;

use rand::RngExt;

use super::recording::{LONGEST_BATCH, distinct_run};
use super::referee::Referee;
use super::schedule::Series;
use super::{Playable, Played, Recording};
use crate::game::{Color, Game, Player, Record, Rng, stream};
use crate::library::Error;
use crate::search::Stop;

/// Games of one player against itself, which fill a library.
///
/// ```
/// use dawnstone::arena::{Recording, SelfPlay, Spec};
/// use dawnstone::library::Writer;
/// use dawnstone::othello::Position;
///
/// # let path = tempfile::tempdir()?;
/// let mut library = Writer::open(&path, &Position::START)?;
/// let (player, mut recording) = ("swh".parse::<Spec>()?.othello()?, Recording::new(&mut library, ["swh"; 2]));
/// SelfPlay::new(Position::START, 20).play_into(vec![player], &mut recording, |_| {})?;
/// assert_eq!(recording.added, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SelfPlay<G: Game> {
    /// How many games to play.
    pub games: u64,
    /// The openings. Each game takes the next one, starting again from the first when they run out.
    pub openings: Vec<Record<G>>,
    /// How many random moves follow each opening.
    pub random_moves: u32,
    /// The chance, from 0 to 1, that a later move is made at random.
    pub epsilon: f64,
    /// The source of every random choice.
    pub seed: u64,
    /// Ends the series. Games in progress are dropped.
    pub stop: Stop,
}

impl<G: Playable> SelfPlay<G> {
    /// `games` games, each from `start` and a few random moves.
    pub fn new(start: G, games: u64) -> Self {
        let (openings, stop) = (vec![Record::new(start)], Stop::default());
        Self { games, openings, random_moves: G::RANDOM_MOVES, epsilon: 0.0, seed: 0, stop }
    }

    /// Plays the games, on one thread for each copy of the player, and gives them to `report` in order.
    pub fn play_into(
        &self,
        mut players: Vec<Box<dyn Player<G>>>,
        recording: &mut Recording<G>,
        mut report: impl FnMut(&Played<G>),
    ) -> Result<(), Error> {
        // Games from one opening must not share a batch, or they would all be the same game.
        let batch = if self.random_moves == 0 { distinct_run(&self.openings) } else { LONGEST_BATCH };
        recording.record(self, &mut players, batch, |played| {
            report(played);
            ControlFlow::Continue(())
        })
    }

    fn opening(&self, index: u64, rng: &mut Rng) -> Option<Record<G>> {
        let mut record = self.openings[index.checked_rem(self.openings.len() as u64)? as usize].clone();
        for _ in 0..self.random_moves {
            let Some(mv) = G::opening_move(&record, rng.random()) else { break };
            record.try_play(mv).ok()?;
        }
        Some(record)
    }
}

impl<G: Playable> Series<G> for SelfPlay<G> {
    type Seats = Box<dyn Player<G>>;

    fn games(&self) -> u64 {
        self.games
    }

    fn stop(&self) -> &Stop {
        &self.stop
    }

    fn play_game(&self, index: u64, player: &mut Self::Seats, done: &Stop) -> Option<Played<G>> {
        let mut rng = stream(self.seed, index);
        let record = self.opening(index, &mut rng)?;
        let referee =
            Referee { index, a_color: Color::Black, rng, epsilon: self.epsilon, swap2: false, done };
        referee.play(record, std::slice::from_mut(player))
    }
}
