//! Regular expressions.

use std::cell::RefCell;
use std::rc::Rc;

use jitsonnet_stdlib::natives::Pattern;
use rustc_hash::FxHashMap;

use super::{Code, Function, Search, cost, strings};
use crate::runtime::{Cause, Context, Outcome};
use crate::value::Value;

const MOST_CACHED_BYTES: usize = 4 << 20;

type BySource = FxHashMap<Box<str>, Rc<Pattern>>;

thread_local! {
    /// The patterns that were not constants, and their total size. Most come from a policy's parameters.
    static COMPUTED: RefCell<(BySource, usize)> = RefCell::default();
}

pub fn find(name: &str) -> Option<Function> {
    let search = |overloads, code: Search| Function {
        overloads,
        cost: |arguments| cost::search(arguments[0], cost::size(arguments[1])),
        is_priced_by_overload: false,
        code: Code::Search(code),
    };
    Some(match name {
        "matches" => search("(string, string) -> bool; string.(string) -> bool", is_match)
            .priced_by_overload(),
        "find" => search("string.(string) -> string", find_first),
        "findAll" => search(
            "string.(string) -> list(string); string.(string, int) -> list(string)",
            find_all,
        ),
        _ => return None,
    })
}

pub(super) fn compile<'a>(cx: &mut Context<'a>, source: &str) -> Outcome<'a, Rc<Pattern>> {
    // The effort is the same whether or not the pattern is cached, so that a verdict cannot depend on earlier ones.
    cx.exert(source.len() as u64)?;
    let pattern = COMPUTED.with_borrow_mut(|(patterns, bytes)| {
        if let Some(pattern) = patterns.get(source) {
            return Some(pattern.clone());
        }
        let pattern = Rc::new(Pattern::new(source).ok()?);
        if *bytes > MOST_CACHED_BYTES {
            (*patterns, *bytes) = Default::default();
        }
        *bytes += source.len() + pattern.bytes();
        patterns.insert(source.into(), pattern.clone());
        Some(pattern)
    });
    let pattern = pattern.ok_or(&Cause::Error("a computed regular expression is not valid"))?;
    cx.scan(pattern.bytes()).and(Ok(pattern))
}

/// Few of a pattern's steps are live at once, so this counts a share of the worst case.
fn exert<'a>(cx: &mut Context<'a>, pattern: &Pattern, positions: u64) -> Outcome<'a, ()> {
    cx.exert((positions + 1).saturating_mul(pattern.steps() as u64 / 4 + 1))
}

fn is_match<'a>(
    cx: &mut Context<'a>,
    pattern: &Pattern,
    text: &'a str,
    _: &[Value],
) -> Outcome<'a> {
    exert(cx, pattern, text.len() as u64)?;
    Ok(Value::Bool(pattern.is_match(text)))
}

fn find_first<'a>(
    cx: &mut Context<'a>,
    pattern: &Pattern,
    text: &'a str,
    _: &[Value],
) -> Outcome<'a> {
    exert(cx, pattern, text.len() as u64)?;
    Ok(Value::String(pattern.find_all(text).next().map_or("", |(found, _)| &text[found])))
}

fn find_all<'a>(
    cx: &mut Context<'a>,
    pattern: &Pattern,
    text: &'a str,
    rest: &[Value],
) -> Outcome<'a> {
    let most = match *rest {
        [] => usize::MAX,
        [Value::Int(most)] => strings::limit(most),
        _ => return Err(&Cause::WrongTypes),
    };
    exert(cx, pattern, text.len() as u64)?;
    let mut matches = cx.vector(0)?;
    for (found, positions) in pattern.find_all(text).take(most) {
        // Finding each match may take a look at all the rest of the text.
        exert(cx, pattern, positions)?;
        cx.push(&mut matches, Value::String(&text[found]))?;
    }
    Ok(cx.list(matches.into_bump_slice()))
}
