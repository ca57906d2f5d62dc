//! Playing a match.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;

use rand::RngExt;

use super::{Sprt, Tally};
use crate::game::{Color, Game, Outcome, Player, RandomPlayer, Record, Turn, stream};
use crate::search::Stop;

/// A match between two players, A and B.
///
/// Games come in pairs from the same opening, A having black in the first and white in the second.
/// Each game has its own random stream and results are counted in order, so players that keep to a
/// depth or a node count give the same match on any number of threads.
///
/// ```
/// use dawnstone::arena::{Match, Spec};
/// use dawnstone::othello::Position;
///
/// let (a, b): (Spec, Spec) = ("situation".parse()?, "random".parse()?);
/// let tally = Match::new(Position::START, 100).play(vec![[a.othello()?, b.othello()?]], |_, _| {});
/// assert!(tally.score() > 0.8);
/// # Ok::<(), dawnstone::arena::SpecError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match<G: Game> {
    /// The most games to play.
    pub games: u64,
    /// One for each pair, in order and round again.
    pub openings: Vec<Record<G>>,
    /// The chance, from 0 to 1, that a move is made at random in place of its player's.
    pub epsilon: f64,
    /// The source of every random choice.
    pub seed: u64,
    /// A test that ends the match once it has its answer.
    pub sprt: Option<Sprt>,
    /// Ends the match. Games in progress are dropped.
    pub stop: Stop,
}

/// One finished game of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played<G: Game> {
    /// Its number, from 0.
    pub index: u64,
    /// The colour that A had.
    pub a_color: Color,
    /// Its moves, those of the opening included.
    pub record: Record<G>,
    /// How it ended.
    pub outcome: Outcome,
    /// What the loser did, if it forfeited.
    pub forfeit: Option<String>,
}

type Pairing<G> = [Box<dyn Player<G>>; 2];

impl<G: Game> Match<G> {
    /// A match of `games` games, all from `start`.
    pub fn new(start: G, games: u64) -> Self {
        Self {
            games,
            openings: vec![Record::new(start)],
            epsilon: 0.0,
            seed: 0,
            sprt: None,
            stop: Stop::default(),
        }
    }

    /// Plays the match, on one thread for each copy of A and B in `pairings`.
    ///
    /// `report` is given each game in order, with the tally so far. A player that breaks down or makes
    /// an illegal move forfeits that game.
    pub fn play(&self, pairings: Vec<Pairing<G>>, mut report: impl FnMut(&Played<G>, &Tally)) -> Tally {
        let (next, done) = (&AtomicU64::new(0), &Stop::default());
        let (sender, results) = mpsc::sync_channel(256);
        std::thread::scope(|scope| {
            for mut players in pairings {
                let sender = sender.clone();
                scope.spawn(move || {
                    let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    for index in numbers.take_while(|&index| index < self.games) {
                        let Some(played) = self.play_game(index, &mut players, done) else { break };
                        if sender.send(played).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);
            let tally = self.count_in_order(results, &mut report);
            done.raise();
            tally
        })
    }

    fn count_in_order(
        &self,
        results: mpsc::Receiver<Played<G>>,
        report: &mut impl FnMut(&Played<G>, &Tally),
    ) -> Tally {
        let (mut tally, mut waiting) = (Tally::default(), BTreeMap::new());
        let mut count = |tally: &mut Tally, played: Played<G>| {
            tally.add(&played);
            report(&played, tally);
        };
        while !self.stop.is_raised() {
            match results.recv_timeout(super::outside::POLL) {
                Ok(played) => _ = waiting.insert(played.index, played),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => break,
            }
            while let Some(played) = waiting.remove(&tally.games()) {
                count(&mut tally, played);
                if self.sprt.is_some_and(|sprt| sprt.verdict(&tally).is_some()) {
                    return tally;
                }
            }
        }
        // Interrupted: the games that finished out of turn are kept too.
        waiting.extend(results.try_iter().map(|played| (played.index, played)));
        waiting.into_values().for_each(|played| count(&mut tally, played));
        tally
    }

    /// `None` if the match ended first.
    fn play_game(&self, index: u64, players: &mut Pairing<G>, done: &Stop) -> Option<Played<G>> {
        let opening = (index / 2).checked_rem(self.openings.len() as u64)?;
        let mut record = self.openings[opening as usize].clone();
        let a_color = if index.is_multiple_of(2) { Color::Black } else { Color::White };
        let mut rng = stream(self.seed, index);
        players.iter_mut().for_each(|player| player.new_game());
        loop {
            if let Some(outcome) = record.position().outcome() {
                return Some(Played { index, a_color, record, outcome, forfeit: None });
            }
            let color = record.position().turn();
            let turn = Turn::new(&record, rng.random(), done);
            let choice = if rng.random::<f64>() < self.epsilon {
                RandomPlayer.choose(&turn)
            } else {
                players[usize::from(color != a_color)].choose(&turn)
            };
            if done.is_raised() {
                return None;
            }
            let forfeit = match choice.map(|mv| record.try_play(mv)) {
                Ok(Ok(())) => continue,
                Ok(Err(illegal)) => Some(illegal.to_string()),
                Err(crate::game::PlayerError::Resigned) => None,
                Err(failure) => Some(failure.to_string()),
            };
            return Some(Played { index, a_color, record, outcome: Outcome::Win(!color), forfeit });
        }
    }
}
