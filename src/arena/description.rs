//! A game as JSON, for a board that knows no rules.

use serde_json::{Value, json};

use super::Playable;
use crate::book::opening_name;
use crate::game::{Color, Record};
use crate::search::names;

/// All that a board shows of the last position of `record`.
pub(crate) fn describe<G: Playable>(record: &Record<G>) -> Value {
    let position = record.position();
    json!({
        "position": G::spell(record),
        "start": G::spell(&Record::new(record.start().clone())),
        "opening": opening_name(record),
        "moves": names(record.moves()),
        "black": names(&position.pieces(Color::Black)),
        "white": names(&position.pieces(Color::White)),
        "turn": position.turn().to_string(),
        "legal": names(&position.moves()),
        "forbidden": names(&position.forbidden()),
        "five": names(&position.five()),
        "result": position.outcome().map(|outcome| outcome.to_string()),
    })
}
