//! What a search finds, in one shape for every game.

use std::fmt::Display;
use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Budget, Scored};

/// The result of analysing a position. Scores are for the side to move, on the game's [scale](Scored::Score).
///
/// It serialises to the JSON of the `analyze` command, without the keys `position` and `opening`, which
/// [`report`](Self::report) adds.
///
/// ```
/// use dawnstone::gomoku::{Engine, Position, Rule};
/// use dawnstone::search::{Limits, Settings};
///
/// let open_three = Position::parse("h8 a1 i8 a2 j8 o1", Rule::Freestyle, 15)?;
/// let analysis = Engine::new(Settings::default())?.analyze(&open_three, &Limits::default());
/// assert_eq!((analysis.mate, analysis.score, analysis.pv.len()), (Some(3), 29_997, 3));
/// assert_eq!(serde_json::to_value(&analysis)?["win_rate"], 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis<G: Scored> {
    /// The best move: a pass when that is forced, and `None` only when the game is over.
    pub best: Option<G::Move>,
    /// The best move's score.
    pub score: G::Score,
    /// The last completed depth, in plies. When Othello is searched to the end, this is the number of empty squares.
    pub depth: u32,
    /// The ProbCut confidence of Othello's search, in percent: how sure it had to be before pruning a line. At 100,
    /// ProbCut pruned nothing. It is always 0 in Gomoku.
    pub confidence: u8,
    /// In Gomoku, once a win or loss is proved: the game ends within this many plies. It is negative if the side to
    /// move loses, and 0 if the game has already been won.
    pub mate: Option<i32>,
    /// Whether the score is proved to be the result of best play, or the game is over.
    pub exact: bool,
    /// The principal variation: the expected line of play, from the best move on.
    pub pv: Vec<G::Move>,
    /// The best moves, as many as were asked for, the best first.
    pub lines: Vec<Line<G>>,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// One move of an [`Analysis`], with its score and what is expected to follow.
///
/// ```
/// use dawnstone::gomoku::{Engine, Position, Rule};
/// use dawnstone::search::{Limits, Settings};
///
/// let position = Position::parse("h8", Rule::Freestyle, 15)?;
/// let limits = Limits::default().with_depth(4);
/// let lines = Engine::new(Settings::default())?.analyze_with(&position, &limits, 2, |_| {}).lines;
/// assert!(lines[0].mv != lines[1].mv && lines[0].score >= lines[1].score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line<G: Scored> {
    /// The move.
    pub mv: G::Move,
    /// Its score, for the side that plays it.
    pub score: G::Score,
    /// Whether the score is proved to be the result of best play after the move.
    pub exact: bool,
    /// As [`Analysis::mate`], for this move.
    pub mate: Option<i32>,
    /// The expected line of play, starting with the move.
    pub pv: Vec<G::Move>,
}

impl<G: Scored> Default for Analysis<G> {
    fn default() -> Self {
        Analysis {
            best: None,
            score: G::Score::default(),
            depth: 0,
            confidence: 0,
            mate: None,
            exact: false,
            pv: Vec::new(),
            lines: Vec::new(),
            nodes: 0,
            elapsed: Duration::ZERO,
        }
    }
}

impl<G: Scored> Analysis<G> {
    /// `lines` must not be empty.
    pub(crate) fn new(lines: Vec<Line<G>>, depth: u32, confidence: u8, budget: &Budget) -> Self {
        let Line { mv, score, exact, mate, pv } = lines[0].clone();
        let nodes = budget.nodes();
        let elapsed = budget.elapsed();
        Analysis { best: Some(mv), score, depth, confidence, mate, exact, pv, lines, nodes, elapsed }
    }

    /// The result of a solver.
    pub(crate) fn proved(score: G::Score, pv: Vec<G::Move>, nodes: u64, elapsed: Duration) -> Self {
        let best = pv.first().copied();
        Analysis {
            best,
            score,
            depth: pv.len() as u32,
            exact: true,
            pv,
            nodes,
            elapsed,
            ..Analysis::default()
        }
    }

    /// The score as a float. In Othello the unit is discs.
    pub fn score_f64(&self) -> f64 {
        G::score_f64(self.score, self.exact)
    }

    /// Returns the analysis in the JSON form of the `analyze` command, with the given `position` text and `opening`
    /// name.
    pub fn report<'a>(&'a self, position: &'a str, opening: Option<&'a str>) -> impl Serialize + 'a {
        Report { position, opening, answer: self }
    }
}

/// An answer about a position, for JSON.
#[derive(serde::Serialize)]
pub(crate) struct Report<'a, A> {
    pub position: &'a str,
    pub opening: Option<&'a str>,
    #[serde(flatten)]
    pub answer: A,
}

impl<G: Scored> Serialize for Analysis<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("best", &self.best.map(|mv| mv.to_string()))?;
        serialize_score::<G, _>(&mut map, self.score, self.exact)?;
        map.serialize_entry("depth", &self.depth)?;
        if self.confidence > 0 {
            map.serialize_entry("confidence", &self.confidence)?;
        }
        map.serialize_entry("pv", &names(&self.pv))?;
        map.serialize_entry("lines", &self.lines)?;
        map.serialize_entry("nodes", &self.nodes)?;
        map.serialize_entry("seconds", &self.elapsed.as_secs_f64())?;
        map.end()
    }
}

impl<G: Scored> Serialize for Line<G> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("move", &self.mv.to_string())?;
        serialize_score::<G, _>(&mut map, self.score, self.exact)?;
        map.serialize_entry("pv", &names(&self.pv))?;
        map.end()
    }
}

/// Writes `score` and `exact`, and in a game that is only won or lost, `win_rate` and `mate`.
fn serialize_score<G: Scored, M: SerializeMap>(
    map: &mut M,
    score: G::Score,
    exact: bool,
) -> Result<(), M::Error> {
    map.serialize_entry("score", &G::score_number(score, exact))?;
    if let Some(win_rate) = G::win_rate(score) {
        map.serialize_entry("win_rate", &win_rate)?;
        map.serialize_entry("mate", &G::mate(score))?;
    }
    map.serialize_entry("exact", &exact)
}

/// Each move as text.
pub(crate) fn names(moves: &[impl Display]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}
