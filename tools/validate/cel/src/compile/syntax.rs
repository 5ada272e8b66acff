//! Parsing, and finding places in the source.

use cel::common::ast::IdedExpr;
use cel::parser::PrattParser;

use super::CompileError;

/// The server's limits.
const MOST_CHARACTERS: usize = 100_000;
const MOST_NESTING: usize = 250;

pub fn parse(source: &str) -> Result<IdedExpr, CompileError> {
    if source.chars().count() > MOST_CHARACTERS {
        return Err(CompileError::new(format!(
            "the expression has more than {MOST_CHARACTERS} characters"
        )));
    }
    if !is_shallow(&code_only(source)) {
        return Err(CompileError::too_deep());
    }
    let parser =
        PrattParser::new().enable_optional_syntax(true).max_recursion_depth(MOST_NESTING as u16);
    parser.parse(source).map_err(|errors| {
        let Some(error) = errors.errors.iter().find(|error| error.pos.0 > 0) else {
            return CompileError::too_deep();
        };
        let line_start: usize =
            source.split_inclusive('\n').take(error.pos.0 as usize - 1).map(str::len).sum();
        let offset = source.floor_char_boundary(line_start + error.pos.1.max(1) as usize - 1);
        CompileError {
            message: error.msg.trim_start_matches("Syntax error: ").to_owned(),
            offset: Some(offset),
        }
    })
}

/// The source with spaces for its comments and strings, and for all that is not ASCII.
fn code_only(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let bytes = source.as_bytes();
    while let Some(rest @ [first, ..]) = bytes.get(code.len()..) {
        let blank = match rest {
            [b'/', b'/', ..] => rest.iter().take_while(|&&byte| byte != b'\n').count(),
            [b'"' | b'\'', ..] => {
                let prefix = code.trim_end_matches(['b', 'B']);
                string_length(rest, prefix.ends_with(['r', 'R']))
            }
            _ => usize::from(!first.is_ascii()),
        };
        if blank == 0 {
            code.push(char::from(*first))
        } else {
            code.extend(std::iter::repeat_n(' ', blank))
        }
    }
    code
}

fn string_length(text: &[u8], is_raw: bool) -> usize {
    let quote = &text[..if text.starts_with(&[text[0]; 3]) { 3 } else { 1 }];
    let mut length = quote.len();
    while length < text.len() && !text[length..].starts_with(quote) {
        length += if text[length] == b'\\' && !is_raw { 2 } else { 1 };
    }
    text.len().min(length + quote.len())
}

/// What has been seen between a pair of brackets, since its last comma.
#[derive(Clone, Copy, Default)]
struct Group {
    conditions: usize,
    /// Since the last `&&` or `||`, which the parser balances.
    operators: usize,
    /// Fields, calls and indexes since the last operator.
    links: usize,
    /// The height of the tallest operand of those operators.
    tallest_operand: usize,
    height: usize,
}

/// The parser limits brackets, but not rows such as `a.b.c` and `1 + 2 + 3`, whose trees it copies and drops by
/// recursion. This finds an upper bound of the tree's height before there is a tree.
fn is_shallow(code: &str) -> bool {
    let (mut group, mut outer, mut inner_height) = (Group::default(), Vec::new(), 0);
    let mut previous = ' ';
    for (offset, character) in code.char_indices() {
        let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let is_in = character == 'i'
            && code[offset..].starts_with("in")
            && !code[offset + 2..].starts_with(is_word);
        match character {
            '(' | '[' | '{' => {
                group.links += usize::from(character == '[' || !is_word(previous));
                outer.push((group, inner_height));
                (group, inner_height) = (Group::default(), 0);
            }
            ')' | ']' | '}' => {
                let height = group.height + 1;
                (group, inner_height) = outer.pop().unwrap_or((group, inner_height));
                inner_height = inner_height.max(height);
            }
            '.' => group.links += 1,
            ',' => (group, inner_height) = (Group { height: group.height, ..Group::default() }, 0),
            '?' if !matches!(previous, '.' | '[') => group.conditions += 1,
            '&' | '|' | ':' => {
                (group, inner_height) = (
                    Group {
                        conditions: group.conditions,
                        height: group.height,
                        ..Group::default()
                    },
                    0,
                );
            }
            '=' if "=!<>".contains(previous) => {}
            _ if "+-*/%<>=!".contains(character) || is_in => {
                (group.operators, group.links, inner_height) = (
                    group.operators + usize::from(character != previous || character == '+'),
                    0,
                    0,
                );
            }
            _ => {}
        }
        group.tallest_operand = group.tallest_operand.max(group.links + inner_height);
        group.height = group.height.max(group.conditions + group.operators + group.tallest_operand);
        if group.height > 2 * MOST_NESTING + 10 || group.conditions > MOST_NESTING {
            return false;
        }
        previous = character;
    }
    true
}

/// Where the last of `words` is, if they occur in this order. The parser's tree has no positions.
pub fn locate(source: &str, words: &[&str]) -> Option<usize> {
    let code = code_only(source);
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let (mut from, mut last) = (0, None);
    for word in words {
        let is_whole = |&start: &usize| {
            !word.starts_with(is_word)
                || !(code[..start].ends_with(is_word)
                    || code[start + word.len()..].starts_with(is_word))
        };
        last =
            Some(code[from..].match_indices(word).map(|(start, _)| from + start).find(is_whole)?);
        from = last? + word.len();
    }
    last
}
