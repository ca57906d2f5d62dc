//! Othello over the Go Text Protocol, version 2.

mod client;
mod gogui;

use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

pub(crate) use client::Client;

use super::habits::{Habits, meanwhile};
use crate::formats::Transcript;
use crate::game::{Color, Game, Outcome, Player, PlayerError, Record, Turn};
use crate::othello::{Clock, Move, Position};
use crate::search::Stop;
use crate::storage::LineReader;

const COMMANDS: [&str; 19] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "showboard",
    "final_score",
    "time_settings",
    "time_left",
    "set_game",
    "list_games",
];
const RESIGN: &str = "resign";
const SYNTAX_ERROR: &str = "syntax error";

fn commands() -> Vec<&'static str> {
    COMMANDS.into_iter().chain(gogui::RULES.map(|(name, _)| name)).collect()
}

/// Answers the commands of `input` with `player`'s moves, until `quit` or the end of the input.
///
/// ```
/// use dawnstone::game::RandomPlayer;
/// use dawnstone::protocol::{Habits, gtp};
///
/// let mut answers = Vec::new();
/// gtp::serve(&mut RandomPlayer, 0, Habits::default(), "1 play black f5\n".as_bytes(), &mut answers)?;
/// assert_eq!(answers, b"=1 \n\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(
    player: &mut dyn Player<Position>,
    seed: u64,
    habits: Habits,
    input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut lines = LineReader::new(input);
    let mut session = Session {
        player,
        habits,
        seed,
        record: Record::new(Position::START),
        own_side: None,
        undo_lengths: Vec::new(),
        full_clock: None,
        clocks: [None; 2],
    };
    while let Some(line) = session.wait_for(|| lines.next()) {
        let line =
            line?.replace('\t', " ").replace(|c: char| c.is_control() || c == '\u{feff}', "").to_lowercase();
        let words: Vec<&str> = line.split('#').next().unwrap_or_default().split_whitespace().collect();
        let (id, command) = match words[..] {
            [] => continue,
            [id, ref command @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (id, command),
            ref command => ("", command),
        };
        match session.answer(command) {
            Ok(answer) => write!(output, "={id} {answer}\n\n")?,
            Err(reason) => write!(output, "?{id} {reason}\n\n")?,
        }
        output.flush()?;
        if command.first() == Some(&"quit") {
            break;
        }
    }
    Ok(())
}

struct Session<'a, 'h> {
    player: &'a mut dyn Player<Position>,
    habits: Habits<'h>,
    seed: u64,
    record: Record<Position>,
    /// The side that it last moved for in this game.
    own_side: Option<Color>,
    /// The record's length before each move of the controller's, which may have implied a pass.
    undo_lengths: Vec<usize>,
    full_clock: Option<Clock>,
    clocks: [Option<Clock>; 2],
}

impl Session<'_, '_> {
    /// Waits for the next command, and ponders if it is the opponent's turn.
    fn wait_for<T>(&mut self, command: impl FnOnce() -> T) -> T {
        let Session { player, record, seed, .. } = self;
        if self.habits.ponders && self.own_side == Some(!record.position().turn()) {
            return meanwhile(|stop| player.ponder(&Turn::new(record, *seed, stop)), command);
        }
        command()
    }

    fn answer(&mut self, command: &[&str]) -> Result<String, String> {
        if let Some((_, rule)) = gogui::RULES.iter().find(|&&(name, _)| command == [name]) {
            return Ok(rule(self.record.position()));
        }
        match *command {
            ["protocol_version"] => return Ok("2".into()),
            ["name"] => return Ok("Dawnstone".into()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").into()),
            ["known_command", name] => return Ok(commands().contains(&name).to_string()),
            ["list_commands"] => return Ok(commands().join("\n")),
            ["list_games"] => return Ok("Othello".into()),
            ["showboard"] => return Ok(format!("\n{}", self.record.position().diagram())),
            ["final_score"] => return self.final_score(),
            ["reg_genmove", color] => return self.choose(parse_color(color)?).map(spell_choice),
            ["genmove", color] => return self.generate(parse_color(color)?).map(spell_choice),
            ["play", color, mv] => self.play(parse_color(color)?, mv.parse().map_err(|_| SYNTAX_ERROR)?)?,
            ["undo"] => self.undo()?,
            ["boardsize", size] if parse::<u32>(size)? != 8 => return Err("unacceptable size".into()),
            ["boardsize", _] | ["clear_board"] | ["set_game", "othello" | "reversi"] => self.new_game(),
            ["set_game", ..] => return Err("unsupported game".into()),
            ["komi", komi] => _ = parse::<f64>(komi)?,
            ["time_settings", main, period, moves] => {
                self.set_time(seconds(main)?, seconds(period)?, parse(moves)?)
            }
            ["time_left", color, left, moves] => {
                let period = self.full_clock.and_then(|clock| clock.period);
                self.clocks[parse_color(color)? as usize] =
                    Some(Clock { left: seconds(left)?, moves: parse(moves)?, period });
            }
            ["quit", ..] => {}
            [name, ..] if commands().contains(&name) => return Err(SYNTAX_ERROR.into()),
            _ => return Err("unknown command".into()),
        }
        Ok(String::new())
    }

    fn new_game(&mut self) {
        self.record = Record::new(Position::START);
        self.clocks = [self.full_clock; 2];
        self.undo_lengths.clear();
        self.own_side = None;
        self.player.new_game();
    }

    fn set_time(&mut self, main: Duration, period: Duration, moves: u32) {
        // A period with no moves in it is the protocol's way to say that there is no limit.
        self.full_clock = match (period.is_zero(), moves) {
            (false, 0) => None,
            (true, _) if main.is_zero() => None,
            (true, _) => Some(Clock::new(main, None)),
            (false, _) => Some(Clock::new(main, Some((period, moves)))),
        };
        self.clocks = [self.full_clock; 2];
    }

    fn play(&mut self, color: Color, mv: Move) -> Result<(), String> {
        let length = self.record.moves().len();
        self.record.try_play_as(color, mv).map_err(|_| "illegal move")?;
        self.undo_lengths.push(length);
        if self.record.moves().len() > length {
            self.habits.keep(&Transcript::new(self.record.clone()));
        }
        Ok(())
    }

    fn undo(&mut self) -> Result<(), String> {
        let length = self.undo_lengths.pop().ok_or("cannot undo")?;
        while self.record.moves().len() > length {
            self.record.undo();
        }
        Ok(())
    }

    /// `None` is a resignation.
    fn choose(&mut self, color: Color) -> Result<Option<Move>, String> {
        let mut record = self.record.clone();
        if record.position().outcome().is_some() {
            return Ok(Some(Move::Pass));
        }
        if record.position().turn() != color {
            record.try_play(Move::Pass).map_err(|_| format!("it is {}'s turn", !color))?;
        }
        let stop = Stop::default();
        let mut turn = Turn::new(&record, self.seed, &stop);
        if let Some(clock) = self.clocks[color as usize] {
            let (usual, most) = clock.allowance(record.position());
            turn.usual_time = Some(usual);
            turn.time = Some(most);
        }
        self.seed = self.seed.wrapping_add(1);
        let book_move =
            self.habits.book_move(record.position(), turn.seed).map_err(|error| error.to_string())?;
        match book_move.map_or_else(|| self.player.choose(&turn), |book_move| Ok(book_move.mv)) {
            Err(PlayerError::Resigned) => Ok(None),
            choice => choice.map(Some).map_err(|fault| fault.to_string()),
        }
    }

    fn generate(&mut self, color: Color) -> Result<Option<Move>, String> {
        let started = Instant::now();
        let choice = self.choose(color)?;
        self.own_side = Some(color);
        match choice {
            Some(mv) => self.play(color, mv)?,
            None => self.habits.keep(&Transcript {
                outcome: Some(Outcome::Win(!color)),
                ..Transcript::new(self.record.clone())
            }),
        }
        if let Some(clock) = &mut self.clocks[color as usize] {
            clock.charge(started.elapsed());
        }
        Ok(choice)
    }

    fn final_score(&self) -> Result<String, String> {
        let position = self.record.position();
        Ok(match position.outcome().ok_or("cannot score")? {
            Outcome::Win(Color::Black) => format!("B+{}", position.final_score(Color::Black)),
            Outcome::Win(Color::White) => format!("W+{}", position.final_score(Color::White)),
            Outcome::Draw => "0".into(),
        })
    }
}

/// The answer to `genmove`. `None` is a resignation.
fn spell_choice(choice: Option<Move>) -> String {
    choice.map_or(RESIGN.into(), |mv| mv.to_string())
}

fn parse_choice(answer: &str) -> Option<Option<Move>> {
    if answer.eq_ignore_ascii_case(RESIGN) { Some(None) } else { answer.parse().ok().map(Some) }
}

fn parse<T: std::str::FromStr>(word: &str) -> Result<T, &'static str> {
    word.parse().map_err(|_| SYNTAX_ERROR)
}

/// A clock that has run out may be given as negative.
fn seconds(word: &str) -> Result<Duration, &'static str> {
    Duration::try_from_secs_f64(parse::<f64>(word)?.max(0.0)).map_err(|_| SYNTAX_ERROR)
}

fn parse_color(word: &str) -> Result<Color, &'static str> {
    match word {
        "b" | "black" => Ok(Color::Black),
        "w" | "white" => Ok(Color::White),
        _ => Err(SYNTAX_ERROR),
    }
}
