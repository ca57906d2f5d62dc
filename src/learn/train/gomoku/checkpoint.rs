//! A run as a file. A run that is resumed from it gives the same network as an uninterrupted one.
//!
//! ```text
//! "DAWNFTRN"  version:u32  the fields of `Saved`, in postcard's encoding  crc32:u32
//! ```

use bytemuck::{Pod, cast_slice, try_cast_slice};
use serde::{Deserialize, Serialize};

use super::games::SelfPlayGame;
use super::{Model, Plan, ReplayBuffer, Training};
use crate::game::Record;
use crate::gomoku::{Network, Point, Position};
use crate::learn::train::{CheckpointError, VERSION};
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "DAWNFTRN", version: VERSION };

#[derive(Serialize, Deserialize)]
struct Saved {
    size: u8,
    /// The games played and planned, the nodes and the seed.
    counts: [u64; 4],
    origin: String,
    /// The files of the best network, and of the one that the run began with.
    networks: [Vec<u8>; 2],
    /// Each perspective's factors and dense layers.
    models: Vec<[Vec<f32>; 2]>,
    games: Vec<SavedGame>,
}

/// A [`SelfPlayGame`], with each point as its column and row.
#[derive(Serialize, Deserialize)]
struct SavedGame {
    size: u8,
    moves: Vec<[u8; 2]>,
    searches: Vec<([u8; 2], i16)>,
    is_drawn: bool,
}

impl Training {
    /// The contents of its checkpoint.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Plan { rule, size, games, nodes, seed } = self.plan;
        let start =
            Network::new(rule, self.models.iter().map(|model| model.start.clone()).collect(), String::new());
        let parameters =
            |model: &Model| [cast_slice(&model.factors).to_vec(), cast_slice(&model.dense).to_vec()];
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
        let saved = postcard::from_bytes(ENVELOPE.open(bytes).map_err(CheckpointError::of)?);
        saved.ok().and_then(Saved::training).ok_or(CheckpointError::Damaged)
    }
}

impl Saved {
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
        replay.extend(self.games.into_iter().map(|game| game.checked(&best)).collect::<Option<_>>()?, &best);
        Some(Training { plan, games, origin: self.origin, models, best, replay })
    }
}

fn fill<T: Pod>(places: &mut [T], numbers: &[f32]) -> Option<()> {
    let rows: &[T] = try_cast_slice(numbers).ok()?;
    if rows.len() != places.len() {
        return None;
    }
    places.copy_from_slice(rows);
    Some(())
}

impl SavedGame {
    fn of(game: &SelfPlayGame) -> SavedGame {
        let pair = |point: Point| [point.column(), point.row()];
        SavedGame {
            size: game.size,
            moves: game.moves.iter().copied().map(pair).collect(),
            searches: game.searches.iter().map(|&(best, score)| (pair(best), score)).collect(),
            is_drawn: game.is_drawn,
        }
    }

    fn checked(self, network: &Network) -> Option<SelfPlayGame> {
        let mut record = Record::new(Position::new(network.rule(), self.size).ok()?);
        for [column, row] in self.moves {
            record.try_play(Point::new(column, row)?).ok()?;
        }
        let mut searches = Vec::new();
        for ([column, row], score) in self.searches {
            searches.push((Point::new(column, row)?, score));
        }
        Some(SelfPlayGame {
            size: self.size,
            moves: record.moves().into(),
            searches,
            is_drawn: self.is_drawn,
        })
    }
}
