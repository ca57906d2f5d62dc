//! The result of one search, as an entry keeps it.
//!
//! A search among some moves gives a score to the best few. For the others it gives a *ceiling*: they score no more than
//! its last line does.

use serde::{Deserialize, Serialize};

use super::games::{Bookable, fold_line};
use crate::library::fold::Code;
use crate::search::{Analysis, Limits};

/// The most moves that are kept of a line. Any game of Othello fits.
const MAX_LINE_MOVES: usize = 128;

/// The checksum of the network that made an estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NetworkId(pub u32);

impl NetworkId {
    /// For a proof, or another program's estimate.
    pub const NONE: NetworkId = NetworkId(0);

    pub fn of_checksum(checksum: u32) -> NetworkId {
        NetworkId(checksum.max(1))
    }

    /// Whether the depths of the two networks' estimates decide between them.
    pub fn is_comparable_with(self, other: NetworkId) -> bool {
        self == other || self == NetworkId::NONE || other == NetworkId::NONE
    }
}

/// How far a search went. Of two at one depth, the surer goes further.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Reach {
    pub depth: u8,
    pub confidence: u8,
}

/// What stands behind an estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    pub reach: Reach,
    pub network: NetworkId,
    /// The most nodes, and the most time, that a search has taken without going further.
    pub nodes: u64,
    pub milliseconds: u64,
}

impl Effort {
    /// The effort of an `analysis` that was made within `limits`.
    pub fn of<G: Bookable>(analysis: &Analysis<G>, limits: &Limits, network: NetworkId) -> Effort {
        let mut depth = analysis.depth;
        let mut nodes = analysis.nodes;
        let mut time = analysis.elapsed;
        // A search may end early of its own accord. It is then all that its limits would ever give.
        let has_reached_a_limit =
            limits.depth.is_some_and(|most| depth >= most) || limits.nodes.is_some_and(|most| nodes >= most);
        if !has_reached_a_limit && !analysis.exact && !limits.stop.is_raised() {
            match (limits.time, limits.nodes, limits.depth) {
                (Some(most), ..) => time = time.max(most),
                (None, Some(most), _) => nodes = most,
                (None, None, most) => depth = most.map_or(depth, |most| most.min(u8::MAX.into())),
            }
        }
        let reach = Reach { depth: depth.try_into().unwrap_or(u8::MAX), confidence: analysis.confidence };
        Effort { reach, network, nodes, milliseconds: time.as_millis().try_into().unwrap_or(u64::MAX) }
    }

    /// Whether a search within `limits` would go no further, with so many `empty_points` on the board.
    pub fn meets(self, limits: &Limits, empty_points: u32) -> bool {
        // A depth that reaches the end of the game asks for a proof.
        limits.depth.is_some_and(|depth| depth <= self.reach.depth.into() && depth < empty_points)
            || limits.nodes.is_some_and(|nodes| nodes <= self.nodes)
            || limits.time.is_some_and(|time| time.as_millis() <= self.milliseconds.into())
    }

    /// Takes on the nodes and the time of a search that went no further.
    pub fn absorb(&mut self, lesser: Effort) {
        self.nodes = self.nodes.max(lesser.nodes);
        self.milliseconds = self.milliseconds.max(lesser.milliseconds);
    }
}

/// The moves that a search chose among.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scope {
    Only(Vec<Code>),
    AllBut(Vec<Code>),
}

impl Scope {
    /// The shorter way to name `moves` in `position`.
    pub fn of<G: Bookable>(position: &G, moves: &[G::Move]) -> Scope {
        let within = folded_moves(position, moves);
        let mut others = folded_moves(position, &position.moves());
        others.retain(|code| within.binary_search(code).is_err());
        if others.len() < within.len() { Scope::AllBut(others) } else { Scope::Only(within) }
    }

    pub fn contains(&self, code: Code) -> bool {
        match self {
            Scope::Only(codes) => codes.contains(&code),
            Scope::AllBut(codes) => !codes.contains(&code),
        }
    }
}

/// `moves` as the entry of `position` has them, in order and each once.
pub fn folded_moves<G: Bookable>(position: &G, moves: &[G::Move]) -> Vec<Code> {
    let fold = position.book_fold();
    let mut codes: Vec<_> = moves.iter().map(|&mv| fold.inward(G::code(mv))).collect();
    codes.sort_unstable();
    codes.dedup();
    codes
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScoredLine {
    pub score: i16,
    pub is_exact: bool,
    /// The move, and what is expected to follow.
    pub moves: Vec<Code>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub scope: Scope,
    /// The best first.
    pub lines: Vec<ScoredLine>,
    pub effort: Effort,
}

/// What a [`Finding`] says of one move.
#[derive(Clone, Copy)]
pub enum Claim<'a> {
    Score(&'a ScoredLine),
    /// The move is no better than this line.
    Ceiling(&'a ScoredLine),
}

impl Finding {
    /// What an `analysis` of `moves` has found.
    pub fn of<G: Bookable>(
        position: &G,
        moves: &[G::Move],
        analysis: &Analysis<G>,
        effort: Effort,
    ) -> Finding {
        let fold = position.book_fold();
        let mut lines = Vec::new();
        for line in &analysis.lines {
            let pv = if line.pv.first() == Some(&line.mv) { &line.pv[..] } else { &[line.mv] };
            let moves = fold_line::<G>(fold, &pv[..pv.len().min(MAX_LINE_MOVES)]);
            lines.push(ScoredLine { score: G::pack_score(line.score), is_exact: line.exact, moves });
        }
        lines.sort_by_key(|line| std::cmp::Reverse(line.score));
        Finding { scope: Scope::of(position, moves), lines, effort }
    }

    pub fn claim(&self, code: Code) -> Option<Claim<'_>> {
        match self.lines.iter().find(|line| line.moves.first() == Some(&code)) {
            Some(line) => Some(Claim::Score(line)),
            None => self.lines.last().filter(|_| self.scope.contains(code)).map(Claim::Ceiling),
        }
    }
}
