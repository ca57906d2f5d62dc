//! Trees as PGN.

use super::{Dialect, GLYPHS};
use crate::game::{Color, Game, Node, NodeId, Outcome, Tree, TreeError};
use crate::othello::{Position, Square};

/// A line ends before the first numbered turn past this column.
const WIDTH: usize = 64;

/// The board as Edax writes it: row 8 first, `p` for black, `P` for white, and a digit for a run of empty squares.
pub(super) fn fen(position: &Position) -> String {
    let cell = |index| match Square::new(index).and_then(|square| position.disc(square)) {
        Some(Color::Black) => 'p',
        Some(Color::White) => 'P',
        None => '-',
    };
    let rows: Vec<String> = (0..8).rev().map(|row| (8 * row..8 * row + 8).map(cell).collect()).collect();
    let mut board = rows.join("/");
    for run in (1..=8).rev() {
        board = board.replace(&"-".repeat(run), &run.to_string());
    }
    format!("{board} {} - - 0 1", if position.turn() == Color::Black { 'b' } else { 'w' })
}

/// One tree, and the end of its last line.
pub(in crate::formats) fn write<G: Dialect>(tree: &Tree<G>) -> Result<String, String> {
    if tree.move_count() == 0 {
        return Err("PGN holds only games that have a move".into());
    }
    let info = &tree.info;
    let result = match info.outcome {
        Some(Outcome::Win(Color::Black)) => "1-0",
        Some(Outcome::Win(Color::White)) => "0-1",
        Some(Outcome::Draw) => "1/2-1/2",
        None => "*",
    };
    let known =
        [("Event", &info.event), ("Date", &info.date), ("Black", &info.black), ("White", &info.white)];
    let mut tags = known.map(|(name, value)| (name, value.clone().unwrap_or("?".into()))).to_vec();
    tags.extend(crate::formats::trees::round_of(tree).map(|round| ("Round", round)));
    tags.push(("Result", result.into()));
    tags.extend(tree.start().tags()?);

    let mut writer = Writer { text: String::new(), line_start: 0 };
    for (name, value) in tags {
        // The end of a tag is found before its escapes are read.
        let value = value.replace(char::is_control, " ").replace("\"]", "\" ]");
        writer.text += &format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""));
    }
    writer.end_line();
    writer.push_moves(tree).map_err(|fault| fault.to_string())?;
    writer.push(result);
    Ok(writer.text + "\n")
}

struct Writer {
    text: String,
    line_start: usize,
}

/// What is yet to be written.
enum Step {
    /// The children of this node.
    Continue(NodeId),
    /// The line that begins with this node, in brackets.
    Variation(NodeId),
    Close,
}

impl Writer {
    fn end_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    fn push(&mut self, word: &str) {
        if self.text.len() > self.line_start && !self.text.ends_with('(') {
            self.text.push(' ');
        }
        self.text += word;
    }

    fn push_moves<G: Game>(&mut self, tree: &Tree<G>) -> Result<(), TreeError> {
        self.push_comment(&tree.node(NodeId::ROOT)?.notes().comment);
        let mut steps = vec![Step::Continue(NodeId::ROOT)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Continue(id) => {
                    if let Some((&first, others)) = tree.node(id)?.children().split_first() {
                        self.push_move(tree.node(first)?);
                        steps.push(Step::Continue(first));
                        steps.extend(others.iter().rev().map(|&other| Step::Variation(other)));
                    }
                }
                Step::Variation(id) => {
                    if self.is_full() {
                        self.end_line();
                    }
                    self.push("(");
                    self.push_move(tree.node(id)?);
                    steps.extend([Step::Close, Step::Continue(id)]);
                }
                Step::Close => self.text.push(')'),
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.text.len() - self.line_start > WIDTH
    }

    fn push_move<M: Copy + Eq + ToString>(&mut self, node: &Node<M>) {
        let turn = node.depth().div_ceil(2);
        if node.depth() % 2 == 1 {
            if self.is_full() && !self.text.ends_with('(') {
                self.end_line();
            }
            self.push(&format!("{turn}."));
        } else if self.text.ends_with(['(', ')', '}']) {
            self.push(&format!("{turn}..."));
        }
        let notes = node.notes();
        self.push(&node.mv().map(|mv| mv.to_string()).unwrap_or_default());
        if let Some(mark) = notes.mark {
            self.push(&format!("${}", mark as usize + 1));
        }
        for glyph in
            notes.properties.get(GLYPHS).into_iter().flatten().filter_map(|glyph| glyph.parse::<u8>().ok())
        {
            self.push(&format!("${glyph}"));
        }
        self.push_comment(&notes.comment);
    }

    /// PGN has no escapes, so what would end the comment, or be read as a tag or as JSON, is changed.
    fn push_comment(&mut self, comment: &str) {
        let comment = comment.trim().replace('}', ")").replace("\n[", "\n(").replace(['\0', '\r'], "");
        match comment.strip_prefix('"') {
            _ if comment.is_empty() => {}
            Some(rest) if self.text.len() == self.line_start => self.push(&format!("{{'{rest}}}")),
            _ => self.push(&format!("{{{comment}}}")),
        }
    }
}
