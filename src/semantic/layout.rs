//! Where a picture of a network puts its nodes: in columns, so that links mostly run from left to right.

use std::num::NonZeroUsize;

/// Each node's column and row. A node goes level with its sources, so that few links cross.
///
/// `ends` has the numbers of each link's two nodes. A link to a number from `nodes` up is ignored.
pub fn arrange(nodes: usize, ends: &[(usize, usize)]) -> Vec<(f64, f64)> {
    let ends: Vec<_> = ends.iter().copied().filter(|&(from, to)| from.max(to) < nodes).collect();
    let columns = columns(nodes, &ends);
    let mut rows = vec![0.0; nodes];
    for column in 0..nodes {
        let mut members: Vec<usize> = (0..nodes).filter(|&node| columns[node] == column).collect();
        members.sort_by_cached_key(|&node| {
            let sources = ends.iter().filter(|&&(from, to)| to == node && columns[from] < column);
            let total: f64 = sources.clone().map(|&(from, _)| rows[from]).sum();
            // Those with no source go last, out of the way.
            NonZeroUsize::new(sources.count())
                .map_or(i64::MAX, |count| (16.0 * total / count.get() as f64) as i64)
        });
        for (row, &node) in members.iter().enumerate() {
            rows[node] = row as f64 - (members.len() - 1) as f64 / 2.0;
        }
    }
    let top = rows.iter().copied().fold(0.0, f64::min);
    columns.into_iter().zip(rows).map(|(column, row)| (column as f64, row - top)).collect()
}

/// Each node's column: after all its sources, or if it has none, just before its first target.
fn columns(nodes: usize, ends: &[(usize, usize)]) -> Vec<usize> {
    let mut columns = vec![None; nodes];
    for column in 0..nodes {
        let (mut waits_for, mut is_reached) = (vec![0; nodes], vec![false; nodes]);
        for &(from, to) in ends.iter().filter(|&(from, to)| from != to) {
            waits_for[to] += usize::from(columns[from].is_none());
            is_reached[to] |= columns[from].is_some();
        }
        let unplaced = (0..nodes).filter(|&node| columns[node].is_none());
        let mut ready: Vec<usize> = unplaced.clone().filter(|&node| waits_for[node] == 0).collect();
        if ready.is_empty() {
            // A cycle is broken at a node that what is already drawn leads to.
            ready.extend(unplaced.min_by_key(|&node| (!is_reached[node], waits_for[node])));
        }
        ready.into_iter().for_each(|node| columns[node] = Some(column));
    }
    let first_target = |node| ends.iter().filter(|end| end.0 == node).filter_map(|end| columns[end.1]).min();
    let column = |node: usize| match columns[node] {
        Some(0) | None => first_target(node).map_or(0, |column| column.saturating_sub(1)),
        Some(column) => column,
    };
    (0..nodes).map(column).collect()
}
