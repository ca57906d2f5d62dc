//! The Swap2 opening rule.

use super::{Color, Game, PlayerError, Record};

/// A player's decision in a Swap2 opening.
///
/// The first player places three stones: black, white and black. The second player either picks a colour, or places two
/// more stones and lets the first player pick. Whoever places stones therefore aims for a balanced position.
///
/// ```
/// use dawnstone::game::{Color, Record, Swap2};
/// use dawnstone::gomoku::{Position, Rule};
///
/// let mut record = Record::new(Position::new(Rule::Standard, 15)?);
/// let three = vec!["h8".parse()?, "h9".parse()?, "c3".parse()?];
/// assert_eq!(Swap2::Lay(three).apply(&mut record)?, None);
/// assert_eq!(Swap2::TakeWhite("i9".parse()?).apply(&mut record)?, Some(Color::White));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2<M> {
    /// Take black, and let the other player move.
    TakeBlack,
    /// Take white, and play this move.
    TakeWhite(M),
    /// Place these stones, and let the other player decide.
    Lay(Vec<M>),
}

impl<M: Copy> Swap2<M> {
    /// Plays the decision's stones in `record`, and returns the colour that the player has picked, if any. If Swap2
    /// does not allow the decision at this point, it returns an error and leaves `record` unchanged.
    pub fn apply<G: Game<Move = M>>(&self, record: &mut Record<G>) -> Result<Option<Color>, PlayerError> {
        let refuse = |why: &str| Err(PlayerError::Failed(why.into()));
        let (stones, taken) = match (record.moves().len(), self) {
            (0, Swap2::Lay(stones)) if stones.len() == 3 => (&stones[..], None),
            (3, Swap2::Lay(stones)) if stones.len() == 2 => (&stones[..], None),
            (3 | 5, Swap2::TakeBlack) => (&[][..], Some(Color::Black)),
            (3 | 5, Swap2::TakeWhite(mv)) => (std::slice::from_ref(mv), Some(Color::White)),
            (0, _) => return refuse("Swap2 begins with three stones"),
            (3, _) => {
                return refuse(
                    "after three stones, a Swap2 player must take black, take white and play one move, or place two more stones",
                );
            }
            (5, _) => {
                return refuse(
                    "after five stones, a Swap2 player must take black, or take white and play one move",
                );
            }
            _ => return refuse("a Swap2 decision can be made only with 0, 3 or 5 stones on the board"),
        };
        let mut after = record.clone();
        for &stone in stones {
            after.try_play(stone).map_err(|illegal| PlayerError::Failed(illegal.to_string()))?;
        }
        *record = after;
        Ok(taken)
    }
}
