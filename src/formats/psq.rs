//! Gomoku games in PSQ, the format of Piskvork and of the Gomocup archives.
//!
//! ```text
//! Piskvorky 15x15, 11:11, 0
//! 8,8,0          x, y and milliseconds, from 1 at the top left; black first
//! …
//! one.zip        the two engines, in no fixed order of colour
//! other.zip
//! -1
//! 2,Standard     which of the two won, or 0 for a draw; and the league
//! ```

use std::io::Read;

use super::lines::numbered;
use super::{ReadError, Transcript, WriteError};
use crate::game::{Color, Game, Outcome, Record};
use crate::gomoku::{Point, Position, Rule};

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
    let is_header =
        |line: &str| line.trim_start().get(..9).is_some_and(|word| word.eq_ignore_ascii_case("piskvorky"));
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
            body.extend((body.len() < MOST_LINES).then_some(line));
        }
        Some(match is_header(&header) {
            true => parse(&header, &body, &start)
                .map(|game| (number, game))
                .map_err(|fault| ReadError::Entry(number, fault)),
            false if body.is_empty() => {
                Err(ReadError::Title(number, "expected a line such as Piskvorky 15x15".into()))
            }
            false => Err(ReadError::entry(number, "expected a line such as Piskvorky 15x15")),
        })
    })
}

/// The rule of one of Gomocup's leagues, such as `Standard2`.
fn rule_of(league: &str) -> Option<Rule> {
    match league.trim().trim_end_matches(|c: char| c.is_ascii_digit()) {
        name if name.eq_ignore_ascii_case("fastgame") => Some(Rule::Freestyle),
        name => name.parse().ok(),
    }
}

/// A name, without the apostrophe that keeps it from passing for something else.
fn unguarded(name: &str) -> String {
    name.trim().strip_prefix('\'').unwrap_or(name.trim()).into()
}

fn parse(header: &str, body: &[String], start: &Position) -> Result<Transcript<Position>, String> {
    let (size, given) =
        (start.size(), header.split([' ', ',', ';', '\t']).filter(|word| !word.is_empty()).nth(1));
    if given.is_none_or(|given| !given.eq_ignore_ascii_case(&format!("{size}x{size}"))) {
        return Err(format!("the board is {:.12}: expected {size}x{size}", given.unwrap_or("not given")));
    }
    let place = |line: &String| match line
        .split([',', ';', '\t'])
        .map(|field| field.trim().parse())
        .collect::<Vec<_>>()[..]
    {
        [Ok(x), Ok(y)] | [Ok(x), Ok(y), Ok(_)] => Some((i64::saturating_sub(x, 1), y.saturating_sub(1))),
        _ => None,
    };
    let places: Vec<(i64, i64)> = body.iter().map_while(place).collect();
    let footer = &body[places.len()..];
    let league = footer.get(3).and_then(|line| line.split_once(','));
    if let Some(rule) = league.and_then(|(_, league)| rule_of(league)).filter(|&rule| rule != start.rule()) {
        return Err(format!("the league's rule is {rule}: expected {}", start.rule()));
    }
    let (mut record, mut forfeit) = (Record::new(start.clone()), None);
    for (number, &(x, y)) in (1..).zip(&places) {
        let (turn, last) = (record.position().turn(), number == places.len());
        match Point::from_top_left(x, y, size).map(|point| record.try_play(point)) {
            Some(Ok(())) => {}
            Some(Err(_)) if last => forfeit = Some(Outcome::Win(!turn)),
            None if last => {}
            Some(Err(fault)) => return Err(format!("move {number}: {fault}")),
            None => return Err(format!("move {number}: {},{} is off the board", x + 1, y + 1)),
        }
    }
    if footer.iter().any(|line| place(line).is_some()) {
        return Err(format!("move {}: expected x,y,milliseconds", places.len() + 1));
    }

    let mut game = Transcript::new(record);
    game.outcome = game.outcome.or(forfeit);
    if let [first, second, ..] = footer
        && let Some((winner, league)) = league
    {
        game.event = Some(unguarded(league)).filter(|league| !league.is_empty());
        // Which engine had which colour can only be told from which of them won.
        let names = match (winner.trim(), game.outcome) {
            ("1", Some(Outcome::Win(Color::Black))) | ("2", Some(Outcome::Win(Color::White))) => {
                Some([first, second])
            }
            ("2", Some(Outcome::Win(Color::Black))) | ("1", Some(Outcome::Win(Color::White))) => {
                Some([second, first])
            }
            _ => None,
        };
        [game.black, game.white] = [0, 1]
            .map(|side| Some(names?[side]).filter(|name| name.trim() != "?").map(|name| unguarded(name)));
        game.outcome = game.outcome.or((winner.trim() == "0").then_some(Outcome::Draw));
    }
    Ok(game)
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
    // A game that the side to move has lost off the board is written as a forfeit.
    let end = game.record.position();
    let forfeited = end.outcome().is_none() && game.outcome == Some(Outcome::Win(!end.turn()));
    lines.extend(lines[1..].last().filter(|_| forfeited).cloned());
    // A name must not pass for a move or a header, or start a formula in a spreadsheet.
    let text = |text: &str| text.replace(|c: char| c.is_control() || ",;".contains(c), " ").trim().to_owned();
    let name = |name: &Option<String>| match name.as_deref().map(text) {
        Some(name)
            if name.starts_with(char::is_alphanumeric) && !name.to_lowercase().starts_with("piskvorky") =>
        {
            name
        }
        Some(name) => format!("'{name}"),
        None => "?".into(),
    };
    lines.extend([name(&game.black), name(&game.white), "-1".into()]);
    let league = if game.event.is_some() { name(&game.event) } else { String::new() };
    let misleads = league.parse::<i64>().is_ok() || rule_of(&league).is_some_and(|rule| rule != start.rule());
    let league = if misleads { format!("'{league}") } else { league };
    let winner = game.outcome.map(|outcome| match outcome {
        Outcome::Win(color) => (color as u8 + 1).to_string(),
        Outcome::Draw => "0".into(),
    });
    lines.push(format!("{},{league}", winner.as_deref().unwrap_or("?")));
    Ok(lines.join("\r\n") + "\r\n")
}
