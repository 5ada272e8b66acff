//! Each expected value is what Go 1.26 gives.

use super::program::Program;
use super::search::Searcher;
use super::template::replace_all;

/// Each case is a pattern, a text, a template and the result.
fn check(cases: &[[&str; 4]]) {
    for &[pattern, text, template, expected] in cases {
        let (program, mut out) = (Program::compile(pattern).unwrap(), String::new());
        let write = |piece: &str| {
            out.push_str(piece);
            Ok::<(), ()>(())
        };
        replace_all(&program, text, template, write).unwrap();
        assert_eq!(out, expected, "{pattern}");
    }
}

fn is_match(pattern: &str, text: &str) -> bool {
    Searcher::new(&Program::compile(pattern).unwrap(), text).is_match()
}

fn complaint(pattern: &str) -> String {
    Program::compile(pattern).err().expect(pattern).to_string()
}

#[test]
fn perl_and_posix_classes_and_word_boundaries_are_ascii() {
    check(&[
        [r"\w+", "aé1", "<$0>", "<a>é<1>"],
        [r"[\d-x]\s", "٣ 3 - x ", "_", "٣ ___"],
        [r"\s", "\x0B\x0C\u{A0}", "_", "\x0B_\u{A0}"],
        [r"[[:space:]]", "\x0B\x0C\u{A0}", "_", "__\u{A0}"],
        [r"[[:^alpha:]]", "aé1", "_", "a__"],
        [r"\bb\B", "ébc ab", "_", "é_c ab"],
        [r"\B", "é", "_", "_é_"],
    ]);
}

#[test]
fn unicode_classes_have_the_names_and_members_of_go() {
    check(&[
        [r"\pN\PN", "٣a 33", "_", "_ 33"],
        [r"\p{^L}\P{^Greek}", "1α 1a", "_", "_ 1a"],
        [r"\p{uppercase letter}\p{Thai}\p{Zl}", "Éก\u{2028}", "_", "_"],
        [r"\p{Cs}|\P{Any}", "a", "_", "a"],
        [r"\p{Assigned}", "a\u{1C89}", "_", "_\u{1C89}"],
        [r"\p{Cn}", "a\u{1C89}", "_", "a_"],
        [r"[^\x{D7FF}\x{E000}]", "\u{D7FF}a\u{E000}", "_", "\u{D7FF}_\u{E000}"],
        [r"[\x{D800}-\x{E000}]|\x{DFFF}", "\u{D7FF}\u{E000}", "_", "\u{D7FF}_"],
    ]);
    for name in ["Latn", "IsL", "sc=Greek", "Alphabetic", "Garay", ""] {
        assert!(complaint(&format!(r"\p{{{name}}}")).ends_with("no Unicode category or script"));
    }
}

#[test]
fn punctuation_that_starts_nothing_is_literal() {
    check(&[
        [r"{{ a{2} }}", "{{ aa }}", "_", "_"],
        [r"a{,2}b{01}]", "a{,2}b{01}]", "_", "_"],
        [r"[][&&]\<\Q.*\E", "]<.* &<.* [<ab", "_", "_ _ [<ab"],
        [r"[a~~b][+--][[:x]", "~,:", "_", "_"],
        [r"\Qa.\E+\Q)", "a..)", "_", "_"],
        [r"\0\12\1011\x41\x{e9}\_", "\0\nA1Aé_", "_", "_"],
    ]);
}

#[test]
fn flags_last_to_the_end_of_their_group() {
    check(&[
        [r"(a(?i)b|c)d", "aBd Cd CD Abd", "_", "_ _ CD Abd"],
        [r"(?i)k(?-i:s)", "\u{212A}s KS", "_", "_ KS"],
        [r"(?i)[^σ]\W", "ς. a. aſ", "_", "ς__ aſ"],
        [r"(?m)^.$", "a\nbc\nd", "_", "_\nbc\n_"],
        [r"a$|(?s:b.)", "b\na\n", "_", "_a\n"],
        [r"(?U)a+|b+?", "aabb", "_", "___"],
        [r"(?)a(?ii)*", "aaA", "_", "_A_"],
    ]);
}

#[test]
fn earlier_choices_win_and_empty_rounds_end_a_loop() {
    check(&[
        [r"a|ab", "ab", "_", "_b"],
        [r"(a|b){2,3}?", "abab", "<$1>", "<b><b>"],
        [r"(?:(a)|b)*", "ab", "<$1>", "<a>"],
        [r"(|a)*", "aa", "<$0>", "<>a<>a<>"],
        [r"(a*)+", "aab", "<$1>", "<aa>b<>"],
        [r"a*", "baac", "-", "-b-c-"],
        [r"", "é😀", "-", "-é-😀-"],
        [r"^a", "aaa", "-", "-aa"],
    ]);
}

#[test]
fn templates_name_groups() {
    check(&[
        [r"(?P<n>a)(b)?", "a", "${n}x|$1x|$2|$$1|${n|$01|$", "ax|||$1|${n||$"],
        [r"(?<n>a)|(?<n>b)", "ab", "<$n>", "<a><b>"],
        [r"(?<2>a)(?<01>b)", "ab", "$2$01$1", "bba"],
        [r"(a){0}(b)", "b", "$1|$2", "|b"],
        [r"(a)", "a", "$1é|$1²", "|a²"],
    ]);
}

#[test]
fn a_repeated_class_is_stored_once() {
    assert!(Program::compile(r"(?:\pL\pN\pS){1,1000}").unwrap().bytes() < 100_000);
    assert!(is_match(r"^\pL{1,253}$", &"é".repeat(253)));
    assert!(!is_match(r"^\pL{1,253}$", &"é".repeat(254)));
}

#[test]
fn nothing_backtracks_or_recurses() {
    assert!(!is_match("(a*)*b", &"a".repeat(100_000)));
    assert!(is_match(&format!("{}a{}", "(?:".repeat(100_000), ")".repeat(100_000)), "a"));
}

#[test]
fn the_limits_are_those_of_go() {
    let nested = |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth));
    assert!(is_match(&nested(999), "a"));
    assert!(complaint(&nested(1000)).ends_with("nests more than 1000 levels deep"));
    assert!(is_match("((a{10}){10}){10}", &"a".repeat(1000)));
    assert!(is_match("((a{1000}){0}){1000}", ""));
    assert!(complaint(&format!("(?:{}){{1000}}", "a".repeat(3356))).ends_with("too large"));
}

#[test]
fn a_fault_gives_its_piece_place_and_cause() {
    for (pattern, start) in [
        ("a{1001}", "`{1001}` at character 2 repeats more than 1000 times"),
        ("(a{2,}){501}", "`{501}` at character 8 repeats more than 1000 times"),
        ("a{99999999999}", "`{99999999999}` at character 2 repeats more than 1000 times"),
        ("a{2,1}", "`{2,1}` at character 2 has its greater count first"),
        ("a*+", "`+` at character 3 follows another repeat"),
        ("a|*", "`*` at character 3 has nothing to repeat"),
        ("é)", "`)` at character 2 closes no group"),
        ("a[]", "`[]` at character 2 is not closed"),
        ("[b-a]", "`b-a` at character 2 is a range that runs backwards"),
        ("[[:letter:]]", "`[:letter:]` at character 2 names no POSIX class"),
        (r"[\b]", r"`\b` at character 2 is not an escape"),
        (r"[a-\d]", r"`\d` at character 4 is not an escape"),
        (r"\u0041", r"`\u` at character 1 is not an escape"),
        (r"\x{110000}", r"`\x{110000}` at character 1 is not a character code"),
        (r"(a)\1", r"`\1` at character 4 is a backreference"),
        (r"a\", r"`\` at character 2 has nothing to escape"),
        ("(?<!a)", "`(?<!` at character 1 looks ahead or behind"),
        ("(?x)", "`(?x` at character 1 is not a group"),
        ("(?i-)", "`(?i-)` at character 1 is not a group"),
        ("(?P<é>a)", "`(?P<é>` at character 1 needs a name"),
    ] {
        assert!(complaint(pattern).starts_with(start), "{}", complaint(pattern));
    }
}
