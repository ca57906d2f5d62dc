//! A picture of a player's weights.

use std::fmt::Write;

use rand::seq::IndexedRandom;

use crate::game::stream;
use crate::othello::{Bitboard, Board, LocalPatterns, Square, Tuples, Weights};

/// The side of a square, the gap after it, and the room around the board, in pixels.
const SQUARE: usize = 75;
const GAP: usize = 5;
const MARGIN: usize = 50;
/// The games over which a network's preferences are averaged.
const SAMPLE_GAMES: usize = 32;
/// Okabe and Ito's blue and vermilion, which colour-blind readers can tell apart.
const POSITIVE: [f64; 3] = [0.0, 114.0, 178.0];
const NEGATIVE: [f64; 3] = [213.0, 94.0, 0.0];

/// A board whose squares are coloured by their weights, as SVG. Local patterns show each square's
/// window, and a network how much it prefers a move on each square to the others.
///
/// ```
/// use dawnstone::learn::evolution::heat_map;
/// use dawnstone::othello::{PieceCounter, Weights};
///
/// assert!(heat_map(&Weights::Counter(PieceCounter::swh())).starts_with("<svg"));
/// ```
pub fn heat_map(weights: &Weights) -> String {
    let squares = || (!Bitboard(0)).iter();
    let (title, tiles): (_, Vec<Vec<Option<f64>>>) = match weights {
        Weights::Local(patterns) => {
            ("Each square's 5×5 window", squares().map(|square| window(patterns, square)).collect())
        }
        Weights::Counter(counter) => (
            "Each square's weight",
            squares().map(|square| vec![Some(counter.weight(square).into())]).collect(),
        ),
        Weights::Tuples(tuples) => (
            "Its liking for a move on each square",
            preferences(tuples).map(|worth| vec![Some(worth)]).into(),
        ),
    };
    let largest = tiles.iter().flatten().flatten().fold(1.0, |largest, weight| weight.abs().max(largest));
    let side = 2 * MARGIN + 8 * (SQUARE + GAP) - GAP;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{side}' height='{side}' viewBox='0 0 {side} {side}' \
         font-family='sans-serif' font-size='16' text-anchor='middle'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    let middle = |line: usize| MARGIN + line * (SQUARE + GAP) + SQUARE / 2;
    let legend = format!("{title}: blue is +{largest:.0}, white 0 and orange −{largest:.0}");
    label(&mut svg, side / 2, side - MARGIN / 2, legend);
    for (line, letter) in ('a'..='h').enumerate() {
        label(&mut svg, middle(line), MARGIN - 15, letter);
        label(&mut svg, MARGIN - 15, middle(line), line + 1);
    }
    for (square, tile) in tiles.iter().enumerate() {
        let (x, y) = (middle(square % 8), middle(square / 8));
        let across = tile.len().isqrt();
        let size = SQUARE / across;
        for (cell, weight) in tile.iter().enumerate() {
            let (left, top) = (x - SQUARE / 2 + cell % across * size, y - SQUARE / 2 + cell / across * size);
            let fill = weight.map_or("#ddd".into(), |weight| color(weight / largest));
            _ = writeln!(svg, "<rect x='{left}' y='{top}' width='{size}' height='{size}' fill='{fill}'/>");
        }
        let (left, top) = (x - SQUARE / 2, y - SQUARE / 2);
        _ = writeln!(svg, "<path d='M{left} {top}h{SQUARE}v{SQUARE}h-{SQUARE}z' fill='none' stroke='#888'/>");
        if let [Some(weight)] = tile[..] {
            label(&mut svg, x, y, weight.round() + 0.0);
        }
    }
    svg + "</svg>\n"
}

fn label(svg: &mut String, x: usize, y: usize, text: impl std::fmt::Display) {
    _ = writeln!(svg, "<text x='{x}' y='{y}' dy='0.35em'>{text}</text>");
}

/// For a `share` from −1 to 1. The root keeps small weights in sight beside large ones.
fn color(share: f64) -> String {
    let full = if share < 0.0 { NEGATIVE } else { POSITIVE };
    let [red, green, blue] = full.map(|channel| (255.0 + share.abs().sqrt() * (channel - 255.0)) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// With nothing for the cells that are off the board.
fn window(patterns: &LocalPatterns, square: Square) -> Vec<Option<f64>> {
    let weights = patterns.window(square).into_iter().enumerate();
    weights.map(|(cell, weight)| LocalPatterns::under(square, cell).map(|_| weight.into())).collect()
}

/// How far a move on each square scores above the mean of the legal moves, in random games. The weights
/// themselves would mislead: much can be added to them that changes no choice.
fn preferences(network: &Tuples) -> [f64; 64] {
    let mut rng = stream(0, 0);
    let mut sums = [(0.0, 0.0); 64];
    for _ in 0..SAMPLE_GAMES {
        let mut board = Board::START;
        while !board.is_over() {
            let play = |square| Some((square, board.try_play(square)?));
            let children: Vec<_> = board.legal_moves().iter().filter_map(play).collect();
            let scores: Vec<f64> =
                children.iter().map(|(_, child)| network.sum(child.pass()).into()).collect();
            let mean = scores.iter().sum::<f64>() / scores.len() as f64;
            for ((square, _), score) in children.iter().zip(scores) {
                let (sum, count) = &mut sums[square.index()];
                *sum = *sum + score - mean;
                *count += 1.0;
            }
            board = children.choose(&mut rng).map_or(board.pass(), |&(_, child)| child);
        }
    }
    sums.map(|(sum, count)| sum / f64::max(count, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_network_likes_corners_and_shuns_the_edge_beside_them() {
        let Ok(Weights::Tuples(tuples)) = include_str!("../../../assets/evolved.toml").parse() else {
            panic!()
        };
        let liking = preferences(&tuples);
        assert!([0, 7, 56, 63].iter().all(|&corner| liking[corner] > 0.0), "{liking:.0?}");
        assert!([1, 6, 8, 15, 48, 55, 57, 62].iter().all(|&beside| liking[beside] < 0.0), "{liking:.0?}");
    }
}
