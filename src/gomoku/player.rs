//! The engine as a player, at full strength or at a [`Level`].

use rand::RngExt;

use super::search::Purpose;
use super::{Engine, Line, Point, Position, win_rate};
use crate::game::{Game, Outcome, Player, PlayerError, Swap2, Turn, stream};
use crate::search::{Level, Limits};

/// How a [`Level`] is weakened.
#[derive(Clone, Copy)]
struct Handicap {
    depth: u32,
    /// How many of the best moves it chooses among.
    multi_pv: usize,
    /// The most random noise that is added to a move's win rate, in percentage points.
    noise: i32,
}

const LEVELS: [Handicap; 10] = [
    Handicap { depth: 1, multi_pv: 10, noise: 150 },
    Handicap { depth: 1, multi_pv: 6, noise: 80 },
    Handicap { depth: 1, multi_pv: 5, noise: 45 },
    Handicap { depth: 1, multi_pv: 4, noise: 25 },
    Handicap { depth: 2, multi_pv: 3, noise: 12 },
    Handicap { depth: 3, multi_pv: 1, noise: 0 },
    Handicap { depth: 5, multi_pv: 1, noise: 0 },
    Handicap { depth: 8, multi_pv: 1, noise: 0 },
    Handicap { depth: 12, multi_pv: 1, noise: 0 },
    Handicap { depth: 18, multi_pv: 1, noise: 0 },
];

/// A level with more noise than this may play a move that it has seen to lose, and so overlook an open three.
const CARELESS: i32 = 50;
/// Some positions take very long at any depth. No level spends more nodes than this on a move.
const MAX_NODES: u64 = 5_000_000;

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

    /// Limits the player's strength to `level`. At every level it completes its own five, and blocks the opponent's.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    fn own_limits(&self) -> Limits {
        let Some(level) = self.level else { return self.limits.clone() };
        let nodes = self.limits.nodes.map_or(MAX_NODES, |nodes| nodes.min(MAX_NODES));
        self.limits.clone().no_deeper_than(Some(level.row(&LEVELS).depth)).with_nodes(nodes)
    }
}

impl Player<Position> for EnginePlayer {
    fn new_game(&mut self) {
        self.engine.clear();
    }

    fn choose(&mut self, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        let position = turn.record.position();
        let limits = turn.limits(&self.own_limits());
        let handicap = self.level.map(|level| level.row(&LEVELS));
        let multi_pv = handicap.map_or(1, |handicap| handicap.multi_pv);
        let noise = handicap.map_or(0, |handicap| handicap.noise);
        let analysis = self.engine.choose(position, &turn.moves(), &limits, multi_pv, |_| {});
        let mut rng = stream(turn.seed, 2);
        let noisy_value = |line: &&Line| {
            let seems_safe = noise > CARELESS || line.mate.is_none_or(|plies| plies > 0);
            (seems_safe, (100.0 * win_rate(line.score)) as i32 + rng.random_range(0..=noise))
        };
        analysis.lines.iter().max_by_key(noisy_value).map(|line| line.mv).ok_or(PlayerError::GameOver)
    }

    fn swap2(&mut self, turn: &Turn<Position>) -> Result<Swap2<Point>, PlayerError> {
        let limits = turn.limits(&self.own_limits());
        Ok(self.engine.swap2(turn.record.position(), &limits, &mut stream(turn.seed, 2)))
    }

    fn prove(&mut self, turn: &Turn<Position>) -> Option<(Point, Outcome)> {
        let position = turn.record.position();
        let limits = turn.limits_for_proof(&self.own_limits());
        let analysis =
            self.engine.analyze_for(Purpose::Play, position, &turn.moves(), &limits, 1, &mut |_| {});
        Some((analysis.best?, Outcome::of_lead(position.turn(), analysis.mate?)))
    }
}
