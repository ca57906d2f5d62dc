//! What the readers of trees share, and trees to and from games.

use super::left_out::Intake;
use super::{ReadError, Transcript, renlib, wthor};
use crate::game::{Game, NodeId, Outcome, Record, Tree, TreeError};

/// The most bytes of text in one tree.
pub(super) const MOST_TEXT_BYTES: usize = 64 << 20;

/// The trees of a file, each with its line, or its number in a file that has no lines.
pub(super) type Trees<'a, G> = Box<dyn Iterator<Item = Result<(usize, Tree<G>), ReadError>> + 'a>;

pub(super) fn too_much_text() -> String {
    format!("the tree's text is longer than the limit of {} MiB", MOST_TEXT_BYTES >> 20)
}

/// SGF's property for the round, under which a tree's root keeps it.
pub(super) const ROUND: &str = "RO";

pub(super) fn round_of<G: Game>(tree: &Tree<G>) -> Option<String> {
    super::known_round(tree.node(NodeId::ROOT).ok()?.notes().properties.get(ROUND)?.first()?)
}

/// The tree whose only line is this game. WTHOR's numbers stand in for missing names.
impl<G: Game> From<&Transcript<G>> for Tree<G> {
    fn from(game: &Transcript<G>) -> Self {
        let mut tree = Tree::from(&game.record);
        let info = &mut tree.info;
        [info.black, info.white, info.event] = game.names_or_numbers().map(|name| name.map(Into::into));
        info.date = game.date.clone();
        info.outcome = game.outcome;
        if let Some(round) = &game.round
            && let Ok(notes) = tree.notes_mut(NodeId::ROOT)
        {
            notes.properties.insert(ROUND.into(), vec![round.clone()]);
        }
        tree
    }
}

/// The tree's main line, with the result that the board shows or else the tree's.
impl<G: Game> From<&Tree<G>> for Transcript<G> {
    fn from(tree: &Tree<G>) -> Self {
        let mut game = Transcript::new(tree.main_line());
        let names = [&tree.info.black, &tree.info.white, &tree.info.event];
        game.wthor_numbers = names.map(|name| wthor::number_in(name.as_deref()?));
        [game.black, game.white, game.event] =
            names.map(|name| name.clone().filter(|name| wthor::number_in(name).is_none()));
        game.date = tree.info.date.clone();
        game.round = round_of(tree);
        game.outcome = game.outcome.or(tree.info.outcome);
        game
    }
}

/// A tree that is being read. A move that cannot be played is counted and left out, with all that follows it.
pub(super) struct Growing<'a, G: Game> {
    pub tree: Tree<G>,
    intake: &'a Intake,
    /// Why the first move that was left out could not be played.
    first_fault: Option<String>,
    /// The last move that could be played of a game between named players.
    broken_end: Option<NodeId>,
}

impl<'a, G: Game> Growing<'a, G> {
    pub fn new(start: G, intake: &'a Intake) -> Self {
        Growing { tree: Tree::new(start), intake, first_fault: None, broken_end: None }
    }

    /// Adds what `play` does to the position at `parent`: a move, and perhaps a forced pass before it. `None`, for
    /// the parent and for the answer, is a node that is left out.
    pub fn grow(
        &mut self,
        parent: Option<NodeId>,
        play: impl FnOnce(&mut Record<G>) -> Result<(), String>,
    ) -> Result<Option<NodeId>, TreeError> {
        let Some(mut last) = parent else {
            self.intake.left_out().moves += 1;
            return Ok(None);
        };
        let mut record = Record::new(self.tree.visit(last)?.clone());
        if let Err(fault) = play(&mut record) {
            let depth = self.tree.node(last)?.depth();
            let has_players = self.tree.info.black.is_some() || self.tree.info.white.is_some();
            if has_players && depth == self.tree.move_count() {
                self.broken_end = Some(last);
            }
            self.note_fault(format!("move {}: {fault}", depth + 1));
            self.intake.left_out().moves += 1;
            return Ok(None);
        }
        // A variation must not become the rest of their game, so it repeats the move before it.
        let node = self.tree.node(last)?;
        if self.broken_end == Some(last)
            && let Some((parent, mv)) = node.parent().zip(node.mv())
        {
            last = self.tree.add(parent, mv)?;
        }
        for &mv in record.moves() {
            if self.tree.move_count() >= self.intake.most_moves {
                return Err(TreeError::TooLarge(self.intake.most_moves));
            }
            last = self.tree.add(last, mv)?;
        }
        Ok(Some(last))
    }

    pub fn note_fault(&mut self, fault: String) {
        self.first_fault.get_or_insert(fault);
    }

    /// A comment in RenLib's two parts gets a line end between them. SGF that was made from RenLib has those too.
    pub fn comment(&mut self, node: Option<NodeId>, text: &str) {
        let (title, body) = text.split_once(renlib::TITLE_END).unwrap_or((text, ""));
        match node.and_then(|node| self.tree.notes_mut(node).ok()) {
            _ if title.trim().is_empty() && body.trim().is_empty() => {}
            Some(notes) => {
                if title.is_empty() && notes.comment.is_empty() {
                    notes.properties.insert(renlib::UNTITLED.into(), vec!["1".into()]);
                }
                notes.add_comment(title);
                notes.add_comment(body);
            }
            None => self.intake.left_out().comments += 1,
        }
    }

    /// `point` is `None` if it is off the board.
    pub fn label(&mut self, node: Option<NodeId>, point: Option<G::Move>, text: &str) {
        match node.and_then(|node| self.tree.notes_mut(node).ok()).zip(point) {
            _ if text.is_empty() => {}
            Some((notes, point)) if notes.label(point).is_none_or(|known| known == text) => {
                notes.set_label(point, text)
            }
            _ => self.intake.left_out().labels += 1,
        }
    }

    pub fn property(&mut self, node: Option<NodeId>, name: &str, value: String) {
        if let Some(notes) = node.and_then(|node| self.tree.notes_mut(node).ok()) {
            notes.properties.entry(name.into()).or_default().push(value);
        }
    }

    /// The tree with the result that its file `declared`, unless none of its moves could be played. `place` says
    /// where it is in the file, as in `line 3`.
    pub fn finish(mut self, declared: Option<Outcome>, place: &str) -> Result<Tree<G>, String> {
        if let Some(fault) = self.first_fault {
            if self.tree.move_count() == 0 {
                return Err(fault);
            }
            self.intake.left_out().first_fault.get_or_insert(format!("{place}: {fault}"));
        }
        // A study has no result, even if its main line ends the game.
        if declared.is_some() || self.tree.variation_count() == 0 {
            let mut game = Transcript::new(self.tree.main_line());
            self.intake.settle(&mut game, declared);
            self.tree.info.outcome = game.outcome;
        }
        self.tree.forget_positions();
        Ok(self.tree)
    }
}
