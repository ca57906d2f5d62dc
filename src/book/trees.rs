//! A book to and from game trees, which SGF, RenLib and PGN files hold.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::entry::StoredNotes;
use super::games::after;
use super::store::Store;
use super::{Book, Bookable, Error, Fault};
use crate::game::{Color, NodeId, Tree};
use crate::search::Stop;

/// SGF's property for a node's value, as black sees it.
const VALUE: &str = "V";

impl<G: Bookable> Book<G> {
    /// Adds every position of some `trees`, with its comment, labels and mark, until `stop` is raised. Where the book has
    /// a comment already, the two are joined. Notes that are [too long](Fault::TooLong) are left out, and the first of
    /// them is the error once all else is added.
    ///
    /// A position has one mark, and a point one label. The first stays, and this returns how many others were left out.
    pub fn add_trees(&self, trees: &[Tree<G>], stop: &Stop) -> Result<u64, Error> {
        self.change(|batch| {
            let mut refused = None;
            let mut clashes = 0;
            for tree in trees {
                // The positions from the root to the last node.
                let mut trail: Vec<G> = Vec::new();
                for (_, node) in tree.walk().take_while(|_| !stop.is_raised()) {
                    trail.truncate(node.depth());
                    let position = trail.last().zip(node.mv()).and_then(|(before, mv)| after(before, mv));
                    let position = position.unwrap_or_else(|| tree.start().clone());
                    let fold = position.book_fold().rigid();
                    let mut notes = StoredNotes::of(&position, node.notes());
                    for &child in node.children() {
                        notes.tree_moves.extend(tree.node(child)?.mv().map(|mv| fold.inward(G::code(mv))));
                    }
                    let edited = batch.edit(&position, |entry| {
                        clashes += entry.notes.clashes_with(&notes);
                        entry.notes.merge(&notes);
                    });
                    match edited {
                        Err(fault @ Fault::TooLong(..)) => {
                            refused.get_or_insert(fault);
                            let moves =
                                StoredNotes { tree_moves: notes.tree_moves, ..StoredNotes::default() };
                            batch.edit(&position, |entry| entry.notes.merge(&moves))?
                        }
                        edited => edited?,
                    };
                    trail.push(position);
                }
            }
            refused.map_or(Ok(clashes), Err)
        })
    }

    /// The whole book as trees, with its notes and, as SGF's property `V`, black's scores. Each tree begins at a position
    /// that no other leads to. A position that several lines reach is continued in one of them, and each
    /// tree comes with the number of positions that it continues.
    pub fn trees(&self) -> Result<Vec<(Tree<G>, u64)>, Error> {
        self.read(|store| {
            let mut seen = HashSet::new();
            let mut trees = Vec::new();
            store.for_each_entry(|position, _| {
                let key = position.book_fold().key;
                if !seen.contains(&key) {
                    // An entry is of the canonical image, but a game should begin as it usually does.
                    let usual = G::usual_start(position.kind()).filter(|usual| usual.book_fold().key == key);
                    let before = seen.len();
                    let tree = store.tree_from(usual.unwrap_or(position), &mut seen)?;
                    trees.push((tree, (seen.len() - before) as u64));
                }
                Ok(())
            })?;
            Ok(trees)
        })
    }
}

impl<G: Bookable> Store<G> {
    /// The lines that were imported or built from come first, as they were written. The other links follow, the best first.
    fn tree_from(&self, root: G, seen: &mut HashSet<u64>) -> Result<Tree<G>, Fault> {
        let mut tree = Tree::new(root);
        let mut unvisited = vec![NodeId::ROOT];
        let mut without_links = VecDeque::new();
        loop {
            let (node, moves) = if let Some(node) = unvisited.pop() {
                let position = tree.visit(node)?.clone();
                let fold = position.book_fold();
                let notes = self.entry(&position)?.unwrap_or_default().notes;
                *tree.notes_mut(node)? = notes.unfolded(&position);
                if let Some(value) = self.index.get(fold.key)?.map(|slot| slot.value)
                    && let Some(score) = value.score.map(G::unpack_score)
                {
                    let for_black = if position.turn() == Color::Black { score } else { -score };
                    let number = G::score_number(for_black, value.bounds.exact::<G>().is_some());
                    tree.notes_mut(node)?.properties.insert(VALUE.into(), vec![number.to_string()]);
                }
                if !seen.insert(fold.key) {
                    continue;
                }
                without_links.push_back(node);
                (node, notes.tree_moves.iter().filter_map(|&code| G::decode(fold.outward(code))).collect())
            } else if let Some(node) = without_links.pop_front() {
                let position = tree.visit(node)?;
                let links = self.evaluation(position)?.moves.into_iter().filter(|value| value.is_link);
                (node, links.map(|value| position.customary(value.mv)).collect::<Vec<_>>())
            } else {
                tree.forget_positions();
                return Ok(tree);
            };
            let added = add_distinct(&mut tree, node, &moves)?;
            unvisited.extend(added.into_iter().rev());
        }
    }
}

/// Gives `parent` each of `moves` that is not a mirror image of one that it has, and returns the new nodes.
fn add_distinct<G: Bookable>(
    tree: &mut Tree<G>,
    parent: NodeId,
    moves: &[G::Move],
) -> Result<Vec<NodeId>, Fault> {
    let fold = tree.visit(parent)?.book_fold();
    let mut codes = Vec::new();
    for &child in tree.node(parent)?.children() {
        codes.extend(tree.node(child)?.mv().map(|mv| fold.inward(G::code(mv))));
    }
    let mut added = Vec::new();
    for &mv in moves {
        let code = fold.inward(G::code(mv));
        if !codes.contains(&code) {
            codes.push(code);
            added.push(tree.add(parent, mv)?);
        }
    }
    Ok(added)
}
