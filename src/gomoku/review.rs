//! Gomoku's scores as a review sees them.

use std::iter::once_with;
use std::time::Duration;

use serde_json::Number;

use super::{Engine, Point, Position, score, soosorv, win_rate};
use crate::game::{Record, Symmetry};
use crate::search::{self, Limits, Scored, Thresholds};

/// With no limit, each search of a review takes this long.
const SEARCH_TIME: Duration = Duration::from_millis(200);

/// The engine's move-by-move review of a game of Gomoku.
pub type Review = search::Review<Position>;

/// How one move of a game compares with the best. [`Engine::review`] has an example.
pub type Reviewed = search::Reviewed<Position>;

impl Scored for Position {
    type Score = i32;

    const WON: i32 = score::WON;
    const THRESHOLDS: Thresholds = Thresholds { doubt: 1000, noise: 2000, mistake: 2000, blunder: 3500 };

    fn score_number(score: i32, _exact: bool) -> Number {
        score.into()
    }

    fn score_text(score: i32, _exact: bool) -> String {
        match score::mate(score) {
            Some(plies @ 0..) if score > 0 => format!("win in {plies}"),
            Some(plies) => format!("loss in {}", -plies),
            None => format!("{score:+} ({:.0}%)", 100.0 * win_rate(score)),
        }
    }

    fn win_rate(score: i32) -> Option<f64> {
        Some(win_rate(score))
    }

    fn mate(score: i32) -> Option<i32> {
        score::mate(score)
    }

    fn backed_up(score: i32) -> i32 {
        if score::mate(score).is_some() { -score + score.signum() } else { -score }
    }

    fn passed_down(score: i32) -> i32 {
        if score::mate(score).is_some() { -score - score.signum() } else { -score }
    }

    fn lead(score: i32) -> i32 {
        (10_000.0 * (win_rate(score) - 0.5)).round() as i32
    }

    fn review_limits(&self) -> Limits {
        Limits::default().with_time(SEARCH_TIME)
    }

    fn equivalent_move(&self, mv: Point, symmetry: Symmetry) -> Option<Point> {
        let image = |point: Point| {
            let (column, row) = symmetry.apply((point.column(), point.row()), self.size());
            Point::new(column, row)
        };
        let is_on_board = mv.column().max(mv.row()) < self.size();
        let is_kept = |(point, color)| image(point).is_some_and(|image| self.stone(image) == Some(color));
        if is_on_board && self.stones().all(is_kept) { image(mv) } else { None }
    }

    /// Tournaments count two fifth moves as one if they make the same shape, wherever on the board that lies.
    fn distinct_moves(&self, moves: &[Point]) -> Vec<Point> {
        match self.stones().count() {
            4 => soosorv::distinct_shapes(self, moves),
            _ => search::distinct_by_symmetry(self, moves),
        }
    }
}

impl Engine {
    /// Compares each move of a game with the best, with up to three searches within `limits` for each.
    /// `None` if their stop flag is raised.
    ///
    /// ```
    /// use dawnstone::gomoku::{Engine, Rule, parse_record};
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let game = parse_record("h8 g8 i8 a1 j8 a2 k8 a3 l8", Rule::Freestyle, 15)?;
    /// let mut engine = Engine::new(Settings::default())?;
    /// let review = engine.review(&game, &Limits::default().with_depth(4)).unwrap();
    /// let worst = review.moves.iter().max_by_key(|reviewed| reviewed.loss).unwrap();
    /// assert_eq!((worst.played, worst.best), ("a3".parse()?, "l8".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, record: &Record<Position>, limits: &Limits) -> Option<Review> {
        search::Engine::review(self, record, limits)
    }

    /// Returns the moves of a [`review`](Self::review) as an iterator. The whole review runs when the first item is
    /// requested, and the iterator is empty if the stop flag interrupts it.
    pub fn review_each(
        &mut self,
        record: &Record<Position>,
        limits: &Limits,
    ) -> impl Iterator<Item = Reviewed> {
        let moves = once_with(move || self.review(record, limits)).flatten().flat_map(|review| review.moves);
        moves.take_while(|_| !limits.stop.is_raised())
    }
}
