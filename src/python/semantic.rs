//! Semantic networks, with their nodes known by name.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use super::data;
use super::waiting::{inside, interruptibly};
use crate::semantic::{self, NodeId, RunError, Trainer};

/// The instants that are run between two looks for Ctrl-C.
const INSTANTS_AT_ONCE: usize = 1024;

#[pyclass(module = "dawnstone._native")]
pub struct Network(Mutex<semantic::Network>);

#[derive(IntoPyObject)]
struct Link {
    source: String,
    target: String,
    weight: f64,
    delay: f64,
}

/// A list for each field, since a run can have millions of events.
#[derive(IntoPyObject)]
struct Events {
    times: Vec<f64>,
    nodes: Vec<usize>,
    kinds: Vec<String>,
    levels: Vec<f64>,
}

/// An episode, and the network's score after it. Nodes are given by their indices.
#[derive(IntoPyObject)]
struct Episode {
    senses: Vec<usize>,
    actions: Vec<usize>,
    explored: bool,
    reward: f64,
    success: f64,
    needless: f64,
}

#[pymethods]
impl Network {
    #[new]
    fn new(keys: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self(Mutex::new(data::read(keys)?)))
    }

    #[staticmethod]
    fn from_toml(py: Python, text: &str) -> PyResult<Self> {
        py.detach(|| Ok(Self(Mutex::new(text.parse()?))))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Ok(Self(Mutex::new(semantic::Network::load(path)?))))
    }

    fn text(&mut self) -> PyResult<String> {
        Ok(inside(&mut self.0).to_toml()?)
    }

    fn save(&mut self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| Ok(inside(&mut self.0).save(path)?))
    }

    fn nodes(&mut self) -> Vec<String> {
        let network = inside(&mut self.0);
        network.nodes().map(|node| network.name(node).into()).collect()
    }

    fn links(&mut self) -> Vec<Link> {
        let links = inside(&mut self.0).blueprint().links;
        let link =
            |semantic::Link { from, to, weight, delay, .. }| Link { source: from, target: to, weight, delay };
        links.into_iter().map(link).collect()
    }

    fn time(&mut self) -> f64 {
        inside(&mut self.0).time()
    }

    fn is_active(&mut self, name: &str) -> PyResult<bool> {
        let network = inside(&mut self.0);
        Ok(network.is_active(network.node(name)?))
    }

    fn level(&mut self, name: &str) -> PyResult<f64> {
        let network = inside(&mut self.0);
        Ok(network.level(network.node(name)?))
    }

    fn reset(&mut self) {
        inside(&mut self.0).reset();
    }

    fn stimulate(&mut self, name: &str, size: f64, at: Option<f64>) -> PyResult<()> {
        let network = inside(&mut self.0);
        let node = network.node(name)?;
        Ok(match at {
            Some(at) => network.stimulate_at(node, size, at),
            None => network.stimulate(node, size),
        }?)
    }

    fn run(&mut self, py: Python, until: f64) -> PyResult<Events> {
        let network = inside(&mut self.0);
        let mut events = Vec::new();
        let mut run_on = || {
            for _ in 0..INSTANTS_AT_ONCE {
                let Some(instant) = network.step(until)? else { return Ok(false) };
                events.extend_from_slice(instant);
                if events.len() as u64 > semantic::Network::MAX_EVENTS {
                    return Err(RunError::TooManyEvents(semantic::Network::MAX_EVENTS));
                }
            }
            Ok(true)
        };
        while py.detach(&mut run_on)? {
            py.check_signals()?;
        }
        Ok(Events {
            times: events.iter().map(|event| event.time).collect(),
            nodes: events.iter().map(|event| event.node.index()).collect(),
            kinds: events.iter().map(|event| event.kind.to_string()).collect(),
            levels: events.iter().map(|event| event.level).collect(),
        })
    }

    /// A copy is taught, so a failure or Ctrl-C leaves the network as it was.
    fn learn(&mut self, py: Python, episodes: usize, seed: u64) -> PyResult<Vec<Episode>> {
        let text = self.text()?;
        let (taught, episodes) = interruptibly(py, 1, |stop| {
            let mut trainer = Trainer::new(text.parse()?, seed)?;
            let mut rows = Vec::new();
            let indices = |nodes: Vec<NodeId>| nodes.into_iter().map(NodeId::index).collect();
            while rows.len() < episodes && !stop.is_raised() {
                let episode = trainer.episode(|_| {})?;
                let score = trainer.score()?;
                rows.push(Episode {
                    senses: indices(episode.senses),
                    actions: indices(episode.actions),
                    explored: episode.explored,
                    reward: episode.reward,
                    success: score.success,
                    needless: score.needless,
                });
            }
            Ok((trainer.into_network(), rows))
        })?;
        *inside(&mut self.0) = taught;
        Ok(episodes)
    }
}
