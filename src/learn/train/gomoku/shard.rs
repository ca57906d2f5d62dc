//! Data generation: games of self-play, saved in shards that can be fitted to many times.
//!
//! ```text
//! "DAWNFDAT"  version:u32  the fields of `Saved`, in postcard's encoding  crc32:u32
//! ```

use std::fmt;

use serde::{Deserialize, Serialize};

use super::saved_game::SavedGame;
use super::self_play::SelfPlayGame;
use super::{Plan, games};
use crate::gomoku::{Network, NetworkError, Position, PositionError, Rule};
use crate::search::{SettingsError, Stop};
use crate::storage::envelope::{Envelope, Unopened};

const VERSION: u32 = 1;
const ENVELOPE: Envelope = Envelope { name: "DAWNFDAT", version: VERSION };

/// Up to [`GAMES`](Self::GAMES) games of self-play, with each search's best move and score. [`Fit`](super::Fit) has
/// an example.
#[derive(Clone)]
pub struct Shard {
    rule: Rule,
    nodes: u64,
    pub(super) games: Vec<SelfPlayGame>,
}

/// Why a [`Shard`] cannot be made or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShardError {
    /// The plan's board size is not valid.
    #[error(transparent)]
    Size(#[from] PositionError),
    /// The network is for another rule than the plan's.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// The system refused the memory for an engine.
    #[error(transparent)]
    Settings(#[from] SettingsError),
    /// The bytes have been cut short or changed, or never were a shard.
    #[error("this is not a shard of Gomoku games, or it is damaged")]
    Damaged,
    /// A later release wrote them, in this version of the format.
    #[error("the shard's format is version {0}, and this release reads up to version {VERSION}")]
    Newer(u32),
}

#[derive(Serialize, Deserialize)]
struct Saved {
    rule: u8,
    nodes: u64,
    games: Vec<SavedGame>,
}

impl Shard {
    /// The games in each shard of a plan but the last.
    pub const GAMES: u64 = 1000;

    /// Plays the games of shard `number` of `plan`, counted from 0, on the current thread pool. The games are the same
    /// on any SIMD tier and any number of threads. Returns `None` if the plan has fewer shards, or if `stop` is raised.
    pub fn play(
        plan: Plan,
        network: &Network,
        number: u64,
        stop: &Stop,
    ) -> Result<Option<Shard>, ShardError> {
        Position::new(plan.rule, plan.size)?;
        network.check_rule(plan.rule)?;
        let first = number.saturating_mul(Self::GAMES);
        let games =
            games::self_play(network, plan, first..first.saturating_add(Self::GAMES).min(plan.games), stop)?;
        let is_whole = !games.is_empty() && !stop.is_raised();
        Ok(is_whole.then_some(Shard { rule: plan.rule, nodes: plan.nodes, games }))
    }

    /// The rule of its games.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The nodes of the search for each move.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// How many games it has.
    pub fn games(&self) -> u64 {
        self.games.len() as u64
    }

    /// How many positions were searched in them.
    pub fn positions(&self) -> u64 {
        self.games.iter().map(|game| game.searches.len() as u64).sum()
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let games = self.games.iter().map(SavedGame::of).collect();
        let saved = Saved { rule: self.rule as u8, nodes: self.nodes, games };
        ENVELOPE.seal(&[&postcard::to_allocvec(&saved).expect("plain data always has an encoding")])
    }

    /// The shard that [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Shard, ShardError> {
        let contents = ENVELOPE.open(bytes).map_err(|unopened| match unopened {
            Unopened::Newer(version) => ShardError::Newer(version),
            Unopened::Foreign | Unopened::Damaged => ShardError::Damaged,
        })?;
        postcard::from_bytes(contents).ok().and_then(Saved::checked).ok_or(ShardError::Damaged)
    }
}

impl Saved {
    fn checked(self) -> Option<Shard> {
        let rule = *Rule::ALL.get(usize::from(self.rule))?;
        let games = self.games.into_iter().map(|game| game.checked(rule)).collect::<Option<_>>()?;
        Some(Shard { rule, nodes: self.nodes, games })
    }
}

impl fmt::Debug for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shard")
            .field("rule", &self.rule)
            .field("games", &self.games())
            .finish_non_exhaustive()
    }
}
