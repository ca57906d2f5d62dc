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
    for (label, value) in [("event", &game.event), ("date", &game.date)] {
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
    let mut fields = fields.into_iter();
    let (Some(stated), Some(players)) = (fields.next().and_then(Stated::parse), fields.next_back()) else {
        return parse_players(comment, |name| escape::known(name).map(Into::into));
    };
    let mut remark = Remark { stated, ..parse_players(players, escape::decode)? };
    for field in fields {
        match field.split_once(':') {
            Some(("event", event)) => remark.texts[2] = escape::decode(event),
            Some(("date", date)) => remark.texts[3] = escape::decode(date),
            _ => {}
        }
    }
    Some(remark)
}

fn parse_players(text: &str, name: fn(&str) -> Option<String>) -> Option<Remark> {
    let (players, ending) = text.rsplit_once(": ")?;
    let (black, white) = players.split_once(" v ")?;
    let outcomes =
        [None, Some(Outcome::Win(Color::Black)), Some(Outcome::Win(Color::White)), Some(Outcome::Draw)];
    let outcome = outcomes.into_iter().find(|&outcome| spell(outcome).eq_ignore_ascii_case(ending.trim()))?;
    Some(Remark { texts: [name(black), name(white), None, None], outcome, stated: Stated::Nothing })
}
