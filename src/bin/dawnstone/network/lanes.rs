//! Timelines, as SVG: named lanes, one above another, with shapes along them.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIDTH: u32 = 900;
const LANE_HEIGHT: u32 = 36;
const FONT: (&str, u32) = ("sans-serif", 18);
/// The most letters of a name that are shown.
const LONGEST_LABEL: usize = 40;

pub struct Lanes<'a> {
    pub title: &'a str,
    pub x_label: &'a str,
    pub span: Range<f64>,
    /// Each lane's name and marks, from the top.
    pub lanes: Vec<(String, Vec<Mark>)>,
}

/// A shape that stands on its lane's floor.
pub struct Mark {
    /// Its upper edge: times, and heights from 0 to 1.
    pub outline: Vec<(f64, f64)>,
    pub tone: Tone,
}

#[derive(Clone, Copy)]
pub enum Tone {
    Cool,
    Warm,
}

impl Tone {
    pub fn color(self) -> RGBColor {
        match self {
            Tone::Cool => RGBColor(0, 114, 178),
            Tone::Warm => RGBColor(213, 94, 0),
        }
    }
}

impl Lanes<'_> {
    pub fn svg(&self) -> anyhow::Result<String> {
        let (mut svg, count) = (String::new(), self.lanes.len().max(1));
        let labels: Vec<String> = self.lanes.iter().map(|(name, _)| label(name)).collect();
        let label_width = 20 + 9 * labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) as u32;
        let size = (WIDTH + label_width, 110 + LANE_HEIGHT * count as u32);
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let Range { start, end } = self.span;
        // The axis needs a length that its ticks can divide.
        let span = start..if end - start > start * 1e-9 { end } else { start + 1_f64.max(start * 1e-9) };
        let mut builder = ChartBuilder::on(&area);
        builder.caption(self.title, ("sans-serif", 22)).margin(15).margin_left(label_width).margin_right(30);
        let mut chart = builder.x_label_area_size(45).build_cartesian_2d(span, 0.0..count as f64)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().max_light_lines(0).x_labels(10).x_label_formatter(&tick);
        mesh.label_style(FONT).x_desc(self.x_label).draw()?;

        let style = TextStyle::from(FONT).pos(Pos::new(HPos::Right, VPos::Center));
        for (((_, marks), label), floor) in
            self.lanes.iter().zip(labels).zip((0..count).rev().map(|n| n as f64))
        {
            let (x, y) = chart.backend_coord(&(start, floor + 0.35));
            area.draw_text(&label, &style, (x - 8, y))?;
            chart.draw_series([PathElement::new([(start, floor), (end, floor)], BLACK.mix(0.25))])?;
            for Mark { outline, tone } in marks {
                let foot = |point: Option<&(f64, f64)>| point.map(|&(time, _)| (time, floor));
                let edge = outline.iter().map(|&(time, height)| (time, floor + 0.85 * height));
                let shape: Vec<_> =
                    foot(outline.first()).into_iter().chain(edge).chain(foot(outline.last())).collect();
                chart.draw_series([Polygon::new(shape.clone(), tone.color().mix(0.45))])?;
                chart.draw_series([PathElement::new(shape, tone.color())])?;
            }
        }
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }
}

/// A name, cut to fit a picture.
pub fn label(name: &str) -> String {
    match name.char_indices().nth(LONGEST_LABEL) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name.into(),
    }
}

fn tick(time: &f64) -> String {
    if *time >= 1e10 { format!("{time:.1e}") } else { ((time * 1e9).round() / 1e9).to_string() }
}
