//! A line of progress on a terminal, for a build that takes long enough to wonder about.

use std::io::IsTerminal;
use std::sync::Once;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);

pub struct Progress {
    bar: Option<ProgressBar>,
    start: Instant,
    shown: Once,
}

impl Progress {
    /// Shows nothing unless standard error is a terminal.
    pub fn start() -> Progress {
        Progress::since(Instant::now(), std::io::stderr().is_terminal())
    }

    fn since(start: Instant, is_on_terminal: bool) -> Progress {
        let bar = is_on_terminal.then(|| {
            let style =
                ProgressStyle::with_template("{spinner} compiling: {pos} {msg} ({elapsed})")
                    .expect("the template is valid");
            ProgressBar::hidden().with_style(style).with_finish(ProgressFinish::AndClear)
        });
        Progress { bar, start, shown: Once::new() }
    }

    /// Counts one more of `things`, from zero if they are of a new kind.
    pub fn advance(&self, things: &'static str) {
        let Some(bar) = &self.bar else { return };
        if bar.message() != things {
            bar.set_message(things);
            bar.set_position(0);
        }
        bar.inc(1);
        if self.start.elapsed() > PATIENCE {
            self.shown.call_once(|| {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_build_on_a_terminal_is_shown() {
        let is_shown = |start, is_on_terminal| {
            let progress = Progress::since(start, is_on_terminal);
            progress.advance("files");
            progress.shown.is_completed()
        };
        let (long_ago, not_yet) = (Instant::now() - 2 * PATIENCE, Instant::now() + 3600 * PATIENCE);
        assert!(is_shown(long_ago, true));
        assert!(!is_shown(long_ago, false));
        assert!(!is_shown(not_yet, true));
    }
}
