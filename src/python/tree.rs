//! A tree of either game, whose nodes go by their numbers.

use std::collections::BTreeMap;
use std::str::FromStr;

use pyo3::prelude::*;

use super::board::{Board, Hosted, outcome_name, parse_outcome};
use super::errors::invalid;
use super::games::{Entry, Fields};
use crate::environment::{Either, either};
use crate::formats::{Transcript, flat};
use crate::game::{self, Game, NodeId};
use crate::{gomoku, othello};

#[pyclass(module = "dawnstone._native")]
pub struct Tree(pub(super) Either<game::Tree<othello::Position>, game::Tree<gomoku::Position>>);

/// A node's comment, mark, labels and other properties.
type Notes = (String, Option<String>, BTreeMap<String, String>, BTreeMap<String, Vec<String>>);

fn parse<M: FromStr<Err: ToString>>(text: &str) -> PyResult<M> {
    text.parse().map_err(invalid)
}

fn from_nodes<G: Game<Move: FromStr<Err: std::fmt::Display>>>(
    start: &G,
    nodes: &str,
) -> PyResult<game::Tree<G>> {
    let nodes = serde_json::from_str(nodes).map_err(invalid)?;
    flat::to_tree(start.clone(), nodes, str::parse).map_err(invalid)
}

#[pymethods]
impl Tree {
    /// `texts` are black, white, the event, the date and the round.
    #[new]
    fn new(
        board: &Board,
        outcome: Option<&str>,
        texts: [Option<String>; 5],
        wthor_numbers: [Option<u16>; 3],
    ) -> PyResult<Tree> {
        let outcome = outcome.map(parse_outcome).transpose()?;
        let [black, white, event, date, round] = texts;
        Ok(Tree(match board.0.clone() {
            Either::Othello(record) => Either::Othello(
                (&Transcript { record, black, white, event, date, round, outcome, wthor_numbers }).into(),
            ),
            Either::Gomoku(record) => {
                let record = *record;
                Either::Gomoku(
                    (&Transcript { record, black, white, event, date, round, outcome, wthor_numbers }).into(),
                )
            }
        }))
    }

    /// The main line.
    fn game(&self) -> Fields {
        either!(&self.0, tree => Entry::new(Transcript::from(tree))).into_fields()
    }

    #[staticmethod]
    fn from_json(start: &Board, nodes: &str) -> PyResult<Tree> {
        Ok(Tree(match &start.0 {
            Either::Othello(record) => Either::Othello(from_nodes(record.start(), nodes)?),
            Either::Gomoku(record) => Either::Gomoku(from_nodes(record.start(), nodes)?),
        }))
    }

    fn to_json(&self) -> PyResult<String> {
        serde_json::to_string(&either!(&self.0, tree => flat::nodes(tree))).map_err(invalid)
    }

    fn equals(&self, other: &Tree) -> bool {
        match (&self.0, &other.0) {
            (Either::Othello(own), Either::Othello(other)) => own == other,
            (Either::Gomoku(own), Either::Gomoku(other)) => own == other,
            _ => false,
        }
    }

    /// Black, white, the event and the date.
    fn texts(&self) -> [Option<String>; 4] {
        let info = either!(&self.0, tree => &tree.info);
        [&info.black, &info.white, &info.event, &info.date].map(Clone::clone)
    }

    fn outcome(&self) -> Option<&'static str> {
        either!(&self.0, tree => tree.info.outcome).map(outcome_name)
    }

    fn set_info(&mut self, texts: [Option<String>; 4], outcome: Option<&str>) -> PyResult<()> {
        let info = either!(&mut self.0, tree => &mut tree.info);
        info.outcome = outcome.map(parse_outcome).transpose()?;
        [info.black, info.white, info.event, info.date] = texts;
        Ok(())
    }

    fn move_count(&self) -> usize {
        either!(&self.0, tree => tree.move_count())
    }

    fn walk(&self) -> Vec<usize> {
        either!(&self.0, tree => tree.walk().map(|(id, _)| id.0).collect())
    }

    /// The node's parent, move and children.
    fn links(&self, node: usize) -> PyResult<(Option<usize>, Option<String>, Vec<usize>)> {
        either!(&self.0, tree => {
            let node = tree.node(NodeId(node))?;
            let children = node.children().iter().map(|child| child.0).collect();
            Ok((node.parent().map(|parent| parent.0), node.mv().map(|mv| mv.to_string()), children))
        })
    }

    fn notes(&self, node: usize) -> PyResult<Notes> {
        either!(&self.0, tree => {
            let notes = tree.node(NodeId(node))?.notes();
            let labels = notes.labels().map(|(point, text)| (point.to_string(), text.into())).collect();
            Ok((notes.comment.clone(), notes.mark.map(|mark| mark.to_string()), labels, notes.properties.clone()))
        })
    }

    fn board(&self, node: usize) -> PyResult<Board> {
        either!(&self.0, tree => Ok(Hosted::board(tree.record(NodeId(node))?)))
    }

    /// The child with this move. It is a new one if there is none, or if it is wanted `anew`.
    fn play(&mut self, node: usize, name: &str, anew: bool) -> PyResult<usize> {
        either!(&mut self.0, tree => {
            let mv = parse(name)?;
            Ok(if anew { tree.add(NodeId(node), mv) } else { tree.play(NodeId(node), mv) }?.0)
        })
    }

    fn set_comment(&mut self, node: usize, text: String) -> PyResult<()> {
        either!(&mut self.0, tree => tree.notes_mut(NodeId(node))?.comment = text);
        Ok(())
    }

    fn set_mark(&mut self, node: usize, mark: Option<&str>) -> PyResult<()> {
        either!(&mut self.0, tree => tree.notes_mut(NodeId(node))?.mark = mark.map(parse).transpose()?);
        Ok(())
    }

    fn set_label(&mut self, node: usize, point: &str, text: &str) -> PyResult<()> {
        either!(&mut self.0, tree => tree.notes_mut(NodeId(node))?.set_label(parse(point)?, text));
        Ok(())
    }

    fn promote(&mut self, node: usize) -> PyResult<()> {
        Ok(either!(&mut self.0, tree => tree.promote(NodeId(node)))?)
    }

    fn remove(&mut self, node: usize) -> PyResult<()> {
        Ok(either!(&mut self.0, tree => tree.remove(NodeId(node)))?)
    }
}
