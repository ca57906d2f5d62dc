//! The engine as a player, at full strength or at a [`Level`].

use rand::RngExt;

use super::{Engine, Line, Point, Position, win_rate};
use crate::game::{Game, Outcome, Player, PlayerError, Turn, stream};
use crate::search::{Level, Limits};

/// For each level: its depth, how many moves it weighs, and by how many points in a hundred it may misjudge a move's
/// win rate.
const LEVELS: [(u32, usize, i32); 10] = [
    (1, 10, 150),
    (1, 6, 80),
    (1, 5, 45),
    (1, 4, 25),
    (2, 3, 12),
    (3, 1, 0),
    (5, 1, 0),
    (8, 1, 0),
    (12, 1, 0),
    (18, 1, 0),
];

/// A level that misjudges by more than this may play a move that it has seen to lose, and so overlook an open three.
const CARELESS: i32 = 50;
/// Some positions take very long at any depth. No level spends more nodes than this on a move.
const MOST_NODES: u64 = 5_000_000;

/// An [`Engine`] that plays each move within the same limits.
///
/// ```
/// use dawnstone::game::{Player, Record, Turn};
/// use dawnstone::gomoku::{Engine, EnginePlayer, Position, Rule};
/// use dawnstone::search::{Limits, Settings, Stop};
///
/// let mut player = EnginePlayer::new(Engine::new(Settings::default())?, Limits::default().with_nodes(1000));
/// let record = Record::new(Position::new(Rule::Standard, 15)?);
/// assert_eq!(player.choose(&Turn::new(&record, 0, &Stop::default()))?.to_string(), "h8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct EnginePlayer {
    engine: Engine,
    limits: Limits,
    level: Option<Level>,
}

impl EnginePlayer {
    /// A player that keeps to `limits` and to each turn's time, and stops on each turn's flag.
    pub fn new(engine: Engine, limits: Limits) -> Self {
        Self { engine, limits, level: None }
    }

    /// This player, no stronger than `level`. At any level it makes a five, or blocks one.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    fn own_limits(&self) -> Limits {
        let Some(level) = self.level else { return self.limits.clone() };
        let nodes = self.limits.nodes.map_or(MOST_NODES, |nodes| nodes.min(MOST_NODES));
        self.limits.clone().no_deeper_than(Some(level.row(&LEVELS).0)).with_nodes(nodes)
    }
}

impl Player<Position> for EnginePlayer {
    fn new_game(&mut self) {
        self.engine.clear();
    }

    fn choose(&mut self, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        let (position, limits) = (turn.record.position(), turn.limits(&self.own_limits()));
        let (_, lines, blur) = self.level.map_or((0, 1, 0), |level| level.row(&LEVELS));
        let (analysis, mut rng) =
            (self.engine.choose(position, &turn.moves(), &limits, lines, |_| {}), stream(turn.seed, 2));
        let seeming = |line: &&Line| {
            let seems_safe = blur > CARELESS || line.mate.is_none_or(|plies| plies > 0);
            (seems_safe, (100.0 * win_rate(line.score)) as i32 + rng.random_range(0..=blur))
        };
        analysis.lines.iter().max_by_key(seeming).map(|line| line.mv).ok_or(PlayerError::GameOver)
    }

    fn prove(&mut self, turn: &Turn<Position>) -> Option<(Point, Outcome)> {
        let (position, limits) = (turn.record.position(), turn.limits_for_proof(&self.own_limits()));
        let analysis = self.engine.analyze_among(position, &turn.moves(), &limits, 1, &mut |_| {});
        Some((analysis.best?, Outcome::of_lead(position.turn(), analysis.mate?)))
    }
}
