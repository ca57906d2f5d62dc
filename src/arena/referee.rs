//! Playing one game to its end.

use rand::RngExt;

use crate::formats::Transcript;
use crate::game::{Color, Game, Outcome, Player, PlayerError, RandomPlayer, Record, Rng, Turn};
use crate::search::Stop;

/// One finished game of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Played<G: Game> {
    /// Its number, from 0.
    pub index: u64,
    /// The colour that A had.
    pub a_color: Color,
    /// Its moves, those of the opening included.
    pub record: Record<G>,
    /// How it ended.
    pub outcome: Outcome,
    /// What the loser did, if it forfeited.
    pub forfeit: Option<String>,
}

impl<G: Game> Played<G> {
    /// The game, between players with these names: A's and B's.
    pub fn transcript(&self, [a, b]: [&str; 2]) -> Transcript<G> {
        let (black, white) = if self.a_color == Color::Black { (a, b) } else { (b, a) };
        let (black, white, outcome) = (Some(black.into()), Some(white.into()), Some(self.outcome));
        Transcript { black, white, outcome, ..Transcript::new(self.record.clone()) }
    }
}

pub(super) struct Referee<'a> {
    pub index: u64,
    pub a_color: Color,
    pub rng: Rng,
    /// The chance that a move is made at random.
    pub epsilon: f64,
    /// Whether the game opens by Swap2. Whoever would have had black lays the first stones.
    pub swap2: bool,
    pub done: &'a Stop,
}

impl Referee<'_> {
    /// Plays on from `record`, between A and B or between one player and itself. `None` if `done` is raised.
    pub fn play<G: Game>(
        mut self,
        mut record: Record<G>,
        players: &mut [Box<dyn Player<G>>],
    ) -> Option<Played<G>> {
        players.iter_mut().for_each(|player| player.new_game());
        if self.swap2
            && let Err((loser, fault)) = self.open_by_swap2(&mut record, players)?
        {
            let forfeit = (fault != PlayerError::Resigned).then(|| fault.to_string());
            let outcome = Outcome::Win(!loser);
            return Some(Played { index: self.index, a_color: self.a_color, record, outcome, forfeit });
        }
        let (index, a_color) = (self.index, self.a_color);
        loop {
            if let Some(outcome) = record.position().outcome() {
                return Some(Played { index, a_color, record, outcome, forfeit: None });
            }
            let color = record.position().turn();
            let turn = Turn::new(&record, self.rng.random(), self.done);
            let choice = if self.rng.random::<f64>() < self.epsilon {
                RandomPlayer.choose(&turn)
            } else {
                self.player(color, players)?.choose(&turn)
            };
            if self.done.is_raised() {
                return None;
            }
            let forfeit = match choice.map(|mv| record.try_play(mv)) {
                Ok(Ok(())) => continue,
                Ok(Err(illegal)) => Some(illegal.to_string()),
                Err(PlayerError::Resigned) => None,
                Err(failure) => Some(failure.to_string()),
            };
            return Some(Played { index, a_color, record, outcome: Outcome::Win(!color), forfeit });
        }
    }

    /// Lays the opening and settles the colours. An error has the colour of the player at fault, before any swap.
    fn open_by_swap2<G: Game>(
        &mut self,
        record: &mut Record<G>,
        players: &mut [Box<dyn Player<G>>],
    ) -> Option<Result<(), (Color, PlayerError)>> {
        let mut decider = Color::Black;
        loop {
            let turn = Turn::new(record, self.rng.random(), self.done);
            let decision = self.player(decider, players)?.swap2(&turn);
            if self.done.is_raised() {
                return None;
            }
            match decision.and_then(|decision| decision.apply(record)) {
                Ok(None) => decider = !decider,
                Ok(Some(taken)) => {
                    self.a_color = if decider == self.a_color { taken } else { !taken };
                    return Some(Ok(()));
                }
                Err(fault) => return Some(Err((decider, fault))),
            }
        }
    }

    fn player<'p, P>(&self, color: Color, players: &'p mut [P]) -> Option<&'p mut P> {
        if color == self.a_color { players.first_mut() } else { players.last_mut() }
    }
}
