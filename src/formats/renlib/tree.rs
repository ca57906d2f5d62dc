//! A RenLib file as one tree.

use std::io::Read;

use super::nodes::{Node, Nodes};
use super::{FLAG_PROPERTIES, describe, point};
use crate::formats::left_out::Intake;
use crate::formats::trees::{Growing, MOST_TEXT_BYTES, Trees, too_much_text};
use crate::formats::{ReadError, charset};
use crate::game::{NodeId, Tree, TreeError};
use crate::gomoku::Position;

/// The most nodes, with those that are only labels, for each move that a tree may have.
const NODES_PER_MOVE: usize = 2;

/// The file's tree, and then an error if the file is cut short.
pub(in crate::formats) fn trees(
    file: impl Read,
    start: Position,
    intake: &Intake,
) -> Trees<'static, Position> {
    let nodes = match gather(file, &start, intake.most_moves) {
        Ok(nodes) => nodes,
        Err(error) => return Box::new([Err(error)].into_iter()),
    };
    let tree = read(&nodes, start, intake).map(|tree| (1, tree)).map_err(|fault| ReadError::Game(1, fault));
    // RenLib saves a position as one line with no leaf, whose siblings never come.
    let is_position = !nodes.iter().any(Node::is_leaf);
    let count = |has: fn(&Node) -> bool| nodes.iter().filter(|node| has(node)).count();
    let is_whole = is_position || count(Node::is_leaf) > count(Node::has_sibling);
    let fault =
        (!is_whole).then(|| ReadError::File("the file is cut short, and its last lines are missing".into()));
    Box::new([tree].into_iter().chain(fault.map(Err)))
}

fn gather(file: impl Read, start: &Position, most_moves: usize) -> Result<Vec<Node>, ReadError> {
    let mut file = Nodes::new(file);
    file.read_header(start)?;
    let mut nodes = Vec::new();
    let mut moves = 0;
    let mut bytes = 0;
    while let Some(node) = file.next(1)? {
        moves += usize::from(node.is_move());
        bytes += texts(&node).map(<[u8]>::len).sum::<usize>();
        let most_nodes = NODES_PER_MOVE * most_moves;
        let fault = match () {
            () if moves > most_moves => TreeError::TooLarge(most_moves).to_string(),
            () if nodes.len() > most_nodes => {
                format!("the tree has more than the limit of {most_nodes} moves and labels")
            }
            () if bytes > MOST_TEXT_BYTES => too_much_text(),
            () => {
                nodes.push(node);
                continue;
            }
        };
        return Err(ReadError::File(fault));
    }
    Ok(nodes)
}

fn texts(node: &Node) -> impl Iterator<Item = &[u8]> {
    [&node.comment, &node.label].into_iter().flatten().map(Vec::as_slice)
}

fn read(nodes: &[Node], start: Position, intake: &Intake) -> Result<Tree<Position>, String> {
    // RenLib writes in the code page of the computer that it runs on, and does not say which that is.
    let encoding = charset::detect(nodes.iter().flat_map(texts));
    let mut growing = Growing::new(start, intake);
    let mut path = vec![Some(NodeId::ROOT)];
    for node in nodes {
        path.truncate(node.depth.max(1));
        let mut place = path[path.len() - 1];
        if let Some(label) = &node.label {
            growing.label(place, point(node.code), &charset::decode(encoding, label));
        }
        if node.is_move() {
            let grown = growing.grow(place, |record| {
                let point = point(node.code).ok_or_else(|| format!("it is {}", describe(node.code)))?;
                record.try_play(point).map_err(|fault| fault.to_string())
            });
            place = grown.map_err(|fault| fault.to_string())?;
            path.push(place);
        } else if node.depth > 0 {
            place = None;
        }
        if let Some(comment) = &node.comment {
            growing.comment(place, &charset::decode(encoding, comment));
        }
        for (_, name) in FLAG_PROPERTIES.into_iter().filter(|(flag, _)| node.flags & flag != 0) {
            growing.property(place, name, "1".into());
        }
    }
    growing.finish(None, "game 1")
}
