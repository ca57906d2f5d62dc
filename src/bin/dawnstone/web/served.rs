//! What the server needs to know about each game, beyond what the commands do.

use std::sync::LazyLock;
use std::time::Duration;

use anyhow::ensure;
use dawnstone::formats::{Encoder, ExportError};
use dawnstone::game::{Color, Game, Player, Record};
use dawnstone::gomoku::{self, Rule};
use dawnstone::library::{self, Kind, Library};
use dawnstone::othello;
use dawnstone::search::{Limits, Settings};
use serde_json::Value;

use super::work::Lines;
use crate::front::Front;
use crate::gomoku::Gomoku;
use crate::othello::Othello;
use crate::terminal::strings;

/// The most time for each search of a review.
const REVIEW_TIME: Duration = Duration::from_millis(200);

pub type Starter<G> = LazyLock<Result<Library<G>, library::Error>>;

pub trait Served: Front + Copy + Send + Sync + 'static {
    /// The built-in players besides the levels.
    const PLAYERS: &[&str];
    const STARTER: &str;

    fn chosen(rule: Option<Rule>, size: Option<u8>) -> anyhow::Result<Self>;

    fn kind(self) -> Kind;

    fn encoder(extension: &str) -> Result<Encoder<Self::Game>, ExportError>;

    /// The player that evolution's `weights` make, if they are for this game.
    fn evolved(_: othello::Weights) -> Option<Box<dyn Player<Self::Game>>> {
        None
    }

    /// The starter book, which takes too long to open for each query.
    fn starter() -> &'static Starter<Self::Game>;

    fn stones(position: &Self::Game, color: Color) -> Vec<String>;

    /// The points that the side to move must keep off.
    fn forbidden(_: &Self::Game) -> Vec<String> {
        Vec::new()
    }

    /// The stones that have won the game.
    fn five(_: &Self::Game) -> Vec<String> {
        Vec::new()
    }

    /// Calls `report` as each depth is finished, and returns the last word.
    fn analyze(
        record: &Record<Self::Game>,
        settings: Settings,
        limits: &Limits,
        lines: usize,
        report: &(dyn Fn(Value) + Sync),
    ) -> anyhow::Result<Value>;

    fn review(record: &Record<Self::Game>, settings: Settings, out: &Lines) -> anyhow::Result<()>;
}

fn review_limits(out: &Lines) -> Limits {
    Limits::default().with_time(REVIEW_TIME).with_stop(&out.stop)
}

impl Served for Othello {
    const PLAYERS: &[&str] =
        &["evolved", "evolved-local", "evolved-classic", "situation", "swh", "table", "greedy", "random"];
    const STARTER: &str = "starter-othello";

    fn chosen(rule: Option<Rule>, size: Option<u8>) -> anyhow::Result<Othello> {
        ensure!(rule.is_none() && size.is_none_or(|size| size == 8), "Othello has one rule and one size");
        Ok(Othello)
    }

    fn kind(self) -> Kind {
        Kind::Othello
    }

    fn encoder(extension: &str) -> Result<Encoder<othello::Position>, ExportError> {
        Encoder::othello(extension)
    }

    fn evolved(weights: othello::Weights) -> Option<Box<dyn Player<othello::Position>>> {
        Some(Box::new(weights))
    }

    fn starter() -> &'static Starter<othello::Position> {
        static BOOK: Starter<othello::Position> = LazyLock::new(|| Library::open(Othello::STARTER));
        &BOOK
    }

    fn stones(position: &othello::Position, color: Color) -> Vec<String> {
        position.discs(color).iter().map(|square| square.to_string()).collect()
    }

    fn analyze(
        record: &Record<othello::Position>,
        settings: Settings,
        limits: &Limits,
        lines: usize,
        report: &(dyn Fn(Value) + Sync),
    ) -> anyhow::Result<Value> {
        let (position, mut engine) = (record.position(), othello::Engine::new(settings)?);
        let json = |analysis: &_| crate::othello::analyze::analysis_json(position, analysis);
        Ok(json(&engine.analyze_with(position, limits, lines, |so_far| report(json(so_far)))))
    }

    fn review(record: &Record<othello::Position>, settings: Settings, out: &Lines) -> anyhow::Result<()> {
        use crate::othello::review::{default_depth, move_json};
        let limits = |position: &_| {
            let mut limits = review_limits(out);
            limits.depth = default_depth(position);
            limits
        };
        if let Some(review) = othello::Engine::new(settings)?.review_by(record, limits) {
            (0..review.moves.len()).for_each(|index| out.send(move_json(1, &review, index)));
        }
        Ok(())
    }
}

impl Served for Gomoku {
    const PLAYERS: &[&str] = &["random"];
    const STARTER: &str = "starter-gomoku";

    fn chosen(rule: Option<Rule>, size: Option<u8>) -> anyhow::Result<Gomoku> {
        let game =
            Gomoku { rule: rule.unwrap_or(Gomoku::USUAL.rule), size: size.unwrap_or(Gomoku::USUAL.size) };
        game.start().map(|_| game)
    }

    fn kind(self) -> Kind {
        Kind::Gomoku(self.rule, self.size)
    }

    fn encoder(extension: &str) -> Result<Encoder<gomoku::Position>, ExportError> {
        Encoder::gomoku(extension)
    }

    fn starter() -> &'static Starter<gomoku::Position> {
        static BOOK: Starter<gomoku::Position> = LazyLock::new(|| Library::open(Gomoku::STARTER));
        &BOOK
    }

    fn stones(position: &gomoku::Position, color: Color) -> Vec<String> {
        position.stones().filter(|stone| stone.1 == color).map(|stone| stone.0.to_string()).collect()
    }

    fn five(position: &gomoku::Position) -> Vec<String> {
        strings(&position.winning_stones())
    }

    fn forbidden(position: &gomoku::Position) -> Vec<String> {
        let applies = position.turn() == Color::Black && position.outcome().is_none();
        if applies { strings(&position.forbidden_points()) } else { Vec::new() }
    }

    fn analyze(
        record: &Record<gomoku::Position>,
        settings: Settings,
        limits: &Limits,
        lines: usize,
        report: &(dyn Fn(Value) + Sync),
    ) -> anyhow::Result<Value> {
        let mut engine = gomoku::Engine::new(settings)?;
        let json = |analysis: &_| crate::gomoku::analyze::analysis_json(record, analysis);
        Ok(json(&engine.analyze_with(record.position(), limits, lines, |so_far| report(json(so_far)))))
    }

    fn review(record: &Record<gomoku::Position>, settings: Settings, out: &Lines) -> anyhow::Result<()> {
        let (mut engine, limits) = (gomoku::Engine::new(settings)?, review_limits(out));
        for (ply, reviewed) in (1..).zip(engine.review_each(record, &limits)) {
            out.send(crate::gomoku::review::move_json(1, ply, &reviewed));
        }
        Ok(())
    }
}
