//! The route `write`: a game or a tree as a file to download, with what its format could not hold.

use crate::arena::Playable;
use crate::formats::{Export, flat};
use crate::game::{Color, Outcome, Tree, TreeError};
use anyhow::{Context, ensure};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::files::MAX_TREE_MOVES;
use super::refusal::Answer;
use super::request::{Chosen, MAX_FILE_BYTES, Upload, check_values, play};
use super::work::quickly;

/// Enough for the largest tree, with a note on every move.
const MAX_VALUES: usize = 8 * MAX_TREE_MOVES;
const LOSSES_HEADER: &str = "dawnstone-losses";
/// A game has two players and an event.
const NAMES: usize = 3;
/// A loss may quote a name, and clients take only short headers.
const LONGEST_LOSS: usize = 200;

/// It is parsed straight from the body, since a tree is many times larger as JSON values.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    position: String,
    moves: Vec<String>,
    nodes: Option<Vec<flat::Node>>,
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
    result: Option<String>,
}

impl Written {
    fn parse(body: &[u8]) -> anyhow::Result<Written> {
        check_values(body, MAX_VALUES)?;
        ensure!(
            body.is_empty() || body.trim_ascii_start().starts_with(b"{"),
            "the body is not a JSON object"
        );
        Ok(if body.is_empty() { Written::default() } else { serde_json::from_slice(body)? })
    }

    fn into_tree<G: Playable>(self, start: &G) -> anyhow::Result<Tree<G>> {
        let record = play(start, &self.position, &self.moves)?;
        let mut tree = match self.nodes {
            Some(nodes) => {
                ensure!(
                    record.moves().is_empty(),
                    "when nodes is given, position must be the starting board: expected no moves"
                );
                ensure!(nodes.len() <= MAX_TREE_MOVES + 1, TreeError::TooLarge(MAX_TREE_MOVES));
                flat::to_tree(record.start().clone(), nodes, |text| start.parse_move(text))?
            }
            None => Tree::from(&record),
        };
        let declared = self.result.as_deref().map(parse_outcome).transpose()?;
        // A study stays one, even if its main line ends the game.
        if declared.is_some() || tree.variation_count() == 0 {
            tree.info.outcome = tree.main_line().position().outcome().or(declared);
        }
        let info = &mut tree.info;
        [info.black, info.white, info.event, info.date] = [self.black, self.white, self.event, self.date];
        Ok(tree)
    }
}

pub async fn write<G: Playable>(
    Chosen { start, format, .. }: Chosen<G>,
    Upload(body): Upload<MAX_FILE_BYTES>,
) -> Answer<impl IntoResponse> {
    quickly(move || {
        let tree = Written::parse(&body)?.into_tree(&start)?;
        let mut export = Export::new(G::encoder(&format)?, Vec::new()).with_main_lines_only();
        export.add_tree(&tree)?;
        let losses = export.losses().describe(NAMES);
        let losses: Vec<_> = losses.iter().map(|loss| format!("{loss:.LONGEST_LOSS$}")).collect();
        let bytes = export.into_writer()?;
        Ok(([(LOSSES_HEADER, to_ascii(&json!(losses)))], bytes))
    })
    .await
}

fn parse_outcome(text: &str) -> anyhow::Result<Outcome> {
    let outcomes = [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw];
    let outcome = outcomes.into_iter().find(|outcome| text == outcome.to_string());
    outcome.with_context(|| format!("result is {text:.40?}: expected black wins, white wins or draw"))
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
