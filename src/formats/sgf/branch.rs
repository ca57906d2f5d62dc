//! The lines of SGF's trees, one at a time. Only the way from the root to the current node is held, so a file of any
//! size is streamed.

use std::collections::BTreeMap;
use std::io::Read;

use super::syntax::{Token, Tokens};
use super::{Stone, USUAL_SIZE, coordinates};
use crate::formats::left_out::Intake;
use crate::formats::stated::{board_size, named_rule};
use crate::formats::{ReadError, Stated};
use crate::game::Color;

/// Enough to fill and clear the largest board several times.
const MOST_EDITS: usize = 5000;
/// The properties that make up a game, and the most bytes that one line may have of them.
pub(super) const KEPT: [&str; 16] =
    ["B", "W", "AB", "AW", "AE", "PL", "GM", "SZ", "RU", "PB", "PW", "EV", "DT", "RE", "RO", "KM"];
const MOST_KEPT_BYTES: usize = 1 << 16;

/// A line of a tree, from its root to a leaf.
pub(super) struct Branch {
    /// The line of the file where it leaves the branch before it.
    pub line: usize,
    /// Its properties in order. One with several values is there for each.
    pub properties: Vec<(String, String)>,
    /// How many of them it shares with the branch before it. `None` for a tree's main line.
    pub shared: Option<usize>,
}

impl Branch {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|(other, value)| other == name && !value.is_empty())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        Some(&self.properties[self.find(name)?].1)
    }

    /// Whether an earlier line of the tree has had this property.
    pub fn inherits(&self, name: &str) -> bool {
        self.find(name).zip(self.shared).is_some_and(|(place, shared)| place < shared)
    }

    /// The values of the properties `black` and `white`, in order.
    pub fn by_color<'a>(&'a self, [black, white]: [&'a str; 2]) -> impl Iterator<Item = (Color, &'a str)> {
        let color = move |name: &str| match name {
            _ if name == black => Some(Color::Black),
            _ if name == white => Some(Color::White),
            _ => None,
        };
        self.properties.iter().filter_map(move |(name, value)| Some((color(name)?, value.as_str())))
    }

    /// The stones that `AB`, `AW` and `AE` leave, as columns and rows, with rectangles such as `aa:cc` filled in.
    pub fn set_up(&self) -> Result<Vec<Stone>, String> {
        let names = self.properties.iter().map(|(name, _)| name.as_str());
        if names.skip_while(|name| !["B", "W"].contains(name)).any(|name| ["AB", "AW", "AE"].contains(&name))
        {
            return Err("the board is edited after the first move, which is not supported".into());
        }
        let mut edits = Vec::new();
        for (name, value) in &self.properties {
            let color = match name.as_str() {
                "AB" => Some(Color::Black),
                "AW" => Some(Color::White),
                "AE" => None,
                _ => continue,
            };
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            let (from, to) = coordinates(from)
                .zip(coordinates(to))
                .ok_or_else(|| format!("{value:.12?} is not a point"))?;
            edits.extend((from.0..=to.0).flat_map(|x| (from.1..=to.1).map(move |y| ((x, y), color))));
            if edits.len() > MOST_EDITS {
                return Err(format!("the board is set up in more than the limit of {MOST_EDITS} changes"));
            }
        }
        let mut points = BTreeMap::new();
        points.extend(edits);
        Ok(points.into_iter().filter_map(|(point, color)| Some((point, color?))).collect())
    }

    pub fn first_turn(&self) -> Color {
        let before_moves = self.properties.iter().take_while(|(name, _)| name != "B" && name != "W");
        let declared = before_moves.filter(|(name, side)| name == "PL" && !side.is_empty()).last();
        let declared = declared
            .map(|(_, side)| if side.eq_ignore_ascii_case("w") { Color::White } else { Color::Black });
        declared.or(self.by_color(["B", "W"]).next().map(|(color, _)| color)).unwrap_or(Color::Black)
    }

    /// Gomoku is `GM[4]`, though real files also say 1 or 5, or nothing.
    pub fn stated(&self) -> Result<Stated, String> {
        let size = self.get("SZ");
        let is_eight = size.is_some_and(|size| board_size(size) == Ok(8));
        match self.get("GM") {
            Some("2") if size.is_none() || is_eight => return Ok(Stated::Othello),
            Some("2") => {
                return Err(format!("the board's size is {:.12}: expected 8", size.unwrap_or_default()));
            }
            Some("1") | None if self.is_go() => {
                return Err("the game is Go, with komi on 19x19: expected Othello or Gomoku".into());
            }
            Some("4" | "1" | "5") => {}
            Some(other) => {
                return Err(format!(
                    "the game is GM[{other:.12}]: expected Othello, GM[2], or Gomoku, GM[4]"
                ));
            }
            None if is_eight || size.is_none() && self.may_be_othello() => return Ok(Stated::Nothing),
            None => {}
        }
        let rule = self.get("RU").map(named_rule).transpose()?.flatten();
        Ok(Stated::Gomoku { rule, size: Some(size.map_or(Ok(USUAL_SIZE), board_size)?) })
    }

    /// Editors for Go also save Gomoku, and may leave their komi in. So it must be on their board, and won on points
    /// or under one of their rules.
    fn is_go(&self) -> bool {
        const GO_RULES: [&str; 5] = ["japanese", "chinese", "korean", "aga", "nz"];
        let points = |text: &str| text.parse::<f32>().is_ok_and(|points| points != 0.0);
        let has_go_rule = self.get("RU").is_some_and(|rule| GO_RULES.contains(&rule.to_lowercase().as_str()));
        let is_won_on_points =
            self.get("RE").and_then(|result| result.split_once('+')).is_some_and(|(_, lead)| points(lead));
        self.get("SZ") == Some("19")
            && self.get("KM").is_some_and(points)
            && (has_go_rule || is_won_on_points)
    }

    /// Whether it is set up, or opens as Othello can.
    fn may_be_othello(&self) -> bool {
        let first = self.by_color(["B", "W"]).next().and_then(|(_, value)| coordinates(value));
        self.find("AB").is_some()
            || first.is_none_or(|point| [(3, 2), (2, 3), (5, 4), (4, 5)].contains(&point))
    }
}

pub(super) struct Branches<R> {
    tokens: Tokens<R>,
    /// The way from the root to the node that is being read.
    properties: Vec<(String, Vec<u8>)>,
    kept_bytes: usize,
    /// The number of properties, and their bytes, before each open bracket.
    forks: Vec<(usize, usize)>,
    shared: Option<usize>,
    /// The place of a result. The lines that share it are only counted.
    result: Option<usize>,
    /// Whether the tree's other lines are passed over.
    is_refused: bool,
    intake: Intake,
}

impl<R: Read> Iterator for Branches<R> {
    type Item = Result<Branch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_branch().inspect_err(|_| self.tokens.give_up()).transpose()
    }
}

impl<R: Read> Branches<R> {
    pub fn new(file: R, intake: Intake) -> Self {
        let tokens = Tokens::new(file);
        Self {
            tokens,
            properties: Vec::new(),
            kept_bytes: 0,
            forks: Vec::new(),
            shared: None,
            result: None,
            is_refused: false,
            intake,
        }
    }

    /// Counts as variations, and does not give, the lines that share the last one's result, the property at `place`.
    pub fn end_game(&mut self, place: usize) {
        self.result = Some(place).filter(|&place| place < self.properties.len());
    }

    /// Gives no more lines of the last one's tree.
    pub fn skip_tree(&mut self) {
        self.is_refused = true;
    }

    fn next_branch(&mut self) -> Result<Option<Branch>, ReadError> {
        // The line where the branch began, once it has.
        let mut begun = None;
        while let Some(token) = self.tokens.next()? {
            match token {
                Token::Open => {
                    if self.forks.is_empty() {
                        self.shared = None;
                        self.is_refused = false;
                        begun = Some(self.tokens.line);
                    }
                    self.forks.push((self.properties.len(), self.kept_bytes));
                }
                Token::Close => {
                    let mut leaf = begun.take().filter(|_| !self.is_refused);
                    if self.result.is_some() && leaf.take().is_some() {
                        self.intake.left_out().variations += 1;
                    }
                    let branch = leaf.map(|line| self.branch(line));
                    let (count, kept_bytes) = self.forks.pop().unwrap_or_default();
                    self.properties.truncate(count);
                    self.kept_bytes = kept_bytes;
                    self.shared = Some(count);
                    self.result = self.result.filter(|&place| place < count);
                    if branch.is_some() {
                        return Ok(branch);
                    }
                }
                Token::Value(value) if KEPT.contains(&self.tokens.name.as_str()) => {
                    self.keep(value)?;
                    begun.get_or_insert(self.tokens.line);
                }
                Token::Value(value) => {
                    if ["C", "GC"].contains(&self.tokens.name.as_str()) && !value.trim_ascii().is_empty() {
                        self.intake.left_out().comments += 1;
                    }
                }
                Token::Node => {}
            }
        }
        Ok(None)
    }

    fn keep(&mut self, value: Vec<u8>) -> Result<(), ReadError> {
        self.kept_bytes += value.len() + 4;
        if self.kept_bytes > MOST_KEPT_BYTES {
            let fault = format!("the moves and names are longer than the limit of {MOST_KEPT_BYTES} bytes");
            return Err(ReadError::Entry(self.tokens.tree_line, fault));
        }
        self.properties.push((self.tokens.name.clone(), value));
        Ok(())
    }

    fn branch(&self, line: usize) -> Branch {
        let decode = |(name, value): &(String, Vec<u8>)| {
            (name.clone(), self.tokens.decoder.decode(value).trim().into())
        };
        Branch { line, properties: self.properties.iter().map(decode).collect(), shared: self.shared }
    }
}
