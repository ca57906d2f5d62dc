//! SGF's trees, read whole.
//!
//! A tree's properties are gathered first, since its character set and its first position are known only from
//! several of them.

use std::io::Read;
use std::iter::from_fn;

use super::branch::{Branch, KEPT};
use super::syntax::{Token, Tokens};
use super::text::Decoder;
use super::write::spell_result;
use super::{Dialect, MARKS, coordinates};
use crate::formats::left_out::Intake;
use crate::formats::lines::decoded;
use crate::formats::trees::{Growing, MOST_TEXT_BYTES, too_much_text};
use crate::formats::{ReadError, Stated, movetext};
use crate::game::{Color, Mark, NodeId, Tree, TreeError};

/// The most values that a tree may have for each move that it may have.
const VALUES_PER_MOVE: usize = 4;

/// A node as the file has it.
struct FileNode {
    parent: Option<usize>,
    /// Whether no variation has begun before it.
    is_in_trunk: bool,
    properties: Vec<(String, Vec<u8>)>,
}

fn color_of(name: &str) -> Option<Color> {
    match name {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

impl FileNode {
    fn mv(&self) -> Option<(Color, &[u8])> {
        self.properties.iter().find_map(|(name, value)| Some((color_of(name)?, &value[..])))
    }

    fn sets_up(&self) -> bool {
        self.properties.iter().any(|(name, _)| ["AB", "AW", "AE"].contains(&name.as_str()))
    }
}

/// Each tree with the rule and size of `usual`, and the number of its first line.
pub(in crate::formats) fn trees<G: Dialect>(
    file: impl Read,
    usual: G,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Tree<G>), ReadError>> {
    let mut tokens = Tokens::new(decoded(file));
    from_fn(move || {
        let nodes = gather(&mut tokens, intake.most_moves).inspect_err(|_| tokens.give_up()).transpose()?;
        let line = tokens.tree_line;
        let decoder = std::mem::take(&mut tokens.decoder);
        let tree = nodes.and_then(|nodes| FileTree { nodes, decoder, line }.read(&usual, &intake));
        Some(tree.map(|tree| (line, tree)))
    })
}

/// The nodes of the next tree that have a property, in pre-order.
fn gather(tokens: &mut Tokens<impl Read>, most_moves: usize) -> Result<Option<Vec<FileNode>>, ReadError> {
    let mut nodes = vec![FileNode { parent: None, is_in_trunk: true, properties: Vec::new() }];
    let mut forks = Vec::new();
    let mut last = 0;
    let mut is_node_open = true;
    let mut has_move = false;
    let mut moves = 0;
    let mut values = 0;
    let mut bytes = 0;
    while let Some(token) = tokens.next()? {
        let value = match token {
            Token::Close if tokens.depth == 0 => return Ok(Some(nodes)),
            Token::Value(value) => value,
            _ => {
                match token {
                    Token::Open => forks.push(last),
                    Token::Close => last = forks.pop().unwrap_or_default(),
                    _ => {}
                }
                is_node_open = false;
                continue;
            }
        };
        let is_move = color_of(&tokens.name).is_some();
        // Some programs put no `;` between moves. What stands before their first is about the game.
        if !is_node_open || is_move && (has_move || nodes.len() == 2) {
            let is_in_trunk = nodes[last].is_in_trunk && tokens.depth == 1;
            nodes.push(FileNode { parent: Some(last), is_in_trunk, properties: Vec::new() });
            last = nodes.len() - 1;
            is_node_open = true;
            has_move = false;
        }
        has_move |= is_move;
        moves += usize::from(is_move);
        values += 1;
        bytes += value.len();
        let most_values = VALUES_PER_MOVE * most_moves;
        let refuse = |fault| Err(ReadError::Entry(tokens.tree_line, fault));
        if moves > most_moves {
            return refuse(TreeError::TooLarge(most_moves).to_string());
        }
        if values > most_values {
            return refuse(format!("the tree has more than the limit of {most_values} values"));
        }
        if bytes > MOST_TEXT_BYTES {
            return refuse(too_much_text());
        }
        nodes[last].properties.reserve_exact(usize::from(is_move));
        nodes[last].properties.push((tokens.name.clone(), value));
    }
    Ok(None)
}

struct FileTree {
    nodes: Vec<FileNode>,
    decoder: Decoder,
    line: usize,
}

impl FileTree {
    /// The nodes of the main line, as far as its first move.
    fn head(&self) -> &[FileNode] {
        let leads_on = |index: usize| {
            self.nodes[index].mv().is_none()
                && self.nodes.get(index + 1).is_some_and(|next| next.parent == Some(index))
        };
        &self.nodes[..=(0..).take_while(|&index| leads_on(index)).count()]
    }

    fn read<G: Dialect>(&self, usual: &G, intake: &Intake) -> Result<Tree<G>, ReadError> {
        let line = self.line;
        let named = |fault| ReadError::Entry(line, fault);
        let properties = self.head().iter().flat_map(|node| &node.properties);
        let properties = properties.filter(|(name, _)| KEPT.contains(&name.as_str()));
        let decode =
            |(name, value): &(String, Vec<u8>)| (name.clone(), self.decoder.decode(value).trim().into());
        let head = Branch { line, properties: properties.map(decode).collect(), shared: None };
        head.stated().map_err(named)?.check(Stated::of(usual), "line", line)?;

        let mut growing = Growing::new(super::start(usual, &head).map_err(named)?, intake);
        self.grow(&mut growing).map_err(|fault| named(fault.to_string()))?;
        let notes = growing.tree.walk().map(|(_, node)| node.notes());
        let texts =
            notes.flat_map(|notes| notes.labels().map(|(_, text)| text).chain([notes.comment.as_str()]));
        intake.left_out().garbled +=
            texts.filter(|text| text.contains(char::REPLACEMENT_CHARACTER)).count() as u64;
        let declared = growing.tree.info.outcome.take();
        growing.finish(declared, &format!("line {line}")).map_err(named)
    }

    /// The first value before any variation that the property `name` has.
    fn info(&self, name: &str) -> Option<String> {
        let properties = self.nodes.iter().filter(|node| node.is_in_trunk).flat_map(|node| &node.properties);
        let mut values = properties.filter(|(other, _)| other == name).map(|(_, value)| value.trim_ascii());
        values.find(|value| !value.is_empty()).map(|value| self.decoder.decode(value))
    }

    fn grow<G: Dialect>(&self, growing: &mut Growing<G>) -> Result<(), TreeError> {
        let head = self.head();
        // A result may name its player before `PB` or `PW` does.
        let players = ["PB", "PW"].map(|name| self.info(name));
        let players = players.each_ref().map(Option::as_deref);
        let last_set_up = head.iter().rposition(FileNode::sets_up).unwrap_or_default();
        // Where each node of the file is in the tree. One with no move adds its notes to the move before it.
        let mut places: Vec<Option<NodeId>> = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let mut place = node.parent.map_or(Some(NodeId::ROOT), |parent| places[parent]);
            let has_other_board = node.sets_up() || node.parent.is_some_and(|parent| parent < last_set_up);
            if index >= head.len() && has_other_board && place.take().is_some() {
                growing.note_fault(
                    "the board is edited after the first move or in a variation, which is not supported"
                        .into(),
                );
            }
            if let Some((color, value)) = node.mv() {
                place = growing
                    .grow(place, |record| G::play_value(record, color, self.decoder.decode(value).trim()))?;
            }
            for (name, value) in node.properties.iter().filter(|(name, _)| color_of(name).is_none()) {
                let text = self.decoder.decode(value);
                if !(node.is_in_trunk && take_info(&mut growing.tree, name, text.trim(), players)) {
                    annotate(growing, place, name, text)?;
                }
            }
            places.push(place);
        }
        Ok(())
    }
}

/// Takes a property that is about the whole game, and says whether there is nothing more to keep of it.
fn take_info<G: Dialect>(tree: &mut Tree<G>, name: &str, text: &str, players: [Option<&str>; 2]) -> bool {
    if let Stated::Gomoku { rule: Some(rule), .. } = Stated::of(tree.start())
        && name == "RU"
    {
        return text == rule.to_string();
    }
    let info = &mut tree.info;
    let field = match name {
        "PB" => &mut info.black,
        "PW" => &mut info.white,
        "EV" => &mut info.event,
        "DT" => &mut info.date,
        "RE" if info.outcome.is_none() => {
            info.outcome = movetext::result_between(text, players);
            return text == info.outcome.map_or("", spell_result);
        }
        _ => return false,
    };
    if field.is_none() && !text.is_empty() {
        *field = Some(text.into());
    }
    text.is_empty() || field.as_deref() == Some(text)
}

fn annotate<G: Dialect>(
    growing: &mut Growing<G>,
    place: Option<NodeId>,
    name: &str,
    text: String,
) -> Result<(), TreeError> {
    // A mark with no emphasis is an ordinary one.
    let is_mark = |&(own, value): &(&str, &str)| own == name && (text == value || text.is_empty());
    let mark = MARKS.iter().position(is_mark).map(|index| Mark::ALL[index]);
    match (name, mark.zip(place.filter(|&node| node != NodeId::ROOT))) {
        (_, Some((mark, node))) => growing.tree.notes_mut(node)?.mark = Some(mark),
        ("C", _) => growing.comment(place, &text),
        ("LB", _) => {
            let (at, label) = text.split_once(':').unwrap_or(("", &text));
            let point = coordinates(at.trim()).and_then(|at| growing.tree.start().point(at));
            growing.label(place, point, label);
        }
        _ if super::write::is_free(name) => growing.property(place, name, text),
        _ => {}
    }
    Ok(())
}
