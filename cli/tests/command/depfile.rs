//! Depfiles, as Make and Ninja read them.

use std::fs;

use crate::support::{Expect, JITSONNET, Project, assert_mentions, lacks};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Make,
    Ninja,
    /// With `deps = gcc`, Ninja moves the depfile into a log of its own.
    NinjaWithLog,
}

impl Tool {
    fn installed() -> impl Iterator<Item = Tool> {
        [Tool::Make, Tool::Ninja, Tool::NinjaWithLog].into_iter().filter(|tool| !lacks(tool.name()))
    }

    fn name(self) -> &'static str {
        if self == Tool::Make { "make" } else { "ninja" }
    }
}

/// A project in which a tool builds `target` from `src/main.jsonnet`.
struct Pipeline {
    project: Project,
    tool: Tool,
    target: &'static str,
}

impl Pipeline {
    fn new(tool: Tool, target: &'static str, flags: &str, code: &str) -> Pipeline {
        let project = Project::new(&[("src/main.jsonnet", code), ("out/.keep", "")]);
        project.link("jitsonnet", JITSONNET);
        let recipe = format!(
            "./jitsonnet build src/main.jsonnet --emit obj -o {target} --depfile {target}.d {flags}"
        );
        let store = if tool == Tool::NinjaWithLog { "  deps = gcc\n" } else { "" };
        let rule = format!("rule jsonnet\n  command = {recipe}\n  depfile = $out.d\n{store}");
        project.write("build.ninja", format!("{rule}build {target}: jsonnet\n"));
        project.write("Makefile", format!("{target}:\n\t{recipe}\n-include {target}.d\n"));
        Pipeline { project, tool, target }
    }

    fn is_settled(&self) -> bool {
        let question = if self.tool == Tool::Make { "--question" } else { "-n" };
        let answer = self.project.command(self.tool.name(), question).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&answer.stderr), "");
        match self.tool {
            Tool::Make => answer.status.success(),
            _ => answer.stdout.ends_with(b"no work to do.\n"),
        }
    }

    #[track_caller]
    fn settles(&self) {
        self.project.command(self.tool.name(), "").exits(0);
        assert!(self.is_settled(), "{:?} does not settle", self.tool);
    }

    /// File times are coarse, so this first waits for one that is later than the target's.
    #[track_caller]
    fn notices(&self, what: &str, change: impl FnOnce(&Project)) {
        let project = &self.project;
        while !project.has("../now") || project.modified("../now") <= project.modified(self.target)
        {
            project.write("../now", "tick");
        }
        change(project);
        assert!(!self.is_settled(), "{:?} does not notice {what:?}", self.tool);
        self.settles();
    }

    /// The new file is dated long ago, as one from an archive is.
    #[track_caller]
    fn notices_new(&self, name: &str) {
        self.notices(name, |project| {
            project.write(name, "1");
            project.backdate(name);
        });
    }
}

#[test]
fn a_depfile_names_every_file_as_it_was_given() {
    let project = Project::new(&[
        ("src/main.jsonnet", "importstr 'a b.txt'"),
        ("lib/a b.txt", ""),
        ("std.jsonnet", "{}"),
    ]);
    let depfile = |format| {
        let build = "build src/main.jsonnet -J lib --std std.jsonnet --emit obj --depfile main.d";
        project.jitsonnet(build).args(["--depfile-format", format]).prints("");
        project.read("main.d")
    };
    assert_eq!(
        depfile("both"),
        "main.o: \\\n  lib/a\\ b.txt \\\n  src \\\n  src/main.jsonnet \\\n  std.jsonnet\n\
         lib/a\\ b.txt:\nsrc:\nsrc/main.jsonnet:\nstd.jsonnet:\n"
    );
    assert_mentions(&depfile("make"), &["$(wildcard \\\n  src/a\\ b.txt)"]);
}

#[test]
fn an_edited_or_removed_import_is_noticed() {
    for tool in Tool::installed() {
        let build = Pipeline::new(tool, "main.o", "", "import '../lib/x.libsonnet'");
        build.project.write("lib/x.libsonnet", "importstr 'text'");
        build.project.write("lib/text", "old");
        build.settles();
        build.project.write("lib/unrelated", "");
        assert!(build.is_settled());
        build.notices("an edit", |project| project.write("lib/text", "new"));
        build.notices("a removal", |project| project.remove("lib/text"));
        build.notices_new("lib/text");
    }
}

#[test]
fn an_import_that_appears_or_shadows_another_is_noticed() {
    for tool in Tool::installed() {
        let flags = "-J lib/low -J lib/high";
        let build = Pipeline::new(tool, "out/main.o", flags, "import 'deep/er/x (1).libsonnet'");
        build.project.write("lib/.keep", "");
        build.settles();
        for folder in ["lib/low", "lib/high", "src"] {
            build.notices_new(&format!("{folder}/deep/er/x (1).libsonnet"));
        }
    }
}

#[test]
fn a_dangling_link_is_watched_at_its_target() {
    for tool in Tool::installed() {
        let build = Pipeline::new(tool, "out/main.o", "", "import 'link'");
        build.project.write("generated/.keep", "");
        build.project.link("src/link", "../generated/x.json");
        build.settles();
        build.notices_new("generated/x.json");
    }
}

#[test]
fn a_build_into_a_searched_folder_settles() {
    for tool in Tool::installed() {
        let build = Pipeline::new(tool, "main.o", "-J vendor -J .", "[import 'x', import 'tk']");
        build.project.write("vendor/x", "1");
        build.settles();
        build.project.write("another-output", "");
        assert!(build.is_settled());
        if tool == Tool::Make {
            build.notices_new("x");
        }
    }
}

#[test]
fn an_import_that_is_missing_from_the_output_folder_is_never_overlooked() {
    for tool in Tool::installed() {
        let build = Pipeline::new(tool, "main.o", "-J vendor", "import 'x'");
        let printed = build.project.command(tool.name(), "").exits(0);
        let has_note = (printed.stdout + &printed.stderr).contains("may run every time");
        assert_eq!(has_note, tool != Tool::Make);
        assert!(has_note || build.is_settled());
        build.notices_new("vendor/x");
    }
}

#[test]
fn writing_the_target_does_not_count_as_a_change_to_its_folder() {
    if lacks("make") {
        return;
    }
    let build =
        Pipeline::new(Tool::Make, "main.o", "-J vendor --depfile-format both", "import 'x'");
    build.settles();
    build.notices_new("vendor/x");
}

#[test]
fn ninja_gets_its_own_format_under_make() {
    if lacks("make") || lacks("ninja") {
        return;
    }
    let build = Pipeline::new(Tool::Ninja, "out/main.o", "", "import 'x'");
    build.project.write("Makefile", "all:\n\tninja\n");
    build.project.command("make", "").exits(0);
    assert!(build.is_settled());
}

/// Each name, whether Make can be given it, and whether Ninja can.
#[rustfmt::skip]
const NAMES: &[(&str, bool, bool)] = &[
    ("a b", true, true), ("a#b", true, true), ("a$b", true, true), ("a:b", true, true),
    ("a=b", true, true), ("a%b", true, true), ("a(b)c", true, true), ("a[x]b", true, true),
    ("a~é{,}!@+]", true, true), ("$(shell x)y", true, true), ("a:=b", true, true), ("include", true, true),
    ("a|b", true, false), ("a*b", true, false), ("a?b", true, false), ("a^b", true, false),
    ("a&b", true, false), ("a'b", true, false), ("a\"b", true, false), ("a<`>b", true, false),
    ("a:", true, false),
    ("a(b)", false, true), ("a ", false, true), ("~", false, true), (".IGNORE", false, true),
    ("a;b", false, false), ("a\\b", false, false), ("a\nb", false, false), ("a\tb", false, false),
    ("a&", false, false),
];

fn follows_or_refuses(tool: Tool, flags: &str, name: &str, is_accepted: bool) {
    let code = format!("importstr {}", serde_json::json!(format!("../{name}")));
    let build = Pipeline::new(tool, "out/main.o", flags, &code);
    build.project.write(name, "old");
    if !is_accepted {
        let failed = build.project.command(tool.name(), "").output().unwrap();
        let printed = String::from_utf8([failed.stdout, failed.stderr].concat()).unwrap();
        assert_mentions(&printed, &[&format!("the depfile cannot name {name:?}")]);
        assert_eq!(build.project.files("out"), ["out/.keep"]);
        return;
    }
    build.settles();
    // A name that was taken for a pattern would match this one.
    build.project.write("axb", "");
    assert!(build.is_settled(), "{tool:?} takes {name:?} for a pattern");
    build.notices(name, |project| project.write(name, "new"));
    if tool == Tool::Make {
        build.notices(name, |project| project.remove(name));
        build.notices_new(name);
    }
}

#[test]
fn each_path_is_escaped_or_refused() {
    for tool in Tool::installed().filter(|tool| *tool != Tool::Ninja) {
        for &(name, by_make, by_ninja) in NAMES {
            follows_or_refuses(tool, "", name, if tool == Tool::Make { by_make } else { by_ninja });
        }
    }
}

#[test]
fn the_shared_format_takes_only_what_both_read_alike() {
    for tool in Tool::installed() {
        for (name, is_accepted) in [("a b#$:(é)c", true), ("a=b", false), ("a%b", false)] {
            follows_or_refuses(tool, "--depfile-format both", name, is_accepted);
        }
    }
}

#[test]
fn the_target_is_escaped_too() {
    if lacks("make") {
        return;
    }
    let project = Project::of("1");
    for target in ["a b#$:", "a%b", "a|b", "a[x]*"] {
        let build = "build main.jsonnet --emit obj --depfile main.d --depfile-format make -o";
        project.jitsonnet(build).arg(target).prints("");
        fs::write(project.path("Makefile"), "include main.d\n%::\n\t@echo stale\n").unwrap();
        project.backdate(target);
        project.command("make", "").arg(target).prints("stale\n");
    }
}
