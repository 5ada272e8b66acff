//! Where faults in strings are shown, and where names are.

use bumpalo::Bump;
use jitsonnet_syntax::ast::{Clause, Kind};
use jitsonnet_syntax::{SourceFile, parse};

/// The fault must be the part of `marked` between « and », with LF and with CRLF line ends.
#[track_caller]
fn check(marked: &str, message: &str) {
    for marked in [marked.to_owned(), marked.replace('\n', "\r\n")] {
        let mut text = marked.replace(['«', '»'], "");
        let diagnostic = parse(&text, &Bump::new()).err().expect("the text has a fault");
        text.insert(diagnostic.span.end as usize, '»');
        text.insert(diagnostic.span.start as usize, '«');
        assert_eq!(text, marked);
        assert!(diagnostic.message.contains(message), "{}", diagnostic.message);
    }
}

#[test]
fn unknown_escapes() {
    for marked in
        ["['é',\n'a\\n\nb«\\d»+']", "\"«\\é»\"", "'\\\\«\\ »'", "'a«\\»\nb'", "{ '«\\0»': 1 }"]
    {
        check(marked, "unknown escape");
    }
}

#[test]
fn unicode_escapes() {
    for marked in ["'\n«\\u12»'", "'«\\u»+123'", "'«\\u00e»é'", "'«\\u»", "'\\ud83d«\\ude0»x'"]
    {
        check(marked, "four hexadecimal digits");
    }
    for marked in ["'a\n«\\ud83d»b'", "'«\\udc00»'", "'\\ud83d\\ude00«\\ud83d»\\n'"] {
        check(marked, "surrogate");
    }
}

#[test]
fn what_is_never_closed_is_shown_where_it_opens() {
    for marked in ["[\n«'»a\nb]", "«\"»a\\", "«\"»a\\\"", "«@'»a''\n"] {
        check(marked, "no closing quote");
    }
    for rest in ["", "-", "\n", "\n  a", "\n  a\n", "\n  a\n \n", "\n  a\n  |||\n"] {
        check(&format!("1 +\n«|||»{rest}"), "no closing |||");
    }
}

#[test]
fn lines_of_text_blocks() {
    check("||| «a b» \n  c\n|||", "new line after");
    check("|||-«# note»\n  c\n|||", "new line after");
    check("|||\n\n«a»\n|||", "must be indented");
    check("|||\n«|||»", "must be indented");
    check("|||\n    a\n\n  «b c»\n|||", "indented less");
    check("|||\n    a\n«  »\n    b\n|||", "indented less");
    check("{ a: |||\n  a\n«}»\n", "indented less");
    check("|||\n  a\n\t«b»\n|||", "tabs and spaces");
    check("|||\n\ta\n    «b»\n|||", "tabs and spaces");
}

#[test]
fn an_opening_on_an_earlier_line_is_named_too() {
    let message = |text: &str| {
        let source = SourceFile::snippet("file", text.into());
        parse(text, &Bump::new()).err().unwrap().into_error(&source).message
    };
    assert!(message("\n 'a\n\\q'").ends_with("(it starts at file:2:2)"));
    assert!(!message("\n 'a\\q'").contains("starts at"));
}

#[test]
fn parameters_arguments_and_loop_variables_have_spans() {
    let (text, arena) = ("function(first, second = 1) [f(named = 1) for item in []]", Bump::new());
    let tree = parse(text, &arena).unwrap();
    let Kind::Function([first, second], body) = tree.root.kind else { panic!() };
    let Kind::ArrayComprehension(call, [Clause::For(item, _)]) = body.kind else { panic!() };
    let Kind::Call { arguments: [named], .. } = call.kind else { panic!() };
    let names = [first.variable.name, second.variable.name, *named.name.unwrap(), item.name];
    assert_eq!(names.map(|name| name.span.of(text)), ["first", "second", "named", "item"]);
    assert_eq!((tree.declaration_count, tree.reference_count), (3, 1));
}
