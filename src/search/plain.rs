//! Minimax and alpha-beta as the textbook gives them, for any [`Game`].

use crate::game::Game;

/// What a plain search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Best<M> {
    /// The first move with the highest score. `None` at depth 0, or when the game is over.
    pub best: Option<M>,
    /// The position's score for the side to move.
    pub score: i32,
    /// The positions visited.
    pub nodes: u64,
}

/// Searches every line of `depth` plies.
///
/// `evaluate` scores a position for the side to move, and is also given the finished games.
///
/// ```
/// use dawnstone::othello::Position;
/// use dawnstone::search::{alpha_beta, minimax};
///
/// let discs = |position: &Position| position.board().disc_difference();
/// let (full, pruned) = (minimax(&Position::START, 5, &discs), alpha_beta(&Position::START, 5, &discs));
/// assert_eq!((full.best, full.score), (pruned.best, pruned.score));
/// assert!(pruned.nodes < full.nodes);
/// ```
pub fn minimax<G: Game>(position: &G, depth: u32, evaluate: &impl Fn(&G) -> i32) -> Best<G::Move> {
    let mut found = Best::nothing();
    for (mv, child) in children(position, depth) {
        found.consider(mv, minimax(&child, depth - 1, evaluate));
    }
    found.or_else(|| evaluate(position))
}

/// Finds the same move and score as [`minimax`], and skips the lines that cannot change them.
pub fn alpha_beta<G: Game>(position: &G, depth: u32, evaluate: &impl Fn(&G) -> i32) -> Best<G::Move> {
    within(position, depth, -i32::MAX, i32::MAX, evaluate)
}

fn within<G: Game>(
    position: &G,
    depth: u32,
    alpha: i32,
    beta: i32,
    evaluate: &impl Fn(&G) -> i32,
) -> Best<G::Move> {
    let mut found = Best::nothing();
    for (mv, child) in children(position, depth) {
        found.consider(mv, within(&child, depth - 1, -beta, -alpha.max(found.score), evaluate));
        if found.score >= beta {
            break;
        }
    }
    found.or_else(|| evaluate(position))
}

/// Each move with the position after it; none at depth 0.
fn children<G: Game>(position: &G, depth: u32) -> impl Iterator<Item = (G::Move, G)> {
    let moves = if depth == 0 { Default::default() } else { position.moves() };
    moves.into_iter().filter_map(|mv| {
        let mut child = position.clone();
        child.try_play(mv).ok().map(|()| (mv, child))
    })
}

impl<M> Best<M> {
    fn nothing() -> Self {
        Self { best: None, score: -i32::MAX, nodes: 1 }
    }

    fn consider(&mut self, mv: M, reply: Self) {
        self.nodes += reply.nodes;
        if self.best.is_none() || -reply.score > self.score {
            self.best = Some(mv);
            self.score = -reply.score;
        }
    }

    /// A leaf has no best move, and takes the evaluator's score.
    fn or_else(self, evaluate: impl FnOnce() -> i32) -> Self {
        if self.best.is_some() { self } else { Self { score: evaluate().max(-i32::MAX), ..self } }
    }
}
