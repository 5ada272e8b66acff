//! Replaces matches, as Go's `ReplaceAllString` does.

use super::program::Program;
use super::search::Searcher;
use super::unicode::is_letter_or_digit;

enum Piece<'t> {
    Text(&'t str),
    WholeMatch,
    /// The first of these groups that took part, since several may share a name.
    Groups(Vec<u32>),
}

/// Hands the result to `write` piece by piece, so that the caller can limit its length.
pub fn replace_all<Error>(
    program: &Program,
    text: &str,
    template: &str,
    mut write: impl FnMut(&str) -> Result<(), Error>,
) -> Result<(), Error> {
    let pieces = pieces(template, &program.group_names);
    let first_group = pieces.iter().find_map(|piece| match piece {
        Piece::Groups(groups) => groups.first().copied(),
        _ => None,
    });
    let watched = first_group.unwrap_or(0);
    let mut searcher = Searcher::new(program, text);
    let mut previous_end = 0;
    while let Some(found) = searcher.next_match(watched) {
        let (start, end) = (found.whole.start, found.whole.end);
        write(&text[previous_end..start])?;
        previous_end = end;
        let mut span_of = |&group: &u32| match group == watched {
            true => found.group.clone(),
            false => searcher.find(start, group)?.group,
        };
        for piece in &pieces {
            write(match piece {
                Piece::Text(literal) => literal,
                Piece::WholeMatch => &text[start..end],
                Piece::Groups(groups) => {
                    &text[groups.iter().find_map(&mut span_of).unwrap_or_default()]
                }
            })?;
        }
    }
    write(&text[previous_end..])
}

/// Reads `$1`, `$name`, `${name}` and `$$`. Any other `$` stands for itself.
fn pieces<'t>(mut template: &'t str, group_names: &[String]) -> Vec<Piece<'t>> {
    let mut pieces = Vec::new();
    while let Some((before, after)) = template.split_once('$') {
        let piece;
        (piece, template) = match reference(after) {
            Some((name, rest)) => (resolve(name, group_names), rest),
            None => (Piece::Text("$"), after.strip_prefix('$').unwrap_or(after)),
        };
        pieces.extend([Piece::Text(before), piece]);
    }
    pieces.push(Piece::Text(template));
    pieces
}

/// The name at the start of what follows a `$`, and the text after it.
fn reference(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{');
    let start = inner.unwrap_or(text);
    let rest = start.trim_start_matches(|it| is_letter_or_digit(it) || it == '_');
    let name = &start[..start.len() - rest.len()];
    let rest = if inner.is_some() { rest.strip_prefix('}')? } else { rest };
    (!name.is_empty()).then_some((name, rest))
}

/// Digits are a name, not a number, if they have a leading zero or there are more than nine.
fn resolve(name: &str, group_names: &[String]) -> Piece<'static> {
    match name.parse() {
        _ if name == "0" => Piece::WholeMatch,
        Ok(number) if !name.starts_with('0') && name.len() <= 9 => Piece::Groups(vec![number]),
        _ => {
            let named = (1..).zip(group_names).filter(|(_, group_name)| *group_name == name);
            Piece::Groups(named.map(|(number, _)| number).collect())
        }
    }
}
