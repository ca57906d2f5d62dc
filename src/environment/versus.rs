//! Many games against one player, who answers each move within the same step.

use rand::RngExt;

use super::batch::opening;
use super::{Frame, Numbered, Refusal, reward};
use crate::game::{Color, Outcome, Player, PlayerError, Record, Rng, Turn, stream};
use crate::search::Stop;

/// Games between the caller and an opponent. One that has ended begins again at the next step, which
/// ignores its action.
pub(crate) struct Versus<G: Numbered> {
    start: Record<G>,
    opponent: Box<dyn Player<G>>,
    /// The caller's colour. With none, it is drawn for each game.
    side: Option<Color>,
    random_moves: u32,
    /// Whether an illegal action loses the game, rather than being refused.
    forfeits: bool,
    tables: Vec<Table<G>>,
}

/// One game. It keeps its moves, which an outside program has to be told.
#[derive(Clone)]
pub(crate) struct Table<G: Numbered> {
    pub record: Record<G>,
    /// The caller's colour.
    pub side: Color,
    pub stream: Rng,
    pub outcome: Option<Outcome>,
}

impl<G: Numbered> Versus<G> {
    /// `games` games, with seed 0. The first step or reset begins them.
    pub fn new(
        start: &Record<G>,
        games: usize,
        opponent: Box<dyn Player<G>>,
        side: Option<Color>,
        random_moves: u32,
        forfeits: bool,
    ) -> Result<Self, Refusal> {
        Refusal::check_start(start.position(), games)?;
        let (record, outcome) = (start.clone(), Some(Outcome::Draw));
        let table =
            |game| Table { record: record.clone(), side: Color::Black, stream: stream(0, game), outcome };
        let tables = (0..games as u64).map(table).collect();
        Ok(Self { start: record, opponent, side, random_moves, forfeits, tables })
    }

    pub fn record(&self, game: usize) -> Result<&Record<G>, Refusal> {
        self.tables.get(game).map(|table| &table.record).ok_or(Refusal::NoSuchGame(game))
    }

    pub fn tables(&self) -> &[Table<G>] {
        &self.tables
    }

    /// Takes up the games of another that was made alike.
    pub fn restore(&mut self, tables: Vec<Table<G>>) -> Result<(), Refusal> {
        Refusal::check_length("games", &tables, self.tables.len())?;
        let kind = self.start.position().kind();
        if let Some(table) = tables.iter().find(|table| table.record.position().kind() != kind) {
            return Err(Refusal::OtherKind(table.record.position().kind(), kind));
        }
        self.tables = tables;
        Ok(())
    }

    /// Begins the `chosen` games again, on new random streams if there is a `seed`, and shows every game.
    pub fn reset(
        &mut self,
        seed: Option<u64>,
        chosen: &[bool],
        stop: &Stop,
        frame: &mut Frame,
    ) -> Result<(), Refusal> {
        Refusal::check_length("where", chosen, self.tables.len())?;
        if !chosen.contains(&false) {
            self.opponent.new_game();
        }
        self.change_each(frame, |versus, game, table| {
            if let Some(seed) = seed.filter(|_| chosen[game]) {
                table.stream = stream(seed, game as u64);
            }
            if chosen[game] { versus.begin(game, table, stop) } else { Ok(()) }
        })
    }

    /// Plays one action in each game, and the opponent's answer to it.
    pub fn step(&mut self, actions: &[i64], stop: &Stop, frame: &mut Frame) -> Result<(), Refusal> {
        Refusal::check_length("actions", actions, self.tables.len())?;
        let mut moves = Vec::with_capacity(actions.len());
        for (game, (table, &action)) in self.tables.iter().zip(actions).enumerate() {
            moves.push(match table.record.position().legal_move_of(action) {
                Err(fault) if table.outcome.is_none() && !self.forfeits => {
                    return Err(Refusal::Action(game, fault));
                }
                mv => mv.ok(),
            });
        }
        self.change_each(frame, |versus, game, table| {
            if table.outcome.is_some() {
                return versus.begin(game, table, stop);
            }
            table.outcome = match moves[game].map(|mv| table.record.try_play(mv)) {
                Some(Ok(())) => table.record.position().outcome(),
                _ => Some(Outcome::Win(!table.side)),
            };
            versus.answer(game, table, stop)
        })
    }

    /// Changes a copy of each game, so that all are left as they were if the opponent fails in one.
    fn change_each(
        &mut self,
        frame: &mut Frame,
        mut change: impl FnMut(&mut Self, usize, &mut Table<G>) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        frame.check(self.start.position(), self.tables.len())?;
        let mut tables = self.tables.clone();
        tables.iter_mut().enumerate().try_for_each(|(game, table)| change(self, game, table))?;
        self.tables = tables;
        let (numbers, actions) = (2 * self.start.position().cells(), self.start.position().actions());
        for (game, Table { record, side, outcome, .. }) in self.tables.iter().enumerate() {
            let mask = &mut frame.masks[game * actions..][..actions];
            record.position().observe(*side, &mut frame.observations[game * numbers..][..numbers]);
            if outcome.is_some() {
                mask.fill(false)
            } else {
                record.position().mask(mask)
            }
            frame.rewards[game] = outcome.map_or(0.0, |outcome| reward(outcome, *side));
            (frame.terminated[game], frame.turns[game]) = (outcome.is_some(), *side as i8);
        }
        Ok(())
    }

    fn begin(&mut self, game: usize, table: &mut Table<G>, stop: &Stop) -> Result<(), Refusal> {
        table.side =
            self.side.unwrap_or([Color::Black, Color::White][usize::from(table.stream.random::<bool>())]);
        (table.record, table.outcome) =
            (opening(self.start.clone(), self.random_moves, &mut table.stream), None);
        self.answer(game, table, stop)
    }

    /// Has the opponent move, if it is its turn.
    fn answer(&mut self, game: usize, table: &mut Table<G>, stop: &Stop) -> Result<(), Refusal> {
        if table.outcome.is_none() && table.record.position().turn() != table.side {
            let failed = |fault: &dyn ToString| Refusal::Opponent(game, fault.to_string());
            table.outcome = match self.opponent.choose(&Turn::new(&table.record, table.stream.random(), stop))
            {
                Ok(mv) => {
                    table.record.try_play(mv).map_err(|illegal| failed(&illegal))?;
                    table.record.position().outcome()
                }
                Err(PlayerError::Resigned) => Some(Outcome::Win(table.side)),
                Err(failure) => return Err(failed(&failure)),
            };
        }
        if stop.is_raised() { Err(Refusal::Stopped) } else { Ok(()) }
    }
}
