//! Evaluators and engines as players. Both break ties at random.

use rand::seq::SliceRandom;

use super::{Engine, Evaluator, Move, Position, Standard};
use crate::game::{Game, Moves, Outcome, Player, PlayerError, Turn, stream};
use crate::search::Limits;
use crate::simd::{Tier, dispatch};

fn shuffled_moves(turn: &Turn<Position>) -> Moves<Move> {
    let mut moves = turn.moves();
    moves.shuffle(&mut stream(turn.seed, 0));
    moves
}

/// An evaluator alone: it takes the move that leaves the opponent the lowest score.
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
    /// A player that trusts `evaluator`.
    pub fn new(evaluator: E) -> Self {
        Self(evaluator)
    }
}

impl<E: Evaluator> Player<Position> for OnePlyPlayer<E> {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let (board, moves) = (turn.record.position().board(), shuffled_moves(turn));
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
pub struct EnginePlayer<E = Standard> {
    engine: Engine<E>,
    limits: Limits,
}

impl<E: Evaluator> EnginePlayer<E> {
    /// A player that keeps to `limits` and to each turn's time, and watches each turn's stop flag.
    /// With no limit and no clock, it takes a second a move.
    pub fn new(engine: Engine<E>, limits: Limits) -> Self {
        Self { engine, limits }
    }
}

impl<E: Evaluator> Player<Position> for EnginePlayer<E> {
    fn new_game(&mut self) {
        self.engine.clear();
    }

    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let moves = shuffled_moves(turn);
        if let [forced] = moves[..] {
            return Ok(forced);
        }
        let limits = turn.limits(&self.limits);
        let analysis = self.engine.analyze_moves(turn.record.position().board(), &moves, &limits, 1, |_| {});
        analysis.best.ok_or(PlayerError::GameOver)
    }

    fn prove(&mut self, turn: &Turn<Position>) -> Option<(Move, Outcome)> {
        let (position, limits) = (turn.record.position(), turn.limits_for_proof(&self.limits));
        let analysis = self.engine.analyze_moves(position.board(), &shuffled_moves(turn), &limits, 1, |_| {});
        let outcome = Outcome::of_lead(position.turn(), analysis.score.hundredths());
        analysis.best.zip(analysis.exact.then_some(outcome))
    }
}
