//! Finding a game's mistakes.

use super::{Engine, Point, Position};
use crate::game::Record;
use crate::search::Limits;

/// How one move of a game compares with the best. [`review`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reviewed {
    /// The move's number, from 1.
    pub ply: usize,
    /// The move that was played.
    pub mv: Point,
    /// The engine's move, or the one played if that is as good.
    pub best: Point,
    /// How much lower the move that was played scores, on the scale of [`Analysis`](super::Analysis).
    pub loss: i32,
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
        (!limits.stop.is_raised()).then_some(Reviewed {
            ply,
            mv,
            best: if loss == 0 { mv } else { best },
            loss,
        })
    })
}
