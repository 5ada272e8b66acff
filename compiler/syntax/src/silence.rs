//! Comments that silence a finding: `// jitsonnet-ignore: RULE, RULE`.
//!
//! One that follows code covers its own line, and one that stands alone covers the next line of code.
//! `jitsonnet-ignore-file` covers the whole file.

use std::ops::Range;

use bumpalo::Bump;

use crate::trivia::{Lexeme, LexemeKind, lexemes};

/// The rules that a file's comments silence, each with the bytes that it covers.
pub struct Silences<'a>(Vec<(&'a str, Range<usize>)>);

impl<'a> Silences<'a> {
    /// A text that cannot be split into tokens has none.
    pub fn of(text: &'a str) -> Silences<'a> {
        let (arena, mut silences) = (Bump::new(), Vec::new());
        let is_mentioned = text.contains("jitsonnet-ignore");
        let all = is_mentioned.then(|| lexemes(text, &arena).ok()).flatten().unwrap_or_default();
        let is_token = |lexeme: &&Lexeme| matches!(lexeme.kind, LexemeKind::Token(_));
        let tokens: Vec<_> = all.iter().filter(is_token).map(|token| token.span).collect();
        for comment in all.iter().filter(|lexeme| !is_token(lexeme)) {
            let words = comment.span.of(text).trim_start_matches(['/', '*', '#', ' ', '\t']);
            let (rules, covered) = if let Some(rules) = words.strip_prefix("jitsonnet-ignore:") {
                let own_line = line_around(text, comment.span.start);
                let next = tokens.partition_point(|token| token.start < comment.span.start);
                let follows_code =
                    tokens[..next].last().is_some_and(|last| last.end as usize > own_line.start);
                match tokens.get(next) {
                    Some(next) if !follows_code => (rules, line_around(text, next.start)),
                    _ => (rules, own_line),
                }
            } else if let Some(rules) = words.strip_prefix("jitsonnet-ignore-file:") {
                (rules, 0..text.len() + 1)
            } else {
                continue;
            };
            // Whatever follows the last rule is the reason.
            for rule in rules.split(',') {
                let rule = rule.trim_start();
                let length = rule.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
                let (rule, rest) = rule.split_at(length.unwrap_or(rule.len()));
                silences.push((rule, covered.clone()));
                if !rest.trim().is_empty() {
                    break;
                }
            }
        }
        Silences(silences)
    }

    /// Whether a finding of `rule` that starts at `offset` is silenced.
    pub fn covers(&self, rule: &str, offset: u32) -> bool {
        self.0.iter().any(|(own, covered)| *own == rule && covered.contains(&(offset as usize)))
    }
}

fn line_around(text: &str, offset: u32) -> Range<usize> {
    let (before, after) = text.split_at(offset as usize);
    before.rfind('\n').map_or(0, |end| end + 1)
        ..before.len() + after.find('\n').unwrap_or(after.len())
}
