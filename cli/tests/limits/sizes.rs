//! Strings and arrays past their limits.

use super::*;

#[test]
fn arrays() {
    run("std.range(0, 1e12)").stops_at(INTEGER);
    run("std.range(0, 2e9)").stops_at(ARRAY);
    run("std.makeArray(2e9, std.id)").stops_at(ARRAY);
    run("std.repeat([1, 2], 1e8)").stops_at(ARRAY);
    run("std.flattenArrays(std.repeat([std.range(1, 1e5)], 1e5))").stops_at(ARRAY);
    run("std.join([], std.repeat([std.range(1, 1e5)], 1e5))").stops_at(ARRAY);
}

#[test]
fn repeated_strings() {
    run("std.repeat('x', 1e12)").stops_at(INTEGER);
    run("std.repeat('xy', 1e9)").stops_at(STRING);
}

#[test]
fn format_widths() {
    for format in ["'%1000000000000d' % 1", "'%0*d' % [1e12, 1]", "'%-*s' % [1e12, 'x']"] {
        run(format).stops_at(STRING);
    }
    run("'%.*d' % [1e12, 1]").stops_at(STRING);
}

#[test]
fn string_doubled_70_times() {
    run("std.foldl(function(text, _) text + text, std.range(1, 70), 'x')").stops_at(STRING);
}

/// Adding such a step to the position does not move it.
#[test]
fn slices_with_a_tiny_step() {
    run("[1, 2, 3][::1e-12]").stops_at(ARRAY);
    for target in ["[1, 2, 3]", "'abc'"] {
        let project = Project::new(&format!("{target}[1:1.0000000001:1e-17]"));
        project.run(SMALL_HEAP).stops_at_any(&[ARRAY, MEMORY]);
    }
}
