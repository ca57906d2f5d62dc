//! Genomes in, results out.

use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::data;
use super::errors::invalid;
use super::player::Source;
use super::waiting::interruptibly;
use crate::learn::evolution::{self, Decoder, Encoding, heat_map};
use crate::othello;

/// The genomes that are decoded at a time, which bounds the memory that players take.
const PLAYERS_AT_ONCE: usize = 1024;

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Weights(pub othello::Weights);

#[pymethods]
impl Weights {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        Ok(Self(text.parse()?))
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn save(&self, path: PathBuf) -> std::io::Result<()> {
        let saved = self.0.save(&path);
        saved.map_err(|error| std::io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    fn heat_map(&self) -> String {
        heat_map(&self.0)
    }
}

/// Genomes come as one array, each after the last.
#[pyclass(frozen, module = "dawnstone._native")]
pub struct Trial {
    trial: evolution::Trial,
    decoder: Decoder,
}

impl Trial {
    /// The players of `genomes`, which are numbered from `first`.
    fn players(&self, genomes: &[f32], first: usize) -> PyResult<Vec<othello::Weights>> {
        let players: Vec<_> =
            genomes.par_chunks(self.genes()).map(|genome| self.decoder.decode(genome)).collect();
        let named = |(player, row): (Result<_, _>, usize)| {
            player.map_err(|fault| invalid(format!("genome {row}: {fault}")))
        };
        players.into_iter().zip(first..).map(named).collect()
    }
}

#[pymethods]
impl Trial {
    #[new]
    fn new(encoding: &Bound<PyAny>, opponents: Vec<Source>, games: u32, epsilon: f64) -> PyResult<Self> {
        let py = encoding.py();
        let encoding: Encoding = data::read(encoding)?;
        let opponent = |source: &Source| match source {
            Source::Spec(text) => Ok(text.parse()?),
            Source::Weights(weights) => Ok(weights.get().0.clone().into()),
            Source::Function(_) => Err(invalid("an opponent in a trial must be a spec or Weights")),
        };
        interruptibly(py, 1, |_| {
            let opponents = opponents.iter().map(opponent).collect::<PyResult<_>>()?;
            let mut trial = evolution::Trial::new(opponents, games);
            trial.epsilon = epsilon;
            Ok(Self { trial, decoder: encoding.decoder()? })
        })
    }

    fn genes(&self) -> usize {
        self.decoder.genes()
    }

    fn decode(&self, genome: PyReadonlyArray1<f32>) -> PyResult<Weights> {
        Ok(Weights(self.decoder.decode(genome.as_slice()?)?))
    }

    fn scores<'py>(
        &self,
        genomes: PyReadonlyArray1<'py, f32>,
        seed: u64,
        margin: u8,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let py = genomes.py();
        let genomes = genomes.as_slice()?;
        let scores = interruptibly(py, threads, |stop| {
            let mut trial = self.trial.clone();
            trial.stop = stop.clone();
            let mut scores = Vec::new();
            for genomes in genomes.chunks(PLAYERS_AT_ONCE * self.genes()) {
                let results = trial.play(&self.players(genomes, scores.len())?, seed)?;
                scores.extend(results.iter().map(|results| results.graded(margin)));
            }
            Ok(scores)
        })?;
        Ok(PyArray1::from_vec(py, scores))
    }
}
