//! The parser's errors in plain words.

use lalrpop_util::ParseError;

use crate::Diagnostic;
use crate::ast::Span;
use crate::lexer::Token;

/// Sums up the parser's list of tokens, leaving out those that would only continue an expression.
fn describe_expected(expected: &[String]) -> String {
    let mut tokens: Vec<&str> = expected.iter().map(|token| token.trim_matches('"')).collect();
    let mut summary = Vec::new();
    let mut sum_up = |signs: &[&str], words: Option<&str>, covered: &str| {
        if signs.iter().all(|sign| tokens.contains(sign)) {
            summary.extend(words.map(str::to_owned));
            tokens.retain(|token| !covered.split(',').any(|word| word == *token));
        }
    };
    let starts = "name,number,string,text block,assert,error,false,function,if,import,importbin,\
                  importstr,local,null,self,super,true,{,[,(,$,!,~,+,-";
    sum_up(&["null"], Some("an expression"), starts);
    sum_up(&["name", "string"], Some("a field"), "name,string,text block,[,local,assert");
    sum_up(&["name"], Some("a name"), "name");
    sum_up(&["operator"], None, "operator,+,-,in,.,[,(,{,tailstrict");
    sum_up(&[":::"], Some("`:`"), ":,::,:::,+:");
    sum_up(&[","], None, "for");
    summary.extend(tokens.iter().map(|token| format!("`{token}`")));
    match summary.split_last() {
        None => "the end of the file".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}

pub(crate) fn explain(failure: ParseError<u32, Token, Box<Diagnostic>>, text: &str) -> Diagnostic {
    let (span, found, expected) = match failure {
        ParseError::User { error } => return *error,
        ParseError::UnrecognizedToken { token: (start, token, end), expected } => {
            let found = match token {
                Token::String(_) | Token::TextBlock(_) => "a string".to_owned(),
                _ => format!("`{}`", &text[start as usize..end as usize]),
            };
            (Span { start, end }, found, expected)
        }
        ParseError::ExtraToken { token: (start, _, end) } => {
            (Span { start, end }, "more".to_owned(), Vec::new())
        }
        ParseError::UnrecognizedEof { expected, .. } => (
            Span { start: text.len() as u32, end: text.len() as u32 },
            "the end of the file".to_owned(),
            expected,
        ),
        ParseError::InvalidToken { .. } => unreachable!("the lexer reports its own errors"),
    };
    Diagnostic::new(span, format!("expected {}, found {found}", describe_expected(&expected)))
}
