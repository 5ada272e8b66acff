//! `--std`.

use serde_json::json;

use crate::support::{Expect, Project};

/// Written as upstream's is: through `self`, and relying on natives that it does not define.
const LIBRARY: &str = "{
    local std = self,
    abs(n):: 'replaced',
    size(x):: std.length(x),
    isEmpty(x):: std.size(x) == 0,
}";

#[test]
fn its_fields_replace_ours_and_natives_supply_the_rest() {
    let project = Project::new(&[
        ("std.jsonnet", LIBRARY),
        ("lib.libsonnet", "std.abs(-1)"),
        (
            "main.jsonnet",
            "function(extra=null) [
                std.abs(-1), import 'lib.libsonnet', std.size([1, 2]), std.asciiUpper('a'),
                (std { size(x):: 0 }).isEmpty([1]), '%d' % 7, std.thisFile, extra,
            ]",
        ),
    ]);
    let expected = json!(["replaced", "replaced", 2, "A", true, "7", "main.jsonnet", 3]);
    let extra = "--tla-code extra=std.size('abc')";
    project.jitsonnet(&format!("main.jsonnet --std std.jsonnet {extra}")).gives(expected.clone());
    project.jitsonnet("build main.jsonnet --std std.jsonnet").prints("");
    project.remove("std.jsonnet");
    project.execute("main", extra).gives(expected);
    project.execute("main", "--verify-sources .").fails(&["std.jsonnet"]);
}

#[test]
fn the_cache_keeps_libraries_apart() {
    let project = Project::new(&[("main.jsonnet", "std.abs(-1)"), ("std.jsonnet", LIBRARY)]);
    project.jitsonnet("main.jsonnet").gives(json!(1));
    project.jitsonnet("main.jsonnet --std std.jsonnet").gives(json!("replaced"));
    project.write("std.jsonnet", "{ abs(n):: 'edited' }");
    project.jitsonnet("main.jsonnet --std std.jsonnet").gives(json!("edited"));
    project.jitsonnet("main.jsonnet").gives(json!(1));
}

#[test]
fn the_percent_operator_goes_through_it() {
    let project = Project::new(&[("std.jsonnet", "{ mod(a, b):: 'mine' }")]);
    project.eval("--std std.jsonnet", "'%d' % 1").gives(json!("mine"));
}

#[test]
fn a_bad_library_is_named() {
    let project = Project::new(&[("main.jsonnet", "std.abs(-1)"), ("broken.jsonnet", "{ a: }")]);
    for command in ["run", "build --emit obj"] {
        let with = |file| project.jitsonnet(&format!("{command} main.jsonnet --std {file}"));
        with("gone.jsonnet").fails(&["gone.jsonnet", "--std"]);
        with("broken.jsonnet").fails(&["broken.jsonnet:1:6"]);
    }
}

#[test]
fn work_shared_between_calls_changes_no_result() {
    let library = "{
        local std = self,
        suffix:: '!',
        shout(text)::
            local ending = std.suffix + std.suffix, twice(part) = part + part;
            local parts = [text, twice(text), ending];
            { all: std.join('-', parts), first: self.all[0] },
        prefixer(prefix):: function(text)
            local joined = prefix + text;
            joined + ' is what a closure gives when it is long enough that looking it up would pay off',
    }";
    let program = "local other = std { suffix:: '?' }; [
        [s.shout(word).all for s in [std, other, std] for word in ['a', 'b', 'a']],
        [std.prefixer(prefix)('x')[:2] for prefix in ['p', 'q']],
    ]";
    let project = Project::new(&[("std.jsonnet", library), ("main.jsonnet", program)]);
    let (loud, unsure) = (["a-aa-!!", "b-bb-!!", "a-aa-!!"], ["a-aa-??", "b-bb-??", "a-aa-??"]);
    let shouted = [loud, unsure, loud].concat();
    for flags in ["", "--no-optimise"] {
        let run = format!("main.jsonnet --std std.jsonnet {flags}");
        project.jitsonnet(&run).gives(json!([shouted, ["px", "qx"]]));
    }
}

/// Each library calls something that traces, and none spells out `trace`.
#[test]
fn traces_are_printed_as_often_as_the_library_says() {
    let padding = "long enough to be worth sharing between calls; ".repeat(4);
    for body in [
        "local t = std['tr' + 'ace']('called', 0); t",
        "local t = self.hook(); t",
        "local t = std.hook(); t",
        &format!("if self.hook() == 0 then x else '{padding}'"),
    ] {
        let project = Project::new(&[
            ("std.jsonnet", &format!("{{ local std = self, noisy(x):: {body} }}")),
            (
                "main.jsonnet",
                "local s = std { hook():: std.trace('called', 0) }; [s.noisy('a') for _ in [1, 2, 3]]",
            ),
        ]);
        let run = |flags| project.jitsonnet(&format!("main.jsonnet --std std.jsonnet {flags}"));
        let (optimised, plain) = (run("").exits(0), run("--no-optimise").exits(0));
        assert_eq!(optimised.stderr.matches("called").count(), 3, "{body}");
        assert_eq!((optimised.stdout, optimised.stderr), (plain.stdout, plain.stderr), "{body}");
    }
}
