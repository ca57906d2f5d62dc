//! Renju games in the XML of the Renju International Federation's database.
//!
//! ```xml
//! <players><player id="1" name="…" surname="…"/></players>
//! <tournaments><tournament id="1" name="…" year="2020"/></tournaments>
//! <games><game tournament="1" black="1" white="2" bresult="0.5"><move>h8 h9 …</move></game></games>
//! ```

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Take};

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{ReadError, Transcript, WriteError};
use crate::game::{Color, Outcome};
use crate::gomoku::{Position, Rule, parse_record};

/// The longest tag or text.
const MOST_BYTES: u64 = 1 << 20;
const DEEPEST: usize = 100;
const SIZE: u8 = 15;

type Attributes = HashMap<String, String>;

/// Each game, with its number from 1. `start` must be Renju's 15×15 board.
pub fn read(
    file: impl Read,
    start: Position,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    let text =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(file);
    let xml = Reader::from_reader(BufReader::new(text).take(MOST_BYTES));
    let mut database = Some(Database { xml, depth: 0, players: HashMap::new(), events: HashMap::new() });
    let mut numbers = 1..;
    std::iter::from_fn(move || {
        let (mut open, number) = (database.take()?, numbers.next()?);
        if (start.rule(), start.size()) != (Rule::Renju, SIZE) {
            let expected = format!("{} on {1}x{1}", start.rule(), start.size());
            return Some(Err(ReadError::File(format!(
                "these games are renju on 15x15: expected {expected}"
            ))));
        }
        let game = match open.next_game() {
            Ok(game) => game?,
            Err(fault) => return Some(Err(ReadError::Game(number, format!("the XML is broken: {fault}")))),
        };
        let transcript = open.transcript(&game.0, &game.1);
        database = Some(open);
        Some(transcript.map(|game| (number, game)).map_err(|fault| ReadError::Game(number, fault)))
    })
}

struct Database<R> {
    xml: Reader<Take<R>>,
    depth: usize,
    players: HashMap<String, String>,
    /// Each tournament's name and date.
    events: HashMap<String, [Option<String>; 2]>,
}

impl<R: BufRead> Database<R> {
    /// The next game's attributes and moves. The lists before it are noted on the way.
    fn next_game(&mut self) -> Result<Option<(Attributes, String)>, Box<dyn std::error::Error>> {
        let (mut buffer, mut game, mut in_moves) = (Vec::new(), None::<(Attributes, String)>, false);
        loop {
            buffer.clear();
            self.xml.get_mut().set_limit(MOST_BYTES);
            let event = self.xml.read_event_into(&mut buffer);
            if self.xml.get_ref().limit() == 0
                || game.as_ref().is_some_and(|game| game.1.len() as u64 > MOST_BYTES)
            {
                return Err(format!("a tag or text is longer than the limit of {MOST_BYTES} bytes").into());
            }
            match event? {
                Event::Start(_) if self.depth == DEEPEST => {
                    return Err(format!("tags nest past the limit of {DEEPEST}").into());
                }
                Event::Start(tag) => {
                    (self.depth, in_moves) = (self.depth + 1, tag.name().0 == "move");
                    game = self.note(&tag)?.map(|attributes| (attributes, String::new())).or(game);
                }
                Event::Empty(tag) => {
                    if let Some(attributes) = self.note(&tag)? {
                        return Ok(Some((attributes, String::new())));
                    }
                }
                Event::Text(text) if in_moves => game.iter_mut().for_each(|(_, moves)| *moves += &text),
                Event::End(tag) => {
                    (self.depth, in_moves) = (self.depth.saturating_sub(1), false);
                    if tag.name().0 == "game" {
                        return Ok(game);
                    }
                }
                Event::Eof if self.depth > 0 => return Err("it ends with a tag still open".into()),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    /// Keeps a player or a tournament, and returns the attributes of a game.
    fn note(&mut self, tag: &BytesStart) -> Result<Option<Attributes>, quick_xml::Error> {
        let mut attributes = Attributes::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            attributes
                .insert(attribute.key.0.into(), attribute.normalized_value(XmlVersion::Implicit1_0)?.into());
        }
        let text = |key: &str| attributes.get(key).filter(|value| !value.is_empty()).cloned();
        match (tag.name().0, text("id")) {
            ("game", _) => return Ok(Some(attributes)),
            ("player", Some(id)) => {
                _ = self.players.insert(
                    id,
                    ["name", "surname"].map(text).into_iter().flatten().collect::<Vec<_>>().join(" "),
                )
            }
            ("tournament", Some(id)) => {
                _ = self.events.insert(id, [text("name"), text("start").or(text("year"))])
            }
            _ => {}
        }
        Ok(None)
    }

    fn transcript(&self, attributes: &Attributes, moves: &str) -> Result<Transcript<Position>, String> {
        let mut game =
            Transcript::new(parse_record(moves, Rule::Renju, SIZE).map_err(|fault| fault.to_string())?);
        [game.black, game.white] =
            ["black", "white"].map(|side| self.players.get(attributes.get(side)?).cloned());
        [game.event, game.date] =
            attributes.get("tournament").and_then(|id| self.events.get(id)).cloned().unwrap_or_default();
        game.outcome = game.outcome.or(match attributes.get("bresult").map(String::as_str) {
            Some("1") => Some(Outcome::Win(Color::Black)),
            Some("0") => Some(Outcome::Win(Color::White)),
            Some("0.5") => Some(Outcome::Draw),
            _ => None,
        });
        Ok(game)
    }
}

/// Games of Renju from the empty 15×15 board, as a whole file.
///
/// ```
/// use dawnstone::formats::{Transcript, rif};
/// use dawnstone::gomoku::{Rule, parse_record};
///
/// let file = rif::write(&[Transcript::new(parse_record("h8i9", Rule::Renju, 15)?)])?;
/// assert!(file.contains("<move>h8 i9</move>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write(games: &[Transcript<Position>]) -> Result<String, WriteError> {
    let mut builder = Builder::new();
    games.iter().enumerate().try_for_each(|(index, game)| builder.add(index, game))?;
    Ok(builder.finish())
}

pub(super) struct Builder {
    players: List,
    events: List,
    games: String,
}

impl Builder {
    pub fn new() -> Builder {
        Builder { players: List::new("player"), events: List::new("tournament"), games: String::new() }
    }

    pub fn add(&mut self, index: usize, game: &Transcript<Position>) -> Result<(), WriteError> {
        let start = super::empty_start(index, game, "RIF")?;
        if (start.rule(), start.size()) != (Rule::Renju, SIZE) {
            return Err(WriteError::new(index, "RIF holds only renju on 15x15"));
        }
        let result = game.outcome.map(|outcome| match outcome {
            Outcome::Win(Color::Black) => "1".into(),
            Outcome::Win(Color::White) => "0".into(),
            Outcome::Draw => "0.5".into(),
        });
        let event = attribute("name", &game.event) + &attribute("start", &game.date);
        let attributes = [
            attribute("tournament", &self.events.id(event)),
            attribute("black", &self.players.id(attribute("surname", &game.black))),
            attribute("white", &self.players.id(attribute("surname", &game.white))),
            attribute("bresult", &result),
        ];
        let moves: Vec<_> = game.record.moves().iter().map(ToString::to_string).collect();
        let (id, attributes, moves) = (index + 1, attributes.concat(), moves.join(" "));
        self.games += &format!("<game id=\"{id}\"{attributes}><move>{moves}</move></game>\n");
        Ok(())
    }

    pub fn finish(self) -> String {
        let (players, events, games) = (self.players.text, self.events.text, self.games);
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<database>\n<players>\n{players}</players>\n\
             <tournaments>\n{events}</tournaments>\n<games>\n{games}</games>\n</database>\n"
        )
    }
}

fn attribute(key: &str, value: &Option<String>) -> String {
    let written = |value: &String| format!(" {key}=\"{}\"", escape(value.replace(char::is_control, " ")));
    value.as_ref().map(written).unwrap_or_default()
}

/// Elements that games refer to by number.
struct List {
    tag: &'static str,
    ids: HashMap<String, usize>,
    text: String,
}

impl List {
    fn new(tag: &'static str) -> List {
        List { tag, ids: HashMap::new(), text: String::new() }
    }

    fn id(&mut self, attributes: String) -> Option<String> {
        let next = self.ids.len() + 1;
        let id = self.ids.entry(Some(attributes).filter(|text| !text.is_empty())?).or_insert_with_key(
            |attributes| {
                self.text += &format!("<{} id=\"{next}\"{attributes}/>\n", self.tag);
                next
            },
        );
        Some(id.to_string())
    }
}
