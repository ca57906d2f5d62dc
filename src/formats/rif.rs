//! Games in the XML of the Renju International Federation's database, at renju.net. Most are Renju, and those whose
//! rule is of category 2 are standard Gomoku.
//!
//! ```xml
//! <rules><rule id="1" name="RIF" category="1"/></rules>
//! <players><player id="1" name="…" surname="…"/></players>
//! <tournaments><tournament id="1" name="…" year="2020"/></tournaments>
//! <games><game tournament="1" rule="1" black="1" white="2" bresult="0.5"><move>h8 h9 …</move></game></games>
//! ```

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Read, Take};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::escape::escape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::left_out::Intake;
use super::{ReadError, Stated, Transcript, WriteError, known_date};
use crate::game::{Color, Outcome};
use crate::gomoku::{Position, Rule, parse_record};

/// The longest tag or text.
const MOST_BYTES: u64 = 1 << 20;
const DECLARATION_BYTES: u64 = 128;
const DEEPEST: usize = 100;
const SIZE: u8 = 15;

type Attributes = HashMap<String, String>;

/// Each game, with its number from 1. One of another rule or size than `start`'s is an error.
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
    let mut rest = Some(open(file, intake));
    (1..).map_while(move |number| {
        let mut database = match rest.take()? {
            Ok(database) => database,
            Err(error) => return Some(Err(error.into())),
        };
        let (attributes, moves) = match database.next_game() {
            Ok(game) => game?,
            Err(fault) => return Some(Err(ReadError::Game(number, format!("the XML is broken: {fault}")))),
        };
        let named = |fault| ReadError::Game(number, fault);
        let game = database.rule(&attributes).map_err(named).and_then(|rule| {
            kind(rule).check(Stated::of(&start), "game", number)?;
            Ok((number, database.transcript(&attributes, &moves, rule).map_err(named)?))
        });
        rest = Some(Ok(database));
        Some(game)
    })
}

fn kind(rule: Rule) -> Stated {
    Stated::Gomoku { rule: Some(rule), size: Some(SIZE) }
}

/// The rule of the first game.
pub(super) fn stated(file: impl Read) -> Stated {
    let first_rule = || {
        let mut database = open(file, Intake::default()).ok()?;
        let (attributes, _) = database.next_game().ok()??;
        database.rule(&attributes).ok()
    };
    first_rule().map_or(Stated::Nothing, kind)
}

/// The file, decoded as its byte-order mark or its declaration says.
fn open(mut file: impl Read, intake: Intake) -> std::io::Result<Database<impl BufRead>> {
    let mut head = Vec::new();
    file.by_ref().take(DECLARATION_BYTES).read_to_end(&mut head)?;
    let mut encoding = UTF_8;
    if let Ok(Event::Decl(declaration)) = Reader::from_str(&String::from_utf8_lossy(&head)).read_event()
        && let Some(Ok(label)) = declaration.encoding()
    {
        encoding = Encoding::for_label(label.as_bytes()).map_or(UTF_8, Encoding::output_encoding);
    }
    let file = Cursor::new(head).chain(file);
    let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(file);
    let xml = Reader::from_reader(BufReader::new(text).take(MOST_BYTES));
    Ok(Database {
        xml,
        depth: 0,
        rules: HashMap::new(),
        players: HashMap::new(),
        events: HashMap::new(),
        intake,
    })
}

struct Database<R> {
    xml: Reader<Take<R>>,
    depth: usize,
    /// Each rule, or its name if it is neither Renju nor Gomoku.
    rules: HashMap<String, Result<Rule, String>>,
    players: HashMap<String, String>,
    events: HashMap<String, Tournament>,
    intake: Intake,
}

struct Tournament {
    name: Option<String>,
    date: Option<String>,
    rule: Option<String>,
}

impl<R: BufRead> Database<R> {
    /// The next game's attributes and moves. The lists before it are noted on the way.
    fn next_game(&mut self) -> Result<Option<(Attributes, String)>, Box<dyn std::error::Error>> {
        let mut buffer = Vec::new();
        let mut game = None::<(Attributes, String)>;
        let mut in_moves = false;
        let mut has_comment = false;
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
                    return Err(format!("tags are nested deeper than the limit of {DEEPEST}").into());
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    in_moves = tag.name().0 == "move";
                    if let Some(attributes) = self.note(&tag)? {
                        game = Some((attributes, String::new()));
                    }
                }
                Event::Empty(tag) => {
                    if let Some(attributes) = self.note(&tag)? {
                        return Ok(Some((attributes, String::new())));
                    }
                }
                Event::Text(text) if in_moves => {
                    if let Some((_, moves)) = &mut game {
                        *moves += &text;
                    }
                }
                Event::Text(text) if game.is_some() && !text.trim().is_empty() => has_comment = true,
                Event::End(tag) => {
                    self.depth = self.depth.saturating_sub(1);
                    in_moves = false;
                    if tag.name().0 == "game" {
                        self.intake.left_out().comments += u64::from(has_comment);
                        return Ok(game);
                    }
                }
                Event::Eof if self.depth > 0 => return Err("it ends with a tag still open".into()),
                Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    /// Keeps a rule, a player or a tournament, and returns the attributes of a game.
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
                let date = |key| text(key).and_then(|date| known_date(&date));
                let month = date("month").map_or(String::new(), |month| format!("-{month:0>2}"));
                let date = date("start").or(date("year").map(|year| year + &month));
                self.events.insert(id, Tournament { name: text("name"), date, rule: text("rule") });
            }
            ("rule", Some(id)) => {
                let name = text("name").unwrap_or_default();
                let rule = match text("category").as_deref() {
                    Some("2") => Ok(Rule::Standard),
                    None if name.to_lowercase().contains("gomoku") => Ok(Rule::Standard),
                    Some("1") | None => Ok(Rule::Renju),
                    Some(_) => Err(name),
                };
                self.rules.insert(id, rule);
            }
            _ => {}
        }
        Ok(None)
    }

    fn tournament(&self, game: &Attributes) -> Option<&Tournament> {
        self.events.get(game.get("tournament")?)
    }

    /// A game's own rule, or else its tournament's, or else Renju.
    fn rule(&self, game: &Attributes) -> Result<Rule, String> {
        let ids = [game.get("rule"), self.tournament(game).and_then(|tournament| tournament.rule.as_ref())];
        match ids.into_iter().flatten().find_map(|id| self.rules.get(id)) {
            None => Ok(Rule::Renju),
            Some(Ok(rule)) => Ok(*rule),
            Some(Err(name)) => Err(format!("the rule is {name:.40?}: expected one of Renju or Gomoku")),
        }
    }

    fn transcript(
        &self,
        attributes: &Attributes,
        moves: &str,
        rule: Rule,
    ) -> Result<Transcript<Position>, String> {
        let mut game = Transcript::new(parse_record(moves, rule, SIZE).map_err(|fault| fault.to_string())?);
        [game.black, game.white] = ["black", "white"]
            .map(|side| self.players.get(attributes.get(side)?).filter(|name| !name.is_empty()).cloned());
        if let Some(tournament) = self.tournament(attributes) {
            game.event = tournament.name.clone();
            game.date = tournament.date.clone();
        }
        game.round = attributes.get("round").and_then(|round| super::known_round(round));
        let declared = match attributes
            .get("bresult")
            .and_then(|points| points.trim().replace(',', ".").parse::<f32>().ok())
        {
            Some(1.0) => Some(Outcome::Win(Color::Black)),
            Some(0.0) => Some(Outcome::Win(Color::White)),
            Some(0.5) => Some(Outcome::Draw),
            _ => None,
        };
        self.intake.settle(&mut game, declared);
        Ok(game)
    }
}

/// Games of Renju or standard Gomoku from the empty 15×15 board, as a whole file.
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
    rules: List,
    players: List,
    events: List,
    games: String,
}

impl Builder {
    pub fn new() -> Builder {
        Builder {
            rules: List::new("rule"),
            players: List::new("player"),
            events: List::new("tournament"),
            games: String::new(),
        }
    }

    pub fn add(&mut self, index: usize, game: &Transcript<Position>) -> Result<(), WriteError> {
        let start = super::empty_start(index, game, "RIF")?;
        let rule = match (start.rule(), start.size()) {
            (Rule::Renju, SIZE) => " name=\"Renju\" category=\"1\"",
            (Rule::Standard, SIZE) => " name=\"Gomoku\" category=\"2\"",
            _ => return Err(WriteError::new(index, "RIF holds only renju and standard games on 15x15")),
        };
        let result = game.outcome.map(|outcome| match outcome {
            Outcome::Win(Color::Black) => "1".into(),
            Outcome::Win(Color::White) => "0".into(),
            Outcome::Draw => "0.5".into(),
        });
        let event = attribute("name", &game.event) + &attribute("start", &game.date);
        let attributes = [
            attribute("tournament", &self.events.id(event)),
            attribute("round", &game.round),
            attribute("rule", &self.rules.id(rule.into())),
            attribute("black", &self.players.id(attribute("surname", &game.black))),
            attribute("white", &self.players.id(attribute("surname", &game.white))),
            attribute("bresult", &result),
        ];
        let moves: Vec<_> = game.record.moves().iter().map(ToString::to_string).collect();
        let id = index + 1;
        let attributes = attributes.concat();
        let moves = moves.join(" ");
        self.games += &format!("<game id=\"{id}\"{attributes}><move>{moves}</move></game>\n");
        Ok(())
    }

    pub fn finish(self) -> String {
        let rules = self.rules.text;
        let players = self.players.text;
        let events = self.events.text;
        let games = self.games;
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<database>\n<rules>\n{rules}</rules>\n\
             <players>\n{players}</players>\n\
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
