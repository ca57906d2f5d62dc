//! Genomes in, results out.

use std::any::Any;
use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::board::Board;
use super::data;
use super::errors::invalid;
use super::player::Source;
use super::waiting::interruptibly;
use crate::arena::{Either, either};
use crate::game::Record;
use crate::learn::evolution::{self, Decoder, Encoding, Evolvable, Opponent};
use crate::search::Stop;
use crate::{gomoku, othello};

/// The genomes that are decoded at a time, which bounds the memory that players take.
const PLAYERS_AT_ONCE: usize = 1024;

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Weights(pub Either<othello::Weights, Box<gomoku::Weights>>);

impl From<othello::Weights> for Weights {
    fn from(weights: othello::Weights) -> Weights {
        Weights(Either::Othello(weights))
    }
}

impl From<gomoku::Weights> for Weights {
    fn from(weights: gomoku::Weights) -> Weights {
        Weights(Either::Gomoku(weights.into()))
    }
}

impl Weights {
    fn of<G: Evolvable>(&self) -> PyResult<G::Weights> {
        let weights: &dyn Any = match &self.0 {
            Either::Othello(weights) => weights,
            Either::Gomoku(weights) => weights.as_ref(),
        };
        weights
            .downcast_ref()
            .cloned()
            .ok_or_else(|| invalid(format!("these Weights play only {}", self.title())))
    }

    pub fn title(&self) -> &'static str {
        if let Either::Othello(_) = self.0 { "Othello" } else { "Gomoku" }
    }
}

#[pymethods]
impl Weights {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        if gomoku::Weights::are_meant_by(text) {
            return Ok(text.parse::<gomoku::Weights>().map_err(invalid)?.into());
        }
        Ok(text.parse::<othello::Weights>()?.into())
    }

    fn text(&self) -> String {
        either!(&self.0, weights => weights.to_string())
    }

    fn save(&self, path: PathBuf) -> std::io::Result<()> {
        let saved = either!(&self.0, weights => weights.save(&path));
        saved.map_err(|error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    fn heat_map(&self) -> String {
        match &self.0 {
            Either::Othello(weights) => othello::Position::heat_map(weights),
            Either::Gomoku(weights) => gomoku::Position::heat_map(weights),
        }
    }
}

/// The keys of `[fitness]` that a trial takes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Rules {
    games: u32,
    epsilon: f64,
    random_moves: u32,
    depth: u32,
    fewest_discs: u32,
    /// Whether the genomes of a call are opponents too, after the others.
    population: bool,
}

struct GameTrial<G: Evolvable> {
    trial: evolution::Trial<G>,
    decoder: Decoder<G>,
    plays_itself: bool,
}

impl<G: Evolvable> GameTrial<G> {
    fn new(
        start: &G,
        encoding: &Encoding,
        opponents: &[Source],
        openings: &[&Board],
        rules: &Rules,
    ) -> PyResult<Self> {
        let opponent = |source: &Source| match source {
            Source::Spec(text) => Ok(text.parse()?),
            Source::Weights(weights) => Ok(Opponent::at_depth(weights.get().of::<G>()?, 1)),
            Source::Function(_) => {
                Err(invalid("a fitness opponent must be a player spec, such as 'swh', or Weights"))
            }
        };
        let opponents = opponents.iter().map(opponent).collect::<PyResult<_>>()?;
        let mut trial = evolution::Trial::starting_at(start.clone(), opponents, rules.games);
        (trial.epsilon, trial.random_moves, trial.depth) = (rules.epsilon, rules.random_moves, rules.depth);
        trial.fewest_discs = rules.fewest_discs;
        if !openings.is_empty() {
            let openings: Vec<Record<G>> =
                openings.iter().filter_map(|board| G::from_any(&board.0)).cloned().collect();
            trial.openings = openings.into();
        }
        Ok(GameTrial { trial, decoder: encoding.decoder_for()?, plays_itself: rules.population })
    }

    /// The players of `genomes`, which are numbered from `first`.
    fn players(&self, genomes: &[f32], first: usize) -> PyResult<Vec<G::Weights>> {
        let players: Vec<_> =
            genomes.par_chunks(self.decoder.genes()).map(|genome| self.decoder.decode(genome)).collect();
        let named = |(player, row): (Result<_, _>, usize)| {
            player.map_err(|fault| invalid(format!("genome {row}: {fault}")))
        };
        players.into_iter().zip(first..).map(named).collect()
    }

    /// A score for each genome or, `by_opponent`, a row of them.
    fn scores(
        &self,
        genomes: &[f32],
        seed: u64,
        margin: u8,
        by_opponent: bool,
        stop: &Stop,
    ) -> PyResult<Vec<f64>> {
        let mut trial = self.trial.clone();
        trial.stop = stop.clone();
        if self.plays_itself {
            let rivals = self.players(genomes, 0)?.into_iter();
            trial.opponents.extend(rivals.map(|rival| Opponent::at_depth(rival, self.trial.depth)));
        }
        let mut scores = Vec::new();
        for (number, genomes) in genomes.chunks(PLAYERS_AT_ONCE * self.decoder.genes()).enumerate() {
            let players = self.players(genomes, number * PLAYERS_AT_ONCE)?;
            match by_opponent {
                true => scores.extend(trial.scores_by_opponent(&players, seed, margin)?.concat()),
                false => {
                    scores.extend(trial.play(&players, seed)?.iter().map(|results| results.graded(margin)))
                }
            }
        }
        Ok(scores)
    }
}

/// Genomes come as one array, each after the last.
#[pyclass(frozen, module = "dawnstone._native")]
pub struct Trial(Either<GameTrial<othello::Position>, GameTrial<gomoku::Position>>);

#[pymethods]
impl Trial {
    #[new]
    fn new(
        start: &Board,
        encoding: &Bound<PyAny>,
        opponents: Vec<Source>,
        openings: Vec<PyRef<Board>>,
        rules: Rules,
    ) -> PyResult<Self> {
        let py = encoding.py();
        let encoding: Encoding = data::read(encoding)?;
        let openings: Vec<&Board> = openings.iter().map(|board| &**board).collect();
        interruptibly(py, 1, |_| {
            Ok(Self(
                crate::arena::map_either!(&start.0, start => GameTrial::new(start.position(), &encoding, &opponents, &openings, &rules)?),
            ))
        })
    }

    fn genes(&self) -> usize {
        either!(&self.0, trial => trial.decoder.genes())
    }

    fn decode(&self, genome: PyReadonlyArray1<f32>) -> PyResult<Weights> {
        either!(&self.0, trial => Ok(trial.decoder.decode(genome.as_slice()?)?.into()))
    }

    fn scores<'py>(
        &self,
        genomes: PyReadonlyArray1<'py, f32>,
        seed: u64,
        margin: u8,
        by_opponent: bool,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let py = genomes.py();
        let genomes = genomes.as_slice()?;
        let scores = interruptibly(
            py,
            threads,
            |stop| either!(&self.0, trial => trial.scores(genomes, seed, margin, by_opponent, stop)),
        )?;
        Ok(PyArray1::from_vec(py, scores))
    }
}
