//! Unusual ways to start the compiler and its executables: confined, or through the loader.

use std::io::{self, Write};

use crate::support::{Expect, JITSONNET, Project, lacks};

#[cfg(target_env = "gnu")]
const LOADER: &str = match cfg!(target_arch = "aarch64") {
    true => "/lib/ld-linux-aarch64.so.1",
    false => "/lib64/ld-linux-x86-64.so.2",
};
const UNSUPPORTED: i32 = 77;

#[test]
fn programs_run_where_no_code_may_be_made() {
    if lacks("cc") {
        return;
    }
    let project = Project::of("function(n=1) std.sum([n + x for x in std.range(1, 999)])");
    project.write("confine.c", include_str!("confine.c"));
    project.command("cc", "confine.c -o confine").prints("");
    project.link("jitsonnet", JITSONNET);
    project.jitsonnet("main.jsonnet").prints("500499\n");
    for means in ["prctl", "seccomp"] {
        let confined = |line: &str| project.execute("confine", &format!("{means} {line}"));
        if confined("true").status().unwrap().code() == Some(UNSUPPORTED) {
            _ = writeln!(io::stderr(), "passing over {means}: this kernel lacks it");
            continue;
        }
        confined("./jitsonnet build main.jsonnet").prints("");
        confined("./main").prints("500499\n");
        confined("./main --tla-code n=0").prints("499500\n");
        for (line, sum) in
            [("./main --tla-code n=1+1", "501498\n"), ("./jitsonnet main.jsonnet", "500499\n")]
        {
            confined(line).env("JITSONNET_COMPILE_AFTER", "0").prints(sum);
        }
    }
}

#[test]
fn the_data_of_an_executable_cannot_be_run() {
    let project = Project::of("std.extVar('maps')");
    project.jitsonnet("build main.jsonnet").prints("");
    let maps = project.execute("main", "-S --ext-str-file maps=/proc/self/maps").succeeds();
    let own = maps.lines().filter(|line| line.ends_with("/main"));
    let modes: Vec<_> = own.filter_map(|line| line.split(' ').nth(1)).collect();
    assert!(modes.ends_with(&["r--p", "r-xp"]), "{maps}");
}

#[cfg(target_env = "gnu")]
#[test]
fn the_loader_can_start_a_build_and_its_result() {
    let project = Project::of("{ 'a.json': 1 + 1 }");
    project.jitsonnet("build main.jsonnet -o direct").prints("");
    project.command(LOADER, "").args([JITSONNET, "build", "main.jsonnet"]).prints("");
    assert!(project.bytes("main") == project.bytes("direct"), "the executables differ");
    project.command(LOADER, "./main -c -m out").prints("out/a.json\n");
    assert_eq!(project.read("out/a.json"), "2\n");

    std::fs::rename(project.path("main"), project.path("out/main.json")).unwrap();
    project.command(LOADER, "out/main.json -m out --prune").exits(1);
    assert!(project.has("out/main.json"));
}
