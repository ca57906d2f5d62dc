//! `gomoku defend`.

use std::time::Duration;

use clap::Args;
use dawnstone::game::Game;
use dawnstone::gomoku::{Defence, Point, Position};
use dawnstone::search::Limits;

use super::network::NetworkFlag;
use super::with_position;
use crate::input::{PositionFlags, place};
use crate::options::{EngineFlags, seconds};
use crate::terminal::{Terminal, effort, strings};
use crate::winning_line;

/// Show the win that the opponent threatens, and the moves that may defend against it
#[derive(Args)]
#[command(
    after_help = "Example:\n  dawnstone gomoku defend \"black:f8,g8,h9,h10 white:e8,a1,a15 turn:white\""
)]
pub struct Arguments {
    #[command(flatten)]
    pub positions: PositionFlags,
    /// Search each position for at most this many seconds
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = seconds)]
    time: Duration,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    network: NetworkFlag,
}

impl Arguments {
    pub fn run(self, start: &Position, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let limits = Limits::default().with_time(self.time).with_stop(&stop);
        let mut engine = self.network.engine(start, self.engine.settings())?;
        self.positions.for_each_record(start, terminal, &stop, |number, record| {
            let defence = engine.defend(record.position(), &limits);
            let place = place(number);
            let text = format!("{place}{}", describe(record.position(), &defence)?);
            Ok(terminal.print(with_position(&record, &defence), text)?)
        })
    }
}

fn describe(position: &Position, defence: &Defence) -> anyhow::Result<String> {
    if position.outcome().is_some() {
        return Ok("the game is over".into());
    }
    let list = |points: &[Point]| strings(points).join(" ");
    let defender = position.turn();
    let rule = position.rule();
    let threat = match &defence.threat[..] {
        [] => format!("no threat by {} was found", !defender),
        line => {
            let passed = Position::set_up(rule, position.size(), position.stones(), !defender)?;
            format!("{} threatens {}", !defender, winning_line::describe(&passed, line))
        }
    };
    let mut lost = position.moves();
    lost.retain(|point| !defence.moves.contains(point));
    // The shorter of the two lists is shown.
    let moves = match (&defence.moves[..], &lost[..]) {
        ([], _) => format!("every move of {defender}'s loses"),
        (_, []) => format!("no move of {defender}'s is proved to lose"),
        (moves, lost) if moves.len() <= lost.len() => {
            format!("{defender} loses by any move but {}", list(moves))
        }
        (_, lost) => format!("{defender} loses by {}", list(lost)),
    };
    let unfinished = match &defence.unfinished[..] {
        [] => String::new(),
        few if few.len() <= 20 => format!("\na longer search may also refute {}", list(few)),
        many => format!("\na longer search may also refute {} of the others", many.len()),
    };
    let effort = effort(defence.nodes, defence.elapsed);
    Ok(format!("under the {rule} rule, {threat}\n{moves} ({effort}){unfinished}"))
}
