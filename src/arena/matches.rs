//! Playing a match.

use std::ops::ControlFlow;

use super::recording::distinct_run;
use super::referee::Referee;
use super::schedule::Series;
use super::{Played, Recording, Scorer, Sprt, Tally};
use crate::game::{Game, Player, Record, stream};
use crate::library::{Error, Recordable};
use crate::search::Stop;

/// A match between two players, A and B.
///
/// Games are played in pairs from the same opening: A is black in the first and white in the second. Each game has its
/// own random stream and results are counted in order, so with depth or node limits a match has the same result on any
/// number of threads.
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
    /// The openings. Each pair of games takes the next one, starting again from the first when they run out.
    pub openings: Vec<Record<G>>,
    /// The probability, from 0 to 1, that a player's move is replaced by a random one.
    pub epsilon: f64,
    /// Whether the players open each game by [`Swap2`](crate::game::Swap2), which needs openings with no moves. A lays
    /// the first stones in the first game of a pair, and B in the second.
    pub swap2: bool,
    /// The source of every random choice.
    pub seed: u64,
    /// A sequential probability ratio test (SPRT), which ends the match as soon as it reaches a verdict.
    pub sprt: Option<Sprt>,
    /// Ends the match. Games in progress are dropped.
    pub stop: Stop,
}

type Pairing<G> = [Box<dyn Player<G>>; 2];

impl<G: Game> Match<G> {
    /// A match of `games` games, all from `start`.
    pub fn new(start: G, games: u64) -> Self {
        Self {
            games,
            openings: vec![Record::new(start)],
            epsilon: 0.0,
            swap2: false,
            seed: 0,
            sprt: None,
            stop: Stop::default(),
        }
    }

    /// Plays the match, on one thread for each copy of A and B in `pairings`.
    ///
    /// `report` is given each game in order, with the tally so far. A player that breaks down or makes
    /// an illegal move forfeits that game.
    pub fn play(&self, mut pairings: Vec<Pairing<G>>, mut report: impl FnMut(&Played<G>, &Tally)) -> Tally {
        let mut scorer = Scorer::new(self.sprt);
        _ = self.play_in_order(0..self.games, &mut pairings, &mut |played| {
            played.map_or(ControlFlow::Continue(()), |played| count(&played, &mut scorer, &mut report))
        });
        scorer.tally
    }

    /// Like [`play`](Self::play), but also adds each game to a library.
    ///
    /// If a player reads that library ([`Recording::learning`]), games are played in batches. No batch repeats an
    /// opening with the same colours, so the player has always seen the result of its previous game from that opening.
    pub fn play_into(
        &self,
        mut pairings: Vec<Pairing<G>>,
        recording: &mut Recording<G>,
        mut report: impl FnMut(&Played<G>, &Tally),
    ) -> Result<Tally, Error>
    where
        G: Recordable,
    {
        let (mut scorer, batch) = (Scorer::new(self.sprt), 2 * distinct_run(&self.openings));
        recording.record(self, &mut pairings, batch, |played| count(played, &mut scorer, &mut report))?;
        Ok(scorer.tally)
    }
}

fn count<G: Game>(
    played: &Played<G>,
    scorer: &mut Scorer,
    report: &mut impl FnMut(&Played<G>, &Tally),
) -> ControlFlow<()> {
    scorer.add(played.index, played.a_color, played.outcome, played.forfeit.is_some(), || {
        Scorer::ending(played.record.position())
    });
    report(played, &scorer.tally);
    scorer.verdict().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
}

impl<G: Game> Series<G> for Match<G> {
    type Seats = Pairing<G>;

    fn games(&self) -> u64 {
        self.games
    }

    fn stop(&self) -> &Stop {
        &self.stop
    }

    fn play_game(&self, index: u64, players: &mut Pairing<G>, done: &Stop) -> Option<Played<G>> {
        let opening = &self.openings[(index / 2).checked_rem(self.openings.len() as u64)? as usize];
        let a_color = Scorer::a_color(index);
        Referee {
            index,
            a_color,
            rng: stream(self.seed, index),
            epsilon: self.epsilon,
            swap2: self.swap2,
            done,
        }
        .play(opening.clone(), players)
    }
}
