//! Genomes in, results out.

use std::io::Write;
use std::path::PathBuf;

use atomic_write_file::AtomicWriteFile;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::errors::invalid;
use super::player::Source;
use super::waiting::interruptibly;
use crate::learn::evolution::{self, Decoder, Opponent, Results, Settings, heat_map};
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
        let mut file = AtomicWriteFile::open(path)?;
        file.write_all(self.text().as_bytes())?;
        file.commit()
    }

    fn heat_map(&self) -> String {
        heat_map(&self.0)
    }
}

/// Genomes come as one array, each after the last.
#[pyclass(frozen, module = "dawnstone._native")]
pub struct Trial(evolution::Trial, Decoder);

impl Trial {
    /// The players of `genomes`, which are numbered from `first`.
    fn players(&self, genomes: &[f32], first: usize) -> PyResult<Vec<othello::Weights>> {
        let players: Vec<_> = genomes.par_chunks(self.genes()).map(|genome| self.1.decode(genome)).collect();
        let named = |(player, row): (Result<_, _>, usize)| {
            player.map_err(|fault| invalid(format!("genome {row}: {fault}")))
        };
        players.into_iter().zip(first..).map(named).collect()
    }

    /// What `keep` makes of each genome's results against the opponents and the `rivals`.
    fn play<T: Send>(
        &self,
        genomes: &PyReadonlyArray1<f32>,
        rivals: &[f32],
        (seed, threads): (u64, usize),
        keep: impl Fn(&Results) -> T + Send,
    ) -> PyResult<Vec<T>> {
        let (py, genomes) = (genomes.py(), genomes.as_slice()?);
        interruptibly(py, threads, move |stop| {
            let (mut trial, mut kept) = (self.0.clone(), Vec::new());
            trial.opponents.extend(self.players(rivals, 0)?.into_iter().map(Opponent::from));
            trial.stop = stop.clone();
            for genomes in genomes.chunks(PLAYERS_AT_ONCE * self.genes()) {
                kept.extend(trial.play(&self.players(genomes, kept.len())?, seed)?.iter().map(&keep));
            }
            Ok(kept)
        })
    }
}

#[pymethods]
impl Trial {
    /// The trial that the text of evolution's settings describes, with its encoding, against these `opponents`.
    #[new]
    fn new(py: Python, settings: &str, opponents: Vec<Source>) -> PyResult<Self> {
        let Settings { encoding, fitness, .. } = settings.parse()?;
        let opponent = |source: &Source| match source {
            Source::Spec(text) => Ok(text.parse()?),
            Source::Weights(weights) => Ok(weights.get().0.clone().into()),
            Source::Function(_) => Err(invalid("an opponent in a trial must be a spec or Weights")),
        };
        interruptibly(py, 1, |_| {
            let mut trial = evolution::Trial::new(
                opponents.iter().map(opponent).collect::<PyResult<_>>()?,
                fitness.games,
            );
            trial.epsilon = fitness.epsilon;
            Ok(Self(trial, encoding.decoder()?))
        })
    }

    fn genes(&self) -> usize {
        self.1.genes()
    }

    fn decode(&self, genome: PyReadonlyArray1<f32>) -> PyResult<Weights> {
        Ok(Weights(self.1.decode(genome.as_slice()?)?))
    }

    fn scores<'py>(
        &self,
        genomes: PyReadonlyArray1<'py, f32>,
        seed: u64,
        margin: u8,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let scores = self.play(&genomes, &[], (seed, threads), |results| results.graded(margin))?;
        Ok(PyArray1::from_vec(genomes.py(), scores))
    }

    /// For each genome, how many games ended with each score from −64 to 64.
    fn counts<'py>(
        &self,
        genomes: PyReadonlyArray1<'py, f32>,
        rivals: PyReadonlyArray1<f32>,
        seed: u64,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let counts = self.play(&genomes, rivals.as_slice()?, (seed, threads), |results| results.by_score)?;
        Ok(PyArray1::from_vec(genomes.py(), counts.into_flattened()))
    }
}
