//! An evolution, a generation at a time. Its games are played here, or handed out and their marks brought back.

use std::path::PathBuf;

use numpy::PyArray1;
use pyo3::prelude::*;

use super::data;
use super::errors::invalid;
use super::fitness::Weights;
use super::waiting::interruptibly;
use crate::learn::evolution::{self, EvolveError, Generation, Mark, Run, Settings};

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

impl<'py> IntoPyObject<'py> for Generation {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = pythonize::PythonizeError;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        pythonize::pythonize(py, &self)
    }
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
        play: impl FnOnce(&evolution::Evolution) -> Result<Vec<Mark>, EvolveError>,
    ) -> PyResult<Option<Generation>> {
        Ok(match &mut self.0 {
            Home::Memory(evolution) => evolution.step_with(play)?,
            Home::Folder(run) => run.step_with(play)?,
        })
    }
}

#[pymethods]
impl Evolution {
    #[new]
    fn new(py: Python, settings: &Bound<PyAny>, folder: Option<PathBuf>) -> PyResult<Self> {
        let settings = data::read(settings)?;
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

    fn snapshot(&self) -> PyResult<Vec<u8>> {
        Ok(self.evolution().snapshot()?)
    }

    #[staticmethod]
    fn replica(py: Python, snapshot: &[u8]) -> PyResult<Self> {
        interruptibly(py, 1, |_| Ok(Self(Home::Memory(evolution::Evolution::replica(snapshot)?.into()))))
    }

    fn population(&self) -> usize {
        self.evolution().population()
    }

    fn generations(&self) -> u64 {
        self.evolution().generations()
    }

    fn games(&self) -> u64 {
        self.evolution().games()
    }

    fn generation_games(&self) -> u64 {
        self.evolution().generation_games()
    }

    fn needs_a_person(&self) -> bool {
        self.evolution().challenge().is_some()
    }

    fn best(&self) -> Weights {
        Weights(self.evolution().best().clone())
    }

    /// Each after the last.
    fn genomes<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f32>> {
        PyArray1::from_iter(py, (0..self.population()).flat_map(|number| self.evolution().genome(number)))
    }

    fn step(&mut self, py: Python, threads: usize) -> PyResult<Option<Generation>> {
        let all = 0..self.population();
        interruptibly(py, threads, |stop| self.step_with(|evolution| evolution.play(all, stop)))
    }

    fn plays_next(&self) -> bool {
        self.evolution().plays_next()
    }

    fn plays_quickly(&self) -> bool {
        self.evolution().plays_quickly()
    }

    /// The marks of some of the next generation, as bytes that the package only carries and joins.
    fn play(&self, py: Python, first: usize, end: usize, threads: usize) -> PyResult<Vec<u8>> {
        let evolution = self.evolution();
        let numbers = first..end.min(self.population());
        let marks = interruptibly(py, threads, |stop| Ok(evolution.play(numbers, stop)?))?;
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
        interruptibly(py, threads, |_| self.step_with(|_| Ok(marks.collect())))
    }

    fn advance(&mut self, py: Python, fitness: Vec<f64>) -> PyResult<Generation> {
        interruptibly(py, 1, |_| {
            Ok(match &mut self.0 {
                Home::Memory(evolution) => evolution.advance(&fitness)?,
                Home::Folder(run) => run.advance(&fitness)?,
            })
        })
    }

    fn save(&mut self, py: Python) -> PyResult<()> {
        if let Home::Folder(run) = &mut self.0 {
            py.detach(|| run.save())?;
        }
        Ok(())
    }
}
