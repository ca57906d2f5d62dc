//! Telling the managers apart. They mean different things by the same words, and none says who it is.

use crate::gomoku::Point;

/// What has been heard from the manager that only some managers say.
#[derive(Clone, Copy, Default)]
pub struct Manager {
    /// Both Yixin-Boards begin with `YXSHOWINFO`.
    pub asked_for_info: bool,
    /// Only accreator's Yixin-Board gives `START` both a width and a height.
    pub gave_both_sides: bool,
    /// Piskvork sends `INFO game_type` with the rule of each game. No Yixin-Board does.
    pub gave_game_type: bool,
}

impl Manager {
    pub fn is_yixin_board(self) -> bool {
        self.asked_for_info || self.gave_both_sides
    }

    /// How many nodes each unit of `max_node` stands for.
    pub fn node_unit(self) -> u64 {
        if self.gave_both_sides { 1000 } else { 1 }
    }

    /// Whether rule 2 is the continuous game, as the protocol has it. Yixin-Board means Renju by it.
    pub fn has_continuous_games(self) -> bool {
        self.gave_game_type && !self.is_yixin_board()
    }

    /// What stands between the two stones of one answer. Accreator's Yixin-Board reads only one from a line.
    pub fn between_stones(self) -> &'static str {
        if self.gave_both_sides { "\n" } else { " " }
    }

    /// A point as the person at this manager knows it, such as `h8`. Yixin-Board sends the row first, so the
    /// brain's board is a mirror image of the one on the screen.
    pub fn label(self, point: Point, size: u8) -> Point {
        let (first, second) = point.to_top_left(size);
        match Point::from_top_left(second.into(), first.into(), size) {
            Some(on_screen) if self.is_yixin_board() => on_screen,
            _ => point,
        }
    }
}
