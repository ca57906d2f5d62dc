//! A list of moves.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

/// Nearly every position of Othello has no more moves than this.
const INLINE: usize = 32;

/// A list of moves, used as a slice. Short ones need no allocation.
///
/// ```
/// use dawnstone::game::Moves;
///
/// let mut columns: Moves<u8> = (0..7).collect();
/// columns.retain(|&column| column % 3 == 0);
/// assert_eq!(columns[..], [0, 3, 6]);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Moves<M>(SmallVec<[M; INLINE]>);

impl<M> Moves<M> {
    /// An empty list.
    #[inline]
    pub fn new() -> Self {
        Self(SmallVec::new())
    }

    /// Adds a move at the end.
    #[inline]
    pub fn push(&mut self, mv: M) {
        self.0.push(mv);
    }

    /// Keeps only the moves that `keep` accepts, in their order.
    #[inline]
    pub fn retain(&mut self, mut keep: impl FnMut(&M) -> bool) {
        self.0.retain(|mv| keep(mv));
    }
}

impl<M> Default for Moves<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: fmt::Debug> fmt::Debug for Moves<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<M> Deref for Moves<M> {
    type Target = [M];

    #[inline]
    fn deref(&self) -> &[M] {
        &self.0
    }
}

impl<M> DerefMut for Moves<M> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [M] {
        &mut self.0
    }
}

impl<M> FromIterator<M> for Moves<M> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl<M> Extend<M> for Moves<M> {
    #[inline]
    fn extend<I: IntoIterator<Item = M>>(&mut self, moves: I) {
        self.0.extend(moves);
    }
}

impl<'a, M> IntoIterator for &'a Moves<M> {
    type Item = &'a M;
    type IntoIter = std::slice::Iter<'a, M>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<M> IntoIterator for Moves<M> {
    type Item = M;
    type IntoIter = IntoMoves<M>;

    #[inline]
    fn into_iter(self) -> IntoMoves<M> {
        IntoMoves(self.0.into_iter())
    }
}

/// The moves of a [`Moves`], by value.
#[derive(Clone, Debug)]
pub struct IntoMoves<M>(smallvec::IntoIter<[M; INLINE]>);

impl<M> Iterator for IntoMoves<M> {
    type Item = M;

    #[inline]
    fn next(&mut self) -> Option<M> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<M> DoubleEndedIterator for IntoMoves<M> {
    #[inline]
    fn next_back(&mut self) -> Option<M> {
        self.0.next_back()
    }
}

impl<M> ExactSizeIterator for IntoMoves<M> {}
