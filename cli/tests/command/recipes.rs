//! The recipes in `README.md` and `docs/*.md`, run from the pages themselves.
//!
//! Every block fenced as `sh`, `make` or `ninja` runs in an empty folder, with an empty home and
//! our commands on the `PATH`. Each command of an `sh` block must succeed. The other two are saved as
//! `Makefile` or `build.ninja`, and the tool must succeed and then find nothing more to do. A block
//! with a `cargo` command is left out, since it would build this project again.
//!
//! Comments on the lines just above a block, one to a line, say what else it needs:
//!
//! | Comment | Meaning |
//! |---|---|
//! | `<!-- recipe: in project -->` | Start with the files of `recipes/project`, beside this file. |
//! | `<!-- recipe: with docs/example.jsonnet -->` | Copy this file of the checkout to the same path. |
//! | `<!-- recipe: with the static library -->` | Put it in `target/release`. |
//! | `<!-- recipe: continue -->` | Use the folder and home that the page's previous recipe left. |
//! | `<!-- recipe: file main.jsonnet -->` | This block, in any language, is a file for the next recipe. |
//! | `<!-- recipe: needs cc -->` | Pass over the recipe if this tool is not installed. |
//! | `<!-- recipe: exits 3 -->` | The recipe must stop with this status. |
//! | `<!-- recipe: makes out/prod.json -->` | This file must exist afterwards. |
//! | `<!-- recipe: skip REASON -->` | Do not run it. |

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

use crate::link::static_library;
use crate::support::{Expect, JITSONNET, Project, assert_mentions, lacks};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const VERBS: [&str; 8] = ["in", "with", "continue", "file", "needs", "exits", "makes", "skip"];

struct Block<'a> {
    /// The page and line.
    place: String,
    language: &'a str,
    /// The verb of each comment, and the rest of it.
    directions: Vec<(&'a str, &'a str)>,
    text: String,
}

impl<'a> Block<'a> {
    fn all(&self, verb: &str) -> impl Iterator<Item = &'a str> {
        self.directions.iter().filter(move |(known, _)| *known == verb).map(|(_, rest)| *rest)
    }

    fn has(&self, verb: &str) -> bool {
        self.all(verb).next().is_some()
    }

    fn tool(&self) -> Option<&'a str> {
        match self.language {
            "sh" | "bash" | "shell" => Some("bash"),
            "make" | "makefile" => Some("make"),
            "ninja" => Some("ninja"),
            _ => None,
        }
    }

    fn calls_cargo(&self) -> bool {
        let code = self.text.lines().filter_map(|line| line.split('#').next());
        code.flat_map(str::split_whitespace).any(|word| word == "cargo")
    }
}

fn blocks<'a>(name: &str, page: &'a str) -> Vec<Block<'a>> {
    let (mut blocks, mut directions) = (Vec::new(), Vec::new());
    let mut lines = page.lines().zip(1..);
    while let Some((line, number)) = lines.next() {
        let (place, unindented) = (format!("{name}:{number}"), line.trim_start());
        if let Some(comment) = unindented.strip_prefix("<!-- recipe:") {
            let direction = comment.trim_end_matches("-->").trim();
            let (verb, rest) = direction.split_once(' ').unwrap_or((direction, ""));
            assert!(VERBS.contains(&verb), "{place}: {verb:?} is not one of {VERBS:?}");
            directions.push((verb, rest));
        } else if let Some(language) = unindented.strip_prefix("```") {
            let indent = &line[..line.len() - unindented.len()];
            let inside =
                lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
            let text =
                inside.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
            let directions = std::mem::take(&mut directions);
            blocks.push(Block { place, language, directions, text });
        } else {
            assert!(line.is_empty() || directions.is_empty(), "{place}: a block should be here");
        }
    }
    blocks
}

fn empty_project() -> Project {
    let project = Project::new(&[]);
    fs::create_dir(project.path("../home")).unwrap();
    project.link("../bin/jitsonnet", JITSONNET);
    // Its package has a test of this name too, and so Cargo has built it.
    project.link("../bin/jitsonnet-xds", &format!("{JITSONNET}-xds"));
    project
}

fn supply_files(project: &Project, recipe: &Block) {
    for name in recipe.all("in") {
        project.copy_in(&format!("cli/tests/command/recipes/{name}"), ".");
    }
    for name in recipe.all("with") {
        if name == "the static library" {
            let library = static_library();
            project.link("target/release/libjitsonnet_launcher.a", library.to_str().unwrap());
        } else {
            project.write(name, fs::read(Path::new(CHECKOUT).join(name)).expect(name));
        }
    }
}

fn as_newcomer(project: &Project, tool: &str, arguments: &str) -> Command {
    let inherited = env::var_os("PATH").unwrap_or_default();
    let folders = [project.path("../bin")].into_iter().chain(env::split_paths(&inherited));
    let mut command = project.command(tool, arguments);
    command.env_remove("JITSONNET_CACHE_DIR").env("HOME", project.path("../home"));
    command.env("PATH", env::join_paths(folders).unwrap());
    command
}

fn run(project: &Project, recipe: &Block, tool: &str) {
    // Shown only if the test fails, when the last such line is the recipe at fault.
    println!("running {}", recipe.place);
    let status = recipe.all("exits").next().map_or(0, |status| status.parse().unwrap());
    let command = |arguments| as_newcomer(project, tool, arguments);
    match tool {
        "make" => {
            project.write("Makefile", &recipe.text);
            command("").exits(status);
            command("--question").exits(0);
        }
        "ninja" => {
            project.write("build.ninja", &recipe.text);
            command("").exits(status);
            assert_mentions(&command("-n").succeeds(), &["no work to do"]);
        }
        _ => _ = command("-e -o pipefail -c").arg(&recipe.text).exits(status),
    }
    for name in recipe.all("makes") {
        assert!(project.has(name), "{} did not make {name}", recipe.place);
    }
}

/// Returns how many recipes the page has, leaving out those that are never run.
fn run_page(path: &Path) -> usize {
    let page = fs::read_to_string(path).unwrap();
    let name = path.strip_prefix(CHECKOUT).unwrap().to_str().unwrap();
    let (mut files, mut previous, mut count) = (Vec::new(), None, 0);
    for block in blocks(name, &page) {
        if let Some(name) = block.all("file").next() {
            files.push((name, block.text.clone()));
            continue;
        }
        let Some(tool) = block.tool().filter(|_| !block.has("skip") && !block.calls_cargo()) else {
            continue;
        };
        count += 1;
        let files = std::mem::take(&mut files);
        let project = if block.has("continue") { previous.take() } else { Some(empty_project()) };
        assert!(count > 1 || project.is_some(), "{} has nothing to continue", block.place);
        previous = project.filter(|_| !block.all("needs").chain([tool]).any(lacks));
        if let Some(project) = &previous {
            supply_files(project, &block);
            files.iter().for_each(|(name, text)| project.write(name, text));
            run(project, &block, tool);
        }
    }
    count
}

#[test]
fn the_recipes_of_every_page_work() {
    let docs = WalkDir::new(Path::new(CHECKOUT).join("docs")).sort_by_file_name();
    let mut pages: Vec<PathBuf> = docs.into_iter().map(|page| page.unwrap().into_path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(Path::new(CHECKOUT).join("README.md"));
    assert!(pages.iter().map(|page| run_page(page)).sum::<usize>() > 0, "no recipe was found");
}
