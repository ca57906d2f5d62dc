//! A tree of either game, whose nodes go by their numbers.

use std::collections::BTreeMap;
use std::str::FromStr;

use pyo3::prelude::*;

use super::board::Board;
use super::errors::invalid;
use super::games::{Entry, transcript};
use crate::arena::{Either, either, map_either};
use crate::formats::{Transcript, flat};
use crate::game::{self, NodeId, Outcome};
use crate::{gomoku, othello};

#[pyclass(module = "dawnstone._native")]
pub struct Tree(pub(super) Either<game::Tree<othello::Position>, game::Tree<gomoku::Position>>);

#[derive(IntoPyObject)]
struct Info {
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
    outcome: Option<Outcome>,
}

#[derive(IntoPyObject)]
struct Links {
    parent: Option<usize>,
    #[pyo3(item("move"))]
    mv: Option<String>,
    children: Vec<usize>,
}

#[derive(IntoPyObject)]
struct Notes {
    comment: String,
    mark: Option<String>,
    labels: BTreeMap<String, String>,
    properties: BTreeMap<String, Vec<String>>,
}

fn parse<M: FromStr<Err: ToString>>(text: &str) -> PyResult<M> {
    text.parse().map_err(invalid)
}

#[pymethods]
impl Tree {
    #[new]
    fn new(board: &Board, game: &Bound<PyAny>) -> PyResult<Tree> {
        Ok(Tree(map_either!(&board.0, record => game::Tree::from(&transcript(record, game)?))))
    }

    /// The main line.
    fn game(&self) -> Entry {
        either!(&self.0, tree => Entry::new(Transcript::from(tree)))
    }

    #[staticmethod]
    fn from_json(start: &Board, nodes: &str) -> PyResult<Tree> {
        let nodes = serde_json::from_str(nodes).map_err(invalid)?;
        Ok(Tree(map_either!(&start.0, record => {
            flat::to_tree(Clone::clone(record.start()), nodes, str::parse).map_err(invalid)?
        })))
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

    fn info(&self) -> Info {
        let info = either!(&self.0, tree => tree.info.clone());
        Info {
            black: info.black,
            white: info.white,
            event: info.event,
            date: info.date,
            outcome: info.outcome,
        }
    }

    fn set_info(
        &mut self,
        black: Option<String>,
        white: Option<String>,
        event: Option<String>,
        date: Option<String>,
        outcome: Option<Outcome>,
    ) {
        let info = either!(&mut self.0, tree => &mut tree.info);
        [info.black, info.white, info.event, info.date] = [black, white, event, date];
        info.outcome = outcome;
    }

    fn move_count(&self) -> usize {
        either!(&self.0, tree => tree.move_count())
    }

    fn walk(&self) -> Vec<usize> {
        either!(&self.0, tree => tree.walk().map(|(id, _)| id.0).collect())
    }

    fn links(&self, node: usize) -> PyResult<Links> {
        either!(&self.0, tree => {
            let node = tree.node(NodeId(node))?;
            Ok(Links {
                parent: node.parent().map(|parent| parent.0),
                mv: node.mv().map(|mv| mv.to_string()),
                children: node.children().iter().map(|child| child.0).collect(),
            })
        })
    }

    fn notes(&self, node: usize) -> PyResult<Notes> {
        either!(&self.0, tree => {
            let notes = tree.node(NodeId(node))?.notes();
            Ok(Notes {
                comment: notes.comment.clone(),
                mark: notes.mark.map(|mark| mark.to_string()),
                labels: notes.labels().map(|(point, text)| (point.to_string(), text.into())).collect(),
                properties: notes.properties.clone(),
            })
        })
    }

    fn board(&self, node: usize) -> PyResult<Board> {
        either!(&self.0, tree => Ok(Board::new(tree.record(NodeId(node))?)))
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
