//! `jitsonnet deps`, and depfiles as Make and Ninja read them.

use crate::support::{Expect, JITSONNET, Project, lacks};

#[test]
fn deps_lists_resolved_imports_without_the_inputs() {
    let project = Project::new(&[
        ("a.jsonnet", "{ unused:: import 'z.libsonnet', b: import 'b.jsonnet' }"),
        ("b.jsonnet", "[importstr 'text', importbin 'link']"),
        ("lib/z.libsonnet", "[import 'data.json', import 'z.libsonnet']"),
        ("lib/data.json", "{}"),
        ("text", "import 'not followed'"),
        ("real/bytes", ""),
    ]);
    project.link("link", "real/bytes");
    let list = |names: &[&str]| -> String {
        names.iter().map(|name| format!("{}\n", project.path(name).display())).collect()
    };
    let all = ["b.jsonnet", "lib/data.json", "lib/z.libsonnet", "real/bytes", "text"];
    project.jitsonnet("deps -J lib a.jsonnet").prints(&list(&all));
    project.jitsonnet("deps a.jsonnet b.jsonnet -o list").env("JSONNET_PATH", "lib").prints("");
    assert_eq!(project.read("list"), list(&all[1..]));
    project.jitsonnet("deps lib/data.json").prints("");
}

#[test]
fn deps_fails_rather_than_list_too_little() {
    let project = Project::of("import 'lib.libsonnet'");
    project.jitsonnet("deps main.jsonnet").fails(&["main.jsonnet", "lib.libsonnet"]);
    project.write("lib.libsonnet", "{");
    project.jitsonnet("deps main.jsonnet").fails(&["lib.libsonnet:1:"]);
    project.jitsonnet("deps gone.jsonnet").fails(&["gone.jsonnet"]);
}

#[test]
fn a_depfile_names_every_file_as_it_was_given() {
    let project = Project::new(&[
        ("main.jsonnet", "importstr 'a b.txt'"),
        ("lib/a b.txt", ""),
        ("std.jsonnet", "{}"),
    ]);
    let build = "build main.jsonnet -J lib --std std.jsonnet --emit obj --depfile main.d";
    project.jitsonnet(build).prints("");
    let rule = "main.o: \\\n  lib/a\\ b.txt \\\n  main.jsonnet \\\n  std.jsonnet\n";
    assert_eq!(
        project.read("main.d"),
        [rule, "lib/a\\ b.txt:\nmain.jsonnet:\nstd.jsonnet:\n"].concat()
    );
}

/// `rules` make `main.o`, and add a line to `log` each time.
fn rebuilds_when_an_import_changes(tool: &str, rules_file: &str, rules: &str) {
    if lacks(tool) {
        return;
    }
    let awkward = "lib/a b#$:é.txt";
    let project = Project::new(&[
        (rules_file, rules),
        ("main.jsonnet", "import 'lib/x.libsonnet'"),
        ("lib/x.libsonnet", "importstr 'a b#$:é.txt'"),
        (awkward, "old"),
    ]);
    project.link("jitsonnet", JITSONNET);
    let builds = || {
        project.command(tool, "").exits(0);
        project.read("log").lines().count()
    };
    // File times are coarse, so an edit is repeated until it is later than the build.
    let edit = |name, text| {
        while project.modified(name) <= project.modified("log") {
            project.write(name, text);
        }
    };
    assert_eq!([builds(), builds()], [1, 1]);
    project.write("lib/unrelated.txt", "");
    assert_eq!(builds(), 1);
    edit(awkward, "new");
    assert_eq!([builds(), builds()], [2, 2]);
    edit("lib/x.libsonnet", "1");
    project.remove(awkward);
    assert_eq!([builds(), builds()], [3, 3]);
}

const RECIPE: &str = "./jitsonnet build main.jsonnet --emit obj --depfile main.d && echo >> log";

#[test]
fn make_follows_the_depfile() {
    let rules = format!("main.o: main.jsonnet\n\t{RECIPE}\n-include main.d\n");
    rebuilds_when_an_import_changes("make", "Makefile", &rules);
}

#[test]
fn ninja_follows_the_depfile() {
    for store in ["", "  deps = gcc\n"] {
        let rule = format!("rule jsonnet\n  command = {RECIPE}\n  depfile = main.d\n{store}");
        let rules = rule + "build main.o: jsonnet main.jsonnet\n";
        rebuilds_when_an_import_changes("ninja", "build.ninja", &rules);
    }
}
