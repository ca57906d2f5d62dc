//! A network as a picture: nodes in columns, so that links mostly run from left to right.

use std::collections::BTreeMap;

use anyhow::ensure;
use dawnstone::semantic::{Blueprint, Link, arrange};
use quick_xml::escape::escape;

use super::lanes::{Tone, label};

const MAX_NODES: usize = 500;
const MAX_LINKS: usize = 5_000;
const NODE_HEIGHT: f64 = 34.0;
const ROW_HEIGHT: f64 = 90.0;
const COLUMN_GAP: f64 = 150.0;
const MARGIN: f64 = 70.0;
const FAN: f64 = 27.0;

type Point = (f64, f64);

/// Blue links excite, and orange ones inhibit. Links of weight 0 are left out.
pub fn svg(blueprint: &Blueprint) -> anyhow::Result<String> {
    let links: Vec<&Link> = blueprint.links.iter().filter(|link| link.weight != 0.0).collect();
    ensure!(
        blueprint.nodes.len() <= MAX_NODES && links.len() <= MAX_LINKS,
        "a graph is limited to {MAX_NODES} nodes and {MAX_LINKS} links"
    );
    let numbers: BTreeMap<&String, usize> = blueprint.nodes.keys().zip(0..).collect();
    let ends: Vec<_> = links.iter().map(|link| (numbers[&link.from], numbers[&link.to])).collect();
    let longest = numbers.keys().map(|name| label(name).chars().count()).max().unwrap_or(0);
    let node_width = 36.0 + 9.0 * longest as f64;
    let pitch = node_width + COLUMN_GAP;
    let cells = arrange(numbers.len(), &ends);
    // Links with the same ends fan out, or only the last one's weight could be read.
    let mut seen: BTreeMap<(usize, usize), f64> = BTreeMap::new();
    let sags: Vec<f64> =
        ends.iter().map(|&ends| *seen.entry(ends).and_modify(|sag| *sag += FAN).or_default()).collect();
    let headroom = MARGIN + sags.iter().copied().fold(0.0, f64::max);
    let centre = |node: usize| {
        (MARGIN + node_width / 2.0 + pitch * cells[node].0, headroom + ROW_HEIGHT * cells[node].1)
    };
    let (right, bottom) =
        (0..cells.len()).map(centre).fold((0.0, 0.0), |far: Point, at| (far.0.max(at.0), far.1.max(at.1)));
    let (width, height) = (right + node_width / 2.0 + MARGIN, bottom + headroom);

    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle" dominant-baseline="central">
<rect width="100%" height="100%" fill="white"/>
"#
    );
    let curves = ends.iter().zip(sags).map(|(&(from, to), sag)| {
        let mut curve = curve(centre(from), centre(to), node_width / 2.0, pitch);
        curve[1..3].iter_mut().for_each(|point| point.1 += if from == to { -sag } else { sag });
        curve
    });
    let (arrows, weights): (String, String) =
        links.iter().zip(curves).map(|(link, curve)| arrow(link, curve)).unzip();
    svg += &arrows;
    for (number, (name, node)) in blueprint.nodes.iter().enumerate() {
        let ((x, y), fill) = (centre(number), if node.reward == 0.0 { "#f2f2f2" } else { "#fbeccc" });
        let (left, top) = (x - node_width / 2.0, y - NODE_HEIGHT / 2.0);
        let (title, label) = (escape(name), escape(label(name)));
        svg += &format!(
            r#"<g><title>{title}: gates {} and {}</title><rect x="{left}" y="{top}" width="{node_width}" height="{NODE_HEIGHT}" rx="17" fill="{fill}" stroke="black"/><text x="{x}" y="{y}" font-size="15">{label}</text></g>
"#,
            node.gate_t, node.gate_n
        );
    }
    Ok(svg + &weights + "</svg>\n")
}

/// The four points of a cubic curve from one node's edge to another's.
fn curve((x0, y0): Point, (x1, y1): Point, half_width: f64, pitch: f64) -> [Point; 4] {
    let edge = NODE_HEIGHT / 2.0;
    if (x0, y0) == (x1, y1) {
        return [
            (x0 + 8.0, y0 - edge),
            (x0 + 35.0, y0 - 65.0),
            (x0 - 35.0, y0 - 65.0),
            (x0 - 8.0, y0 - edge),
        ];
    }
    if x1 <= x0 {
        return [(x0, y0 + edge), (x0 - 30.0, y0 + 65.0), (x1 + 30.0, y1 + 65.0), (x1, y1 + edge)];
    }
    // A link that skips a column arches over the nodes in it.
    let arch = if x1 - x0 > 1.5 * pitch { 50.0 } else { 0.0 };
    let (start, end) = ((x0 + half_width, y0), (x1 - half_width, y1 + ((y0 - y1) / 12.0).clamp(-10.0, 10.0)));
    let between = |part: f64| (start.0 + part * (end.0 - start.0), start.1 + part * (end.1 - start.1) - arch);
    [start, between(0.3), between(0.7), end]
}

/// A link's arrow, and its weight, which is drawn over everything else.
fn arrow(link: &Link, [a, b, c, d]: [Point; 4]) -> (String, String) {
    let plotters::style::RGBColor(red, green, blue) =
        if link.weight < 0.0 { Tone::Warm } else { Tone::Cool }.color();
    let (color, width) = (format!("rgb({red},{green},{blue})"), 1.0 + 2.0 * link.weight.abs().min(1.0));
    let angle = (d.1 - c.1).atan2(d.0 - c.0).to_degrees();
    let [start, first, second, end] = [a, b, c, d].map(|(x, y)| format!("{x:.1},{y:.1}"));
    let arrow = format!(
        r#"<path d="M{start} C{first} {second} {end}" fill="none" stroke="{color}" stroke-width="{width:.1}"/><path d="M1,0 L-11,5 L-11,-5 Z" fill="{color}" transform="translate({end}) rotate({angle:.0})"/>
"#
    );
    // A third of the way along, where links that cross in the middle are still apart.
    let along = |axis: fn(Point) -> f64| (8.0 * axis(a) + 12.0 * axis(b) + 6.0 * axis(c) + axis(d)) / 27.0;
    let (x, y) = (along(|point| point.0), along(|point| point.1));
    let rounded: f64 = format!("{:.2e}", link.weight).parse().unwrap_or(link.weight);
    let delay = if link.delay > 0.01 { format!(", {} s", link.delay) } else { String::new() };
    let text = format!("{rounded:?}{delay}");
    let length = 7.5 * text.len() as f64;
    let weight = format!(
        r#"<rect x="{:.1}" y="{:.1}" width="{length}" height="16" fill="white"/><text x="{x:.1}" y="{y:.1}" font-size="13" fill="{color}">{text}</text>
"#,
        x - length / 2.0,
        y - 8.0
    );
    (arrow, weight)
}
