//! Copies of an evolution, for a cluster's workers. Given the same marks, they make the same generations.

use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoint;
use super::settings::PERSON;
use super::{Evolution, Evolvable, EvolveError, Opponent, Settings, Stage};

/// All that a replica is made from. It holds what was read from files, since they may have changed, or be on one machine only.
#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    checkpoint: Checkpoint,
    /// The text of each opponent that is weights.
    opponents: Vec<Option<String>>,
    openings: Vec<String>,
}

fn invalid(fault: impl ToString) -> EvolveError {
    EvolveError::Invalid(fault.to_string())
}

impl Snapshot {
    pub fn from_bytes(bytes: &[u8]) -> Result<Snapshot, EvolveError> {
        postcard::from_bytes(bytes).map_err(invalid)
    }

    pub fn settings(&self) -> Result<Settings, EvolveError> {
        self.checkpoint.settings.parse()
    }

    /// It has no point set, so it can be stepped only while it [`plays_next`](Evolution::plays_next).
    pub fn replica<G: Evolvable>(self) -> Result<Evolution<G>, EvolveError> {
        let settings = self.settings()?;
        let start: G = settings.start()?;
        let mut texts = self.opponents.into_iter();
        let opponent = |spec: &str| match texts.next().flatten() {
            Some(text) => Ok(Opponent::at_depth(text.parse().map_err(invalid)?, 1)),
            None => spec.parse(),
        };
        let mut replica = Evolution::for_games_only(settings, Some(self.checkpoint.state), opponent)?;
        replica.openings = self
            .openings
            .iter()
            .map(|text| start.parse_record(text).map_err(invalid))
            .collect::<Result<_, _>>()?;
        Ok(replica)
    }
}

impl<G: Evolvable> Evolution<G> {
    /// The bytes of a [`Snapshot`].
    pub(crate) fn snapshot(&self) -> Result<Vec<u8>, EvolveError> {
        let opponents =
            self.opponents.iter().map(|opponent| opponent.weights().map(ToString::to_string)).collect();
        let openings = self.openings.iter().map(G::spell).collect();
        postcard::to_allocvec(&Snapshot { checkpoint: Checkpoint::of(self), opponents, openings })
            .map_err(invalid)
    }

    /// Whether the next step will [`play`](Self::play) games.
    pub(crate) fn plays_next(&self) -> bool {
        self.stage() == Some(Stage::Games) && !self.settings.fitness.includes(PERSON)
    }

    /// Whether every game is between weights at one ply, and so takes microseconds and cannot stall.
    pub(crate) fn plays_quickly(&self) -> bool {
        self.settings.fitness.depth == 1 && self.opponents.iter().all(|opponent| opponent.weights().is_some())
    }
}
