//! Semantic networks, with their nodes known by name.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use super::waiting::{inside, interruptibly};
use crate::semantic::{self, Event, NodeId, RunError, Trainer};

/// The instants that are run between two looks for Ctrl-C.
const INSTANTS_AT_ONCE: usize = 1024;

#[pyclass(module = "dawnstone._native")]
pub struct Network(Mutex<semantic::Network>);

/// Senses, actions, whether it explored, reward, and then the network's success and needless acts.
type Episode = (Vec<usize>, Vec<usize>, bool, f64, f64, f64);

#[pymethods]
impl Network {
    #[new]
    fn new(py: Python, text: &str) -> PyResult<Self> {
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

    /// Each link's source, target, weight and delay.
    fn links(&mut self) -> Vec<(String, String, f64, f64)> {
        let links = inside(&mut self.0).blueprint().links;
        links.into_iter().map(|link| (link.from, link.to, link.weight, link.delay)).collect()
    }

    fn time(&mut self) -> f64 {
        inside(&mut self.0).time()
    }

    /// Whether a node is active, and its level.
    fn state(&mut self, name: &str) -> PyResult<(bool, f64)> {
        let network = inside(&mut self.0);
        Ok(network.node(name).map(|node| (network.is_active(node), network.level(node)))?)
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

    /// Each event's time, node, kind and level.
    fn run(&mut self, py: Python, until: f64) -> PyResult<Vec<(f64, usize, String, f64)>> {
        let (network, mut events) = (inside(&mut self.0), Vec::new());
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
        let fields = |Event { time, node, kind, level }| (time, node.index(), kind.to_string(), level);
        Ok(events.into_iter().map(fields).collect())
    }

    /// A copy is taught, so a failure or Ctrl-C leaves the network as it was.
    fn learn(&mut self, py: Python, episodes: usize, seed: u64) -> PyResult<Vec<Episode>> {
        let text = self.text()?;
        let (taught, episodes) = interruptibly(py, 1, |stop| {
            let (mut trainer, mut rows) = (Trainer::new(text.parse()?, seed)?, Vec::new());
            let places = |nodes: Vec<NodeId>| nodes.into_iter().map(NodeId::index).collect();
            while rows.len() < episodes && !stop.is_raised() {
                let (semantic::Episode { senses, actions, explored, reward }, score) =
                    (trainer.episode(|_| {})?, trainer.score()?);
                rows.push((places(senses), places(actions), explored, reward, score.success, score.needless));
            }
            Ok((trainer.into_network(), rows))
        })?;
        *inside(&mut self.0) = taught;
        Ok(episodes)
    }
}
