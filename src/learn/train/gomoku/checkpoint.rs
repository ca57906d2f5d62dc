//! A run as a file, from which it goes on to the very network that an unbroken run gives.
//!
//! ```text
//! "DAWNFTRN"  version:u32  the fields of `Saved`, in postcard's encoding  crc32:u32
//! ```

use bytemuck::{Pod, cast_slice, try_cast_slice};
use serde::{Deserialize, Serialize};

use super::games::Game;
use super::{Memory, Model, Plan, Training};
use crate::game::Record;
use crate::gomoku::{Network, Point, Position};
use crate::learn::train::{CheckpointError, VERSION};
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { magic: b"DAWNFTRN", version: VERSION };

#[derive(Serialize, Deserialize)]
struct Saved {
    size: u8,
    /// The games played and planned, the nodes and the seed.
    counts: [u64; 4],
    origin: String,
    /// The files of the best network, and of the one that the run began with.
    networks: [Vec<u8>; 2],
    /// Each view's factors and head.
    models: Vec<[Vec<f32>; 2]>,
    games: Vec<SavedGame>,
}

/// A [`Game`], with each point as its column and row.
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
        let numbers = |model: &Model| [cast_slice(&model.factors).to_vec(), cast_slice(&model.head).to_vec()];
        let saved = Saved {
            size,
            counts: [self.games, games, nodes, seed],
            origin: self.origin.clone(),
            networks: [self.best.to_bytes(), start.to_bytes()],
            models: self.models.iter().map(numbers).collect(),
            games: self.memory.games().map(SavedGame::of).collect(),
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
        let (best, start, [games, planned, nodes, seed]) = (best?, start?, self.counts);
        let plan = Plan { rule: best.rule(), size: self.size, games: planned, nodes, seed };
        start.check_rule(plan.rule).ok().and(Position::new(plan.rule, plan.size).ok())?;
        let mut models: Vec<Model> = start.views().iter().map(Model::of).collect();
        for (view, model) in models.iter_mut().enumerate() {
            let [factors, head] = self.models.get(view)?;
            fill(&mut model.factors, factors).and(fill(&mut model.head, head))?;
        }
        let mut memory = Memory::default();
        memory.extend(self.games.into_iter().map(|game| game.checked(&best)).collect::<Option<_>>()?, &best);
        Some(Training { plan, games, origin: self.origin, models, best, memory })
    }
}

fn fill<T: Pod>(places: &mut [T], numbers: &[f32]) -> Option<()> {
    let rows = try_cast_slice(numbers).ok().filter(|rows| rows.len() == places.len());
    rows.map(|rows| places.copy_from_slice(rows))
}

impl SavedGame {
    fn of(game: &Game) -> SavedGame {
        let pair = |point: Point| [point.column(), point.row()];
        SavedGame {
            size: game.size,
            moves: game.moves.iter().copied().map(pair).collect(),
            searches: game.searches.iter().map(|&(best, score)| (pair(best), score)).collect(),
            is_drawn: game.is_drawn,
        }
    }

    fn checked(self, network: &Network) -> Option<Game> {
        let (point, mut record) = (
            |[column, row]: [u8; 2]| Point::new(column, row),
            Record::new(Position::new(network.rule(), self.size).ok()?),
        );
        self.moves.into_iter().try_for_each(|pair| record.try_play(point(pair)?).ok())?;
        let searches = self.searches.into_iter().map(|(best, score)| Some((point(best)?, score)));
        let (moves, searches) = (record.moves().into(), searches.collect::<Option<_>>()?);
        Some(Game { size: self.size, moves, searches, is_drawn: self.is_drawn })
    }
}
