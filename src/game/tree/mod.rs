//! A game with its variations and annotations.
//!
//! The nodes are stored in one vector and refer to each other by index, so no operation recurses, however deep a line
//! is.

mod notes;

use std::fmt;
use std::iter::{from_fn, successors};

use smallvec::SmallVec;

pub use notes::{GameInfo, Mark, Notes, UnknownMark};

use super::{Game, IllegalMove, Record};

/// The most moves in a [`Tree`].
pub const MAX_TREE_MOVES: usize = 1_000_000;
/// The most moves in one line of a [`Tree`].
pub const MAX_TREE_DEPTH: usize = 1000;

/// Identifies a node of a [`Tree`] and of its clones. An id is never reused, even after its node is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) usize);

impl NodeId {
    /// The node of the first position, which has no move.
    pub const ROOT: NodeId = NodeId(0);
}

/// A move of a [`Tree`], or its root.
#[derive(Clone, Debug)]
pub struct Node<M> {
    /// The parent, and the move that leads here from it.
    origin: Option<(NodeId, M)>,
    children: SmallVec<[NodeId; 2]>,
    depth: usize,
    notes: Notes<M>,
}

impl<M: Copy> Node<M> {
    /// The node before this one. The root has none.
    pub fn parent(&self) -> Option<NodeId> {
        self.origin.map(|(parent, _)| parent)
    }

    /// The move that leads here. The root has none.
    pub fn mv(&self) -> Option<M> {
        self.origin.map(|(_, mv)| mv)
    }

    /// The moves that follow: first the one that continues this line, and then its alternatives.
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }

    /// The number of moves from the root.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Its comment, labels and mark.
    pub fn notes(&self) -> &Notes<M> {
        &self.notes
    }
}

/// Why a [`Tree`] was not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// The rules do not allow the move.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The node has been removed, or is another tree's.
    #[error("the node is not in the tree")]
    NoSuchNode,
    /// The root cannot be removed.
    #[error("the root is the starting position, and cannot be removed")]
    Root,
    /// The tree has this many moves, and may have no more.
    #[error("the tree has more than the limit of {0} moves")]
    TooLarge(usize),
    /// The line has [`MAX_TREE_DEPTH`] moves already.
    #[error("the line is longer than the limit of {MAX_TREE_DEPTH} moves")]
    TooDeep,
}

/// A first position, and lines of legal moves from it. The first child of each node continues the main line.
///
/// ```
/// use dawnstone::game::{NodeId, Tree};
/// use dawnstone::othello::Position;
///
/// let mut tree = Tree::new(Position::START);
/// let first = tree.play(NodeId::ROOT, "f5".parse()?)?;
/// tree.play(first, "d6".parse()?)?;
/// let diagonal = tree.play(first, "f6".parse()?)?;
/// tree.notes_mut(diagonal)?.comment = "The diagonal opening".into();
/// assert_eq!(tree.main_line().to_string(), "f5d6");
/// tree.promote(diagonal)?;
/// assert_eq!(tree.main_line().to_string(), "f5f6");
/// assert!(tree.play(first, "a1".parse()?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Tree<G: Game> {
    /// The players, event, date and result, which belong to the main line.
    pub info: GameInfo,
    /// A removed node leaves a gap.
    nodes: Vec<Option<Node<G::Move>>>,
    moves: usize,
    /// The positions from the root to the last node that was worked on, so that the next is seldom replayed.
    trail: Vec<(NodeId, G)>,
}

impl<G: Game> Tree<G> {
    /// A tree that begins at `start`, with no moves yet.
    pub fn new(start: G) -> Self {
        let root = Node { origin: None, children: SmallVec::new(), depth: 0, notes: Notes::default() };
        Tree {
            info: GameInfo::default(),
            nodes: vec![Some(root)],
            moves: 0,
            trail: vec![(NodeId::ROOT, start)],
        }
    }

    /// The position before the first move.
    pub fn start(&self) -> &G {
        &self.trail[0].1
    }

    /// The number of moves in all lines.
    pub fn move_count(&self) -> usize {
        self.moves
    }

    /// The number of variations: all lines except the main line.
    pub fn variation_count(&self) -> usize {
        self.nodes.iter().flatten().map(|node| node.children.len().saturating_sub(1)).sum()
    }

    /// Whether it is one line with no annotations, which any format of games can hold.
    pub fn is_plain(&self) -> bool {
        self.nodes.iter().flatten().all(|node| node.children.len() < 2 && node.notes.is_empty())
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Result<&Node<G::Move>, TreeError> {
        self.nodes.get(id.0).and_then(Option::as_ref).ok_or(TreeError::NoSuchNode)
    }

    fn node_mut(&mut self, id: NodeId) -> Result<&mut Node<G::Move>, TreeError> {
        self.nodes.get_mut(id.0).and_then(Option::as_mut).ok_or(TreeError::NoSuchNode)
    }

    /// The node's comment, labels and mark, to be changed.
    pub fn notes_mut(&mut self, id: NodeId) -> Result<&mut Notes<G::Move>, TreeError> {
        Ok(&mut self.node_mut(id)?.notes)
    }

    /// Every node in pre-order: a parent before its children, and a whole line before the next.
    pub fn walk(&self) -> impl Iterator<Item = (NodeId, &Node<G::Move>)> {
        let mut waiting = vec![NodeId::ROOT];
        from_fn(move || {
            let id = waiting.pop()?;
            let node = self.node(id).ok()?;
            waiting.extend(node.children.iter().rev());
            Some((id, node))
        })
    }

    /// The nodes from `id` back to the first move, each with its move.
    fn ancestry(&self, id: NodeId) -> impl Iterator<Item = (NodeId, &Node<G::Move>, G::Move)> {
        let step = |id| {
            let node = self.node(id).ok()?;
            Some((id, node, node.mv()?))
        };
        successors(step(id), move |(_, node, _)| step(node.parent()?))
    }

    /// The game from the root to this node.
    pub fn record(&self, id: NodeId) -> Result<Record<G>, TreeError> {
        self.node(id)?;
        let moves: Vec<_> = self.ancestry(id).map(|(_, _, mv)| mv).collect();
        let mut record = Record::new(self.start().clone());
        for mv in moves.into_iter().rev() {
            record.try_play(mv)?;
        }
        Ok(record)
    }

    /// The game from the root to each leaf, the main line first.
    pub fn lines(&self) -> impl Iterator<Item = Record<G>> {
        self.walk().filter(|(_, node)| node.children.is_empty()).filter_map(|(id, _)| self.record(id).ok())
    }

    /// The game that takes each node's first child.
    pub fn main_line(&self) -> Record<G> {
        self.lines().next().unwrap_or_else(|| Record::new(self.start().clone()))
    }

    /// The position at this node. It is found at once if the node is near the last one that was worked on.
    pub(crate) fn visit(&mut self, id: NodeId) -> Result<&G, TreeError> {
        let depth = self.node(id)?.depth;
        let is_on_trail = |id, depth: usize| self.trail.get(depth).is_some_and(|&(known, _)| known == id);
        let missing = self.ancestry(id).take_while(|&(id, node, _)| !is_on_trail(id, node.depth));
        let missing: SmallVec<[_; 2]> = missing.map(|(id, _, mv)| (id, mv)).collect();
        self.trail.truncate(depth + 1 - missing.len());
        for (id, mv) in missing.into_iter().rev() {
            let mut position = self.trail[self.trail.len() - 1].1.clone();
            position.try_play(mv)?;
            self.trail.push((id, position));
        }
        Ok(&self.trail[depth].1)
    }

    /// Frees the positions that [`visit`](Self::visit) keeps, which can be far larger than the tree.
    pub(crate) fn forget_positions(&mut self) {
        self.trail.truncate(1);
        self.trail.shrink_to_fit();
    }

    /// Returns the child of `parent` that has this move, adding it if there is none yet.
    pub fn play(&mut self, parent: NodeId, mv: G::Move) -> Result<NodeId, TreeError> {
        let has_move = |&child: &NodeId| self.node(child).is_ok_and(|child| child.mv() == Some(mv));
        match self.node(parent)?.children.iter().copied().find(has_move) {
            Some(child) => Ok(child),
            None => self.add(parent, mv),
        }
    }

    /// Appends a child to `parent`, even if it already has one with this move. To continue a game without extending its
    /// main line, add its last move a second time and go on from that node.
    pub fn add(&mut self, parent: NodeId, mv: G::Move) -> Result<NodeId, TreeError> {
        if self.node(parent)?.depth >= MAX_TREE_DEPTH {
            return Err(TreeError::TooDeep);
        }
        if self.moves >= MAX_TREE_MOVES {
            return Err(TreeError::TooLarge(MAX_TREE_MOVES));
        }
        let mut position = self.visit(parent)?.clone();
        position.try_play(mv)?;
        let id = self.attach(parent, mv);
        self.trail.push((id, position));
        Ok(id)
    }

    /// Adds a move that is known to be legal.
    fn attach(&mut self, parent: NodeId, mv: G::Move) -> NodeId {
        let id = NodeId(self.nodes.len());
        let mut depth = 1;
        if let Ok(parent) = self.node_mut(parent) {
            parent.children.push(id);
            depth += parent.depth;
        }
        let origin = Some((parent, mv));
        self.nodes.push(Some(Node { origin, children: SmallVec::new(), depth, notes: Notes::default() }));
        self.moves += 1;
        id
    }

    /// Makes the line through this node the main line. The other lines keep their order.
    pub fn promote(&mut self, id: NodeId) -> Result<(), TreeError> {
        let mut child = id;
        while let Some(parent) = self.node(child)?.parent() {
            self.node_mut(parent)?.children.sort_by_key(|&other| other != child);
            child = parent;
        }
        Ok(())
    }

    /// Removes this move and all that follow it.
    pub fn remove(&mut self, id: NodeId) -> Result<(), TreeError> {
        let parent = self.node(id)?.parent().ok_or(TreeError::Root)?;
        self.node_mut(parent)?.children.retain(|child| *child != id);
        let mut doomed = vec![id];
        while let Some(id) = doomed.pop() {
            doomed.extend(self.nodes[id.0].take().into_iter().flat_map(|node| node.children));
            self.moves -= 1;
        }
        Ok(())
    }
}

/// The tree whose only line is this game.
impl<G: Game> From<&Record<G>> for Tree<G> {
    fn from(record: &Record<G>) -> Self {
        let mut tree = Tree::new(record.start().clone());
        let mut last = NodeId::ROOT;
        for &mv in record.moves() {
            last = tree.attach(last, mv);
        }
        tree
    }
}

/// Trees are equal if they have the same lines in the same order, with the same notes, however they were built.
impl<G: Game + PartialEq> PartialEq for Tree<G> {
    fn eq(&self, other: &Self) -> bool {
        self.start() == other.start()
            && self.info == other.info
            && self.moves == other.moves
            && self.walk().zip(other.walk()).all(|((_, own), (_, other))| {
                own.depth == other.depth && own.mv() == other.mv() && own.notes == other.notes
            })
    }
}

impl<G: Game + Eq> Eq for Tree<G> {}

impl<G: Game + fmt::Debug> fmt::Debug for Tree<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes: Vec<_> = self.walk().map(|(_, node)| (node.depth, node.mv(), &node.notes)).collect();
        f.debug_struct("Tree")
            .field("start", self.start())
            .field("info", &self.info)
            .field("nodes", &nodes)
            .finish()
    }
}
