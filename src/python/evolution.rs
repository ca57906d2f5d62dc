//! An evolution, a generation at a time. Its games are played here, or handed out and their results brought back.

use std::path::PathBuf;

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::fitness::Weights;
use super::waiting::interruptibly;
use crate::learn::evolution::{self, EvolveError, Generation, Results, Run, Settings, Stage};

/// The whole of the settings that a preset's name or a file gives.
#[pyfunction]
pub fn settings_text(preset: Option<&str>, path: PathBuf) -> PyResult<String> {
    Ok(preset.map_or_else(|| Settings::read(&path), Settings::preset)?.to_string())
}

enum Home {
    Memory(Box<evolution::Evolution>),
    Folder(Box<Run>),
}

#[pyclass(module = "dawnstone._native")]
pub struct Evolution(Home);

/// A [`Generation`]'s fields, in order.
type Row = (u64, &'static str, u64, f64, f64, Option<f64>);

fn row(Generation { generation, stage, games, highest, mean, score }: Generation) -> Row {
    let stage = match stage {
        Stage::Points => "points",
        Stage::Games => "games",
        Stage::Custom => "custom",
    };
    (generation, stage, games, highest, mean, score)
}

impl Evolution {
    fn evolution(&self) -> &evolution::Evolution {
        match &self.0 {
            Home::Memory(evolution) => evolution,
            Home::Folder(run) => run.evolution(),
        }
    }

    fn step_with(
        &mut self,
        play: impl FnOnce(&evolution::Evolution) -> Result<Vec<Results>, EvolveError>,
    ) -> PyResult<Option<Row>> {
        Ok(match &mut self.0 {
            Home::Memory(evolution) => evolution.step_with(play)?,
            Home::Folder(run) => run.step_with(play)?,
        }
        .map(row))
    }
}

#[pymethods]
impl Evolution {
    #[new]
    fn new(py: Python, settings: &str, folder: Option<PathBuf>) -> PyResult<Self> {
        let settings = settings.parse()?;
        interruptibly(py, 1, |_| {
            Ok(Self(match folder {
                Some(folder) => Home::Folder(Run::create(&folder, settings)?.into()),
                None => Home::Memory(evolution::Evolution::new(settings)?.into()),
            }))
        })
    }

    #[staticmethod]
    fn resume(py: Python, folder: PathBuf, games: Option<u64>) -> PyResult<Self> {
        interruptibly(py, 1, |_| Ok(Self(Home::Folder(Run::resume(&folder, games)?.into()))))
    }

    fn settings(&self) -> String {
        self.evolution().settings().to_string()
    }

    /// The opponents that are the same in every generation.
    fn specs(&self) -> Vec<&str> {
        self.evolution().settings().fitness.specs().collect()
    }

    /// The generations and the games so far, and the games of a generation.
    fn counts(&self) -> (u64, u64, u64) {
        (self.evolution().generations(), self.evolution().games(), self.evolution().generation_games())
    }

    fn needs_a_person(&self) -> bool {
        self.evolution().challenge().is_some()
    }

    fn best(&self) -> Weights {
        Weights(self.evolution().best().clone())
    }

    fn genomes<'py>(&self, py: Python<'py>) -> (usize, Bound<'py, PyArray1<f32>>) {
        let genomes = self.evolution().genomes();
        (genomes.len(), PyArray1::from_vec(py, genomes.concat()))
    }

    /// If the next generation is to play games, the genomes of its further opponents, and its seed.
    fn draw<'py>(&self, py: Python<'py>) -> Option<(Bound<'py, PyArray1<f32>>, u64)> {
        (self.evolution().stage() == Some(Stage::Games)).then(|| {
            let (rivals, seed) = self.evolution().draw();
            (PyArray1::from_iter(py, rivals.into_iter().flatten().copied()), seed)
        })
    }

    fn step(&mut self, py: Python, threads: usize) -> PyResult<Option<Row>> {
        interruptibly(py, threads, |stop| self.step_with(|evolution| evolution.play(stop)))
    }

    /// A step whose games were played elsewhere, and ended as `Trial.counts` says.
    fn finish(&mut self, counts: PyReadonlyArray1<u64>, threads: usize) -> PyResult<Option<Row>> {
        let results: Vec<_> =
            counts.as_slice()?.as_chunks().0.iter().map(|&by_score| Results { by_score }).collect();
        let checked = |evolution: &evolution::Evolution| match evolution.players().len() {
            players if players == results.len() => Ok(results),
            players => Err(EvolveError::Invalid(format!("expected the results of {players} players"))),
        };
        interruptibly(counts.py(), threads, |_| self.step_with(checked))
    }

    fn advance(&mut self, py: Python, fitness: Vec<f64>) -> PyResult<Row> {
        interruptibly(py, 1, |_| {
            Ok(row(match &mut self.0 {
                Home::Memory(evolution) => evolution.advance(&fitness)?,
                Home::Folder(run) => run.advance(&fitness)?,
            }))
        })
    }

    fn save(&mut self, py: Python) -> PyResult<()> {
        if let Home::Folder(run) = &mut self.0 {
            py.detach(|| run.save())?;
        }
        Ok(())
    }
}
