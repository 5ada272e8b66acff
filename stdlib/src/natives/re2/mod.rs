//! The natives that use Go's regular expressions. Only this file knows of the runtime.
//!
//! The `regex` crate reads another dialect, and it compiles a Unicode class into an automaton over
//! bytes, once for each repetition, so that `\pL{1,253}` takes megabytes. Here a class is one step
//! of a program over characters, as in Go, and only the Unicode tables come from that crate.

mod class;
mod parse;
mod program;
mod scanner;
mod search;
mod template;
#[cfg(test)]
mod tests;
mod tree;
mod unicode;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use jitsonnet_runtime::{Eval, Frame, Str};

use self::program::Program;
use self::search::Searcher;
use super::label;
use crate::arrays::append;
use crate::declare::Label;

const MOST_CACHED_BYTES: usize = 16 << 20;

#[derive(Default)]
struct Compiled {
    programs: HashMap<String, Rc<Program>>,
    bytes: usize,
}

thread_local! {
    /// Programs apply a few patterns to many strings, and compiling costs more than matching.
    static COMPILED: RefCell<Compiled> = RefCell::default();
}

fn compile(cx: &Frame, pattern: &str, label: Label) -> Eval<Rc<Program>> {
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(program) = compiled.programs.get(pattern) {
            return Ok(program.clone());
        }
        let program = Program::compile(pattern)
            .map(Rc::new)
            .map_err(|fault| label.error(cx, &format!("is not a valid pattern: {fault}")))?;
        if compiled.bytes > MOST_CACHED_BYTES {
            *compiled = Compiled::default();
        }
        compiled.bytes += pattern.len() + program.bytes();
        compiled.programs.insert(pattern.to_owned(), program.clone());
        Ok(program)
    })
}

/// One of Go's regular expressions, for use outside an evaluation.
pub struct Pattern(Program);

impl Pattern {
    pub fn new(pattern: &str) -> Result<Pattern, String> {
        Program::compile(pattern).map(Pattern).map_err(|fault| fault.to_string())
    }

    pub fn is_match(&self, text: &str) -> bool {
        Searcher::new(&self.0, text).is_match()
    }

    /// The matches that do not overlap, each with the number of positions that were examined to find it.
    pub fn find_all<'a>(
        &'a self,
        text: &'a str,
    ) -> impl Iterator<Item = (std::ops::Range<usize>, u64)> {
        let mut searcher = Searcher::new(&self.0, text);
        std::iter::from_fn(move || {
            let before = searcher.positions_examined();
            let found = searcher.next_match(0)?;
            Some((found.whole, searcher.positions_examined() - before))
        })
    }

    /// The most steps that a search takes at one position.
    pub fn steps(&self) -> usize {
        self.0.steps.len()
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

pub fn is_match<'v>(cx: &Frame<'v>, pattern: Str<'v>, text: Str<'v>) -> Eval<bool> {
    let program = compile(cx, &pattern, label!("regexMatch", "regex"))?;
    Ok(Searcher::new(&program, &text).is_match())
}

pub fn replace_all<'v>(
    cx: &Frame<'v>,
    pattern: Str<'v>,
    text: Str<'v>,
    template: Str<'v>,
) -> Eval<Str<'v>> {
    let program = compile(cx, &pattern, label!("regexSubst", "regex"))?;
    cx.build_string(|out| {
        template::replace_all(&program, &text, &template, |piece| append(cx, out, piece))
    })
}

pub fn quote<'v>(cx: &Frame<'v>, text: Str<'v>) -> Eval<Str<'v>> {
    cx.build_string(|out| {
        scanner::quote(&text, out);
        Ok(())
    })
}
