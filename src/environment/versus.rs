//! Many games against one player, who answers each move within the same step.

use rand::RngExt;

use super::batch::opening;
use super::frame::{reward, write_mask, write_observation};
use super::{Buffers, EnvironmentError, Frame};
use crate::arena::Playable;
use crate::game::{Color, Outcome, Player, PlayerError, Record, Rng, Turn, stream};
use crate::search::Stop;

/// A batch of games between the caller and one opponent, which replies in each game in turn. A game that has ended
/// restarts at the next step, which ignores that game's action.
///
/// ```
/// use dawnstone::environment::Versus;
/// use dawnstone::game::{Color, RandomPlayer, Record};
/// use dawnstone::othello::Position;
/// use dawnstone::search::Stop;
///
/// let start = Record::new(Position::START);
/// let mut versus = Versus::new(start, 8, Box::new(RandomPlayer))?.with_side(Some(Color::Black));
/// let mut buffers = versus.buffers();
/// let stop = Stop::default();
/// versus.reset(Some(1), |_| true, &stop, buffers.frame())?;
/// versus.step(&[37; 8], &stop, buffers.frame())?;
/// assert_eq!(versus.record(0)?.moves().len(), 2);
/// # Ok::<(), dawnstone::environment::EnvironmentError>(())
/// ```
pub struct Versus<G: Playable> {
    start: Record<G>,
    opponent: Box<dyn Player<G>>,
    side: Option<Color>,
    random_moves: u32,
    forfeits: bool,
    pub(crate) games: Vec<VersusGame<G>>,
}

/// One game. It keeps its moves, which an outside program has to be told.
#[derive(Clone)]
pub(crate) struct VersusGame<G: Playable> {
    pub record: Record<G>,
    /// The caller's colour.
    pub side: Color,
    pub stream: Rng,
    pub outcome: Option<Outcome>,
}

impl<G: Playable> Versus<G> {
    /// Creates 1 to [`MAX_GAMES`](super::MAX_GAMES) games that continue from `start`, with the seed 0. They count as
    /// ended until the first reset or step starts them.
    pub fn new(
        start: Record<G>,
        games: usize,
        opponent: Box<dyn Player<G>>,
    ) -> Result<Self, EnvironmentError> {
        EnvironmentError::check_start(start.position(), games)?;
        let unbegun = |index| VersusGame {
            record: start.clone(),
            side: Color::Black,
            stream: stream(0, index),
            outcome: Some(Outcome::Draw),
        };
        let games = (0..games as u64).map(unbegun).collect();
        Ok(Self { start, opponent, side: None, random_moves: 0, forfeits: false, games })
    }

    /// Sets the caller's colour. With `None`, the default, it is chosen at random for each game.
    #[must_use]
    pub fn with_side(self, side: Option<Color>) -> Self {
        Self { side, ..self }
    }

    /// Starts each game with this many random moves. A random move never ends the game.
    #[must_use]
    pub fn with_random_moves(self, random_moves: u32) -> Self {
        Self { random_moves, ..self }
    }

    /// With `true`, an illegal action loses its game. By default the step is refused.
    #[must_use]
    pub fn with_forfeits(self, forfeits: bool) -> Self {
        Self { forfeits, ..self }
    }

    /// Allocates arrays of the right lengths for this environment to fill.
    pub fn buffers(&self) -> Buffers {
        Buffers::new(self.start.position(), self.games.len())
    }

    /// The moves of one game.
    pub fn record(&self, game: usize) -> Result<&Record<G>, EnvironmentError> {
        Ok(&self.games.get(game).ok_or(EnvironmentError::NoSuchGame(game))?.record)
    }

    /// Takes up the games of another that was made alike.
    #[cfg(feature = "python")]
    pub(crate) fn restore(&mut self, games: Vec<VersusGame<G>>) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("games", &games, self.games.len())?;
        for game in &games {
            EnvironmentError::check_kind(game.record.position(), self.start.position())?;
        }
        self.games = games;
        Ok(())
    }

    /// Restarts the games for whose index `is_chosen` returns true, and fills the frame for all games. With a `seed`,
    /// the restarted games' random streams are reseeded too. Raising `stop` interrupts the opponent, and the call then
    /// fails.
    pub fn reset(
        &mut self,
        seed: Option<u64>,
        is_chosen: impl Fn(usize) -> bool,
        stop: &Stop,
        frame: Frame,
    ) -> Result<(), EnvironmentError> {
        if (0..self.games.len()).all(&is_chosen) {
            self.opponent.new_game();
        }
        self.change_each(frame, |versus, index, game| {
            if !is_chosen(index) {
                return Ok(());
            }
            if let Some(seed) = seed {
                game.stream = stream(seed, index as u64);
            }
            versus.begin(index, game, stop)
        })
    }

    /// Plays one action and the opponent's reply in each game, and fills the frame with the result.
    pub fn step(&mut self, actions: &[i64], stop: &Stop, frame: Frame) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("actions", actions, self.games.len())?;
        let mut moves = Vec::with_capacity(actions.len());
        for (index, (game, &action)) in self.games.iter().zip(actions).enumerate() {
            match game.record.position().legal_move_of(action) {
                Err(fault) if game.outcome.is_none() && !self.forfeits => {
                    return Err(EnvironmentError::Action(index, fault));
                }
                mv => moves.push(mv.ok()),
            }
        }
        self.change_each(frame, |versus, index, game| {
            if game.outcome.is_some() {
                return versus.begin(index, game, stop);
            }
            game.outcome = match moves[index].map(|mv| game.record.try_play(mv)) {
                Some(Ok(())) => game.record.position().outcome(),
                _ => Some(Outcome::Win(!game.side)),
            };
            versus.answer(index, game, stop)
        })
    }

    /// Changes a copy of each game, so that all are left as they were if the opponent fails in one.
    fn change_each(
        &mut self,
        frame: Frame,
        mut change: impl FnMut(&mut Self, usize, &mut VersusGame<G>) -> Result<(), EnvironmentError>,
    ) -> Result<(), EnvironmentError> {
        frame.check(self.start.position(), self.games.len())?;
        let mut games = self.games.clone();
        for (index, game) in games.iter_mut().enumerate() {
            change(self, index, game)?;
        }
        self.games = games;
        self.show(frame);
        Ok(())
    }

    fn show(&self, frame: Frame) {
        let numbers = 2 * self.start.position().cells();
        let actions = self.start.position().actions();
        for (index, VersusGame { record, side, outcome, .. }) in self.games.iter().enumerate() {
            write_observation(
                record.position(),
                *side,
                &mut frame.observations[index * numbers..][..numbers],
            );
            let mask = &mut frame.masks[index * actions..][..actions];
            match outcome {
                Some(_) => mask.fill(false),
                None => write_mask(record.position(), mask),
            }
            frame.rewards[index] = outcome.map_or(0.0, |outcome| reward(outcome, *side));
            frame.terminated[index] = outcome.is_some();
            frame.turns[index] = *side as i8;
        }
    }

    fn begin(&mut self, index: usize, game: &mut VersusGame<G>, stop: &Stop) -> Result<(), EnvironmentError> {
        // The colour is drawn even if it is fixed, so that the openings are the same either way.
        let drawn = if game.stream.random() { Color::White } else { Color::Black };
        game.side = self.side.unwrap_or(drawn);
        game.record = opening(self.start.clone(), self.random_moves, &mut game.stream);
        game.outcome = None;
        self.answer(index, game, stop)
    }

    /// Has the opponent move, if it is its turn.
    fn answer(
        &mut self,
        index: usize,
        game: &mut VersusGame<G>,
        stop: &Stop,
    ) -> Result<(), EnvironmentError> {
        if game.outcome.is_none() && game.record.position().turn() != game.side {
            let failed = |fault: &dyn ToString| EnvironmentError::Opponent(index, fault.to_string());
            let turn = Turn::new(&game.record, game.stream.random(), stop);
            game.outcome = match self.opponent.choose(&turn) {
                Ok(mv) => {
                    game.record.try_play(mv).map_err(|illegal| failed(&illegal))?;
                    game.record.position().outcome()
                }
                Err(PlayerError::Resigned) => Some(Outcome::Win(game.side)),
                Err(failure) => return Err(failed(&failure)),
            };
        }
        if stop.is_raised() { Err(EnvironmentError::Stopped) } else { Ok(()) }
    }
}
