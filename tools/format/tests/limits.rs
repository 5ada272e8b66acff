//! Sources that are very deep, long or large. Work that grew with the square of these would not finish.

use jitsonnet_compiler::LARGEST_SOURCE;
use jitsonnet_format::{Options, format};
use jitsonnet_syntax::SourceFile;
use jitsonnet_syntax::nesting::DEEPEST_NESTING;

fn formatted(text: &str) -> Result<String, String> {
    let source = SourceFile::snippet("case", text.into());
    format(&source, &Options::default()).map(|done| done.text).map_err(|error| error.message)
}

fn assert_is_tidy(text: &str) {
    let result = formatted(text).unwrap();
    assert!(result.strip_suffix('\n') == Some(text), "{text:.60} became {result:.60}");
}

fn nested(opening: &str, closing: &str, levels: usize) -> String {
    format!("{}a{}", opening.repeat(levels), closing.repeat(levels))
}

#[test]
fn every_construct_may_nest_as_deeply_as_the_compiler_allows() {
    for (opening, closing) in [
        ("[", "]"),
        ("{ a: ", " }"),
        ("{ [", "]: 1 }"),
        ("f(", ")"),
        ("-(", ")"),
        ("function(a=", ") 1"),
        ("local a = 1;\n", ""),
        ("if a then 1 else ", ""),
        ("[a for a in ", " if a]"),
        ("", " + 1"),
        ("", ".b"),
        ("", "()"),
        ("", " {}"),
    ] {
        assert_is_tidy(&nested(opening, closing, DEEPEST_NESTING - 2));
        let message = formatted(&nested(opening, closing, DEEPEST_NESTING + 1)).unwrap_err();
        assert_eq!(message, "expressions may nest at most 50000 levels deep");
    }
}

#[test]
fn a_run_of_parentheses_has_no_limit() {
    assert!(formatted(&nested("(", ")", 400_000)) == Ok(nested("(", ")", 200_000) + "\n"));
}

#[test]
fn long_lists_take_linear_time() {
    const LENGTH: usize = 100_000;
    let each = |item: fn(usize) -> String| (0..LENGTH).map(item).collect::<String>();
    assert_is_tidy(&format!("[a for a in [{}1]{}]", "1, ".repeat(LENGTH), " if a".repeat(499)));
    assert_is_tidy(&format!("{}a", "/* comment */ ".repeat(LENGTH)));
    let fields = formatted(&format!("{{\n{}}}", each(|n| format!("['a{n}']: 1,"))));
    assert!(fields == Ok(format!("{{\n{}}}\n", each(|n| format!("  a{n}: 1,\n")))));
    let imports = each(|n| format!(", a{n} = import '{n:06}'"));
    let expected =
        each(|n| format!("local a{n} = import '{n:06}';\n")) + "local z = import 'z';\nz\n";
    assert!(formatted(&format!("local z = import 'z'{imports}; z")) == Ok(expected));
}

#[test]
fn the_source_and_the_result_have_limits() {
    let largest = format!("'{}'", "a".repeat(LARGEST_SOURCE - 2));
    assert_is_tidy(&largest);
    assert_eq!(
        formatted(&(largest + " ")).unwrap_err(),
        "cannot format case: it is larger than the limit of 32 MiB"
    );
    assert_eq!(
        formatted(&nested("[\n", "]", 20_000)).unwrap_err(),
        "cannot format case: it would become larger than the limit of 256 MiB"
    );
}
