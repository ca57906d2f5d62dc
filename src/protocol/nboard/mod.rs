//! Othello over the NBoard protocol, version 2.
//!
//! Commands are answered in order. A second thread reads ahead, so that a `ping` can end the search
//! of any command before it.

mod client;
mod clocks;

use std::io::{self, BufRead, Write};
use std::sync::mpsc;
use std::time::Duration;

use super::habits::{Habits, meanwhile};
use crate::book::{BookMove, Valuation};
use crate::formats::{Transcript, ggf};
use crate::game::{Color, Game, Record, fresh_seed};
use crate::othello::{Analysis, Clock, Engine, Line, Move, Position};
use crate::search::{Limits, Stop};
use crate::storage::LineReader;
pub(crate) use client::Client;
use clocks::Clocks;

const DEFAULT_DEPTH: u32 = 10;
/// A position with at most this many more empty squares than the depth is solved.
const EXACT_BEYOND_DEPTH: u32 = 8;
/// After `quit` or the end of the input, searches get this long: a script has its answers, and a
/// closed window leaves nothing running.
const PARTING: Duration = Duration::from_secs(3);

/// Answers the commands of `input` with `engine`, until `quit` or the end of the input.
///
/// ```
/// use dawnstone::othello::Engine;
/// use dawnstone::protocol::{Habits, nboard};
///
/// let (mut engine, mut answers) = (Engine::new(Default::default())?, Vec::new());
/// nboard::serve(&mut engine, Habits::default(), "ping 7\n".as_bytes(), &mut answers)?;
/// assert_eq!(answers, b"pong 7\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn serve(
    engine: &mut Engine,
    habits: Habits,
    input: impl BufRead + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let (sender, commands) = mpsc::sync_channel(1024);
    std::thread::spawn(move || read_ahead(input, sender));
    let game = Transcript::new(Record::new(Position::START));
    let mut session = Session {
        engine,
        output,
        habits,
        game,
        own_side: None,
        depth: DEFAULT_DEPTH,
        clocks: Clocks::default(),
    };
    while let Ok((line, stop)) = session.wait_for(|| commands.recv()) {
        session.obey(&line?, &stop)?;
    }
    Ok(())
}

fn read_ahead(input: impl BufRead, commands: mpsc::SyncSender<(io::Result<String>, Stop)>) {
    let mut stop = Stop::default();
    for line in LineReader::new(input) {
        match line.as_deref().map(first_word) {
            Ok((command, _)) if command == "quit" => break,
            Ok((command, _)) if command == "ping" => std::mem::take(&mut stop).raise(),
            _ => {}
        }
        if commands.send((line, stop.clone())).is_err() {
            return;
        }
    }
    drop(commands);
    std::thread::sleep(PARTING);
    stop.raise();
}

/// The first word in lower case, and the rest.
fn first_word(line: &str) -> (String, &str) {
    let line = line.trim_start_matches('\u{feff}').trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}

struct Session<'a, 'h, W> {
    engine: &'a mut Engine,
    output: W,
    habits: Habits<'h>,
    game: Transcript<Position>,
    /// The side that it was last told to `go` for.
    own_side: Option<Color>,
    depth: u32,
    clocks: Clocks,
}

impl<W: Write> Session<'_, '_, W> {
    fn obey(&mut self, line: &str, stop: &Stop) -> io::Result<()> {
        let (command, rest) = first_word(line);
        let (setting, value) = first_word(rest);
        let obeyed = match (command.as_str(), setting.as_str()) {
            ("nboard", _) => return say(&mut self.output, "set myname Dawnstone"),
            ("ping", _) => return say(&mut self.output, &format!("pong {rest}")),
            ("learn", _) => {
                self.habits.keep(&self.game);
                return say(&mut self.output, "learned");
            }
            ("go", _) => return self.go(stop),
            ("hint", _) => return self.hint(rest.parse().unwrap_or(1), stop),
            ("analyze", _) => return self.analyze_game(stop),
            ("move", _) => self.play(rest),
            ("set", "game") => self.set_game(value),
            ("set", "depth") => self.set_depth(value),
            _ => Ok(()),
        };
        // The protocol has no errors, but it has a status line.
        obeyed.or_else(|fault| say(&mut self.output, &format!("status error: {fault}")))
    }

    fn set_depth(&mut self, text: &str) -> Result<(), String> {
        self.depth = text.parse().map_err(|_| "expected a depth")?;
        Ok(())
    }

    fn set_game(&mut self, text: &str) -> Result<(), String> {
        if !(text.starts_with("(;") && text.ends_with(";)")) {
            return Err("expected a game in GGF, between (; and ;)".into());
        }
        self.game = ggf::parse(text)?;
        self.clocks = Clocks::of(text);
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), String> {
        let mv = parse_move(text)?;
        let color = self.game.record.position().turn();
        self.game.record.try_play_as(color, mv).map_err(|fault| fault.to_string())?;
        self.clocks.charge(color, text);
        self.game.outcome = self.game.record.position().outcome();
        self.habits.keep(&self.game);
        Ok(())
    }

    /// Waits for the next command, and ponders if it is the opponent's turn.
    fn wait_for<T>(&mut self, command: impl FnOnce() -> T) -> T {
        let position = *self.game.record.position();
        if self.habits.ponders && self.own_side == Some(!position.turn()) {
            let engine = &mut *self.engine;
            let depth = self.depth.saturating_add(1);
            return meanwhile(
                |stop| drop(engine.analyze(&position, &limits(depth, &position, stop))),
                command,
            );
        }
        command()
    }

    fn go(&mut self, stop: &Stop) -> io::Result<()> {
        let position = *self.game.record.position();
        let mut limits = limits(self.depth, &position, stop);
        if let Some(left) = self.clocks.left(position.turn()) {
            let (usual, most) = Clock::new(left, None).allowance(&position);
            limits.usual_time = Some(usual);
            limits.time = Some(most);
        }
        self.own_side = Some(position.turn());
        match self.habits.book_move(&position, fresh_seed()) {
            Ok(Some(BookMove { mv, valuation, .. })) => {
                let score = valuation.score.unwrap_or_default().discs();
                return say(&mut self.output, &format!("=== {}/{score:.2}/0.000", ggf::spell_move(mv)));
            }
            Ok(None) => {}
            Err(error) => say(&mut self.output, &format!("status error: {error}"))?,
        }
        let analysis = self.engine.analyze(&position, &limits);
        let mv = ggf::spell_move(analysis.best.unwrap_or(Move::Pass));
        let seconds = analysis.elapsed.as_secs_f64();
        say(&mut self.output, &format!("nodestats {} {seconds:.3}", analysis.nodes))?;
        say(&mut self.output, &format!("=== {mv}/{:.2}/{seconds:.3}", analysis.score.discs()))
    }

    fn hint(&mut self, lines: usize, stop: &Stop) -> io::Result<()> {
        let position = *self.game.record.position();
        if self.hint_from_book(&position, lines)? {
            return say(&mut self.output, "status");
        }
        let mut written = Ok(());
        let limits = limits(self.depth, &position, stop);
        self.engine.analyze_with(&position, &limits, lines, |analysis| {
            if written.is_ok() {
                written = analysis
                    .lines
                    .iter()
                    .try_for_each(|line| say(&mut self.output, &search_line(&position, analysis, line)));
            }
            if written.is_err() {
                stop.raise();
            }
        });
        written.and_then(|()| say(&mut self.output, "status"))
    }

    /// Shows the book's best moves. This is true if they leave nothing to search.
    fn hint_from_book(&mut self, position: &Position, lines: usize) -> io::Result<bool> {
        let found = match self.habits.book.as_ref().map(|(book, _)| book.lookup(position)) {
            Some(Ok(found)) => found,
            Some(Err(error)) => {
                return say(&mut self.output, &format!("status error: {error}")).map(|()| false);
            }
            None => return Ok(false),
        };
        let mut shown = 0;
        for BookMove { mv, valuation, .. } in found.moves.iter().take(lines) {
            let Valuation { score: Some(score), exact, depth, .. } = valuation else { break };
            let depth = if *exact { "100%".into() } else { depth.to_string() };
            say(&mut self.output, &format!("book {} {:.2} 0 {depth}", ggf::spell_move(*mv), score.discs()))?;
            shown += 1;
        }
        Ok(found.valuation.score.is_some() && shown >= lines.clamp(1, position.moves().len().max(1)))
    }

    /// Scores every position of the game, from the last back to the first, for black, as NBoard plots it.
    fn analyze_game(&mut self, stop: &Stop) -> io::Result<()> {
        let positions: Vec<_> = self
            .game
            .record
            .steps()
            .map(|(before, _)| before)
            .chain([*self.game.record.position()])
            .collect();
        for (moves_made, position) in positions.iter().enumerate().rev() {
            let analysis = self.engine.analyze(position, &limits(self.depth, position, stop));
            if stop.is_raised() {
                break;
            }
            let score = if position.turn() == Color::Black { analysis.score } else { -analysis.score };
            say(&mut self.output, &format!("analysis {moves_made} {:.2}", score.discs()))?;
        }
        Ok(())
    }
}

fn limits(depth: u32, position: &Position, stop: &Stop) -> Limits {
    let empties = position.board().empties().len();
    let solvable = empties <= depth.saturating_add(EXACT_BEYOND_DEPTH);
    Limits::default().with_depth(if solvable { empties } else { depth }).with_stop(stop)
}

fn say(output: &mut impl Write, line: &str) -> io::Result<()> {
    writeln!(output, "{line}")?;
    output.flush()
}

fn search_line(position: &Position, analysis: &Analysis, line: &Line) -> String {
    let pv: String = line.pv.iter().copied().map(ggf::spell_move).collect();
    let depth = match analysis.depth {
        _ if line.exact => "100%".into(),
        depth if depth == position.board().empties().len() && analysis.confidence < 100 => {
            format!("{}%", analysis.confidence)
        }
        depth => depth.to_string(),
    };
    format!("search {pv} {:.2} 0 {depth}", line.score.discs())
}

/// The move in the first word of `text`, which is written as in GGF.
fn parse_move(text: &str) -> Result<Move, String> {
    let word = text.split(' ').next().unwrap_or(text);
    ggf::parse_move(word).map_err(|fault| fault.to_string())
}
