//! The route for files and pastes: `read`.

use std::io;
use std::path::Path;

use crate::arena::Playable;
use crate::formats::{LeftOut, ReadError, Source, Stated, Transcript, flat, wthor};
use crate::game::{Record, Tree};
use crate::gomoku::{self, Rule};
use crate::library::Kind;
use crate::othello;
use crate::search::Stop;
use anyhow::{Context, anyhow};
use axum::Json;
use axum::extract::State;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use super::Shared;
use super::refusal::Answer;
use super::request::{Chosen, MAX_FILE_BYTES, Upload};

/// Reading ends after this many games, or faults.
const MAX_GAMES: usize = 20_000;
const MAX_FAULTS: usize = 100;
/// It also ends after this much of names, events and dates. A RIF file gives a name once for any number of games.
const MAX_NAME_BYTES: usize = 8 << 20;
/// The most moves in a tree. Reading also ends once the trees so far have more nodes than this.
pub const MAX_TREE_MOVES: usize = 100_000;

/// The players of a game that is saved.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Names {
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
}

impl Names {
    pub fn of<G: crate::game::Game>(self, record: Record<G>) -> Transcript<G> {
        let mut game = Transcript::new(record);
        Names { black: game.black, white: game.white, event: game.event, date: game.date } = self;
        game
    }
}

/// The text of a file, decoded as its byte-order mark says.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    io::read_to_string(DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes))
}

pub async fn read<G: Playable>(
    State(server): Shared,
    Chosen { start, format, trees, name_bytes }: Chosen<G>,
    Upload(bytes): Upload<MAX_FILE_BYTES>,
) -> Answer<Json<Found>> {
    let work = server.searches.answer(move |stop| {
        // The path only tells the format. Nothing is looked for on the disk.
        let path = Path::new("game").with_extension(&format);
        let (bytes, names) = split_names(&bytes, name_bytes)?;
        let found =
            File { path: &path, bytes, names, is_paste: format.is_empty(), trees, stop }.read(&start)?;
        if found.games.is_empty() {
            Err(anyhow!(
                "{}",
                found.faults.first().map_or("the file holds no position or game", String::as_str)
            ))?;
        }
        Ok(Json(found))
    });
    work.await
}

/// The file of games, and the names in WTHOR's two files after it.
fn split_names(body: &[u8], [players, events]: [usize; 2]) -> anyhow::Result<(&[u8], wthor::Names)> {
    let games = body.len().checked_sub(players.saturating_add(events));
    let (games, names) = body.split_at(
        games.context("players_bytes and events_bytes add up to more than the length of the body")?,
    );
    let (players, events) = names.split_at(players);
    Ok((games, wthor::Names::read(players, events)?))
}

struct File<'a> {
    path: &'a Path,
    bytes: &'a [u8],
    names: wthor::Names,
    is_paste: bool,
    trees: bool,
    stop: Stop,
}

impl File<'_> {
    fn source(&self) -> io::Result<Source<'_>> {
        let source =
            if self.is_paste { Source::pasted(self.bytes) } else { Source::new(self.path, self.bytes) };
        Ok(source?.with_wthor_names(self.names.clone()).with_most_moves(MAX_TREE_MOVES))
    }

    /// The games of the kind that was asked for or, if there are none, of the kind that the file states or fits.
    fn read<G: Playable>(&self, start: &G) -> anyhow::Result<Found> {
        let found = self.games(start)?;
        if !found.games.is_empty() {
            return Ok(found);
        }
        let asked = Stated::of(start);
        match self.source()?.stated() {
            Stated::Othello if asked != Stated::Othello => self.games(&othello::Position::START),
            stated @ Stated::Gomoku { rule, size } if !stated.agrees_with(asked) => {
                let (asked_rule, asked_size) = asked.rule_and_size();
                self.games(&gomoku::Position::new(rule.unwrap_or(asked_rule), size.unwrap_or(asked_size))?)
            }
            Stated::Nothing => {
                let other = if asked == Stated::Othello {
                    self.games(&gomoku::Position::new(Rule::Freestyle, 15)?)?
                } else {
                    self.games(&othello::Position::START)?
                };
                let fits = other.faults.is_empty() && !other.games.is_empty();
                let is_slip = asked == Stated::Othello && other.games.iter().any(Described::may_be_othello);
                Ok(if fits && !is_slip { other } else { found })
            }
            _ => Ok(found),
        }
    }

    fn games<G: Playable>(&self, start: &G) -> anyhow::Result<Found> {
        if self.trees {
            let mut reading = start.read_trees(self.source()?);
            let found = self.collect(start.kind(), &mut reading, Described::tree);
            Ok(Found { left_out: reading.left_out(), ..found })
        } else {
            let mut reading = start.read(self.source()?);
            let found = self.collect(start.kind(), &mut reading, Described::game);
            Ok(Found { left_out: reading.left_out(), ..found })
        }
    }

    fn collect<T>(
        &self,
        kind: Kind,
        entries: impl Iterator<Item = Result<(usize, T), ReadError>>,
        describe: impl Fn(T) -> Described,
    ) -> Found {
        let rule = kind.rule().map(|rule| rule.to_string());
        let (games, faults, more, left_out) = Default::default();
        let mut found = Found { game: kind.game(), rule, size: kind.size(), games, faults, more, left_out };
        let mut title = None;
        let mut name_bytes = 0;
        let mut nodes = 0;
        for entry in entries {
            found.more = found.games.len() == MAX_GAMES
                || found.faults.len() == MAX_FAULTS
                || name_bytes > MAX_NAME_BYTES
                || nodes > MAX_TREE_MOVES;
            match entry {
                _ if found.more || self.stop.is_raised() => break,
                Ok((_, game)) => {
                    let game = describe(game);
                    let names = [&game.black, &game.white, &game.event, &game.date];
                    name_bytes += names.into_iter().flatten().map(String::len).sum::<usize>();
                    nodes += game.nodes.len();
                    found.games.push(game);
                }
                Err(prose @ ReadError::Title(..)) => _ = title.get_or_insert(prose.to_string()),
                Err(fault) => found.faults.push(fault.to_string()),
            }
        }
        // Prose is a title only if a game follows it.
        found.faults.splice(..0, title.filter(|_| found.games.is_empty()));
        found
    }
}

#[derive(Serialize)]
pub struct Found {
    game: &'static str,
    rule: Option<String>,
    size: u8,
    games: Vec<Described>,
    faults: Vec<String>,
    /// Whether reading ended at a limit.
    more: bool,
    left_out: LeftOut,
}

#[derive(Serialize)]
struct Described {
    position: String,
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
    result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<flat::Node>,
}

impl Described {
    fn game<G: Playable>(game: Transcript<G>) -> Described {
        let Transcript { record, black, white, event, date, outcome, .. } = game;
        let result = outcome.map(|outcome| outcome.to_string());
        Described {
            position: G::spell(&record),
            black,
            white,
            event,
            date,
            result,
            start: None,
            nodes: Vec::new(),
        }
    }

    fn tree<G: Playable>(tree: Tree<G>) -> Described {
        let mut described = Described::game(Transcript::from(&tree));
        if !tree.is_plain() {
            described.result = tree.info.outcome.map(|outcome| outcome.to_string());
            described.start = Some(G::spell(&Record::new(tree.start().clone())));
            described.nodes = flat::nodes(&tree);
        }
        described
    }

    /// Whether this game of Gomoku is as likely one of Othello with a slip, which nearly always makes one of Gomoku:
    /// it keeps to Othello's board, and does not open at the centre of its own.
    fn may_be_othello(&self) -> bool {
        let Ok(record) = gomoku::parse_record(&self.position, Rule::Freestyle, 15) else { return false };
        let is_square = |point: &gomoku::Point| point.column() < 8 && point.row() < 8;
        !self.position.starts_with("h8") && record.moves().iter().all(is_square)
            || self
                .position
                .get(..2)
                .is_some_and(|first| othello::Position::START.parse_record(first).is_ok())
    }
}
