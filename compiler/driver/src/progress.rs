//! A line of progress on a terminal, for work that takes long enough to wonder about.
//!
//! The usual crates for this estimate the time left with `pow`. That makes every run load
//! `libm.so`, which takes a twentieth of a short one.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(1);
const BETWEEN_DRAWINGS: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    start: Instant,
    line: Option<Mutex<Line>>,
}

#[derive(Default)]
struct Line {
    activity: &'static str,
    /// How long the line stays away.
    patience: Duration,
    total: Option<usize>,
    things: &'static str,
    count: usize,
    last_drawn: Option<Duration>,
}

impl Line {
    /// The text to show, if it is time to draw.
    fn advance(&mut self, things: &'static str, elapsed: Duration) -> Option<String> {
        self.count = if things == self.things { self.count + 1 } else { 1 };
        self.things = things;
        if elapsed < self.last_drawn.map_or(self.patience, |last| last + BETWEEN_DRAWINGS) {
            return None;
        }
        self.last_drawn = Some(elapsed);
        let total = self.total.map_or(String::new(), |total| format!(" of {total}"));
        let Line { activity, count, .. } = self;
        Some(format!("{activity}: {count}{total} {things} ({}s)", elapsed.as_secs()))
    }

    fn of_compiling() -> Line {
        Line { activity: "compiling", patience: PATIENCE, ..Line::default() }
    }
}

fn draw(text: &str) {
    _ = io::stderr().write_all([ERASE_LINE, text].concat().as_bytes());
}

impl Progress {
    pub fn of_compiling() -> Progress {
        Progress::start(Line::of_compiling())
    }

    pub fn of_rendering(total: usize) -> Progress {
        Progress::start(Line { activity: "rendering", total: Some(total), ..Line::default() })
    }

    /// Shows nothing unless standard error is a terminal that can erase a line.
    fn start(line: Line) -> Progress {
        let can_erase = io::stderr().is_terminal()
            && std::env::var_os("TERM").is_some_and(|terminal| terminal != "dumb");
        Progress { start: Instant::now(), line: can_erase.then(|| Mutex::new(line)) }
    }

    /// Counts one more of `things`, from zero if they are of a new kind.
    pub fn advance(&self, things: &'static str) {
        if let Some(Ok(mut line)) = self.line.as_ref().map(Mutex::lock)
            && let Some(text) = line.advance(things, self.start.elapsed())
        {
            draw(&text);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(Ok(Line { last_drawn: Some(_), .. })) = self.line.take().map(Mutex::into_inner)
        {
            draw("");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_appears_after_a_second_and_is_drawn_sparingly() {
        let mut line = Line::of_compiling();
        let mut at = |time, things| line.advance(things, Duration::from_millis(time));
        assert_eq!(at(900, "files"), None);
        assert_eq!(at(1000, "files").unwrap(), "compiling: 2 files (1s)");
        assert_eq!(at(1050, "shapes"), None);
        assert_eq!(at(2000, "shapes").unwrap(), "compiling: 2 shapes (2s)");
    }
}
