//! Evaluators and engines as players. Both break ties at random.

use std::fmt;
use std::time::Duration;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::level::score_noise;
use super::{Clock, Engine, Evaluator, Move, Network, Position, Score};
use crate::game::{Game, Moves, Outcome, Player, PlayerError, Turn, stream};
use crate::search::{Instant, Level, Limits};
use crate::simd::{Tier, dispatch};

fn shuffled_moves(turn: &Turn<Position>) -> Moves<Move> {
    let mut moves = turn.moves();
    moves.shuffle(&mut stream(turn.seed, 0));
    moves
}

/// A player with no search: it takes the move after which its evaluator gives the opponent the lowest score.
///
/// ```
/// use dawnstone::game::{Player, Record, Turn};
/// use dawnstone::othello::{Greedy, OnePlyPlayer, Position};
/// use dawnstone::search::Stop;
///
/// let record: Record<Position> = "e6f4e3f6g5d6e7f5".parse()?;
/// let mv = OnePlyPlayer::new(Greedy).choose(&Turn::new(&record, 0, &Stop::default()))?;
/// assert_eq!(mv.to_string(), "c5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OnePlyPlayer<E>(E);

impl<E: Evaluator> OnePlyPlayer<E> {
    /// A player that chooses its moves with `evaluator`.
    pub fn new(evaluator: E) -> Self {
        Self(evaluator)
    }
}

impl<E: Evaluator> Player<Position> for OnePlyPlayer<E> {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let board = turn.record.position().board();
        let moves = shuffled_moves(turn);
        dispatch!(Tier::active(), |simd| {
            let mut best = None;
            for &mv in &moves {
                let Move::Place(square) = mv else { return Ok(mv) };
                let reply = self.0.evaluate(simd, board.play_on(simd, square));
                if best.is_none_or(|(lowest, _)| reply < lowest) {
                    best = Some((reply, mv));
                }
            }
            best.map(|(_, mv)| mv).ok_or(PlayerError::GameOver)
        })
    }
}

/// An [`Engine`] that searches each move within the same limits.
///
/// ```
/// use dawnstone::othello::{Engine, EnginePlayer};
/// use dawnstone::search::{Limits, Settings};
///
/// let player = EnginePlayer::new(Engine::new(Settings::default())?, Limits::default().with_depth(6));
/// # Ok::<(), dawnstone::search::SettingsError>(())
/// ```
pub struct EnginePlayer<E = Network> {
    engine: Engine<E>,
    limits: Limits,
    level: Option<Level>,
    /// Its time for a game, and its clock in this one.
    clock: Option<(Duration, Clock)>,
}

impl<E> fmt::Debug for EnginePlayer<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EnginePlayer")
            .field("limits", &self.limits)
            .field("level", &self.level)
            .finish_non_exhaustive()
    }
}

impl<E: Evaluator> EnginePlayer<E> {
    /// A player that keeps to `limits` and to each turn's time, and watches each turn's stop flag.
    /// With no limit and no clock, it takes a second a move.
    pub fn new(engine: Engine<E>, limits: Limits) -> Self {
        Self { engine, limits, level: None, clock: None }
    }

    /// Limits the player's strength to `level`.
    #[must_use]
    pub fn with_level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Gives the player a clock of `time` for each game, which it divides among its moves.
    #[must_use]
    pub fn with_game_time(self, time: Duration) -> Self {
        Self { clock: Some((time, Clock::new(time, None))), ..self }
    }

    /// Its own limits in `position`.
    fn limits_in(&self, position: &Position) -> Limits {
        let mut limits = self.limits.clone().no_deeper_than(self.level.map(|level| position.depth_at(level)));
        if let Some((_, clock)) = self.clock {
            let (usual, most) = clock.allowance(position);
            limits.usual_time = Some(usual);
            limits.time = Some(limits.time.map_or(most, |time| time.min(most)));
        }
        limits
    }

    fn think(&mut self, turn: &Turn<Position>, moves: &[Move]) -> Option<Move> {
        let position = turn.record.position();
        let noise = self.level.map_or(Score(0), score_noise);
        let limits = turn.limits(&self.limits_in(position));
        let lines = if noise == Score(0) { 1 } else { moves.len() };
        let analysis = self.engine.analyze_moves(position.board(), moves, &limits, lines, &mut |_| {});
        let mut rng = stream(turn.seed, 2);
        analysis
            .lines
            .iter()
            .max_by_key(|line| line.score.0 + rng.random_range(0..=noise.0))
            .map(|line| line.mv)
    }
}

impl<E: Evaluator> Player<Position> for EnginePlayer<E> {
    fn new_game(&mut self) {
        self.engine.clear();
        if let Some((time, clock)) = &mut self.clock {
            *clock = Clock::new(*time, None);
        }
    }

    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let moves = shuffled_moves(turn);
        if let [forced] = moves[..] {
            return Ok(forced);
        }
        let started = Instant::now();
        let best = self.think(turn, &moves);
        if let Some((_, clock)) = &mut self.clock {
            clock.charge(started.elapsed());
        }
        best.ok_or(PlayerError::GameOver)
    }

    fn ponder(&mut self, turn: &Turn<Position>) {
        // One ply more here is the player's own depth after the opponent's move.
        let mut limits = Limits::default().with_stop(&self.limits.stop.or(turn.stop));
        limits.depth = self.limits_in(turn.record.position()).depth.map(|depth| depth.saturating_add(1));
        self.engine.analyze(turn.record.position(), &limits);
    }

    fn prove(&mut self, turn: &Turn<Position>) -> Option<(Move, Outcome)> {
        let position = turn.record.position();
        let limits = turn.limits_for_proof(&self.limits_in(position));
        let analysis =
            self.engine.analyze_moves(position.board(), &shuffled_moves(turn), &limits, 1, &mut |_| {});
        let outcome = Outcome::of_lead(position.turn(), analysis.score.hundredths());
        analysis.best.zip(analysis.exact.then_some(outcome))
    }
}
