//! Deeply nested source and data.

use super::*;

#[test]
fn brackets_in_source() {
    for (open, close) in [("[", "]"), ("{a:", "}"), ("std.id(", ")"), ("!", "")] {
        let project = Project::new(&nest(open, "true", close, 100_000));
        project.run(&[]).stops_at(NESTING);
        project.built(&[]).stops_at(NESTING);
    }
}

#[test]
fn parentheses_are_not_levels() {
    run(&nest("(", "1", ")", 100_000)).gives(1);
}

#[test]
fn comments_in_a_row_take_no_stack() {
    run(&("// a\n/* b */ # c\n".repeat(500_000) + "1")).gives(1);
}

#[test]
fn sum_of_100_000_terms() {
    run(&vec!["1"; 100_000].join("+")).stops_at(NESTING);
}

/// The compiler's passes recurse, and each construct takes a different amount of stack.
#[test]
fn every_construct_compiles_just_under_the_limit() {
    for (open, close) in [
        ("[", "]"),
        ("{a:", "}"),
        ("{[", "]:1}"),
        ("{assert ", "}"),
        ("{local y=", ",a:y}"),
        ("[", " for y in [1]]"),
        ("{['a']:", " for y in [1]}"),
        ("function() ", ""),
        ("function(y=", ") y"),
        ("std.id(", ")"),
        ("local y=", ";y"),
    ] {
        let deep = nest(open, "x", close, 49_900);
        run(&format!("local x = std.length([0]); if x == 1 then 7 else {deep}")).gives(7);
    }
}

#[test]
fn brackets_in_an_import() {
    let project = Project::new("import 'deep.json'");
    project.with("deep.json", &nest("[", "", "]", 100_000)).run(&[]).stops_at(NESTING);
}

#[test]
fn brackets_in_parse_json() {
    let parse = |text: String| run(&format!("std.length(std.parseJson('{text}'))"));
    parse(nest("[", "", "]", 10_000)).gives(1);
    parse(nest("[", "", "]", 100_000)).stops_at("more than 10000 levels");
    parse(nest(r#"{"a":"#, "1", "}", 100_000)).stops_at("more than 10000 levels");
}

#[test]
fn brackets_in_parse_yaml() {
    let parse = |text: String| run(&format!("std.length(std.parseYaml('{text}'))"));
    parse(nest("[", "", "]", 10_000)).gives(1);
    for (open, close) in [("[", "]"), ("{a: ", "}"), ("- ", "")] {
        parse(nest(open, "1", close, 100_000)).stops_at("the limit of 10000 levels");
    }
}

#[test]
fn yaml_alias_bomb() {
    let level = |n| format!("a{0}: &a{0} [{1}]", n + 1, vec![format!("*a{n}"); 9].join(", "));
    let bomb = format!("a0: &a0 [x]\n{}", join(20, "\n", level));
    let project = Project::new("std.parseYaml(importstr 'bomb.yaml')").with("bomb.yaml", &bomb);
    project.run(&[]).stops_at("aliases expand beyond the limit");
}

#[test]
fn a_larger_max_stack_allows_deeper_output() {
    let deep = "std.foldl(function(inner, _) [inner], std.range(1, 2000), 0)";
    let project = Project::new(&format!("std.length(std.toString({deep}))"));
    project.run(&[]).stops_at(STACK);
    project.run(&["--max-stack", "3000"]).gives(4001);
}

#[test]
fn comprehension_clauses() {
    let clauses = |count| run(&format!("[x {}][0]", "for x in [1] ".repeat(count)));
    clauses(500).gives(1);
    clauses(501).stops_at("at most 500 clauses");
}
