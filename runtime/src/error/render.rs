//! Errors as text: a plain format for logs and tools, and a richer one for a terminal.

use std::fmt::Write;

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Error, ErrorKind, Place, TraceFrame};

impl Place {
    /// The source line with the place marked, or nothing if the text is not at hand.
    pub fn show_line(&self, colour: bool) -> String {
        let Some(excerpt) = &self.excerpt else { return String::new() };
        let snippet = Snippet::source(&*excerpt.text)
            .line_start(excerpt.line as usize)
            .fold(false)
            .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[Group::with_level(Level::ERROR).element(snippet)]) + "\n"
    }
}

impl Error {
    /// The number of frames that a trace shows unless asked otherwise.
    pub const DEFAULT_MAX_TRACE: usize = 20;

    /// Any hint comes last, so that the message and the trace stand where tools expect them. With a
    /// `max_trace` of zero, every frame is shown.
    pub fn render_plain(&self, max_trace: usize) -> String {
        self.render(max_trace, false, false)
    }

    /// Adds the source line of a run-time error, and puts any hint beside it.
    pub fn render_for_terminal(&self, max_trace: usize, colour: bool) -> String {
        self.render(max_trace, true, colour)
    }

    fn render(&self, max_trace: usize, for_person: bool, colour: bool) -> String {
        let style = |style: Style| if colour { style } else { Style::new() };
        let (red, bold) =
            (style(AnsiColor::BrightRed.on_default().bold()), style(Style::new().bold()));
        let (dim, cyan) =
            (style(Style::new().dimmed()), style(AnsiColor::BrightCyan.on_default().bold()));
        let label = match self.kind {
            ErrorKind::Static => "STATIC ERROR:",
            ErrorKind::Runtime | ErrorKind::StaticInImport => "RUNTIME ERROR:",
            ErrorKind::Io => "ERROR:",
        };
        let is_static = matches!(self.kind, ErrorKind::Static | ErrorKind::StaticInImport);
        let place = self.frames.iter().find_map(|frame| frame.place.as_ref());
        let prefix =
            place.filter(|_| is_static).map_or(String::new(), |place| format!("{place}: "));
        let mut out = format!("{red}{label}{red:#} {prefix}{bold}{}{bold:#}\n", self.message);
        if let Some(place) = place.filter(|_| is_static || for_person) {
            out += &place.show_line(colour);
        }
        if let Some(help) = self.help.as_ref().filter(|_| for_person) {
            _ = writeln!(out, "{cyan}help:{cyan:#} {help}");
        }

        let frames = &self.frames[usize::from(is_static).min(self.frames.len())..];
        let is_cropped = max_trace != 0 && frames.len() > max_trace;
        let inner = if is_cropped { max_trace.div_ceil(2) } else { frames.len() };
        let write_frames = |out: &mut String, frames: &[TraceFrame]| {
            for TraceFrame { place, name } in frames {
                _ = match place {
                    Some(place) if name.is_empty() => writeln!(out, "\t{place}"),
                    Some(place) => writeln!(out, "\t{place}\t{dim}{name}{dim:#}"),
                    None => writeln!(out, "\t{name}"),
                };
            }
        };
        write_frames(&mut out, &frames[..inner]);
        if is_cropped {
            out += "\t...\n";
            write_frames(&mut out, &frames[frames.len() - (max_trace - inner)..]);
        }
        if let Some(help) = self.help.as_ref().filter(|_| !for_person) {
            _ = writeln!(out, "help: {help}");
        }
        out
    }
}
