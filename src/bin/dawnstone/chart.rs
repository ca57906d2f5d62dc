//! Line charts, as SVG.

use std::ops::Range;

use plotters::prelude::*;

const SIZE: (u32, u32) = (800, 450);
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLORS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];

#[derive(Default)]
pub struct Chart<'a> {
    pub title: &'a str,
    pub x_label: &'a str,
    pub y_label: &'a str,
    /// Draws a line at the first value, and shows at least the second on each side of it.
    pub around: Option<(f64, f64)>,
    /// Each line's name, and its points from left to right.
    pub lines: Vec<(&'a str, Vec<(f64, f64)>)>,
    /// Whether there is a legend even for one line.
    pub names_a_lone_line: bool,
    /// For the first so many lines, the lower and upper end of an interval at each point.
    pub bands: Vec<Vec<[(f64, f64); 2]>>,
}

impl Chart<'_> {
    pub fn svg(&self) -> anyhow::Result<String> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let (across, mut up) = (self.span(|point| point.0, 0.0), self.span(|point| point.1, 0.05));
        if let Some((level, least)) = self.around {
            up = up.start.min(level - least)..up.end.max(level + least);
        }
        let mut chart = ChartBuilder::on(&area)
            .caption(self.title, ("sans-serif", 22))
            .margin(20)
            .x_label_area_size(45)
            .y_label_area_size(60)
            .build_cartesian_2d(across.clone(), up)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 16))
            .x_label_formatter(&|x| short(*x))
            .y_label_formatter(&|y| short(*y))
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .draw()?;
        chart.draw_series(
            self.around
                .map(|(level, _)| PathElement::new([(across.start, level), (across.end, level)], BLACK)),
        )?;
        for (band, color) in self.bands.iter().zip(COLORS.iter().cycle()) {
            let outline: Vec<_> =
                band.iter().map(|ends| ends[0]).chain(band.iter().rev().map(|ends| ends[1])).collect();
            chart.draw_series([Polygon::new(outline, color.mix(0.2))])?;
        }
        for ((name, points), color) in self.lines.iter().zip(COLORS.iter().cycle()) {
            let style = color.stroke_width(2);
            let dot = if points.len() == 1 { 4 } else { 0 };
            chart
                .draw_series(LineSeries::new(points.iter().copied(), style.filled()).point_size(dot))?
                .label(*name)
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        if self.lines.len() > 1 || self.names_a_lone_line {
            chart
                .configure_series_labels()
                .position(self.emptiest_corner())
                .label_font(("sans-serif", 16))
                .background_style(WHITE.mix(0.85))
                .draw()?;
        }
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }

    /// Where the legend hides the fewest points.
    fn emptiest_corner(&self) -> SeriesLabelPosition {
        use SeriesLabelPosition::{LowerLeft, LowerRight, UpperLeft, UpperRight};
        let (across, up) = (self.span(|point| point.0, 0.0), self.span(|point| point.1, 0.0));
        let near = |value: f64, span: &Range<f64>, end: f64| {
            ((value - span.start) / (span.end - span.start) - end).abs() < 0.3
        };
        let points = || self.lines.iter().flat_map(|(_, points)| points);
        let hidden = |&(_, x, y): &(_, f64, f64)| {
            points().filter(|point| near(point.0, &across, x) && near(point.1, &up, y)).count()
        };
        let corners =
            [(LowerRight, 1.0, 0.0), (UpperLeft, 0.0, 1.0), (LowerLeft, 0.0, 0.0), (UpperRight, 1.0, 1.0)];
        corners.into_iter().min_by_key(hidden).map_or(LowerRight, |corner| corner.0)
    }

    /// The range of one coordinate, widened at each end by `margin` of its length, and never empty.
    fn span(&self, coordinate: fn(&(f64, f64)) -> f64, margin: f64) -> Range<f64> {
        let values = || {
            self.lines
                .iter()
                .flat_map(|(_, points)| points)
                .chain(self.bands.iter().flatten().flatten())
                .map(coordinate)
        };
        let low = values().reduce(f64::min).unwrap_or(0.0);
        let length = values().reduce(f64::max).map(|high| high - low).filter(|&length| length > 0.0);
        let length = length.unwrap_or(low.abs().max(1.0));
        low - margin * length..low + (1.0 + margin) * length
    }
}

/// `0.25`, `40`, `1.5 M`.
fn short(number: f64) -> String {
    let units = [(1e9, " G"), (1e6, " M"), (1e3, " k")];
    let (unit, suffix) = units.into_iter().find(|&(unit, _)| number.abs() >= unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", (number / unit * 1e4).round() / 1e4 + 0.0)
}
