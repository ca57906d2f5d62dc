//! Reading the manager's commands.

use std::io::{self, BufRead};

use crate::gomoku::soosorv::MOST_OFFERS;
use crate::gomoku::{Point, Position};
use crate::storage::LineReader;

/// The most bytes in a line.
const LONGEST_LINE: usize = 4096;
/// The most lines between `BOARD` and `DONE`.
const MOST_STONES: usize = (Position::MAX_SIZE as usize).pow(2);
/// The most characters of a wrong line that an answer repeats.
const LONGEST_QUOTE: usize = 40;

/// A column from the left and a row from the top, not yet checked against the board.
pub type Place = [i64; 2];

pub enum Command {
    Start {
        width: i64,
        height: i64,
        /// Whether `START` itself gave both.
        both_sides: bool,
    },
    Restart,
    Begin,
    Turn(Place),
    Play(Place),
    TakeBack(Place),
    /// Each stone has its place and its owner: 1 for the brain, and 2 for its opponent.
    Board {
        stones: Vec<[i64; 3]>,
        then_move: bool,
    },
    Swap2(Vec<Place>),
    Info {
        key: String,
        value: String,
    },
    About,
    ClearHash,
    ShowForbidden,
    ShowInfo,
    BestMoves(i64),
    /// Lay a stone, and perhaps the reply, after which the mover's score should be near `target`.
    Balance {
        with_reply: bool,
        target: i64,
    },
    /// Rule these points out of the brain's moves.
    Block(Vec<Place>),
    Unblock(Vec<Place>),
    UnblockAll,
    /// A step of Yixin-Board's Swap2, with so many stones on the board.
    Swap2Step(usize),
    Soosorv(Soosorv, Vec<Place>),
    /// What Yixin-Board sends unasked, and needs no answer to.
    Ignored,
    /// What a person at Yixin-Board has asked for in vain, and why.
    Declined(&'static str),
    Stop,
    End,
    /// A known command that is badly formed, and why.
    Bad(String),
    Unknown(String),
}

impl Command {
    /// Whether the manager now waits for a move.
    pub fn asks_for_a_move(&self) -> bool {
        use Command::*;
        matches!(self, Begin | Turn(_) | Board { then_move: true, .. } | BestMoves(_) | Balance { .. })
    }
}

/// What the brain is to do under Soosõrv. A number is that of the fifth moves.
#[derive(Clone, Copy)]
pub enum Soosorv {
    LayThree,
    SwapAfterThree,
    PlayFourth,
    SwapAfterFour(usize),
    Offer(usize),
    KeepOffer,
}

/// The commands in a stream of lines.
pub struct Commands<R> {
    lines: LineReader<R>,
    /// What was read too early, and is the next line.
    held: Option<String>,
}

/// A line in lower case, or why it is refused.
type Line = Result<String, String>;

impl<R: BufRead> Commands<R> {
    pub fn new(input: R) -> Self {
        // One more byte tells a line that was cut from one that just fits.
        Self { lines: LineReader::cutting(input, LONGEST_LINE + 1), held: None }
    }

    /// The next line that is not blank.
    fn line(&mut self) -> io::Result<Option<Line>> {
        if let Some(held) = self.held.take() {
            return Ok(Some(Ok(held)));
        }
        while let Some(line) = self.lines.next().transpose()? {
            if line.len() > LONGEST_LINE {
                return Ok(Some(Err(format!("a line is longer than {LONGEST_LINE} bytes"))));
            }
            let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            if !line.is_empty() {
                return Ok(Some(Ok(line.to_lowercase())));
            }
        }
        Ok(None)
    }

    /// The lines of `N` numbers up to `DONE`. All are read even after a bad one, so that it gets one answer.
    fn stones<const N: usize>(&mut self) -> io::Result<Result<Vec<[i64; N]>, String>> {
        let mut stones = Ok(Vec::new());
        while let Some(line) = self.line()? {
            match (line, &mut stones) {
                (Ok(line), _) if line == "done" => return Ok(stones),
                (Ok(line), _) if line == "end" => {
                    self.held = Some(line);
                    break;
                }
                (_, Err(_)) => {}
                (_, Ok(read)) if read.len() == MOST_STONES => {
                    stones = Err(format!("more than {MOST_STONES} stones"))
                }
                (line, Ok(read)) => match line.and_then(|line| numbers(&line)) {
                    Ok(stone) => read.push(stone),
                    Err(why) => stones = Err(format!("stone {}: {why}", read.len() + 1)),
                },
            }
        }
        Ok(Err("the list of stones ends without DONE".into()))
    }

    fn command(&mut self, line: &str) -> io::Result<Result<Command, String>> {
        let (name, rest) = first_word(line);
        Ok(match name {
            "start" => match numbers(rest) {
                Ok([width, height]) => Ok(Command::Start { width, height, both_sides: true }),
                Err(_) => numbers(rest).map(|[size]| Command::Start {
                    width: size,
                    height: size,
                    both_sides: false,
                }),
            },
            "rectstart" => {
                numbers(rest).map(|[width, height]| Command::Start { width, height, both_sides: false })
            }
            "restart" => Ok(Command::Restart),
            "begin" => Ok(Command::Begin),
            "turn" => numbers(rest).map(Command::Turn),
            "play" => numbers(rest).map(Command::Play),
            "takeback" => numbers(rest).map(Command::TakeBack),
            "board" | "yxboard" => {
                self.stones()?.map(|stones| Command::Board { stones, then_move: name == "board" })
            }
            "swap2board" => self.stones()?.map(Command::Swap2),
            "info" => {
                let (key, value) = first_word(rest);
                Ok(Command::Info { key: key.into(), value: value.into() })
            }
            "about" => Ok(Command::About),
            "yxstop" | "stop" => Ok(Command::Stop),
            "end" => Ok(Command::End),
            _ => self.yixin_command(name, rest)?,
        })
    }

    /// The rest of what either Yixin-Board sends. A command that is not carried out is still read to its end.
    fn yixin_command(&mut self, name: &str, rest: &str) -> io::Result<Result<Command, String>> {
        const NO_DATABASE: Command = Command::Declined("Dawnstone has no Yixin database");
        let balance = |with_reply| numbers(rest).map(|[target]| Command::Balance { with_reply, target });
        Ok(match name {
            "yxhashclear" => Ok(Command::ClearHash),
            "yxshowforbid" => Ok(Command::ShowForbidden),
            "yxshowinfo" => Ok(Command::ShowInfo),
            "yxnbest" => numbers(rest).map(|[count]| Command::BestMoves(count)),
            "yxsearchdefend" => Ok(Command::BestMoves(MOST_STONES as i64)),
            "yxbalanceone" => balance(false),
            "yxbalancetwo" => balance(true),
            "yxblock" => self.stones()?.map(Command::Block),
            "yxblockundo" => self.stones()?.map(Command::Unblock),
            "yxblockreset" => Ok(Command::UnblockAll),
            "yxswap2step1" => Ok(Command::Swap2Step(0)),
            "yxswap2step2" => Ok(Command::Swap2Step(3)),
            "yxswap2step3" => Ok(Command::Swap2Step(5)),
            "yxsoosorvstep1" => Ok(Command::Soosorv(Soosorv::LayThree, Vec::new())),
            "yxsoosorvstep2" => self.soosorv(Ok(Soosorv::SwapAfterThree))?,
            "yxsoosorvstep3" => self.soosorv(Ok(Soosorv::PlayFourth))?,
            "yxsoosorvstep4" => self.soosorv(offers(rest).map(Soosorv::SwapAfterFour))?,
            "yxsoosorvstep5" => self.soosorv(offers(rest).map(Soosorv::Offer))?,
            "yxsoosorvstep6" => self.soosorv(Ok(Soosorv::KeepOffer))?,

            "yxresign" | "yxblockpathreset" => Ok(Command::Ignored),
            "yxquerydatabaseall" | "yxquerydatabaseallt" | "yxquerydatabasetext" => {
                self.after_points(Command::Ignored)?
            }
            "yxsavedatabase" | "yxdbcheck" | "yxdbfix" => Ok(NO_DATABASE),
            "yxquerydatabaseone"
            | "yxeditlabeldatabase"
            | "yxedittvddatabase"
            | "yxdeletedatabaseone"
            | "yxdeletedatabaseall"
            | "yxsetbestmovedatabase"
            | "yxclearbestmovedatabase" => self.after_points(NO_DATABASE)?,
            "yxedittextdatabase" => {
                self.skip_quoted(rest)?;
                self.after_points(NO_DATABASE)?
            }
            "yxsetdatabase" | "yxdbtopos" | "yxdbtotxt" | "yxdbtotxtall" | "yxtxttodb" | "yxlibtodb"
            | "yxdbtolib" | "yxdbmerge" | "yxdbsplit" => self.after_path(rest, NO_DATABASE)?,
            "yxhashdump" | "yxhashload" => {
                self.after_path(rest, Command::Declined("Dawnstone cannot save or load its hash table"))?
            }
            "yxblockpath" | "yxblockpathundo" => {
                self.after_points(Command::Declined("Dawnstone can block points, but not paths"))?
            }
            "yxforbid" => Ok(Command::Declined("Dawnstone cannot forbid extra points")),
            "yxshowhashusage" | "yxprintfeature" => {
                Ok(Command::Declined("Dawnstone does not provide this report"))
            }
            "yxdraw" => Ok(Command::Declined("Dawnstone declines, and plays on")),
            _ => Ok(Command::Unknown(quote(name))),
        })
    }

    fn soosorv(&mut self, step: Result<Soosorv, String>) -> io::Result<Result<Command, String>> {
        Ok(self.stones()?.and_then(|places| Ok(Command::Soosorv(step?, places))))
    }

    /// `command`, once the points up to `DONE` have been passed over.
    fn after_points(&mut self, command: Command) -> io::Result<Result<Command, String>> {
        Ok(self.stones::<2>()?.map(|_| command))
    }

    /// `command`, once its file has been passed over. That is the next line, unless it is the `rest` of this one.
    fn after_path(&mut self, rest: &str, command: Command) -> io::Result<Result<Command, String>> {
        if rest.is_empty() {
            self.line()?;
        }
        Ok(Ok(command))
    }

    /// Passes over a text in quotes, which may have backslash escapes and many lines. The first point follows the
    /// closing quote on the same line.
    fn skip_quoted(&mut self, text: &str) -> io::Result<()> {
        let mut line = text.strip_prefix('"').map(str::to_owned);
        while let Some(text) = line {
            let mut escaped = false;
            for (index, c) in text.char_indices() {
                if c == '"' && !escaped {
                    self.held = Some(text[index + 1..].trim().to_owned()).filter(|rest| !rest.is_empty());
                    return Ok(());
                }
                escaped = c == '\\' && !escaped;
            }
            line = self.line()?.and_then(Result::ok);
        }
        Ok(())
    }
}

impl<R: BufRead> Iterator for Commands<R> {
    type Item = io::Result<Command>;

    fn next(&mut self) -> Option<io::Result<Command>> {
        let command = self.line().transpose()?.and_then(|line| match line {
            Ok(line) => self.command(&line),
            Err(why) => Ok(Err(why)),
        });
        Some(command.map(|command| command.unwrap_or_else(Command::Bad)))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Exactly `N` whole numbers, between commas or spaces.
fn numbers<const N: usize>(text: &str) -> Result<[i64; N], String> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let numbers = words.map(str::parse).collect::<Result<Vec<i64>, _>>().ok();
    let expected = ["a number", "x,y", "x,y,owner"][N - 1];
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {expected}, not {}", quote(text)))
}

/// A point as both sides write it: `x,y`, from the top left of a board of this `size`.
pub fn spell_point(point: Point, size: u8) -> String {
    let (x, y) = point.to_top_left(size);
    format!("{x},{y}")
}

pub fn parse_point(text: &str, size: u8) -> Option<Point> {
    let [x, y] = numbers(text).ok()?;
    Point::from_top_left(x, y, size)
}

/// A number of fifth moves.
fn offers(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=MOST_OFFERS).contains(count));
    count.ok_or_else(|| format!("expected 1 to {MOST_OFFERS} fifth moves, not {}", quote(text)))
}

pub fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(LONGEST_QUOTE).collect::<String>())
}
