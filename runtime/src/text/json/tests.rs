//! The blockwise check accepts exactly the containers that the bytewise one does.

use super::{Rules, blockwise, bytewise};
use crate::platform::WideVectors;

#[track_caller]
fn check(text: &str) {
    let is_container = text.trim_start().starts_with(['{', '[']);
    let applies = is_container && WideVectors::with(|_| ()).is_some();
    for rules in [Rules::Grammar, Rules::ParseJson, Rules::InPlace] {
        let expected = bytewise::validate(text, rules).ok().filter(|_| applies);
        assert_eq!(blockwise::validate(text, rules), expected, "{text:?}");
    }
}

#[test]
fn every_short_sequence_of_tokens_gets_one_verdict() {
    let tokens = ["{", "}", "[", "]", ",", ":", "\"a\"", "1", " "];
    for length in 0..=6 {
        for choice in 0..tokens.len().pow(length) {
            let token = |place| tokens[choice / tokens.len().pow(place) % tokens.len()];
            let (inside, padding) = ((0..length).map(token).collect::<String>(), choice % 13 + 51);
            let [opener, closer] = [['{', '}'], ['[', ']']][choice / 7 % 2];
            check(&format!("{:padding$}{opener}{inside}{closer}", ""));
        }
    }
}

#[test]
fn every_edit_at_every_alignment_gets_one_verdict() {
    let sample = r#"{"a\\":[1,-0.5e+3,true,false,null,{},[ ],1e30], "ab" : {"b":"\"é\\\"]",
        "\ud83d\ude00":{"":[[0]],"\u0062":"{:,","bb":2}},	"a":""}"#;
    let edits =
        ["", "\"", "\\", ",", ":", "{", "}", "[", "]", "9", "a", "\n", "\u{c}", "\u{1a}", "é"];
    // The later paddings put the end of a batch inside the sample.
    for padding in (0..64).chain((1920..2048).step_by(5)) {
        let text = format!("{:padding$}{sample}", "");
        check(&text);
        for (at, old) in text.char_indices().skip(padding) {
            check(&text[..at]);
            for edit in edits {
                check(&[&text[..at], edit, &text[at..]].concat());
                check(&[&text[..at], edit, &text[at + old.len_utf8()..]].concat());
            }
        }
    }
}

#[test]
fn tokens_may_span_many_blocks() {
    for length in [62, 63, 64, 65, 127, 128, 129, 20_000] {
        let [spaces, name, digits, slashes] = [" ", "k", "1", "\\"].map(|part| part.repeat(length));
        check(&format!(r#"{{{spaces}"{name}"{spaces}:{spaces}[{digits}{spaces},"{slashes}"]}}"#));
        check(&format!(r#"{{"{name}":[["{name}"]],"b":[1]}}{spaces}"#));
        check(&format!("[1{spaces}2]"));
        check(&format!("[]{spaces}[]"));
    }
    for depth in [10_000, 10_001] {
        check(&("[".repeat(depth) + &"]".repeat(depth)));
    }
}
