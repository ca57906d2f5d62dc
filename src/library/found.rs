//! What a library knows about one position.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::fold::Fold;
use super::games::Recordable;
use super::index::Edge;
use crate::game::{Color, Moves};

const MANY_REPLIES: usize = 14;
/// The standard deviations on each side of a 95% interval.
const Z: f64 = 1.96;

/// One move, and how it has fared for the side that played it. Moves that a symmetric position cannot tell
/// apart are counted as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Reply<M> {
    /// The move.
    #[serde(rename = "move")]
    pub mv: M,
    /// The games in which it was played, those with no known result included.
    pub games: u32,
    /// Those that its player won.
    pub wins: u32,
    /// Those that were drawn.
    pub draws: u32,
    /// Those that its player lost.
    pub losses: u32,
}

impl<M> Reply<M> {
    /// What the move has shown that it can score, from 0 to 1: the lower end of Wilson's 95% interval.
    /// Eight wins in ten games are worth more than one in one.
    pub fn merit(&self) -> f64 {
        let games = self.games_with_results();
        let points = self.points();
        let spread = Z * (points * (games - points) / games.max(1.0) + Z * Z / 4.0).sqrt();
        (points + Z * Z / 2.0 - spread) / (games + Z * Z)
    }

    fn games_with_results(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) + f64::from(self.losses)
    }

    fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws) / 2.0
    }

    /// Whether its lead in mean score over `other` is more than luck explains, by a two-sample z-test at 95%.
    fn has_clearly_outscored(&self, other: &Reply<M>) -> bool {
        let (own_games, other_games) = (self.games_with_results(), other.games_with_results());
        let games = own_games + other_games;
        let mean = (self.points() + other.points()) / games;
        let squares = |reply: &Reply<M>| f64::from(reply.wins) + f64::from(reply.draws) / 4.0;
        let variance = (squares(self) + squares(other)) / games - mean * mean;
        let lead = self.points() / own_games - other.points() / other_games;
        lead > Z * (variance * (1.0 / own_games + 1.0 / other_games)).sqrt()
    }

    pub(super) fn has_only_lost(&self) -> bool {
        self.losses > 0 && self.wins == 0 && self.draws == 0
    }
}

/// The moves that have been played in a position, turned to match it.
///
/// ```
/// use dawnstone::library::Library;
/// use dawnstone::othello::Position;
///
/// let found = Library::open("starter-othello")?.lookup(&"f5".parse::<Position>()?)?;
/// assert_eq!(found.replies().len(), 3);
/// assert_eq!(found.choice(), found.ranked().first().map(|reply| reply.mv));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Found<G: Recordable> {
    games: u64,
    replies: SmallVec<[Reply<G::Move>; 2]>,
    fold: Fold,
}

impl<G: Recordable> Found<G> {
    #[inline(always)]
    pub(super) fn new(fold: Fold) -> Self {
        Self { games: 0, replies: SmallVec::new(), fold }
    }

    /// Only a move that is `playable` is kept, since two positions could share a key.
    #[inline(always)]
    pub(super) fn add(&mut self, edge: Edge, mover: Color, playable: impl Fn(G::Move) -> bool) {
        let ([_, black, white, draws], games) = (edge.results, edge.count());
        let (wins, losses) =
            std::hint::select_unpredictable(mover == Color::Black, (black, white), (white, black));
        self.games += games;
        if let Some(mv) = G::decode(self.fold.outward(edge.code)).filter(|&mv| playable(mv)) {
            // A position with three replies is likely to have many, and one allocation is quicker than several.
            if self.replies.len() == self.replies.inline_size() {
                self.replies.reserve_exact(MANY_REPLIES);
            }
            self.replies.push(Reply { mv, games: games as u32, wins, draws, losses });
        }
    }

    /// The games that reached the position, those that ended there included.
    #[inline]
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The moves, in no particular order.
    #[inline]
    pub fn replies(&self) -> &[Reply<G::Move>] {
        &self.replies
    }

    /// The moves, the best first: the [choice](Self::choice) and the winners that could take its place, and then
    /// the rest. Each group is in order of [merit](Reply::merit).
    pub fn ranked(&self) -> Vec<Reply<G::Move>> {
        let mut ranked = self.winners();
        let mut rest: Vec<_> = self.replies.iter().filter(|reply| !ranked.contains(reply)).copied().collect();
        rest.sort_by_key(|reply| Reverse(self.standing(reply)));
        ranked.extend(rest);
        ranked
    }

    /// The best move with which the side to move has won. There is none if another move has clearly scored better,
    /// as 100 draws have against 1 win in 100 games.
    #[inline]
    pub fn choice(&self) -> Option<G::Move> {
        if let [only] = self.replies[..] {
            return (only.wins > 0).then_some(only.mv);
        }
        let winners = self.replies.iter().filter(|reply| reply.wins > 0);
        let best = winners.max_by_key(|reply| self.standing(reply))?;
        (!self.is_outscored(best)).then_some(best.mv)
    }

    /// The moves that have won, the best first, down to one that a move with no wins has clearly outscored.
    pub(super) fn winners(&self) -> Vec<Reply<G::Move>> {
        let mut winners: Vec<_> = self.replies.iter().filter(|reply| reply.wins > 0).copied().collect();
        winners.sort_by_key(|reply| Reverse(self.standing(reply)));
        winners.into_iter().take_while(|reply| !self.is_outscored(reply)).collect()
    }

    fn is_outscored(&self, winner: &Reply<G::Move>) -> bool {
        self.replies
            .iter()
            .any(|other| other.wins == 0 && other.draws > 0 && other.has_clearly_outscored(winner))
    }

    /// Ties go by the canonical move, so that every orientation makes the same choice.
    fn standing(&self, reply: &Reply<G::Move>) -> impl Ord + use<G> {
        ((reply.merit() * 1e12) as i64, reply.games, self.fold.inward(G::code(reply.mv)))
    }

    /// The record of `mv`, or of a move that is equivalent to it.
    pub fn reply(&self, mv: G::Move) -> Option<&Reply<G::Move>> {
        let code = self.fold.outward(self.fold.inward(G::code(mv)));
        self.replies.iter().find(|reply| G::code(reply.mv) == code)
    }

    /// `mv`, and the moves that the position's symmetry makes the same.
    pub fn equivalents(&self, mv: G::Move) -> Moves<G::Move> {
        let mut codes: Vec<_> =
            self.fold.images(G::code(mv)).map(|(_, code)| self.fold.outward(code)).collect();
        codes.sort();
        codes.dedup();
        codes.into_iter().filter_map(G::decode).collect()
    }
}
