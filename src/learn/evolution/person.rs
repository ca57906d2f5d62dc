//! Interactive evolution: fitness by games against a person, who plays each individual in turn, at leisure.

use serde::{Deserialize, Serialize};

use super::settings::PERSON;
use super::{Evolution, Evolvable, EvolveError, Results, Stage};
use crate::game::{Color, Game, Record};
use crate::othello::{Position, Weights};

/// A person's games against the present generation.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PersonGames {
    /// Each finished game's score, for the individual. They take turns to play.
    scores: Vec<i8>,
    /// The moves of a game that was left unfinished.
    adjourned: String,
}

impl PersonGames {
    pub fn leads(&self, individual: usize, population: usize) -> impl Iterator<Item = i8> {
        self.scores.iter().copied().skip(individual).step_by(population)
    }

    pub fn results(&self, population: usize) -> Vec<Results> {
        (0..population).map(|individual| self.leads(individual, population).collect()).collect()
    }
}

/// The game that a person is to play next.
///
/// ```
/// use dawnstone::learn::evolution::{Evolution, Settings};
///
/// let mut evolution = Evolution::new("fitness.opponents = ['person']".parse()?)?;
/// let first = evolution.challenge().unwrap();
/// evolution.answer(&"e6f4e3f6g5d6e7f5c5".parse()?)?;
/// assert_eq!((first.individual, evolution.challenge().unwrap().individual), (0, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Challenge {
    /// The index of the individual that the person plays, from 0.
    pub individual: usize,
    /// That individual.
    pub player: Weights,
    /// The person's colour. It is the same against each individual, and changes with each round.
    pub person: Color,
    /// The game so far: empty for a new game, or the moves of one that was interrupted.
    pub record: Record<Position>,
    /// The games that this generation still needs, this one among them.
    pub games_left: u64,
}

impl<G: Evolvable> Evolution<G> {
    /// Whether a person must play before evolution can go on.
    pub(crate) fn awaits_a_person(&self) -> bool {
        let played = self.state.sitting.scores.len() as u64;
        self.settings.fitness.includes(PERSON)
            && self.stage() == Some(Stage::Games)
            && played < self.generation_games()
    }
}

impl Evolution {
    /// The game that the person must play before evolution can go on, if there is one.
    pub fn challenge(&self) -> Option<Challenge> {
        let sitting = &self.state.sitting;
        let population = self.population();
        let games_left = self.generation_games().saturating_sub(sitting.scores.len() as u64);
        if !self.awaits_a_person() {
            return None;
        }
        let individual = sitting.scores.len() % population;
        let round = self.state.games / population as u64 + (sitting.scores.len() / population) as u64;
        Some(Challenge {
            individual,
            player: self.players()[individual].clone(),
            person: if round.is_multiple_of(2) { Color::Black } else { Color::White },
            record: sitting.adjourned.parse().unwrap_or_else(|_| Record::new(Position::START)),
            games_left,
        })
    }

    /// Records the person's game for the current [`challenge`](Self::challenge). An unfinished game is saved, to be
    /// continued later.
    pub fn answer(&mut self, game: &Record<Position>) -> Result<(), EvolveError> {
        let Some(Challenge { person, .. }) = self.challenge() else {
            return Err(EvolveError::invalid("no game is waiting to be played by a person"));
        };
        if *game.start() != Position::START {
            return Err(EvolveError::invalid(
                "the game begins at a set-up board: expected a game from the standard starting position",
            ));
        }
        let sitting = &mut self.state.sitting;
        sitting.adjourned.clear();
        match game.position().outcome() {
            Some(_) => sitting.scores.push(game.position().final_score(!person) as i8),
            None => sitting.adjourned.extend(game.moves().iter().map(|mv| format!("{mv} "))),
        }
        Ok(())
    }
}
