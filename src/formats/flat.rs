//! A tree as a flat list of nodes, for JSON, where nesting would need recursion.
//!
//! ```
//! use dawnstone::formats::flat;
//! use dawnstone::othello::Position;
//!
//! let nodes: Vec<flat::Node> = serde_json::from_str(r#"[{}, {"parent": 0, "move": "f5", "mark": "!"}]"#)?;
//! let tree = flat::to_tree(Position::START, nodes.clone(), str::parse)?;
//! assert_eq!(flat::nodes(&tree), nodes);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::game::{Game, NodeId, Tree};

/// One node. The first is the root, which has no parent and no move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Node {
    /// The index of its parent, which is before it. A node's children are in order, the main line first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<usize>,
    /// Its move.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub mv: Option<String>,
    /// Its comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// The label on each point.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// Its [`Mark`](crate::game::Mark), such as `!?`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    /// SGF's other properties.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Vec<String>>,
}

/// A list that is no tree of legal moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("node {index}: {fault}")]
pub struct NodeError {
    index: usize,
    fault: String,
}

/// The tree's nodes, in pre-order.
pub fn nodes<G: Game>(tree: &Tree<G>) -> Vec<Node> {
    let mut nodes = Vec::with_capacity(tree.move_count() + 1);
    let mut path = Vec::new();
    for (index, (_, node)) in tree.walk().enumerate() {
        let notes = node.notes();
        path.truncate(node.depth());
        nodes.push(Node {
            parent: path.last().copied(),
            mv: node.mv().map(|mv| mv.to_string()),
            comment: Some(notes.comment.clone()).filter(|comment| !comment.is_empty()),
            labels: notes.labels().map(|(point, text)| (point.to_string(), text.into())).collect(),
            mark: notes.mark.map(|mark| mark.to_string()),
            properties: notes.properties.clone(),
        });
        path.push(index);
    }
    nodes
}

/// The tree that `nodes` make from `start`. `parse` reads a move or a point.
pub fn to_tree<G: Game, E: Display>(
    start: G,
    mut nodes: Vec<Node>,
    parse: impl Fn(&str) -> Result<G::Move, E>,
) -> Result<Tree<G>, NodeError> {
    let mut children = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let fault = match node.parent {
            None if index == 0 && node.mv.is_none() => continue,
            Some(parent) if parent < index && node.mv.is_some() => {
                children[parent].push(index);
                continue;
            }
            _ if index == 0 => "expected the first node to be the root, with no parent and no move",
            _ => "expected a move, and a parent that comes before it",
        };
        return Err(NodeError { index, fault: fault.into() });
    }
    // A line at a time, whatever the list's order, so that no position is worked out twice.
    let mut tree = Tree::new(start);
    let mut waiting = Vec::from_iter(nodes.first().map(|_| (0, NodeId::ROOT)));
    while let Some((index, parent)) = waiting.pop() {
        let id = add(&mut tree, parent, std::mem::take(&mut nodes[index]), &parse);
        let id = id.map_err(|fault| NodeError { index, fault: fault.to_string() })?;
        waiting.extend(children[index].iter().rev().map(|&child| (child, id)));
    }
    tree.forget_positions();
    Ok(tree)
}

fn add<G: Game, E: Display>(
    tree: &mut Tree<G>,
    parent: NodeId,
    node: Node,
    parse: impl Fn(&str) -> Result<G::Move, E>,
) -> Result<NodeId, Box<dyn std::error::Error>> {
    let parse = |text: &str| parse(text).map_err(|fault| fault.to_string());
    let id = match &node.mv {
        Some(mv) => tree.add(parent, parse(mv)?)?,
        None => parent,
    };
    let notes = tree.notes_mut(id)?;
    notes.comment = node.comment.unwrap_or_default();
    notes.mark = node.mark.map(|mark| mark.parse()).transpose()?;
    notes.properties = node.properties;
    for (point, text) in &node.labels {
        notes.set_label(parse(point)?, text);
    }
    Ok(id)
}
