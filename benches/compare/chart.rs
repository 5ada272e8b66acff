//! Each group's headline ratios as an SVG bar chart, on a logarithmic scale.

use crate::results::{GroupResult, Ratio, Report};

const WIDTH: f64 = 860.0;
const PLOT_LEFT: f64 = 340.0;
const PLOT_WIDTH: f64 = 420.0;
const ROW: f64 = 20.0;

struct Section<'a> {
    title: String,
    bars: Vec<(&'a str, Ratio)>,
}

/// Spans the powers of ten from `low` to `high`.
struct Scale {
    low: i32,
    high: i32,
}

impl Scale {
    fn covering(sections: &[Section]) -> Self {
        let exponents = || {
            sections.iter().flat_map(|section| &section.bars).map(|(_, ratio)| ratio.value.log10())
        };
        Self {
            low: exponents().fold(0.0, f64::min).floor() as i32,
            high: exponents().fold(1.0, f64::max).ceil() as i32,
        }
    }

    fn x(&self, value: f64) -> f64 {
        let share = (value.log10() - f64::from(self.low)) / f64::from(self.high - self.low);
        (PLOT_LEFT + share * PLOT_WIDTH).round()
    }
}

pub fn render(report: &Report) -> String {
    let sections: Vec<_> = (report.groups.iter())
        .flat_map(|result| {
            result.group.headlines().iter().filter_map(|headline| section(result, headline.label))
        })
        .collect();
    let scale = Scale::covering(&sections);

    let mut body =
        text(12.0, ROW, "font-weight='bold' font-size='15'", "How many times faster jitsonnet is");
    let mut y = ROW;
    for section in &sections {
        y += 1.5 * ROW;
        body += &text(12.0, y, "font-weight='bold'", &section.title);
        body += &grid(&scale, y, section.bars.len());
        for &(name, ratio) in &section.bars {
            y += ROW;
            body += &bar(&scale, y, name, ratio);
        }
    }
    y += 1.5 * ROW;
    let footer = format!(
        "Whole processes. \"Rust peer\" is the faster of jrsonnet and rsjsonnet. {}.",
        report.machine
    );
    body += &text(12.0, y, "fill='#57606a' font-size='11'", &footer);

    let height = y + ROW / 2.0;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' font-size='12' fill='#1f2328'>\n\
         <rect width='100%' height='100%' fill='white'/>\n{body}</svg>\n"
    )
}

fn section<'a>(result: &'a GroupResult, label: &str) -> Option<Section<'a>> {
    let overall = result.overall.get(label)?;
    let mut bars: Vec<_> = result
        .cases
        .iter()
        .filter_map(|row| Some((row.name.as_str(), *row.ratios.get(label)?)))
        .collect();
    if bars.len() > 1 {
        let complete = overall.cases == result.cases.len();
        let name = if complete { "geometric mean" } else { "geometric mean (some cases missing)" };
        bars.push((name, overall.geometric_mean));
    }
    Some(Section { title: format!("{}: {label}", result.name), bars })
}

fn grid(scale: &Scale, y: f64, rows: usize) -> String {
    let (top, length) = (y + 4.0, rows as f64 * ROW + 4.0);
    let mut svg = String::new();
    for exponent in scale.low..=scale.high {
        let value = 10f64.powi(exponent);
        let x = scale.x(value);
        svg += &format!("<path d='M{x} {top}v{length}' stroke='#d0d7de'/>\n");
        svg += &text(x, y, "text-anchor='middle' fill='#57606a'", &format!("{value}×"));
    }
    svg
}

/// Grows from 1×: rightwards for a win, leftwards for a loss.
fn bar(scale: &Scale, y: f64, name: &str, ratio: Ratio) -> String {
    let (origin, end) = (scale.x(1.0), scale.x(ratio.value));
    let colour = if ratio.value >= 1.0 { "#2f7ed8" } else { "#d9730d" };
    let middle = y - 4.0;
    text(PLOT_LEFT - 12.0, y, "text-anchor='end'", name)
        + &format!("<path d='M{origin} {middle}H{end}' stroke='{colour}' stroke-width='14'/>\n")
        + &text(origin.max(end) + 6.0, y, "text-anchor='start'", &ratio.to_string())
}

fn text(x: f64, y: f64, attributes: &str, content: &str) -> String {
    let content = content.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x}' y='{y}' {attributes}>{content}</text>\n")
}
