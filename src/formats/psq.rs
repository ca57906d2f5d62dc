//! Gomoku games in PSQ, the format of Piskvork and of the Gomocup archives.
//!
//! ```text
//! Piskvorky 15x15, 11:11, 0      the last number is the player who began, 0 or 1
//! 8,8,0          x, y and milliseconds, from 1 at the top left; black first
//! …
//! one.zip        the two players, if they are engines in a tournament
//! other.zip
//! 0              how the game ended: 15 is on time
//! 2,Standard     which of the two won, or 0 for a draw; and the league
//! ```
//!
//! Piskvork writes all but the last line. Gomocup's archives have -1 before that line, and their header does not say
//! who began. We write all of it, with names in percent-encoding.

use std::io::Read;

use super::left_out::Intake;
use super::lines::numbered;
use super::stated::{board_size, named_rule};
use super::{ReadError, Stated, Transcript, WriteError, escape};
use crate::game::{Color, Game, Outcome, Record};
use crate::gomoku::{Point, Position, Rule};

const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// Piskvork's code for a loss on time.
const TIMEOUT: &str = "15";
/// What Gomocup's archives have in place of such a code.
const ARCHIVED: &str = "-1";
/// A full board of the largest size, and more than any footer.
const MOST_LINES: usize = 1000;

/// Each game, with the number of its first line. They are played from `start`, whose size they must have,
/// and whose rule, if their league names one.
///
/// A last move that is repeated is left out, and forfeits the game. One that is off the board is left out
/// too, but decides nothing: Piskvork passes it on, and in real games it is the other engine that fails.
pub fn read(
    file: impl Read,
    start: Position,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    games(file, start, Intake::default())
}

pub(super) fn games(
    file: impl Read,
    start: Position,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    split(file).map(move |text| {
        let (line, text) = text?;
        text.stated.check(Stated::of(&start), "line", line)?;
        Ok((line, text.play(&start, &intake).map_err(|fault| ReadError::Entry(line, fault))?))
    })
}

/// The size and any rule of the first game.
pub(super) fn stated(file: impl Read) -> Stated {
    let first = split(file).take(2).flatten().next();
    first.map_or(Stated::Gomoku { rule: None, size: None }, |(_, text)| text.stated)
}

fn is_header(line: &str) -> bool {
    line.trim_start_matches([' ', '"']).get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky"))
}

/// Each game's line and text.
fn split(file: impl Read) -> impl Iterator<Item = Result<(usize, Text), ReadError>> {
    const EXPECTED: &str = "expected a line such as Piskvorky 15x15";
    let mut lines = numbered(file).peekable();
    std::iter::from_fn(move || {
        let (number, header) = match lines.next()? {
            Ok(line) => line,
            Err(error) => return Some(Err(error)),
        };
        let mut body = Vec::new();
        while let Some(Ok((_, line))) =
            lines.next_if(|next| next.as_ref().is_ok_and(|(_, line)| !is_header(line)))
        {
            if body.len() < MOST_LINES {
                body.push(line);
            }
        }
        Some(match is_header(&header) {
            true => Text::parse(&header, &body)
                .map(|text| (number, text))
                .map_err(|fault| ReadError::Entry(number, fault)),
            false if body.iter().all(|line| place(line).is_none()) => {
                Err(ReadError::Title(number, EXPECTED.into()))
            }
            false => Err(ReadError::entry(number, EXPECTED)),
        })
    })
}

/// The rule of one of Gomocup's leagues, such as `Standard2`.
fn rule_of(league: &str) -> Result<Option<Rule>, String> {
    match league.trim().trim_end_matches(|c: char| c.is_ascii_digit() || c == '_' || c == '-') {
        name if name.eq_ignore_ascii_case("fastgame") => Ok(Some(Rule::Freestyle)),
        name if name.eq_ignore_ascii_case("caro") => named_rule(name),
        name => Ok(name.parse().ok()),
    }
}

/// A move's column and row, from 0.
fn place(line: &str) -> Option<(i64, i64)> {
    let fields = line.trim_end_matches(SEPARATORS).split(SEPARATORS);
    match fields.map(|field| field.trim().parse()).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y)] | [Ok(x), Ok(y), Ok(_)] => Some((i64::saturating_sub(x, 1), y.saturating_sub(1))),
        _ => None,
    }
}

/// One game, taken apart.
struct Text {
    stated: Stated,
    places: Vec<(i64, i64)>,
    /// The two players, if they are named.
    names: [Option<String>; 2],
    /// Which of them began, if the header tells.
    first: Option<usize>,
    is_timeout: bool,
    /// Which of them won, from 1, or 0 for a draw.
    winner: Option<usize>,
    league: Option<String>,
}

impl Text {
    fn parse(header: &str, body: &[String]) -> Result<Text, String> {
        let header: Vec<_> =
            header.split([' ', ',', ';', '\t', '"']).filter(|word| !word.is_empty()).collect();
        let size = board_size(header.get(1).unwrap_or(&"not given"))?;
        let places: Vec<_> = body.iter().map_while(|line| place(line)).collect();
        let footer: Vec<_> =
            body[places.len()..].iter().map(|line| line.trim_end_matches(SEPARATORS).trim()).collect();
        if footer.iter().any(|line| place(line).is_some()) {
            return Err(format!("move {}: expected x,y,milliseconds", places.len() + 1));
        }
        let (names, code, verdict) = match footer[..] {
            [] => (["", ""], "", None),
            [code] if code.parse::<i32>().is_ok() => (["", ""], code, None),
            [_] => return Err(format!("move {}: expected x,y,milliseconds", places.len() + 1)),
            [one, other] => ([one, other], "", None),
            [one, other, code] => ([one, other], code, None),
            [one, other, code, verdict, ..] => ([one, other], code, Some(verdict)),
        };
        if names[0].starts_with(|c: char| c.is_ascii_digit()) && names[0].contains(',') {
            return Err(format!("move {}: expected x,y,milliseconds", places.len() + 1));
        }
        let (winner, league) =
            verdict.map_or(("", ""), |line| line.split_once(SEPARATORS).unwrap_or((line, "")));
        let is_archived = code == ARCHIVED;
        let name = |text: &str| match verdict {
            Some(_) if !is_archived => escape::decode(text),
            // An apostrophe keeps a name from passing for something else.
            _ => escape::known(text).map(|name| name.strip_prefix('\'').unwrap_or(name).into()),
        };
        // No archive has an unknown winner, so such a game is one of ours.
        let header_tells = !is_archived || winner == "?";
        Ok(Text {
            stated: Stated::Gomoku { rule: rule_of(league)?, size: Some(size) },
            places,
            names: names.map(name),
            first: header_tells.then_some(usize::from(header.get(3) == Some(&"1"))),
            is_timeout: code == TIMEOUT,
            winner: winner.trim().parse().ok().filter(|&winner| winner <= 2),
            league: name(league),
        })
    }

    fn play(self, start: &Position, intake: &Intake) -> Result<Transcript<Position>, String> {
        let mut record = Record::new(start.clone());
        let mut is_forfeit = self.is_timeout;
        for (number, &(x, y)) in (1..).zip(&self.places) {
            let is_last = number == self.places.len();
            match Point::from_top_left(x, y, start.size()).map(|point| record.try_play(point)) {
                Some(Ok(())) => {}
                Some(Err(_)) if is_last => is_forfeit = true,
                None if is_last => {}
                Some(Err(fault)) => return Err(format!("move {number}: {fault}")),
                None => return Err(format!("move {number}: {},{} is off the board", x + 1, y + 1)),
            }
        }
        let mut game = Transcript::new(record);
        let shown = game.outcome.or(is_forfeit.then_some(Outcome::Win(!game.record.position().turn())));

        // In an archive, which engine had which colour can only be told from which of them won.
        let black = self.first.or(match (self.winner, shown) {
            (Some(winner @ 1..), Some(Outcome::Win(Color::Black))) => Some(winner - 1),
            (Some(winner @ 1..), Some(Outcome::Win(Color::White))) => Some(2 - winner),
            _ => None,
        });
        let declared = match (self.winner, black) {
            (Some(0), _) => Some(Outcome::Draw),
            (Some(winner), Some(black)) if winner - 1 == black => Some(Outcome::Win(Color::Black)),
            (Some(_), Some(_)) => Some(Outcome::Win(Color::White)),
            _ => None,
        };
        intake.settle(&mut game, declared.or(shown));
        game.outcome = shown.or(game.outcome);
        match black {
            Some(black) => {
                [game.black, game.white] = [black, 1 - black].map(|index| self.names[index].clone())
            }
            None => intake.left_out().names += self.names.iter().flatten().count() as u64,
        }
        game.event = self.league;
        Ok(game)
    }
}

/// One game from the empty board, as a whole file.
///
/// ```
/// use dawnstone::formats::{Transcript, psq};
/// use dawnstone::gomoku::{Rule, parse_record};
///
/// let file = psq::write(&Transcript::new(parse_record("h8i9", Rule::Freestyle, 15)?))?;
/// assert!(file.starts_with("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,0\r\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(game: &Transcript<Position>) -> Result<String, WriteError> {
    let start = super::empty_start(0, game, "PSQ")?;
    let size = start.size();
    let mut lines = vec![format!("Piskvorky {size}x{size}, 11:11, 0")];
    lines.extend(
        game.record
            .moves()
            .iter()
            .map(|point| point.to_top_left(size))
            .map(|(x, y)| format!("{},{},0", x + 1, y + 1)),
    );
    // A name must not pass for a header, nor the event for a move or for another rule's league.
    for name in [&game.black, &game.white].map(escape::encode) {
        lines.push(if is_header(&name) { escape::disguised(&name) } else { name });
    }
    lines.push("0".into());
    let mut league = if game.event.is_some() { escape::encode(&game.event) } else { String::new() };
    let names_other_rule = !rule_of(&league).is_ok_and(|rule| rule.is_none_or(|rule| rule == start.rule()));
    if names_other_rule || league.parse::<i64>().is_ok() {
        league = escape::disguised(&league);
    }
    let winner = game.outcome.map(|outcome| match outcome {
        Outcome::Win(color) => (color as u8 + 1).to_string(),
        Outcome::Draw => "0".into(),
    });
    lines.push(format!("{},{league}", winner.as_deref().unwrap_or("?")));
    Ok(lines.join("\r\n") + "\r\n")
}
