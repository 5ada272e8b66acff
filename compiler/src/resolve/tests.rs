use bumpalo::Bump;
use jitsonnet_syntax::parse;

use super::{Meaning, Resolution, with_resolution};

fn resolved<T>(text: &str, most_errors: usize, look: impl FnOnce(Resolution) -> T) -> T {
    let arena = Bump::new();
    with_resolution(&parse(text, &arena).unwrap(), most_errors, look).unwrap()
}

/// Each error as the marked text and the message.
fn errors(text: &str, most_errors: usize) -> Vec<String> {
    resolved(text, most_errors, |resolution| {
        let errors = resolution.errors.iter();
        errors.map(|error| format!("{}: {}", error.span.of(text), error.message)).collect()
    })
}

#[test]
fn every_error_is_found_and_a_limit_keeps_the_first() {
    let text = "local a = one, a = self; [
        { b: two, b: super, [$]: 1, hidden(c = three):: c },
        { d: four for e in e },
        'f' in super,
    ]";
    let all = [
        "a: Duplicate local var: a",
        "one: Unknown variable: one",
        "self: `self` can be used only inside an object",
        "$: `$` can be used only inside an object",
        "b: Duplicate field: b",
        "two: Unknown variable: two",
        "super: `super` needs `.` or `[` after it, or `in` before it",
        "three: Unknown variable: three",
        "e: Unknown variable: e",
        "{ d: four for e in e }: an object comprehension needs its field's name in [brackets]",
        "four: Unknown variable: four",
        "super: `super` can be used only inside an object",
    ];
    assert_eq!(errors(text, usize::MAX), all);
    for most in 1..all.len() {
        assert_eq!(errors(text, most), all[..most]);
    }
}

#[test]
fn a_name_means_its_innermost_declaration() {
    let text = "local x = 1; [function(x, y = x) x, [x for x in x], x, std, local std = 1; std]";
    let declared_at = resolved(text, 1, |resolution| {
        let start = |meaning: &Meaning| match meaning {
            Meaning::Declared(id) => {
                Some(resolution.variables[id.0 as usize].name.span.start as usize)
            }
            Meaning::Std => None,
            Meaning::Unknown => panic!("every name is declared"),
        };
        resolution.meanings.iter().map(start).collect::<Vec<_>>()
    });
    let [local, parameter, element, own_std] =
        ["x = 1", "x, y", "x in", "std ="].map(|at| text.find(at));
    assert_eq!(declared_at, [parameter, parameter, element, local, local, None, own_std]);
}

#[test]
fn uses_and_imports_are_recorded() {
    let text = "local idle = import 'a', first = later, later = importstr 'b'; first + first";
    resolved(text, 1, |resolution| {
        let variables = resolution.variables.iter();
        let facts =
            variables.map(|variable| (variable.name.text, variable.uses, variable.is_used_early));
        assert!(facts.eq([("idle", 0, false), ("first", 2, false), ("later", 1, true)]));
        let imports = resolution.imports.iter().map(|import| import.span.of(text));
        assert!(imports.eq(["import 'a'", "importstr 'b'"]));
    });
}

#[test]
fn only_names_in_scope_are_suggested() {
    let help = |text| resolved(text, 1, |mut resolution| resolution.errors.remove(0).help);
    assert_eq!(help("local width = 1; widht").as_deref(), Some("did you mean `width`?"));
    assert_eq!(help("[local width = 1; 2, widht]"), None);
}

#[test]
fn errors_are_found_in_deep_trees_up_to_the_limit() {
    let nested = |depth| format!("[before, {}inside, after]", "!".repeat(depth));
    assert_eq!(errors(&nested(1_000), usize::MAX).len(), 3);
    resolved(&nested(60_000), usize::MAX, |resolution| {
        assert!(resolution.is_too_deep);
        let [unknown, too_deep] = &resolution.errors[..] else { panic!("the walk went on") };
        assert_eq!(unknown.message, "Unknown variable: before");
        assert_eq!(too_deep.message, "expressions may nest at most 50000 levels deep");
    });
}
