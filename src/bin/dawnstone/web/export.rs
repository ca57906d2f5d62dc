//! The route `write`: a game as a file to download, with what its format could not hold.

use anyhow::Context;
use axum::response::IntoResponse;
use dawnstone::game::{Color, Outcome};
use serde_json::{Map, Value, json};

use super::files::Names;
use super::refusal::Answer;
use super::request::{Asked, Chosen, Game};
use super::served::Served;
use super::work::quickly;

const LOSSES_HEADER: &str = "dawnstone-losses";
/// A game has two players and an event.
const NAMES: usize = 3;
/// A loss may quote a name, and clients take only short headers.
const LONGEST_LOSS: usize = 200;

pub async fn write<F: Served>(
    Chosen { front, format }: Chosen<F>,
    Asked(game): Asked<Game>,
) -> Answer<impl IntoResponse> {
    quickly(move || {
        let (record, mut keys): (_, Map<String, Value>) = game.read(&front)?;
        let result = keys.remove("result").filter(|result| !result.is_null());
        let result = result.map(parse_outcome).transpose()?;
        let names: Names = serde_json::from_value(keys.into())?;
        let mut game = names.of(record);
        game.outcome = game.outcome.or(result);

        let mut encoder = F::encoder(&format)?;
        let mut bytes = encoder.add(&game)?;
        let losses = encoder.losses().describe(NAMES);
        let losses: Vec<_> = losses.iter().map(|loss| format!("{loss:.LONGEST_LOSS$}")).collect();
        bytes.extend(encoder.finish());
        Ok(([(LOSSES_HEADER, to_ascii(&json!(losses)))], bytes))
    })
    .await
}

fn parse_outcome(text: Value) -> anyhow::Result<Outcome> {
    let outcomes = [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];
    let outcome = outcomes.into_iter().find(|outcome| text == outcome.to_string());
    outcome.with_context(|| format!("result is {text}: expected black wins, white wins or draw"))
}

/// The JSON with an escape for each character that a header cannot hold.
fn to_ascii(json: &Value) -> String {
    let mut ascii = String::new();
    for unit in json.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => ascii.push(byte.into()),
            _ => ascii += &format!("\\u{unit:04x}"),
        }
    }
    ascii
}
