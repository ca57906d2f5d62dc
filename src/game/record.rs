//! A game as it was played.

use super::{Color, Game, IllegalMove};

/// A starting position and the legal moves played from it.
///
/// ```
/// use dawnstone::game::Record;
/// use dawnstone::othello::Position;
///
/// let mut record = Record::new(Position::START);
/// record.try_play("f5".parse()?)?;
/// assert_eq!(record.moves().len(), 1);
/// record.undo();
/// assert_eq!(record.position(), &Position::START);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record<G: Game> {
    start: G,
    moves: Vec<G::Move>,
    position: G,
}

impl<G: Game> Record<G> {
    /// A game that begins at `start`, with no moves yet.
    pub fn new(start: G) -> Self {
        Self { position: start.clone(), start, moves: Vec::new() }
    }

    /// The position before the first move.
    pub fn start(&self) -> &G {
        &self.start
    }

    /// The moves so far, passes included.
    pub fn moves(&self) -> &[G::Move] {
        &self.moves
    }

    /// The position after the last move.
    pub fn position(&self) -> &G {
        &self.position
    }

    /// Adds a move, or says why it is illegal and changes nothing.
    pub fn try_play(&mut self, mv: G::Move) -> Result<(), IllegalMove> {
        self.position.try_play(mv)?;
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<G::Move> {
        let (before, mv) = self.steps().last()?;
        self.position = before;
        self.moves.pop();
        Some(mv)
    }

    /// Each move, with the side that played it.
    pub(crate) fn moves_with_sides(&self) -> impl Iterator<Item = (G::Move, Color)> {
        self.moves.iter().copied().zip(std::iter::successors(Some(self.start.turn()), |&side| Some(!side)))
    }

    /// Each move, with the position in which it was played.
    pub fn steps(&self) -> impl Iterator<Item = (G, G::Move)> {
        self.moves.iter().scan(self.start.clone(), |position, &mv| {
            let before = position.clone();
            position.try_play(mv).ok()?;
            Some((before, mv))
        })
    }
}
