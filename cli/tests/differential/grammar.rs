//! The templates in `grammar/`, from which most expressions are made.
//!
//! A line is `head = template ;; template ...`. The head is the type of the result, or the name of
//! a pool that other templates draw on. A line is picked first and then one of its templates, so
//! related forms on one line do not crowd out the rest.
//!
//! Types are `any`, `null`, `bool`, `int`, `num`, `str`, `[element]`, `{field,field}` and
//! `parameter>result`, or a variable that keeps one meaning within a template: `T` and `U` for
//! anything, `K` for what `<` orders, `M` for what `+` adds, `S` for a string or an array and `O`
//! for an object.
//!
//! In a template, `@` becomes a number that makes a variable's name unique, and backticks mark a
//! hole:
//!
//! |Hole|Filled with|
//! |---|---|
//! |`T` or a pool's name|An expression of that type, or from that pool|
//! |`T x@:U`|The same, which may use the variable `x@` of type `U`|
//! |`T x@:U ...`|The same, kept cheap because it runs many times|
//! |`+M`|A small operand that is safe to add to an `M` many times over|
//! |`*T`, `*+M`|A run of them, joined by `,` or `+`, about as long as some size threshold|

use std::sync::LazyLock;

use crate::types::Type;

pub struct Rule {
    pub head: &'static str,
    pub templates: Vec<&'static str>,
}

type Rules = LazyLock<Vec<Rule>>;

pub static CONTROL: Rules = LazyLock::new(|| parse(include_str!("grammar/control.txt")));
pub static GROWTH: Rules = LazyLock::new(|| parse(include_str!("grammar/growth.txt")));
pub static LIBRARY: Rules = LazyLock::new(|| parse(include_str!("grammar/library.txt")));
pub static OPERATORS: Rules = LazyLock::new(|| parse(include_str!("grammar/operators.txt")));
pub static CONSTANTS: Rules = LazyLock::new(|| parse(include_str!("grammar/constants.txt")));
/// These aim at paths that only large values or many turns of a loop reach.
pub static FAST_PATHS: Rules = LazyLock::new(|| {
    parse(concat!(
        include_str!("grammar/hot.txt"),
        include_str!("grammar/collections.txt"),
        include_str!("grammar/text.txt")
    ))
});
pub static POOLS: Rules = LazyLock::new(|| {
    parse(concat!(include_str!("grammar/pools.txt"), include_str!("grammar/fast_path_pools.txt")))
});

fn parse(text: &'static str) -> Vec<Rule> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| {
            let (head, templates) = line.split_once(" = ").expect(line);
            let templates = templates.split(" ;; ").collect();
            Rule { head, templates }
        })
        .collect()
}

/// The meanings that a template's type variables have been given.
pub type Variables = Vec<(String, Type)>;

impl Rule {
    /// What it takes for this rule to give a `wanted`, if it can.
    pub fn gives(&self, wanted: &Type) -> Option<Variables> {
        // Every rule would fit, and drown those few whose result has no better type.
        if *wanted == Type::Any && !matches!(self.head, "any" | "T") {
            return None;
        }
        unify(self.head, wanted)
    }
}

fn unify(head: &str, wanted: &Type) -> Option<Variables> {
    if let Some(ty) = Type::parse(head, &mut |_| None) {
        return ty.fits(wanted).then(Vec::new);
    }
    match (head.strip_prefix('['), wanted) {
        (Some(rest), Type::Array(element)) => unify(rest.strip_suffix(']')?, element),
        _ => wanted.belongs_to(head).then(|| vec![(head.to_owned(), wanted.clone())]),
    }
}

/// Whether a template can stand as an operand, or be indexed, without parentheses.
pub fn is_primary(template: &str) -> bool {
    let outside_holes = template.split('`').step_by(2).flat_map(str::chars);
    let (mut depth, mut quote) = (0, None);
    for character in outside_holes {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, ' ' | '-' | '+' | '!' | '~') if depth == 0 => return false,
            (None, _) => {}
        }
    }
    !template.starts_with("`*")
}
