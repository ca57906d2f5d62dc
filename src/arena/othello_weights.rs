//! The Othello players that a [`Spec`] makes from weights: a file's, or those that come with the crate.

use std::io;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::othello::{Built, NAMES};
use super::{Spec, SpecError};
use crate::game::{Color, Game, Player, PlayerError, Turn};
use crate::othello::{Guided, Move, Network, PieceCounter, Position, Table, Weights};

const SHIPPED: [(&str, &str); 4] = [
    ("evolved-generalist", include_str!("../../assets/evolved-generalist.toml")),
    ("evolved", include_str!("../../assets/evolved.toml")),
    ("evolved-local", include_str!("../../assets/evolved-local.toml")),
    ("evolved-classic", include_str!("../../assets/evolved-classic.toml")),
];
/// Before a network's file: as white, it takes the lowest of black's sums.
const LOWEST: &str = "lowest:";

/// Other weights for each colour.
struct Sided {
    black: Weights,
    white: Weights,
}

impl Player<Position> for Sided {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        match turn.record.position().turn() {
            Color::Black => self.black.choose(turn),
            Color::White => self.white.choose(turn),
        }
    }
}

impl Spec {
    /// The weights that play just as this Othello player does, if there are such.
    pub(crate) fn othello_weights(&self) -> Option<Weights> {
        let counter = match self.name.to_ascii_lowercase().as_str() {
            _ if self.searches() || self.has_book_or_library() || self.allow_keys(&["depth"]).is_err() => {
                return None;
            }
            "random" => PieceCounter::level(0),
            "greedy" => PieceCounter::level(1),
            "swh" => PieceCounter::swh(),
            "table" | "situation" | "engine" => return None,
            _ => return self.weights_text().ok()?.parse().ok(),
        };
        Some(Weights::Counter(counter))
    }

    /// The file that this player's weights are read from, if they are. Gomoku's built-in names are among Othello's.
    pub(crate) fn weights_path(&self) -> Option<&Path> {
        let is_built_in = NAMES.split(", ").any(|name| self.name.eq_ignore_ascii_case(name));
        let path = Path::new(self.name.strip_prefix(LOWEST).unwrap_or(&self.name));
        (!is_built_in && path.is_file()).then_some(path)
    }

    pub(super) fn weighted(&self) -> Built {
        if let Some(path) = self.name.strip_prefix(LOWEST) {
            return self.lowest(path);
        }
        let bytes = self.weights_bytes()?;
        if bytes.starts_with(Network::MAGIC) {
            return self.searching(Network::from_bytes(&bytes).map_err(|fault| self.error(fault))?);
        }
        let text = self.decode(&bytes)?;
        if crate::gomoku::Weights::are_meant_by(&text) {
            return Err(self.error("these weights are for Gomoku, so they cannot play Othello"));
        }
        if !Weights::are_meant_by(&text) {
            return self.simple(text.parse::<Table>().map_err(|fault| self.error(fault))?);
        }
        match text.parse().map_err(|fault| self.error(fault))? {
            weights if !self.searches() => {
                self.engine(&[], |settings| settings.check().map(|()| Box::new(weights) as _))
            }
            Weights::Local(patterns) => self.searching(Guided::new(Network::default(), patterns)),
            Weights::Counter(counter) => self.searching(counter),
            Weights::Tuples(tuples) => self.searching(tuples),
        }
    }

    fn lowest(&self, path: &str) -> Built {
        self.allow_keys(&[])?;
        let mut file = self.clone();
        file.name = path.into();
        match file.weights_text()?.parse().map_err(|fault| self.error(fault))? {
            Weights::Tuples(black) => {
                Ok(Box::new(Sided { white: Weights::Tuples(black.negated()), black: Weights::Tuples(black) }))
            }
            _ => Err(self.error(format!("expected an n-tuple network after {LOWEST}"))),
        }
    }

    fn weights_text(&self) -> Result<String, SpecError> {
        self.decode(&self.weights_bytes()?)
    }

    fn weights_bytes(&self) -> Result<Vec<u8>, SpecError> {
        match SHIPPED.iter().find(|(name, _)| self.name.eq_ignore_ascii_case(name)) {
            Some(&(_, text)) => Ok(text.into()),
            None => self.weights_file(NAMES),
        }
    }

    fn decode(&self, bytes: &[u8]) -> Result<String, SpecError> {
        io::read_to_string(DecodeReaderBytes::new(bytes))
            .map_err(|_| self.error("the file is neither an Othello network nor a text file of weights"))
    }
}
