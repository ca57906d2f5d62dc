//! `play`: a person against any player, in the terminal, for either game.

mod swap2;

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use clap::{Args, ValueEnum};
use dawnstone::arena::{Playable, Spec};
use dawnstone::formats::Transcript;
use dawnstone::game::{Color, Outcome, Player, PlayerError, Record, Turn};
use dawnstone::search::Stop;
use dawnstone::storage::LineReader;
use serde_json::json;

use crate::learning::LibraryFlag;
use crate::options::SeedFlag;
use crate::terminal::{Terminal, strings};

const HELP: &str = "Type a move, or undo, hint, moves, help or quit.";
const PERSON: &str = "person";
const ADVISER: &str = "engine,time=0.5";
/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 4096;

#[derive(Args)]
pub struct Arguments {
    /// Start from this position: the moves played so far, a board, or an opening's name
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Your opponent, as NAME[,key=value...]. The help of `match` lists the names and keys
    #[arg(long, value_name = "PLAYER", default_value = "engine")]
    opponent: String,
    /// The opponent's strength, from 1 to 10. This is short for its key level=N
    #[arg(long, value_name = "N")]
    level: Option<u8>,
    /// The colour that you play
    #[arg(long, visible_alias = "colour", value_enum, ignore_case = true, default_value_t = Side::Black)]
    color: Side,
    /// Set by a game that has this opening rule.
    #[arg(skip)]
    pub swap2: bool,
    #[command(flatten)]
    library: LibraryFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Black,
    White,
}

impl Arguments {
    pub fn run<G: Playable>(mut self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        self.opponent.extend(self.level.map(|level| format!(",level={level}")));
        let record = start.parse_record(&self.words.join(" "))?;
        let spec: Spec = self.opponent.parse()?;
        let stop = terminal.catch_interrupt()?;
        let name = spec.record_name(&stop);
        let mut opponent = self.library.seat(&spec, start, terminal, |spec| {
            record.start().check_start(spec)?;
            Ok(G::player(spec)?)
        })?;
        let console = ConsoleGame::new(terminal, record, stop, self.seed.get());
        self.library.keeping(start, terminal, |keep| self.play(console, &name, opponent.as_mut(), keep))
    }

    fn play<G: Playable>(
        &self,
        mut console: ConsoleGame<G>,
        name: &str,
        opponent: &mut dyn Player<G>,
        keep: &dyn Fn(&Transcript<G>),
    ) -> anyhow::Result<()> {
        let asked = if let Side::Black = self.color { Color::Black } else { Color::White };
        let person = if self.swap2 { console.open_by_swap2(asked, opponent)? } else { Some(asked) };
        let mut outcome = None;
        if let Some(person) = person {
            outcome = console.play_from(console.record.clone(), person, name, opponent)?;
        }
        if let Some(person) = person
            && outcome.is_some()
        {
            let mut game = Transcript::new(console.record.clone());
            let name = |side| Some(if side == person { PERSON } else { name }.into());
            (game.black, game.white, game.outcome) = (name(Color::Black), name(Color::White), outcome);
            keep(&game);
        }
        let result = outcome.map_or("unfinished".into(), |outcome| outcome.to_string());
        let moves = strings(console.record.moves());
        Ok(console.terminal.print(
            json!({ "result": result, "moves": moves }),
            format_args!("{result}: {}", moves.join(" ")),
        )?)
    }
}

/// Stdin is read on a thread of its own, since a read cannot be interrupted.
fn read_lines() -> mpsc::Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let typed = LineReader::cutting(io::stdin().lock(), MAX_LINE_BYTES);
        typed.map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    lines
}

pub struct ConsoleGame<'a, G: Playable> {
    terminal: &'a Terminal,
    record: Record<G>,
    stop: Stop,
    lines: mpsc::Receiver<String>,
    seed: u64,
    /// The record's length before each move that the person chose.
    own_moves: Vec<usize>,
}

impl<'a, G: Playable> ConsoleGame<'a, G> {
    pub fn new(terminal: &'a Terminal, record: Record<G>, stop: Stop, seed: u64) -> Self {
        ConsoleGame { terminal, record, stop, lines: read_lines(), seed, own_moves: Vec::new() }
    }

    pub fn record(&self) -> &Record<G> {
        &self.record
    }

    /// Plays on from `record`. `None` if the person leaves before the end.
    pub fn play_from(
        &mut self,
        record: Record<G>,
        person: Color,
        name: &str,
        opponent: &mut dyn Player<G>,
    ) -> anyhow::Result<Option<Outcome>> {
        (self.record, self.own_moves) = (record, Vec::new());
        self.say(format_args!("You are {person}, against {name}. {HELP}"))?;
        self.play(person, opponent)
    }

    /// With `--json` the dialogue goes to stderr, and stdout has only the result.
    pub fn say(&self, text: impl std::fmt::Display) -> io::Result<()> {
        if self.terminal.is_json() {
            writeln!(io::stderr(), "{text}")
        } else {
            writeln!(io::stdout(), "{text}")
        }
    }

    fn show_board(&self) -> io::Result<()> {
        self.say(format_args!("\n{}", G::diagram(&self.record)))
    }

    fn play(&mut self, person: Color, opponent: &mut dyn Player<G>) -> anyhow::Result<Option<Outcome>> {
        while self.record.position().outcome().is_none() {
            let turn = self.record.position().turn();
            let mv = match self.record.position().automatic_move() {
                Some(mv) => mv,
                None if turn != person => match self.ask(opponent) {
                    _ if self.stop.is_raised() => return Ok(None),
                    Err(PlayerError::Resigned) => return Ok(Some(Outcome::Win(person))),
                    choice => choice.context("the opponent failed")?,
                },
                None if self.take_turn()? => continue,
                None => return Ok(None),
            };
            self.record.try_play(mv).context("the opponent failed")?;
            self.say(format_args!("{turn} plays {mv}"))?;
        }
        self.show_board()?;
        Ok(self.record.position().outcome())
    }

    fn ask(&mut self, player: &mut dyn Player<G>) -> Result<G::Move, PlayerError> {
        self.seed = self.seed.wrapping_add(1);
        player.choose(&Turn::new(&self.record, self.seed, &self.stop))
    }

    /// Takes commands until the board changes. Says whether the person is still there.
    fn take_turn(&mut self) -> anyhow::Result<bool> {
        self.show_board()?;
        loop {
            write!(io::stderr(), "> ")?;
            let Some(line) = self.next_line() else { return Ok(false) };
            match line.trim().to_lowercase().as_str() {
                "" => {}
                "quit" | "exit" | "q" => return Ok(false),
                "help" | "?" => self.say(HELP)?,
                "moves" => self.say(strings(self.record.moves()).join(" "))?,
                "hint" => {
                    let mv = self.ask(G::player(&ADVISER.parse()?)?.as_mut())?;
                    self.say(format_args!("hint: {mv}"))?;
                }
                "undo" | "u" if self.undo() => return Ok(true),
                "undo" | "u" => self.say("You have no move to undo.")?,
                text => match self.try_move(text) {
                    Ok(()) => return Ok(true),
                    Err(fault) => self.say(fault)?,
                },
            }
        }
    }

    /// `None` at the end of the input, and at Ctrl-C.
    fn next_line(&self) -> Option<String> {
        while !self.stop.is_raised() {
            match self.lines.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
        None
    }

    fn try_move(&mut self, text: &str) -> anyhow::Result<()> {
        let mv = self.record.start().parse_move(text)?;
        self.record.try_play(mv)?;
        self.own_moves.push(self.record.moves().len() - 1);
        Ok(())
    }

    /// Takes back the person's last move and all that followed it, if there is one.
    fn undo(&mut self) -> bool {
        let Some(length) = self.own_moves.pop() else { return false };
        while self.record.moves().len() > length {
            self.record.undo();
        }
        true
    }
}
