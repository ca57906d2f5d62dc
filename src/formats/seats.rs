//! PlayOK's games of Gomoku, in which the players choose their colours after the opening stones.
//!
//! ```text
//! 1. h8 c3 2. i8 white 3. -- c5 4. j8 c7
//! ```
//!
//! The words alternate between two seats, a choice and an empty turn (`--`) like any move. The tags `Black` and
//! `White`, and the result, name the first seat and the second, whichever colours they end up with.

use super::movetext::is_moves;

/// The opening's stones come before any choice.
const OPENING_STONES: usize = 3;

/// The moves alone, and whether the first seat played white. `None` if `text` has no choice of colour.
pub(super) fn untangle(text: &str) -> Option<(String, bool)> {
    let mut stones = Vec::new();
    let mut is_swapped = None;
    for (turn, word) in text.split_whitespace().enumerate() {
        let is_second_seat = turn % 2 == 1;
        let takes_white = word.eq_ignore_ascii_case("white");
        if (takes_white || word.eq_ignore_ascii_case("black")) && stones.len() >= OPENING_STONES {
            is_swapped = Some(takes_white != is_second_seat);
        } else if is_moves(word) {
            let is_white = stones.len() % 2 == 1;
            is_swapped = is_swapped.and(Some(is_white != is_second_seat));
            stones.push(word);
        } else if word != "--" {
            return None;
        }
    }
    is_swapped.map(|is_swapped| (stones.join(" "), is_swapped))
}
