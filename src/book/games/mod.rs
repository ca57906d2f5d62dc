//! What a book needs to know about each game.

mod gomoku;
pub(super) mod othello;

use crate::game::Symmetry;
use crate::library::fold::{Code, Fold};
use crate::library::{Kind, Recordable};
use crate::search::Scored;

/// A game that a book can hold: [`othello::Position`](crate::othello::Position) or
/// [`gomoku::Position`](crate::gomoku::Position).
#[expect(private_bounds, reason = "how a position is stored is not public API")]
pub trait Bookable: Recordable + Scored + BookRules {}

/// The part of [`Bookable`] that other crates can neither call nor implement.
pub(crate) trait BookRules: Recordable + Scored {
    /// The confidence that the game's analysis gives to a proof.
    const PROOF_CONFIDENCE: u8;
    /// The named openings from the usual start, each with its moves.
    const OPENINGS: &[(&str, &str)];

    /// A score as it is stored.
    fn pack_score(score: Self::Score) -> i16;

    fn unpack_score(score: i16) -> Self::Score;

    /// The key of its entry, and how its moves are turned there.
    fn book_fold(&self) -> Fold;

    /// The key of the entry after each of `moves`, which must be legal.
    fn keys_after(&self, moves: &[Self::Move]) -> Vec<u64>;

    /// Every position from which a move leads here, and perhaps some others.
    fn predecessors(&self) -> Vec<Self>;

    /// A number that every move raises.
    fn stage(&self) -> u32;

    /// How many points of the board are empty.
    fn empty_points(&self) -> u32;

    /// The score for the side to move, if the game is over.
    fn result(&self) -> Option<Self::Score>;

    /// The bytes of its image under `symmetry`.
    fn pack(&self, symmetry: Symmetry) -> Vec<u8>;

    fn unpack(kind: Kind, bytes: &[u8]) -> Option<Self>;

    /// The move for a cell that a named opening gives. Those are spelt for Othello's board or one of 15×15.
    fn named_move(&self, name: &str) -> Option<Self::Move>;
}

/// A line of play as its position's entry has it.
pub fn fold_line<G: Bookable>(fold: Fold, line: &[G::Move]) -> Vec<Code> {
    let Some(&first) = line.first() else { return Vec::new() };
    let fold = fold.rigid_for(G::code(first));
    line.iter().map(|&mv| fold.inward(G::code(mv))).collect()
}

/// An entry's `line` as `position` has it, beginning with `first`. It ends before any move that is illegal.
pub fn unfold_line<G: Bookable>(position: &G, first: G::Move, line: &[Code]) -> Vec<G::Move> {
    let fold = position.book_fold().rigid_for(G::code(first));
    let mut position = position.clone();
    let moves = line.iter().map_while(|&code| G::decode(fold.outward(code)));
    moves.take_while(|&mv| position.try_play(mv).is_ok()).collect()
}

/// The position after `mv`, if that is legal.
pub fn after<G: Bookable>(position: &G, mv: G::Move) -> Option<G> {
    let mut next = position.clone();
    next.try_play(mv).ok().map(|()| next)
}
