//! A reviewed game as an annotated tree, which SGF, PGN and RenLib can hold.

use super::Transcript;
use crate::game::{NodeId, Tree, TreeError};
use crate::search::{Review, Reviewed, Scored};

impl<G: Scored> Transcript<G> {
    /// This game, annotated with its `review`. Every move has a comment with its score. A mistake also has its mark,
    /// and the better line as a variation.
    pub fn annotated(&self, review: &Review<G>) -> Result<Tree<G>, TreeError> {
        let mut tree = Tree::from(self);
        let mut parent = NodeId::ROOT;
        for (index, reviewed) in review.moves.iter().enumerate() {
            let node = tree.play(parent, reviewed.played)?;
            let notes = tree.notes_mut(node)?;
            notes.mark = reviewed.mark();
            notes.comment = comment(reviewed);
            if review.turning_point == Some(index) {
                notes.comment += " This is the turning point.";
            }
            if review.is_mistake(index) {
                let mut last = parent;
                for &mv in &reviewed.line {
                    last = tree.play(last, mv)?;
                }
            }
            parent = node;
        }
        Ok(tree)
    }
}

impl<G: Scored> Review<G> {
    /// Whether the move at this `index` has a [mark](Reviewed::mark), or is the turning point.
    pub fn is_mistake(&self, index: usize) -> bool {
        self.turning_point == Some(index)
            || self.moves.get(index).is_some_and(|reviewed| reviewed.mark().is_some())
    }
}

fn comment<G: Scored>(reviewed: &Reviewed<G>) -> String {
    let Reviewed { side, played, best, score, exact, .. } = reviewed;
    let mut text = format!("Score for {side}: {}.", G::score_text(reviewed.played_score(), *exact));
    if best != played {
        text += &format!(" Best was {best}: {}.", G::score_text(*score, *exact));
    }
    text
}
