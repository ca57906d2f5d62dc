//! The graph of a reviewed game's score.

use dawnstone::search::{Review, Scored};

use crate::analyze::has_win_rates;
use crate::chart::Chart;

/// The graph shows at least this many discs each way, so that a small loss does not look like a large one.
const LEAST_LEAD_SHOWN: f64 = 8.0;

pub fn draw<G: Scored>(title: &str, review: &Review<G>) -> anyhow::Result<String> {
    let (y_label, level, reach) = if has_win_rates::<G>() {
        ("black's win rate in percent", 50.0, 50.0)
    } else {
        ("black's lead in discs", 0.0, LEAST_LEAD_SHOWN)
    };
    let leads = review.scores_for_black().into_iter().map(|score| level + f64::from(G::lead(score)) / 100.0);
    let points: Vec<_> = (0u32..).map(f64::from).zip(leads).collect();
    let mut lines = vec![("estimated", points.clone())];
    if let Some(index) = review.first_exact() {
        lines.push(("exact", points[index..].to_vec()));
    }
    let label;
    if let Some(index) = review.turning_point {
        label = format!("turning point: {}. {}", index + 1, review.moves[index].played);
        lines.push((&label, points[index..index + 2].to_vec()));
    }
    Chart { title, x_label: "ply", y_label, around: Some((level, reach)), lines, ..Chart::default() }.svg()
}
