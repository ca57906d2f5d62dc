//! An evolution, a generation at a time. Its games are played here, or handed out and their marks brought back.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;

use super::data;
use super::errors::invalid;
use super::fitness::Weights;
use super::waiting::interruptibly;
use crate::arena::{Either, either};
use crate::learn::evolution::{self, Evolvable, EvolveError, Generation, Mark, Run, Settings, Snapshot};
use crate::search::Stop;
use crate::{gomoku, othello};

/// The whole of the settings that a preset's name or a file gives.
#[pyfunction]
pub fn settings_text(preset: Option<&str>, path: PathBuf, for_gomoku: bool) -> PyResult<String> {
    let preset_of = if for_gomoku { Settings::preset_for::<gomoku::Position> } else { Settings::preset };
    Ok(preset.map_or_else(|| Settings::read(&path), preset_of)?.to_string())
}

enum Home<G: Evolvable> {
    Memory(Box<evolution::Evolution<G>>),
    Folder(Box<Run<G>>),
}

#[pyclass(module = "dawnstone._native")]
pub struct Evolution(Either<Home<othello::Position>, Home<gomoku::Position>>);

/// `of_game!(settings, home)` is an [`Evolution`] of the game that the settings are for.
macro_rules! of_game {
    ($settings:expr, $home:expr) => {
        Evolution(if $settings.encoding.is_for_gomoku() {
            Either::Gomoku($home)
        } else {
            Either::Othello($home)
        })
    };
}

/// `ask!(self, evolution => answer)` asks the evolution of either game.
macro_rules! ask {
    ($self:ident, $evolution:ident => $answer:expr) => {
        either!(&$self.0, home => {
            let $evolution = home.evolution();
            $answer
        })
    };
}

impl<'py> IntoPyObject<'py> for Generation {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = pythonize::PythonizeError;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        pythonize::pythonize(py, &self)
    }
}

impl<G: Evolvable> Home<G> {
    fn new(settings: Settings, folder: Option<PathBuf>) -> Result<Self, EvolveError> {
        Ok(match folder {
            Some(folder) => Home::Folder(Run::start(&folder, settings)?.into()),
            None => Home::Memory(evolution::Evolution::start(settings)?.into()),
        })
    }

    fn evolution(&self) -> &evolution::Evolution<G> {
        match self {
            Home::Memory(evolution) => evolution,
            Home::Folder(run) => run.evolution(),
        }
    }

    fn step_with(
        &mut self,
        stop: &Stop,
        play: impl FnOnce(&evolution::Evolution<G>) -> Result<Vec<Mark>, EvolveError>,
    ) -> PyResult<Option<Generation>> {
        Ok(match self {
            Home::Memory(evolution) => evolution.step_with(play)?,
            Home::Folder(run) => run.step_by(stop, |evolution| evolution.step_with(play))?,
        })
    }
}

#[pymethods]
impl Evolution {
    #[new]
    fn new(py: Python, settings: &Bound<PyAny>, folder: Option<PathBuf>) -> PyResult<Self> {
        let settings: Settings = data::read(settings)?;
        interruptibly(py, 1, |_| Ok(of_game!(settings, Home::new(settings, folder)?)))
    }

    #[staticmethod]
    fn resume(py: Python, folder: PathBuf, games: Option<u64>) -> PyResult<Self> {
        interruptibly(py, 1, |_| {
            Ok(of_game!(Run::settings_in(&folder)?, Home::Folder(Run::take_up(&folder, games)?.into())))
        })
    }

    fn settings(&self) -> String {
        ask!(self, evolution => evolution.settings().to_string())
    }

    fn snapshot(&self) -> PyResult<Vec<u8>> {
        Ok(ask!(self, evolution => evolution.snapshot())?)
    }

    #[staticmethod]
    fn replica(py: Python, snapshot: &[u8]) -> PyResult<Self> {
        let snapshot = Snapshot::from_bytes(snapshot)?;
        interruptibly(py, 1, |_| Ok(of_game!(snapshot.settings()?, Home::Memory(snapshot.replica()?.into()))))
    }

    fn population(&self) -> usize {
        ask!(self, evolution => evolution.population())
    }

    fn generations(&self) -> u64 {
        ask!(self, evolution => evolution.generations())
    }

    fn games(&self) -> u64 {
        ask!(self, evolution => evolution.games())
    }

    fn generation_games(&self) -> u64 {
        ask!(self, evolution => evolution.generation_games())
    }

    fn needs_a_person(&self) -> bool {
        ask!(self, evolution => evolution.awaits_a_person())
    }

    fn best(&self) -> Weights {
        ask!(self, evolution => evolution.best().clone().into())
    }

    /// Each after the last.
    fn genomes<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        let genome = |number| ask!(self, evolution => evolution.genome(number));
        PyArray1::from_iter(py, (0..self.population()).flat_map(genome))
    }

    fn test(&self, py: Python, threads: usize) -> PyResult<Vec<(String, f64)>> {
        let scores = interruptibly(py, threads, |stop| Ok(ask!(self, evolution => evolution.test(stop))?))?;
        Ok(scores.into_iter().map(|test| (test.opponent, test.score)).collect())
    }

    fn step(&mut self, py: Python, threads: usize) -> PyResult<Option<Generation>> {
        let all = 0..self.population();
        interruptibly(
            py,
            threads,
            |stop| either!(&mut self.0, home => home.step_with(stop, |evolution| evolution.play(all, stop))),
        )
    }

    fn plays_next(&self) -> bool {
        ask!(self, evolution => evolution.plays_next())
    }

    fn plays_quickly(&self) -> bool {
        ask!(self, evolution => evolution.plays_quickly())
    }

    /// The marks of some of the next generation, as bytes that the package only carries and joins.
    fn play(&self, py: Python, first: usize, end: usize, threads: usize) -> PyResult<Vec<u8>> {
        let numbers = first..end.min(self.population());
        let marks =
            interruptibly(py, threads, |stop| Ok(ask!(self, evolution => evolution.play(numbers, stop))?))?;
        Ok(marks
            .into_iter()
            .flat_map(|(fitness, score)| [fitness, score])
            .flat_map(f64::to_le_bytes)
            .collect())
    }

    /// A step whose games were played elsewhere, from what `play` gave for all its players.
    fn finish(&mut self, py: Python, marks: &[u8], threads: usize) -> PyResult<Option<Generation>> {
        if marks.len() != self.population() * size_of::<Mark>() {
            return Err(invalid(format!("expected the marks of {} players", self.population())));
        }
        let pairs = marks.as_chunks().0.as_chunks().0.iter();
        let marks = pairs.map(|&[fitness, score]| (f64::from_le_bytes(fitness), f64::from_le_bytes(score)));
        interruptibly(
            py,
            threads,
            |stop| either!(&mut self.0, home => home.step_with(stop, |_| Ok(marks.collect()))),
        )
    }

    fn advance(&mut self, py: Python, fitness: Vec<f64>) -> PyResult<Generation> {
        interruptibly(py, 1, |_| {
            Ok(either!(&mut self.0, home => match home {
                Home::Memory(evolution) => evolution.advance(&fitness)?,
                Home::Folder(run) => run.advance(&fitness)?,
            }))
        })
    }

    fn save(&mut self, py: Python) -> PyResult<()> {
        either!(&mut self.0, home => if let Home::Folder(run) = home {
            py.detach(|| run.save())?;
        });
        Ok(())
    }
}
