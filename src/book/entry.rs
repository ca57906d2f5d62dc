//! All that a book has been told of one position, as its log holds it.
//!
//! A frame holds a byte for the [`Kind`], and then an [`Entry`] in postcard's encoding. A later entry for a position takes
//! the place of an earlier one. The position is its canonical image, and every move is turned to match.

use serde::{Deserialize, Serialize};

use super::finding::{Claim, Finding, NetworkId, folded_moves};
use super::games::Bookable;
use super::negamax::Claims;
use crate::game::Symmetry;
use crate::library::Kind;
use crate::library::fold::Code;
use crate::library::log::Format;
use crate::storage::envelope::Envelope;

pub const VERSION: u16 = 1;
/// An entry keeps the estimates of so many networks, the latest ones.
const MAX_NETWORKS: usize = 3;
/// Leaves the rest of a frame for findings.
const MAX_NOTE_BYTES: usize = 32 << 10;

/// The format of `book.log`.
#[derive(Clone)]
pub struct BookLog;

impl Format for BookLog {
    const ENVELOPE: Envelope = Envelope { name: "DAWNBOOK", version: VERSION as u32 };

    type Entry<'a> = &'a [u8];

    fn parse(bytes: &[u8]) -> Option<(Kind, &[u8])> {
        let (&kind, entry) = bytes.split_first()?;
        Some((Kind::from_byte(kind)?, entry))
    }
}

/// What is proved of a score. A win is only a lower bound and a loss an upper one, since Gomoku's may be shorter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    pub lower: Option<i16>,
    pub upper: Option<i16>,
}

impl Bounds {
    pub fn exactly<G: Bookable>(score: i16) -> Bounds {
        let won = G::pack_score(G::WON);
        Bounds { lower: (score > -won).then_some(score), upper: (score < won).then_some(score) }
    }

    /// The score, if they leave only one result.
    pub fn exact<G: Bookable>(self) -> Option<i16> {
        let won = G::pack_score(G::WON);
        match (self.lower, self.upper) {
            (Some(lower), upper) if lower >= upper.unwrap_or(won).min(won) => Some(lower),
            (_, upper) => upper.filter(|&upper| upper <= -won),
        }
    }

    /// What the two prove together.
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds { lower: self.lower.max(other.lower), upper: self.upper.into_iter().chain(other.upper).min() }
    }

    /// The score within them that is nearest to `estimate`.
    pub fn nearest<G: Bookable>(self, estimate: i16) -> i16 {
        let within = estimate.min(self.upper.unwrap_or(i16::MAX)).max(self.lower.unwrap_or(i16::MIN));
        self.exact::<G>().unwrap_or(within)
    }
}

/// A solver's saved progress, apart from its bounds. An entry has at most one of each [kind](Self::is_like).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SolverState {
    /// Othello's [`Subtree`](crate::othello::Subtree).
    Endgame { bounds: [Option<i16>; 2], confidence: u8, best: Option<Code> },
    /// Gomoku's [`Subtree::Won`](crate::gomoku::Subtree::Won), for a VCT by the side to move or by the other.
    VctWon { by_mover: bool, plies: i16, best: Option<Code> },
    /// Gomoku's [`Subtree::Numbers`](crate::gomoku::Subtree::Numbers).
    VctNumbers { by_mover: bool, numbers: [Option<[i16; 2]>; 2] },
    /// Gomoku's answer for one kind of threats. There is no win if the line is empty.
    Verdict { threats: u8, line: Vec<Code> },
}

impl SolverState {
    fn is_like(&self, other: &SolverState) -> bool {
        use SolverState::*;
        match (self, other) {
            (Endgame { .. }, Endgame { .. }) => true,
            (VctWon { by_mover: own, .. }, VctWon { by_mover: other, .. }) => own == other,
            (VctNumbers { by_mover: own, .. }, VctNumbers { by_mover: other, .. }) => own == other,
            (Verdict { threats: own, .. }, Verdict { threats: other, .. }) => own == other,
            _ => false,
        }
    }
}

/// What a person has written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredNotes {
    pub comment: String,
    /// The mark of the move that leads here, by its place in `Mark::ALL`.
    pub mark: Option<u8>,
    /// In the order of their points.
    pub labels: Vec<(Code, String)>,
    /// The moves that imported trees and the lines of builds have here, in their order.
    pub tree_moves: Vec<Code>,
}

impl StoredNotes {
    /// Adds what `other` says and these do not. A label or a mark that is here stays.
    pub fn merge(&mut self, other: &StoredNotes) {
        if !format!("\n{}\n", self.comment).contains(&format!("\n{}\n", other.comment))
            && !other.comment.is_empty()
        {
            self.comment += if self.comment.is_empty() { "" } else { "\n" };
            self.comment += &other.comment;
        }
        self.mark = self.mark.or(other.mark);
        self.labels.extend_from_slice(&other.labels);
        self.labels.sort_by_key(|&(point, _)| point);
        self.labels.dedup_by_key(|(point, _)| *point);
        for code in &other.tree_moves {
            if !self.tree_moves.contains(code) {
                self.tree_moves.push(*code);
            }
        }
    }

    /// How many labels and marks of `other` a [`merge`](Self::merge) leaves out, since these have others in their place.
    pub fn clashes_with(&self, other: &StoredNotes) -> u64 {
        let clashes = |(point, text): &&(Code, String)| {
            self.labels
                .binary_search_by_key(point, |&(own, _)| own)
                .is_ok_and(|index| self.labels[index].1 != *text)
        };
        let marks_clash = self.mark.zip(other.mark).is_some_and(|(own, other)| own != other);
        other.labels.iter().filter(clashes).count() as u64 + u64::from(marks_clash)
    }

    fn bytes(&self) -> usize {
        self.comment.len() + self.labels.iter().map(|(_, text)| text.len()).sum::<usize>()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    position: Vec<u8>,
    /// The oldest first.
    pub findings: Vec<Finding>,
    pub bounds: Bounds,
    pub solver_states: Vec<SolverState>,
    pub notes: StoredNotes,
}

impl Entry {
    /// An entry that says nothing yet.
    pub fn bare<G: Bookable>(position: &G) -> Entry {
        Entry { position: position.pack(Symmetry::ALL[position.book_fold().symmetry()]), ..Entry::default() }
    }

    /// The entry in a frame's `bytes`, and its position.
    pub fn decode<G: Bookable>(kind: Kind, bytes: &[u8]) -> Option<(G, Entry)> {
        let entry: Entry = postcard::from_bytes(bytes).ok()?;
        Some((G::unpack(kind, &entry.position)?, entry))
    }

    /// The position in a frame's `bytes`, without decoding the rest of the entry.
    pub fn decode_position<G: Bookable>(kind: Kind, bytes: &[u8]) -> Option<G> {
        G::unpack(kind, postcard::from_bytes(bytes).ok()?)
    }

    /// The contents of its frame. The error names the size limit that it exceeds.
    pub fn encode(&self, kind: Kind) -> Result<Vec<u8>, &'static str> {
        if self.notes.bytes() > MAX_NOTE_BYTES {
            return Err("a comment and labels longer than the limit of 32 KiB");
        }
        let bytes = postcard::to_extend(self, vec![kind.to_byte()]).ok();
        let fits = |bytes: &Vec<u8>| bytes.len() <= u16::MAX.into();
        bytes.filter(fits).ok_or("an entry larger than the limit of 64 KiB")
    }

    /// The network of the latest estimate.
    pub fn network(&self) -> NetworkId {
        self.networks().first().copied().unwrap_or_default()
    }

    /// The latest first.
    fn networks(&self) -> Vec<NetworkId> {
        let mut networks = Vec::new();
        for Finding { effort, .. } in self.findings.iter().rev() {
            if effort.network != NetworkId::NONE && !networks.contains(&effort.network) {
                networks.push(effort.network);
            }
        }
        networks
    }

    /// Adds a finding, and drops each older one that is no longer the best source for any move.
    pub fn add_finding<G: Bookable>(&mut self, position: &G, mut new: Finding) {
        if new.lines.is_empty() || self.findings.contains(&new) {
            return;
        }
        let codes = folded_moves(position, &position.moves());
        for old in &mut self.findings {
            let overlaps = || codes.iter().any(|&code| old.scope.contains(code) && new.scope.contains(code));
            if old.effort.network.is_comparable_with(new.effort.network) && overlaps() {
                match old.effort.reach > new.effort.reach {
                    true => old.effort.absorb(new.effort),
                    false => new.effort.absorb(old.effort),
                }
            }
        }
        self.findings.push(new);

        let mut is_needed = vec![false; self.findings.len()];
        let networks = self.networks();
        let networks = if networks.is_empty() { vec![NetworkId::NONE] } else { networks };
        for &network in networks.iter().take(MAX_NETWORKS) {
            for &code in &codes {
                for source in Claims::of::<G>(self, code, network).sources() {
                    is_needed[source] = true;
                }
            }
        }
        let mut is_needed = is_needed.into_iter();
        self.findings.retain(|_| is_needed.next() == Some(true));
    }

    /// What each finding says of a move, with the finding's place.
    pub fn claims(&self, code: Code) -> impl Iterator<Item = (usize, Claim<'_>)> {
        self.findings
            .iter()
            .enumerate()
            .filter_map(move |(index, finding)| Some((index, finding.claim(code)?)))
    }

    pub fn set_solver_state(&mut self, state: SolverState) {
        match self.solver_states.iter_mut().find(|held| held.is_like(&state)) {
            Some(held) => *held = state,
            None => self.solver_states.push(state),
        }
    }

    /// Adds all that another entry of `position` knows.
    pub fn merge<G: Bookable>(&mut self, position: &G, other: &Entry) {
        for finding in &other.findings {
            self.add_finding(position, finding.clone());
        }
        self.bounds = self.bounds.and(other.bounds);
        for state in &other.solver_states {
            if !self.solver_states.iter().any(|held| held.is_like(state)) {
                self.solver_states.push(state.clone());
            }
        }
        self.notes.merge(&other.notes);
    }
}
