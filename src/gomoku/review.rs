//! Finding a game's mistakes.

use super::{Engine, Point, Position};
use crate::game::Record;
use crate::search::Limits;

/// How one move of a game compares with the best. [`review`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reviewed {
    /// The move's number, from 1.
    pub ply: usize,
    /// The move that was played.
    pub mv: Point,
    /// The engine's move, or the one played if that is as good.
    pub best: Point,
    /// The best move's score for the side that moved, on the scale of [`Analysis`](super::Analysis).
    pub score: i32,
    /// How much lower the move that was played scores.
    pub loss: i32,
    /// The better line, from the best move on. It is empty if nothing was lost.
    pub line: Vec<Point>,
}

/// Compares each move of `record` with the engine's, as the iterator is advanced. A move that differs
/// takes a second search within `limits`. It ends early if their stop flag is raised.
///
/// ```
/// use dawnstone::gomoku::{Engine, Rule, parse_record, review};
/// use dawnstone::search::{Limits, Settings};
///
/// let game = parse_record("h8 g8 i8 a1 j8 a2 k8 a3 l8", Rule::Freestyle, 15)?;
/// let (mut engine, limits) = (Engine::new(Settings::default())?, Limits::default().with_depth(4));
/// let worst = review(&mut engine, &game, &limits).max_by_key(|reviewed| reviewed.loss).unwrap();
/// assert_eq!((worst.ply, worst.best.to_string()), (8, "l8".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn review(
    engine: &mut Engine,
    record: &Record<Position>,
    limits: &Limits,
) -> impl Iterator<Item = Reviewed> {
    (1..).zip(record.steps()).map_while(move |(ply, (position, mv))| {
        let analysis = engine.analyze(&position, limits);
        let best = analysis.best?;
        let mut loss = 0;
        if best != mv {
            // The same depth makes the two scores comparable, unless a proof ended the first search early.
            let limits = if analysis.mate.is_some() {
                limits.clone()
            } else {
                limits.clone().with_depth(analysis.depth)
            };
            loss = (analysis.score - engine.analyze_among(&position, &[mv], &limits, 1, &mut |_| {}).score)
                .max(0);
        }
        let (best, line) = if loss == 0 { (mv, Vec::new()) } else { (best, analysis.pv) };
        (!limits.stop.is_raised()).then_some(Reviewed { ply, mv, best, score: analysis.score, loss, line })
    })
}
