//! Which lines a `jitsonnet-ignore` comment covers.

use jitsonnet_syntax::Silences;

/// `lines` count from one, and are those on which `rule` is silenced, from end to end.
#[track_caller]
fn check(text: &str, rule: &str, lines: &[usize]) {
    let silences = Silences::of(text);
    for offset in 0..=text.len() {
        let line = text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count() + 1;
        assert_eq!(silences.covers(rule, offset as u32), lines.contains(&line), "at {offset}");
    }
}

#[test]
fn a_comment_after_code_covers_its_own_line() {
    check("[\n1, // jitsonnet-ignore: a\n2]", "a", &[2]);
    check("[\r\n1, # jitsonnet-ignore: a\r\n2]", "a", &[2]);
    check("[\n1, /* jitsonnet-ignore: a */ 2,\n3]", "a", &[2]);
    check("1 //jitsonnet-ignore:a", "a", &[1]);
}

#[test]
fn a_comment_by_itself_covers_the_next_line_of_code() {
    check("[\n  // jitsonnet-ignore: a\n\n  // Why.\n  1,\n  2]", "a", &[5]);
    check("/* jitsonnet-ignore: a */ [\n1]", "a", &[1]);
    check("/*\n * jitsonnet-ignore: a\n */\n[\n1]", "a", &[4]);
    check("[|||\n  text\n|||,\n// jitsonnet-ignore: a\n1,\n]", "a", &[5]);
}

#[test]
fn a_comment_can_cover_the_file() {
    check("[\n1,\n// jitsonnet-ignore-file: a\n]", "a", &[1, 2, 3, 4]);
    check("// jitsonnet-ignore-file: a\n1", "b", &[]);
}

#[test]
fn a_reason_may_follow_the_rules() {
    let text = "1 // jitsonnet-ignore: a-b , c because of d, e";
    for (rule, lines) in [("a-b", &[1][..]), ("c", &[1]), ("a", &[]), ("d", &[]), ("e", &[])] {
        check(text, rule, lines);
    }
}

#[test]
fn other_mentions_silence_nothing() {
    check("'// jitsonnet-ignore: a'", "a", &[]);
    check("1 // see jitsonnet-ignore: a", "a", &[]);
    check("1 // jitsonnet-ignore", "a", &[]);
    check("// jitsonnet-ignore-file: a\n'unclosed", "a", &[]);
}
