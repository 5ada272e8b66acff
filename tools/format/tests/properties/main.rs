//! What must hold for any program, in any layout, with any options. `FORMAT_CASES` sets how many to try.

mod generator;
mod meaning;

use bumpalo::Bump;
use fastrand::Rng;
use jitsonnet_format::{Options, format};
use jitsonnet_syntax::{LexemeKind, SourceFile, lexemes};

fn cases() -> impl Iterator<Item = (String, Options, Rng)> {
    let count = std::env::var("FORMAT_CASES").map_or(4_000, |count| count.parse().unwrap());
    let all = (0..).map(|seed| {
        let mut random = Rng::with_seed(seed);
        (generator::program(&mut random), generator::options(&mut random), random)
    });
    // The generator often repeats a name.
    all.filter(|(text, ..)| meaning::of(text).is_ok()).take(count)
}

/// The text, and whether it is said to be damaged.
fn formatted(text: &str, options: &Options) -> Result<(String, bool), String> {
    let done = format(&SourceFile::snippet("case", text.into()), options);
    done.map(|done| (done.text, done.damage.is_some())).map_err(|error| error.message)
}

fn with_lf_in_text_blocks(text: &str) -> String {
    let arena = Bump::new();
    let each = lexemes(text, &arena).unwrap().into_iter().map(|lexeme| match lexeme.spelling {
        block if block.starts_with("|||") => {
            Vec::from_iter(block.split('\n').map(|line| line.trim_end_matches('\r'))).join("\n")
        }
        other => other.to_owned(),
    });
    each.collect()
}

/// Sorted, since comments move with imports and commas, and without what a style may change.
fn comments(text: &str) -> Vec<String> {
    let arena = Bump::new();
    let comments = lexemes(text, &arena).unwrap().into_iter().filter_map(|lexeme| {
        let text = match lexeme.kind {
            LexemeKind::BlockComment => lexeme.spelling,
            LexemeKind::LineComment => {
                lexeme.spelling.strip_prefix("//").unwrap_or(&lexeme.spelling[1..])
            }
            _ => return None,
        };
        Some(text.lines().map(str::trim).collect::<Vec<_>>().join("\n"))
    });
    let mut comments: Vec<_> = comments.collect();
    comments.sort();
    comments
}

/// Gives false for a text that would not be written to a file.
fn assert_nothing_is_lost(text: &str, options: &Options) -> bool {
    let (result, is_damaged) =
        formatted(text, options).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let case = format!("{options:?}\n{text}\n-- became --\n{result}");
    let meant = meaning::of(&with_lf_in_text_blocks(text)).unwrap();
    if is_damaged {
        assert_ne!(meaning::of(&result).ok(), Some(meant), "{case}");
        return false;
    }
    assert_eq!(meaning::of(&result).expect(&case), meant, "{case}");
    assert_eq!(comments(&result), comments(text), "{case}");
    true
}

#[test]
fn every_comment_and_the_meaning_are_kept() {
    let whole = cases().filter(|(text, options, _)| assert_nothing_is_lost(text, options)).count();
    assert!(whole > cases().count() * 3 / 4, "only {whole} could be written");
}

#[test]
fn a_damaged_program_gets_the_parsers_error_or_loses_nothing() {
    let (mut refused, mut accepted) = (0, 0);
    for (text, options, mut random) in cases() {
        let mut characters: Vec<_> = text.chars().collect();
        let start = random.usize(..characters.len());
        characters.drain(start..characters.len().min(start + random.usize(1..4)));
        if random.bool() {
            characters.retain(|&character| character != ' ' || random.bool());
        }
        let text = String::from_iter(characters);
        match meaning::of(&text) {
            Ok(_) => {
                assert_nothing_is_lost(&text, &options);
                accepted += 1;
            }
            Err(diagnostic) => {
                let message = formatted(&text, &options).unwrap_err();
                assert!(message.starts_with(&diagnostic.message), "{message}\n{text}");
                refused += 1;
            }
        }
    }
    assert!(refused > accepted / 10 && accepted > refused / 10, "{refused} and {accepted}");
}

#[test]
fn spaces_within_a_line_make_no_difference() {
    for (text, options, _) in cases() {
        let arena = Bump::new();
        // A comment of several lines is laid out by the column that it starts at.
        if comments(&text).iter().any(|comment| comment.contains('\n')) {
            continue;
        }
        let widened = lexemes(&text, &arena).unwrap().into_iter().map(|lexeme| match lexeme.kind {
            LexemeKind::Whitespace if !lexeme.spelling.contains('\n') => " \t  ",
            _ => lexeme.spelling,
        });
        assert_eq!(formatted(&String::from_iter(widened), &options), formatted(&text, &options));
    }
}
