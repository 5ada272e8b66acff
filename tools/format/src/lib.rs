//! Formats Jsonnet as go-jsonnet's `jsonnetfmt` does, but never loses a comment or changes what a program
//! means in silence. `docs/compatibility.md` lists the cases.
//!
//! `tokens` pairs each token with the `gap` before it. `arrange` walks the compiler's tree along those
//! tokens, and makes a flat `plan` of the words to write. `indent` finds the column of each line of the
//! plan, and `print` writes it out. Only `arrange` knows the grammar.

mod arrange;
mod gap;
mod indent;
mod literals;
mod options;
mod plan;
mod print;
mod tokens;

use bumpalo::Bump;
use corosensei::stack::DefaultStack;
use jitsonnet_compiler::LARGEST_SOURCE;
use jitsonnet_compiler::resolve::first_malformed;
use jitsonnet_runtime::Error;
use jitsonnet_syntax::ast::{Span, Tree};
use jitsonnet_syntax::nesting::{DEEP_STACK, DEEPEST_NESTING, ORDINARY_NESTING, too_deep};
use jitsonnet_syntax::{Diagnostic, SourceFile, parse};

use arrange::TooDeep;
pub use options::{CommentStyle, Options, StringStyle};
use plan::Plan;

/// In bytes. Indentation grows with the square of the nesting, so a small source can pass this.
const LARGEST_RESULT: usize = 256 << 20;

pub struct Formatted {
    /// It has no byte-order mark.
    pub text: String,
    /// The first construct whose usual format does not parse. Such a text must replace no file.
    pub damage: Option<Error>,
}

pub fn format(source: &SourceFile, options: &Options) -> Result<Formatted, Error> {
    let too_large = |verb: &str, limit: usize| {
        let (name, limit) = (&source.name, limit >> 20);
        Error::io(format!("cannot format {name}: it {verb} larger than the limit of {limit} MiB"))
    };
    if source.bytes().len() > LARGEST_SOURCE {
        return Err(too_large("is", LARGEST_SOURCE));
    }
    source.check_encoding()?;
    let (text, arena) = (source.text(), Bump::new());
    let plan = check_utf8(source)
        .and_then(|()| parse(text, &arena))
        .and_then(|tree| plan(&tree, options, &arena))
        .map_err(|diagnostic| diagnostic.into_error(source))?;
    let indents = indent::indents(&plan, options.indent.into(), text.len());
    let text = print::print(&plan, &indents, options.comment_style, text.len())
        .ok_or_else(|| too_large("would become", LARGEST_RESULT))?;
    Ok(Formatted { text, damage: plan.damage.map(|damage| damage.into_error(source)) })
}

/// The compiler reads an invalid byte as U+FFFD. Writing that back would destroy the byte.
fn check_utf8(source: &SourceFile) -> Result<(), Diagnostic> {
    let bytes = source.bytes();
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Err(invalid) = str::from_utf8(bytes) else { return Ok(()) };
    let (byte, start) = (bytes[invalid.valid_up_to()], invalid.valid_up_to() as u32);
    let span = Span { start, end: start + char::REPLACEMENT_CHARACTER.len_utf8() as u32 };
    Err(Diagnostic::new(
        span,
        format!("the byte 0x{byte:02X} is not UTF-8; save the file as UTF-8"),
    ))
}

/// Few trees need a stack of their own, so the first try is on the thread's.
fn plan<'a>(tree: &Tree<'a>, options: &Options, arena: &'a Bump) -> Result<Plan<'a>, Diagnostic> {
    let no_stack =
        |cause| Diagnostic::new(tree.root.span, format!("cannot reserve a stack: {cause}"));
    first_malformed(tree).map_err(no_stack)?.map_or(Ok(()), Err)?;
    let read = || tokens::read(tree.text, options.max_blank_lines, arena);
    let arrange = |tokens, deepest| arrange::arrange(tree.root, tokens, options, arena, deepest);
    if let Ok(plan) = arrange(read()?, ORDINARY_NESTING) {
        return Ok(plan);
    }
    let stack = DefaultStack::new(DEEP_STACK).map_err(no_stack)?;
    let tokens = read()?;
    corosensei::on_stack(stack, || arrange(tokens, DEEPEST_NESTING))
        .map_err(|TooDeep(span)| too_deep(span, DEEPEST_NESTING))
}
