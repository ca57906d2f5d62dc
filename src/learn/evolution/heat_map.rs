//! A picture of a player's weights.

use std::fmt::Write;

use rand::seq::IndexedRandom;

use crate::game::{Symmetry, stream};
use crate::gomoku;
use crate::learn::fitness::othello::TupleSums;
use crate::othello::{Bitboard, Board, LocalPatterns, Square, Tuples, Weights};

/// The side of a square, the gap after it, and the room around the board, in pixels.
const SQUARE: usize = 75;
const GAP: usize = 5;
const MARGIN: usize = 50;
const BOARD: usize = 8 * (SQUARE + GAP) - GAP;
/// The games over which a network's preferences are averaged.
const SAMPLE_GAMES: usize = 16;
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
            "Average preference for a move on each square",
            preferences(tuples).map(|worth| vec![Some(worth)]).into(),
        ),
    };
    let grid = Grid {
        title,
        columns: ["a", "b", "c", "d", "e", "f", "g", "h"],
        rows: ["1", "2", "3", "4", "5", "6", "7", "8"],
        tiles,
    };
    picture(&[grid], MARGIN, None)
}

/// Gomoku's four tables of weights for pairs of shapes, with the edge weights as a caption.
pub(super) fn line_heat_map(weights: &gomoku::Weights) -> String {
    let grid = |title, table: &gomoku::PairWeights| {
        let tiles = table.as_flattened().iter().map(|&weight| vec![Some(weight.into())]).collect();
        Grid { title, columns: gomoku::Weights::SHAPES, rows: gomoku::Weights::SHAPES, tiles }
    };
    let grids: Vec<_> = gomoku::Weights::TABLES
        .into_iter()
        .zip(&weights.tables)
        .map(|(title, table)| grid(title, table))
        .collect();
    let edge = format!("edge, by distance from the nearest edge (0 to 5 or more): {:?}", weights.edge);
    picture(&grids, 2 * MARGIN, Some(&edge))
}

/// Eight rows of eight tiles. A tile is a square of cells, and one that has a single cell shows its number.
struct Grid {
    title: &'static str,
    columns: [&'static str; 8],
    rows: [&'static str; 8],
    tiles: Vec<Vec<Option<f64>>>,
}

/// Draws the `grids` two to a row, each with `left` pixels for its row labels, and any `caption` under them.
fn picture(grids: &[Grid], left: usize, caption: Option<&str>) -> String {
    let (each, row_height) = (left + BOARD + MARGIN, 2 * MARGIN + BOARD);
    let width = grids.len().min(2) * each;
    let height = grids.len().div_ceil(2) * row_height + caption.map_or(0, |_| MARGIN);
    let font = if grids.len() == 1 { 16 } else { 14 };
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' viewBox='0 0 {width} {height}' \
         font-family='sans-serif' font-size='{font}' text-anchor='middle'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    for (number, grid) in grids.iter().enumerate() {
        svg += &format!("<g transform='translate(0 {})'>\n", number / 2 * row_height);
        grid.draw(&mut svg, number % 2 * each + left, left);
        svg += "</g>\n";
    }
    if let Some(caption) = caption {
        label(&mut svg, width / 2, height - MARGIN / 2, caption);
    }
    svg + "</svg>\n"
}

impl Grid {
    /// Draws it with its left edge at `edge`, and its rows' names in the `room` before that.
    fn draw(&self, svg: &mut String, edge: usize, room: usize) {
        let largest =
            self.tiles.iter().flatten().flatten().fold(1.0, |largest, weight| weight.abs().max(largest));
        let middle = |start: usize, line: usize| start + line * (SQUARE + GAP) + SQUARE / 2;
        let legend = format!("{}: blue is +{largest:.0}, white 0 and orange −{largest:.0}", self.title);
        label(svg, edge + BOARD / 2, MARGIN + BOARD + MARGIN / 2, legend);
        for (line, (column, row)) in self.columns.iter().zip(self.rows).enumerate() {
            label(svg, middle(edge, line), MARGIN - 15, column);
            label(svg, edge - room * 9 / 20, middle(MARGIN, line), row);
        }
        for (square, tile) in self.tiles.iter().enumerate() {
            let (x, y) = (middle(edge, square % 8), middle(MARGIN, square / 8));
            let across = tile.len().isqrt();
            let size = SQUARE / across;
            for (cell, weight) in tile.iter().enumerate() {
                let (left, top) =
                    (x - SQUARE / 2 + cell % across * size, y - SQUARE / 2 + cell / across * size);
                let fill = weight.map_or("#ddd".into(), |weight| color(weight / largest));
                _ = writeln!(
                    svg,
                    "<rect x='{left}' y='{top}' width='{size}' height='{size}' fill='{fill}'/>"
                );
            }
            let (left, top) = (x - SQUARE / 2, y - SQUARE / 2);
            _ = writeln!(
                svg,
                "<path d='M{left} {top}h{SQUARE}v{SQUARE}h-{SQUARE}z' fill='none' stroke='#888'/>"
            );
            if let [Some(weight)] = tile[..] {
                label(svg, x, y, weight.round() + 0.0);
            }
        }
    }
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
///
/// Each position counts in all eight orientations. Otherwise the luck of so few games would make a symmetric network look
/// lopsided.
fn preferences(network: &Tuples) -> [f64; 64] {
    let mut rng = stream(0, 0);
    // The squares of each position's moves, and the boards that they leave.
    let mut positions = Vec::new();
    let mut children = Vec::new();
    for _ in 0..SAMPLE_GAMES {
        let mut board = Board::START;
        while !board.is_over() {
            let play = |square| Some((square, board.try_play(square)?));
            let moves: Vec<_> = board.legal_moves().iter().filter_map(play).collect();
            for symmetry in Symmetry::ALL {
                positions
                    .push(moves.iter().map(|(square, _)| square.transform(symmetry)).collect::<Vec<_>>());
                children.extend(moves.iter().map(|(_, child)| child.pass().transform(symmetry)));
            }
            board = moves.choose(&mut rng).map_or(board.pass(), |&(_, child)| child);
        }
    }
    let mut scores = &TupleSums::new(network).sums(&children)[..];
    let mut sums = [(0.0, 0.0); 64];
    for squares in positions {
        let own = scores.split_off(..squares.len()).unwrap_or_default();
        let mean = own.iter().map(|&score| score as f64).sum::<f64>() / own.len() as f64;
        for (square, &score) in squares.iter().zip(own) {
            let (sum, count) = &mut sums[square.index()];
            *sum += score as f64 - mean;
            *count += 1.0;
        }
    }
    sums.map(|(sum, count)| sum / f64::max(count, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gomokus_picture_shows_the_edge_weights() {
        let weights = gomoku::random_weights(&mut stream(1, 0));
        assert!(line_heat_map(&weights).contains(&format!("{:?}", weights.edge)));
    }

    #[test]
    fn the_shipped_network_likes_all_corners_alike_and_shuns_the_edge_beside_them() {
        let Ok(Weights::Tuples(tuples)) = include_str!("../../../assets/evolved.toml").parse() else {
            panic!()
        };
        let liking = preferences(&tuples);
        for (square, symmetry) in
            (!Bitboard(0)).iter().flat_map(|square| Symmetry::ALL.map(|symmetry| (square, symmetry)))
        {
            assert!((liking[square.index()] - liking[square.transform(symmetry).index()]).abs() < 1e-6);
        }
        assert!([0, 7, 56, 63].iter().all(|&corner| liking[corner] > 0.0), "{liking:.0?}");
        assert!([1, 6, 8, 15, 48, 55, 57, 62].iter().all(|&beside| liking[beside] < 0.0), "{liking:.0?}");
    }
}
