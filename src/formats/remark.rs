//! The comment with which our own move lists describe each game.
//!
//! ```text
//! h8i9 # renju Gomoku on 15x15 | event: Club night | date: 2024-05-01 | Ann v Lee%2C Bo: black wins
//! ```
//!
//! A comment that has only the last field is read too, and its names are not encoded.

use super::{Stated, Transcript, escape};
use crate::game::{Color, Game, Outcome};

#[derive(Default)]
pub(super) struct Remark {
    /// Black, white, the event and the date.
    pub texts: [Option<String>; 4],
    pub round: Option<String>,
    pub outcome: Option<Outcome>,
    pub stated: Stated,
}

fn spell(outcome: Option<Outcome>) -> String {
    outcome.map_or("unfinished".into(), |outcome| outcome.to_string())
}

pub(super) fn write<G: Game>(game: &Transcript<G>) -> String {
    // Only the `v` between the players may stand alone.
    let player = |name| {
        let name = escape::encode(name);
        name.split(' ').map(|word| if word == "v" { "%76" } else { word }).collect::<Vec<_>>().join(" ")
    };
    let mut text = Stated::of(game.record.start()).to_string();
    for (label, value) in [("event", &game.event), ("round", &game.round), ("date", &game.date)] {
        if value.is_some() {
            text += &format!(" | {label}: {}", escape::encode(value));
        }
    }
    format!("{text} | {} v {}: {}", player(&game.black), player(&game.white), spell(game.outcome))
}

/// `None` for any other comment.
pub(super) fn parse(comment: &str) -> Option<Remark> {
    let comment = comment.replace(char::is_whitespace, " ");
    // A spreadsheet may have put the line in quotes, and empty cells after it.
    let comment = comment.trim_end_matches([',', ';', '"', ' ']);
    let fields: Vec<_> = comment.trim_start().split(" | ").collect();
    let Some(stated) = Stated::parse(fields[0]) else {
        return parse_players(comment, |name| escape::known(name).map(Into::into));
    };
    // Someone may have added a note of their own at the end.
    let players =
        (1..fields.len()).rev().find_map(|at| Some((at, parse_players(fields[at], escape::decode)?)));
    let (end, mut remark) = players.unwrap_or((fields.len(), Remark::default()));
    remark.stated = stated;
    for field in &fields[1..end] {
        match field.split_once(':') {
            Some(("event", event)) => remark.texts[2] = escape::decode(event),
            Some(("round", round)) => remark.round = escape::decode(round),
            Some(("date", date)) => remark.texts[3] = escape::decode(date),
            _ => {}
        }
    }
    Some(remark)
}

/// Reads `Ann v Bob: draw`, and ignores any words after it.
fn parse_players(text: &str, name: fn(&str) -> Option<String>) -> Option<Remark> {
    let outcomes =
        [None, Some(Outcome::Win(Color::Black)), Some(Outcome::Win(Color::White)), Some(Outcome::Draw)];
    let lower = text.to_ascii_lowercase();
    let place = |outcome| {
        let ending = format!(": {}", spell(outcome));
        let at = lower.rfind(&ending)?;
        (!lower[at + ending.len()..].starts_with(char::is_alphanumeric)).then_some((at, outcome))
    };
    let (end, outcome) = outcomes.into_iter().filter_map(place).max_by_key(|&(at, _)| at)?;
    let (black, white) = text[..end].split_once(" v ")?;
    Some(Remark { texts: [name(black), name(white), None, None], outcome, ..Remark::default() })
}
