//! Drawing a profile.
//!
//! A small executable never names [`draw`], and so does not hold inferno. That is the one crate whose
//! licence, the CDDL, asks more than a notice of whoever ships an executable.

use std::io;

use inferno::flamegraph;

/// Turns folded stacks into SVG.
pub type Draw = fn(&str) -> io::Result<String>;

pub fn draw(folded: &str) -> io::Result<String> {
    let mut options = flamegraph::Options::default();
    options.title = "Jsonnet evaluation".to_owned();
    options.count_name = "µs".to_owned();
    options.deterministic = true;
    // A narrow box shows only the start of its label, and the name says the most.
    let folded = &folded
        .replace("function <", "")
        .replace("field <", ".")
        .replace("thunk <", "")
        .replace("> ", " ");
    options.text_truncate_direction = flamegraph::TextTruncateDirection::Right;
    let mut svg = Vec::new();
    flamegraph::from_lines(&mut options, folded.lines(), &mut svg)?;
    String::from_utf8(svg).map_err(io::Error::other)
}
