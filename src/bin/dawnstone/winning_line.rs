//! A winning line as text.

use dawnstone::arena::Playable;

use crate::terminal::strings;

/// The moves of a winning `line` from `position`. In Renju, white can win with a four that black may not block. The
/// engine's line then has an arbitrary black move, to stay playable, and the text gives the reason instead.
pub fn describe<G: Playable>(position: &G, line: &[G::Move]) -> String {
    let list = |moves| strings(moves).join(" ");
    match forbidden_block(position, line) {
        Some((index, block)) => {
            format!("{}, and black's block at {block} is forbidden", list(&line[..index]))
        }
        None => list(line),
    }
}

/// If the block of white's last four is forbidden: the index of black's turn in `line`, and the point.
fn forbidden_block<G: Playable>(position: &G, line: &[G::Move]) -> Option<(usize, G::Move)> {
    let &last = line.last()?;
    let mut position = position.clone();
    for (index, &mv) in line.iter().enumerate() {
        if index > 0 && index + 2 >= line.len() && position.forbidden().contains(&last) {
            return Some((index, last));
        }
        position.try_play(mv).ok()?;
    }
    None
}
