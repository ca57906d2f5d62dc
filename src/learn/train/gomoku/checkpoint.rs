//! A run as a file. A run that is resumed from it gives the same network as an uninterrupted one.
//!
//! ```text
//! "DAWNFTRN"  version:u32  the fields of `Saved`, in postcard's encoding  crc32:u32
//! ```

use bytemuck::{cast_slice, try_cast_slice};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::adam::Parameters;
use super::saved_game::{SavedGame, SavedPoint};
use super::{Model, Plan, ReplayBuffer, Training};
use crate::gomoku::network::layout::{EMBEDDING_SIZE, HIDDEN};
use crate::gomoku::network::version_1::{
    NARROW_DENSE_ROWS, NARROW_EMBEDDING_SIZE, widen_dense, widen_embedding,
};
use crate::gomoku::{Network, Position};
use crate::learn::train::CheckpointError;
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "DAWNFTRN", version: 2 };

#[derive(Serialize, Deserialize)]
struct Saved<Move = Option<SavedPoint>> {
    size: u8,
    /// The games played and planned, the nodes and the seed.
    counts: [u64; 4],
    origin: String,
    /// The files of the best network, and of the one that the run began with.
    networks: [Vec<u8>; 2],
    /// Each perspective's factors and dense layers.
    models: Vec<[Vec<f32>; 2]>,
    games: Vec<SavedGame<Move>>,
}

impl Training {
    /// The contents of its checkpoint.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Plan { rule, size, games, nodes, seed } = self.plan;
        let start =
            Network::new(rule, self.models.iter().map(|model| model.start.clone()).collect(), String::new());
        let parameters = |model: &Model| [flattened(&model.factors), flattened(&model.dense)];
        let saved = Saved {
            size,
            counts: [self.games, games, nodes, seed],
            origin: self.origin.clone(),
            networks: [self.best.to_bytes(), start.to_bytes()],
            models: self.models.iter().map(parameters).collect(),
            games: self.replay.games().map(SavedGame::of).collect(),
        };
        ENVELOPE.seal(&[&postcard::to_allocvec(&saved).expect("plain data always has an encoding")])
    }

    /// The run that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Training, CheckpointError> {
        let training = match ENVELOPE.open_any_version(bytes).map_err(CheckpointError::of)? {
            (1, contents) => {
                Saved::<SavedPoint>::read(contents).and_then(Saved::widened).and_then(Saved::training)
            }
            (_, contents) => <Saved>::read(contents).and_then(Saved::training),
        };
        training.ok_or(CheckpointError::Damaged)
    }
}

impl<Move: DeserializeOwned + Into<Option<SavedPoint>>> Saved<Move> {
    fn read(contents: &[u8]) -> Option<Self> {
        postcard::from_bytes(contents).ok()
    }

    /// The migration from version 1, whose network was narrower. Each parameter has four planes: its value, its
    /// gradient and two moments.
    fn widened(mut self) -> Option<Self> {
        for [factors, dense] in &mut self.models {
            let narrow: &[[f32; NARROW_EMBEDDING_SIZE]] = try_cast_slice(factors).ok()?;
            let wide: Vec<[f32; EMBEDDING_SIZE]> = narrow.iter().map(widen_embedding).collect();
            *factors = wide.into_flattened();

            let rows: &[[[f32; HIDDEN]; 4]; NARROW_DENSE_ROWS] =
                try_cast_slice(dense).ok()?.try_into().ok()?;
            let planes = [0, 1, 2, 3].map(|plane| widen_dense(&rows.map(|row| row[plane])));
            *dense = (0..planes[0].len())
                .flat_map(|row| planes.iter().flat_map(move |plane| plane[row]))
                .collect();
        }
        Some(self)
    }

    fn training(self) -> Option<Training> {
        let [best, start] = self.networks.map(|bytes| Network::from_bytes(&bytes).ok());
        let (best, start) = (best?, start?);
        let [games, planned, nodes, seed] = self.counts;
        let plan = Plan { rule: best.rule(), size: self.size, games: planned, nodes, seed };
        start.check_rule(plan.rule).ok()?;
        Position::new(plan.rule, plan.size).ok()?;
        let mut models: Vec<Model> = start.perspectives().iter().map(Model::of).collect();
        for (perspective, model) in models.iter_mut().enumerate() {
            let [factors, dense] = self.models.get(perspective)?;
            fill(&mut model.factors, factors)?;
            fill(&mut model.dense, dense)?;
        }
        let mut replay = ReplayBuffer::default();
        replay.extend(
            self.games.into_iter().map(|game| game.checked(plan.rule)).collect::<Option<_>>()?,
            &best,
        );
        Some(Training { plan, games, origin: self.origin, models, best, replay })
    }
}

fn flattened<const N: usize>(parameters: &[Parameters<N>]) -> Vec<f32> {
    parameters.iter().flat_map(|parameters| cast_slice(&parameters.0)).copied().collect()
}

fn fill<const N: usize>(parameters: &mut [Parameters<N>], numbers: &[f32]) -> Option<()> {
    let saved: &[[[f32; N]; 4]] = try_cast_slice(numbers).ok()?;
    if saved.len() != parameters.len() {
        return None;
    }
    for (parameters, &saved) in parameters.iter_mut().zip(saved) {
        parameters.0 = saved;
    }
    Some(())
}
