//! Gomoku for the fronts: its notation and files, and the players that a [`Spec`] can name.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::Value;

use super::{Playable, Spec, SpecError, TextError};
use crate::book::opening_by_name;
use crate::formats::{Encoder, Export, ExportError, Games, Reading, Source, Transcript, TreeReading};
use crate::formats::{move_list, sgf};
use crate::game::{Color, Game, Player, RandomPlayer, Record, stream};
use crate::gomoku::{
    Analysis, Engine, EnginePlayer, Network, Point, Position, Rule, Solution, Threats, Verdict, Weights,
    parse_record,
};
use crate::protocol::gomocup;
use crate::search::Limits;

const NAMES: &str = "random, engine, evolved-generalist, a weights file or pbrain:COMMAND";
const GENERALIST: &str = include_str!("../../assets/evolved-gomoku.toml");

impl Playable for Position {
    type Engine = Engine;

    const PLAYERS: &[&str] = &["evolved-generalist", "random"];
    const RANDOM_MOVES: u32 = 5;
    const PASSES: bool = false;

    /// A line of the commands' own JSON stands for its `position`.
    fn parse_record(&self, text: &str) -> Result<Record<Position>, TextError> {
        if let Some(opening) = opening_by_name(self, text) {
            return Ok(opening);
        }
        let parse = |text: &str| {
            parse_record(text, self.rule(), self.size())
                .map_err(|fault| TextError::no_game(self, text, fault))
        };
        if !text.trim_start().starts_with('{') {
            return parse(text);
        }
        let object: Value = serde_json::from_str(text).map_err(TextError::new)?;
        parse(object["position"].as_str().ok_or_else(|| {
            TextError::new(
                "the JSON object has no position: expected the key \"position\", with the moves as a string",
            )
        })?)
    }

    fn parse_move(&self, text: &str) -> Result<Point, TextError> {
        let last_column = char::from(b'a' + self.size() - 1);
        let expected = format!("expected a1 to {last_column}{}", self.size());
        text.parse().map_err(|_| TextError::new(format!("{text:.12?} is not a point: {expected}")))
    }

    fn spell(record: &Record<Position>) -> String {
        record.to_string()
    }

    fn diagram(record: &Record<Position>) -> String {
        record.position().diagram(record.moves().last().copied()).to_string()
    }

    fn forbidden(&self) -> Vec<Point> {
        let applies = self.turn() == Color::Black && self.outcome().is_none();
        if applies { self.forbidden_points() } else { Vec::new() }
    }

    fn five(&self) -> Vec<Point> {
        self.winning_stones()
    }

    #[inline]
    fn width(&self) -> usize {
        self.size().into()
    }

    fn for_each_piece(&self, mut each: impl FnMut(usize, Color)) {
        self.for_each_stone(|point, color| each(self.action_of(point), color));
    }

    #[inline]
    fn action_of(&self, point: Point) -> usize {
        let (x, y) = point.to_top_left(self.size());
        usize::from(y) * self.width() + usize::from(x)
    }

    fn move_of(&self, action: i64) -> Result<Point, TextError> {
        let width = i64::from(self.size());
        let point = Point::from_top_left(action % width, action / width, self.size());
        point.ok_or_else(|| TextError::no_such_action(action, self.actions()))
    }

    fn prove(&self, engine: &mut Engine, quick: bool, limits: &Limits) -> Analysis {
        let threats = if quick { Threats::Fours } else { Threats::Vct };
        let Solution { verdict, nodes, elapsed } = engine.solve(self, threats, limits);
        match verdict {
            Verdict::Win(line) => Analysis::proved(1, line, nodes, elapsed),
            Verdict::None => Analysis::proved(0, Vec::new(), nodes, elapsed),
            Verdict::Unknown => Analysis { nodes, ..Analysis::default() },
        }
    }

    /// The first stone goes anywhere, but more often near the centre. The others go near it, since stones that
    /// are far apart do not make a game.
    fn opening_move(record: &Record<Self>, seed: u64) -> Option<Point> {
        let (mut rng, middle) = (stream(seed, 0), record.position().size() / 2);
        let (center, reach) = match record.moves() {
            [] => ((middle, middle), rng.random_range(0..=middle)),
            moves => ((moves[0].column(), moves[0].row()), rng.random_range(1..=3)),
        };
        let all = record.position().moves();
        let mut near = all.clone();
        near.retain(|point| point.column().abs_diff(center.0).max(point.row().abs_diff(center.1)) <= reach);
        if near.is_empty() { all } else { near }.choose(&mut rng).copied()
    }

    fn balanced_opening(&self, engine: &mut Engine, seed: u64) -> Record<Position> {
        let stones = stream(seed, 1).random_range(4..=7);
        engine.opening(self, stones, &Limits::default().with_nodes(240_000), seed)
    }

    fn read<'a>(&self, source: Source<'a>) -> Reading<'a, Position> {
        source.gomoku(self.clone())
    }

    fn read_trees<'a>(&self, source: Source<'a>) -> TreeReading<'a, Position> {
        source.gomoku_trees(self.clone())
    }

    fn read_list(&self, file: Box<dyn Read>) -> Games<'static, Position> {
        let start = self.clone();
        Box::new(move_list::read(file, move |line| start.parse_record(line)))
    }

    fn line_writer(extension: &str) -> Option<fn(&Transcript<Position>) -> String> {
        match extension {
            "ggf" => None,
            "sgf" => Some(sgf::write_gomoku),
            _ => Some(move_list::write),
        }
    }

    fn encoder(extension: &str) -> Result<Encoder<Position>, ExportError> {
        Encoder::gomoku(extension)
    }

    fn export(path: &Path) -> Result<Export<Position>, ExportError> {
        Export::gomoku(path)
    }

    fn player(spec: &Spec) -> Result<Box<dyn Player<Position>>, SpecError> {
        spec.gomoku()
    }

    fn check_start(&self, spec: &Spec) -> Result<(), SpecError> {
        spec.check_gomoku_start(self)
    }

    #[cfg(feature = "python")]
    fn to_any(record: Record<Position>) -> super::AnyRecord {
        super::Either::Gomoku(Box::new(record))
    }

    #[cfg(feature = "python")]
    fn from_any(record: &super::AnyRecord) -> Option<&Record<Position>> {
        if let super::Either::Gomoku(record) = record { Some(record) } else { None }
    }
}

/// What a Gomoku player's file holds.
#[derive(Clone, Debug)]
pub(super) enum GomokuFile {
    Network(Network),
    Weights(Box<Weights>),
}

impl Spec {
    /// The Gomoku player that this names: `random`, `engine`, `evolved-generalist`, a weights file or `pbrain:COMMAND`.
    ///
    /// With no limit, the engine and programs take a second a move. Evolved weights look one move ahead.
    pub fn gomoku(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        self.with_book_and_library(self.gomoku_alone()?)
    }

    fn gomoku_alone(&self) -> Result<Box<dyn Player<Position>>, SpecError> {
        if let Some(command) = self.name.strip_prefix("pbrain:") {
            return self.outside::<gomocup::Client>(command);
        }
        if self.name.eq_ignore_ascii_case("random") {
            return self.allow_keys(&[]).map(|()| Box::new(RandomPlayer) as _);
        }
        let network = match self.gomoku_file()? {
            Some(GomokuFile::Weights(weights)) => return self.allow_keys(&[]).map(|()| weights as _),
            Some(GomokuFile::Network(network)) => Some(network),
            None => None,
        };
        let engine = self.engine(&["level"], Engine::new)?;
        let player =
            EnginePlayer::new(network.into_iter().fold(engine, Engine::with_network), self.limits.clone());
        Ok(Box::new(self.level.into_iter().fold(player, EnginePlayer::with_level)))
    }

    /// The weights that play just as this Gomoku player does, if there are such.
    pub(crate) fn gomoku_weights(&self) -> Option<Weights> {
        match self.gomoku_file() {
            Ok(Some(GomokuFile::Weights(weights))) if !self.has_book_or_library() => Some(*weights),
            _ => None,
        }
    }

    /// What the name stands for, if it is a file's or that of evolved weights.
    fn gomoku_file(&self) -> Result<Option<GomokuFile>, SpecError> {
        if self.name.starts_with("pbrain:")
            || ["random", "engine"].contains(&&*self.name.to_ascii_lowercase())
        {
            return Ok(None);
        }
        let read = || {
            let is_built_in = self.name.eq_ignore_ascii_case("evolved-generalist");
            let bytes = if is_built_in { GENERALIST.into() } else { self.weights_file(NAMES)? };
            match std::io::read_to_string(DecodeReaderBytes::new(&bytes[..])) {
                Ok(text) if text.trim().is_empty() => Err(self.error("the file is empty")),
                Ok(text) if Weights::are_meant_by(&text) => {
                    Ok(GomokuFile::Weights(Box::new(text.parse().map_err(|fault| self.error(fault))?)))
                }
                Ok(text) if crate::othello::Weights::are_meant_by(&text) => {
                    Err(self.error("these weights are for Othello, so they cannot play Gomoku"))
                }
                _ => Network::from_bytes(&bytes).map(GomokuFile::Network).map_err(|fault| self.error(fault)),
            }
        };
        self.file.get_or_init(read).clone().map(Some)
    }

    /// Checks that the player can play a game from `start`, and that its network and library are for that rule and
    /// size. The Gomocup protocol does not send colours, so under Renju another program must be able to work out its
    /// colour from the number of stones.
    pub fn check_gomoku_start(&self, start: &Position) -> Result<(), SpecError> {
        let count = |side| start.stones().filter(|&(_, color)| color == side).count();
        let in_turn = count(Color::Black) == count(Color::White) + usize::from(start.turn() == Color::White);
        if self.name.starts_with("pbrain:") && start.rule() == Rule::Renju && !in_turn {
            return Err(
                self.error("the Gomocup protocol cannot tell a program its colour, so under Renju the opening must have stones that could have been played in turn")
            );
        }
        if let Some(GomokuFile::Network(network)) = self.gomoku_file()? {
            network.check_rule(start.rule()).map_err(|fault| self.error(fault))?;
        }
        self.check_kind(start)
    }
}
