//! Othello for the fronts: its notation and files, and the players that a [`Spec`] can name.

use std::io::Read;
use std::iter::once;
use std::path::Path;

use rand::seq::IndexedRandom;

use super::{Playable, Spec, SpecError, TextError};
use crate::book::opening_by_name;
use crate::formats::{Encoder, Export, ExportError, Games, Reading, Source, Transcript, TreeReading};
use crate::formats::{ggf, move_list, read_othello, sgf};
use crate::game::{Color, Game, Player, RandomPlayer, Record, stream};
use crate::othello::{
    Analysis, Engine, EnginePlayer, Evaluator, Goal, Greedy, Move, Network, OnePlyPlayer, Position, Score,
    Situation, Square, Table, Unsolved, Weights,
};
use crate::protocol::{gtp, nboard};
use crate::search::Limits;

pub(super) const NAMES: &str = "random, greedy, table, swh, situation, engine, evolved, evolved-generalist, \
                                evolved-local, evolved-classic, a weights file, gtp:COMMAND or nboard:COMMAND";

pub(super) type Built = Result<Box<dyn Player<Position>>, SpecError>;

impl Playable for Position {
    type Engine = Engine;

    const PLAYERS: &[&str] = &[
        "evolved-generalist",
        "evolved",
        "evolved-local",
        "evolved-classic",
        "situation",
        "swh",
        "table",
        "greedy",
        "random",
    ];
    const RANDOM_MOVES: u32 = 10;
    const PASSES: bool = true;

    fn parse_record(&self, text: &str) -> Result<Record<Position>, TextError> {
        if let Some(opening) = opening_by_name(self, text) {
            return Ok(opening);
        }
        let mut games = ggf::read(text.as_bytes());
        match (games.next(), games.next()) {
            (None, _) => text.parse().map_err(|fault| TextError::no_game(self, text, fault)),
            (Some(game), None) => Ok(game.map_err(TextError::new)?.1.record),
            _ => Err(TextError::new(
                "the text holds more than one game: give a single game, or put them in a file",
            )),
        }
    }

    fn parse_move(&self, text: &str) -> Result<Move, TextError> {
        text.parse().map_err(TextError::new)
    }

    fn spell(record: &Record<Position>) -> String {
        record.to_string()
    }

    fn spell_position(record: &Record<Position>) -> String {
        record.position().to_string()
    }

    fn diagram(record: &Record<Position>) -> String {
        record.position().diagram().to_string()
    }

    fn automatic_move(&self) -> Option<Move> {
        self.must_pass().then_some(Move::Pass)
    }

    #[inline(always)]
    fn width(&self) -> usize {
        8
    }

    fn for_each_piece(&self, mut each: impl FnMut(usize, Color)) {
        for color in [Color::Black, Color::White] {
            self.discs(color).iter().for_each(|square| each(square.index(), color));
        }
    }

    fn action_of(&self, mv: Move) -> usize {
        match mv {
            Move::Place(square) => square.index(),
            Move::Pass => 64,
        }
    }

    fn move_of(&self, action: i64) -> Result<Move, TextError> {
        match action.try_into().ok().and_then(Square::new) {
            Some(square) => Ok(Move::Place(square)),
            None if action == 64 => Ok(Move::Pass),
            None => Err(TextError::no_such_action(action, self.actions())),
        }
    }

    fn prove(&self, engine: &mut Engine, quick: bool, limits: &Limits) -> Analysis {
        match engine.solve(self, Goal::default().with_outcome_only(quick), limits) {
            Ok(solution) => {
                let pv = solution.lines.into_iter().next().map(|line| line.pv).unwrap_or_default();
                let score = Score::from_discs(solution.score);
                Analysis {
                    best: solution.best,
                    ..Analysis::proved(score, pv, solution.nodes, solution.elapsed)
                }
            }
            Err(Unsolved(progress)) => Analysis { nodes: progress.nodes, ..Analysis::default() },
        }
    }

    fn opening_move(record: &Record<Position>, seed: u64) -> Option<Move> {
        record.position().moves().choose(&mut stream(seed, 0)).copied()
    }

    /// The most level of some lines of eight random moves.
    fn balanced_opening(&self, engine: &mut Engine, seed: u64) -> Record<Position> {
        let line = |number| {
            let mut rng = stream(seed, number);
            let mut record = Record::new(*self);
            while let Some(&mv) =
                record.position().moves().choose(&mut rng).filter(|_| record.moves().len() < 8)
            {
                _ = record.try_play(mv);
            }
            record
        };
        let limits = Limits::default().with_depth(8);
        let lead =
            |record: &Record<Position>| engine.analyze(record.position(), &limits).score.hundredths().abs();
        (0..32).map(line).min_by_key(lead).unwrap_or_else(|| Record::new(*self))
    }

    fn read<'a>(&self, source: Source<'a>) -> Reading<'a, Position> {
        source.othello()
    }

    fn read_trees<'a>(&self, source: Source<'a>) -> TreeReading<'a, Position> {
        source.othello_trees()
    }

    fn read_list(&self, file: Box<dyn Read>) -> Games<'static, Position> {
        read_othello("-".as_ref(), file).unwrap_or_else(|error| Box::new(once(Err(error.into()))))
    }

    fn line_writer(extension: &str) -> Option<fn(&Transcript<Position>) -> String> {
        Some(match extension {
            "ggf" => ggf::write,
            "sgf" => sgf::write_othello,
            _ => move_list::write,
        })
    }

    fn encoder(extension: &str) -> Result<Encoder<Position>, ExportError> {
        Encoder::othello(extension)
    }

    fn export(path: &Path) -> Result<Export<Position>, ExportError> {
        Export::othello(path)
    }

    fn player(spec: &Spec) -> Built {
        spec.othello()
    }

    fn check_start(&self, spec: &Spec) -> Result<(), SpecError> {
        spec.check_othello_start(self)
    }

    fn evolved(weights: Weights) -> Option<Box<dyn Player<Position>>> {
        Some(Box::new(weights))
    }

    #[cfg(feature = "python")]
    fn to_any(record: Record<Position>) -> super::AnyRecord {
        super::Either::Othello(record)
    }

    #[cfg(feature = "python")]
    fn from_any(record: &super::AnyRecord) -> Option<&Record<Position>> {
        if let super::Either::Othello(record) = record { Some(record) } else { None }
    }
}

impl Spec {
    /// The Othello player that this names: `random`, `greedy`, `table`, `swh`, `situation`, `engine`,
    /// `evolved`, `evolved-generalist`, `evolved-local`, `evolved-classic`, a weights file, `gtp:COMMAND` or `nboard:COMMAND`.
    ///
    /// With no limit, `engine` takes a second a move, and the other evaluators look one move ahead.
    pub fn othello(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        self.with_book_and_library(self.othello_alone()?)
    }

    fn othello_alone(&self) -> Built {
        match self.name.split_once(':') {
            Some(("gtp", command)) => {
                self.allow_keys(&["time", "timeout"])?;
                return self.outside::<gtp::Client>(command);
            }
            Some(("nboard", command)) => {
                self.allow_keys(&["depth", "time", "timeout"])?;
                return self.outside::<nboard::Client>(command);
            }
            _ => {}
        }
        match self.name.to_ascii_lowercase().as_str() {
            "random" => self.allow_keys(&[]).map(|()| Box::new(RandomPlayer) as _),
            "greedy" => self.simple(Greedy),
            "table" => self.simple(Table::default()),
            "swh" => self.simple(Table::swh()),
            "situation" => self.simple(Situation),
            "engine" => self.searching(Network::default()),
            _ => self.weighted(),
        }
    }

    /// Checks that the player can play a game from `start`. A GTP program cannot be given a set-up board.
    pub fn check_othello_start(&self, start: &Position) -> Result<(), SpecError> {
        if self.name.starts_with("gtp:") && *start != Position::START {
            return Err(
                self.error("GTP cannot set up a board: give the opening as moves from the starting position")
            );
        }
        self.check_kind(start)
    }

    pub(super) fn simple(&self, evaluator: impl Evaluator + 'static) -> Built {
        if self.searches() {
            return self.searching(evaluator);
        }
        self.engine(&[], |settings| settings.check().map(|()| Box::new(OnePlyPlayer::new(evaluator)) as _))
    }

    pub(super) fn searching(&self, evaluator: impl Evaluator + 'static) -> Built {
        let engine =
            self.engine(&["level", "clock"], |settings| Engine::with_evaluator(evaluator, settings))?;
        let player = self
            .level
            .into_iter()
            .fold(EnginePlayer::new(engine, self.limits.clone()), EnginePlayer::with_level);
        Ok(Box::new(self.game_time.into_iter().fold(player, EnginePlayer::with_game_time)))
    }

    pub(super) fn searches(&self) -> bool {
        self.limits.is_bounded() && self.limits.depth != Some(1)
            || self.level.is_some()
            || self.game_time.is_some()
    }
}
