//! Comments that silence a finding: `// jitsonnet-ignore: RULE, RULE`.
//!
//! One that follows code covers its own line, and one that stands alone covers the next line of code.
//! `jitsonnet-ignore-file` covers the whole file.

use std::collections::HashSet;

use bumpalo::Bump;
use jitsonnet_runtime::line_starts;

use crate::trivia::{Lexeme, LexemeKind, lexemes};

/// The rules that a file's comments silence.
#[derive(Default)]
pub struct Silences<'a> {
    line_starts: Vec<u32>,
    /// Each rule with its line, or with none for the whole file.
    silenced: HashSet<(&'a str, Option<usize>)>,
}

impl<'a> Silences<'a> {
    /// A text that cannot be split into tokens has none.
    pub fn of(text: &'a str) -> Silences<'a> {
        let arena = Bump::new();
        let Some(Ok(all)) = text.contains("jitsonnet-ignore").then(|| lexemes(text, &arena)) else {
            return Silences::default();
        };
        let mut silences =
            Silences { line_starts: line_starts(text.as_bytes()), ..Silences::default() };
        let is_token = |lexeme: &&Lexeme| matches!(lexeme.kind, LexemeKind::Token(_));
        let tokens: Vec<_> = all.iter().filter(is_token).map(|token| token.span).collect();
        for comment in all.iter().filter(|lexeme| !is_token(lexeme)) {
            let is_lead_in = |c: char| matches!(c, '/' | '*' | '#') || c.is_whitespace();
            let words = comment.span.of(text).trim_start_matches(is_lead_in);
            let (rules, line) = if let Some(rules) = words.strip_prefix("jitsonnet-ignore:") {
                let own_line = silences.line_of(comment.span.start);
                let next = tokens.partition_point(|token| token.start < comment.span.start);
                let follows_code = tokens[..next]
                    .last()
                    .is_some_and(|last| silences.line_of(last.end) == own_line);
                match tokens.get(next) {
                    Some(next) if !follows_code => (rules, Some(silences.line_of(next.start))),
                    _ => (rules, Some(own_line)),
                }
            } else if let Some(rules) = words.strip_prefix("jitsonnet-ignore-file:") {
                (rules, None)
            } else {
                continue;
            };
            // Whatever follows the last rule is the reason.
            for rule in rules.split(',') {
                let rule = rule.trim_start();
                let length = rule.find(|c: char| !c.is_ascii_alphanumeric() && c != '-');
                let (rule, rest) = rule.split_at(length.unwrap_or(rule.len()));
                silences.silenced.insert((rule, line));
                if !rest.trim().is_empty() {
                    break;
                }
            }
        }
        silences
    }

    /// Whether a finding of `rule` that starts at `offset` is silenced.
    pub fn covers(&self, rule: &str, offset: u32) -> bool {
        [None, Some(self.line_of(offset))].iter().any(|&line| self.silenced.contains(&(rule, line)))
    }

    fn line_of(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }
}
