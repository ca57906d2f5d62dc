//! Sharing an Othello game's time among its moves.

use std::time::Duration;

use crate::othello::Position;

/// Kept back from every move, for the answer to reach the controller.
const LATENCY: Duration = Duration::from_millis(50);

/// One side's clock: main time, and then any Canadian overtime.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    /// The time left in the main time or the present period.
    pub left: Duration,
    /// The moves that must be made in it; 0 in the main time.
    pub moves: u32,
    /// The length of an overtime period and its number of moves.
    pub period: Option<(Duration, u32)>,
}

impl Clock {
    pub fn new(main: Duration, period: Option<(Duration, u32)>) -> Clock {
        Clock { left: main, moves: 0, period }
    }

    /// The time for the move in `position`: an even share of what is left.
    pub fn allowance(&self, position: &Position) -> Duration {
        let own_moves = position.board().empties().len() / 2 + 1;
        let share = match (self.moves, self.period) {
            (0, Some((period, moves))) => (self.left / own_moves).saturating_add(period / moves),
            (0, None) => self.left / (own_moves + 1),
            (moves, _) => self.left / moves,
        };
        share.saturating_sub(LATENCY.min(share / 2))
    }

    /// Takes one move's time off the clock, for controllers that never say what is left.
    pub fn charge(&mut self, mut spent: Duration) {
        if let (0, Some((period, moves))) = (self.moves, self.period)
            && spent >= self.left
        {
            (spent, self.left, self.moves) = (spent - self.left, period, moves);
        }
        self.left = self.left.saturating_sub(spent);
        match (self.moves, self.period) {
            (1, Some(period)) => (self.left, self.moves) = period,
            (moves, _) => self.moves = moves.saturating_sub(1),
        }
    }
}
