//! Sharing an Othello game's time among its moves.

use std::time::Duration;

use super::Position;

/// Kept back from every move, for the answer to reach the controller.
const LATENCY: Duration = Duration::from_millis(50);

/// One side's clock: main time, and then any Canadian overtime.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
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

    /// For the move in `position`: the soft limit, after which no new iteration starts, and the hard limit.
    ///
    /// Main time goes to the moves before the game can be solved, since those after it take next to none. An
    /// iteration takes about as long as all before it, so the soft limit is a little over half of a move's share.
    pub fn allowance(&self, position: &Position) -> (Duration, Duration) {
        let solvable = (self.left.as_millis().max(1).ilog2() + 7).min(28);
        let hard_moves = position.board().empties().len().saturating_sub(solvable) / 2 + 3;
        let share = self.left / hard_moves;
        let (usual, most) = match (self.moves, self.period) {
            (0, None) => (share / 3 * 2, share.saturating_mul(3).min(self.left / 2)),
            (0, Some((period, moves))) => (Duration::MAX, share.saturating_add(period / moves)),
            // What is saved in overtime is soon lost.
            (moves, _) => (Duration::MAX, self.left / moves),
        };
        (usual, most.saturating_sub(LATENCY.min(most / 4)))
    }

    /// Takes one move's time off the clock, for controllers that never say what is left.
    pub fn charge(&mut self, mut spent: Duration) {
        if let (0, Some((period, moves))) = (self.moves, self.period)
            && spent >= self.left
        {
            spent -= self.left;
            self.left = period;
            self.moves = moves;
        }
        self.left = self.left.saturating_sub(spent);
        match (self.moves, self.period) {
            (1, Some(period)) => (self.left, self.moves) = period,
            (moves, _) => self.moves = moves.saturating_sub(1),
        }
    }
}
