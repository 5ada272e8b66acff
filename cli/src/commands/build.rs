//! `jitsonnet build`.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use jitsonnet_compiler::Listing;
use jitsonnet_compiler::target::Cpu;
use jitsonnet_compiler::timings::Stage;
use jitsonnet_driver::build::{Build, Product, Reach, Runtime};
use jitsonnet_driver::progress::Progress;
use jitsonnet_driver::threads;
use jitsonnet_driver::workspace::{Configuration, Rooted};
use jitsonnet_launcher::files::Contents;
use jitsonnet_launcher::flags;
use jitsonnet_runtime::Error;

use super::compiling;
use super::output::{print, protect_sources, tell, write_files};
use crate::depfile::{Depfile, Format};

const MOST_WARNINGS: usize = 3;

pub fn command() -> Command {
    let path = |name: &'static str| {
        Arg::new(name).long(name).value_name("FILE").value_parser(value_parser!(PathBuf))
    };
    let emit = Arg::new("emit")
        .long("emit")
        .value_name("KIND")
        .value_parser(["exe", "obj", "ir", "clif", "asm"]);
    Command::new("build")
        .about("Compile a program and all that it imports to an executable that stands alone")
        .arg(Arg::new("input").value_name("FILE").required(true).help("The program's entry file"))
        .arg(
            path("output-file")
                .short('o')
                .help("Where to write; by default, FILE's name without its extension"),
        )
        .arg(
            emit.default_value("exe")
                .help("An executable, an object file for cc, or a listing of the entry file"),
        )
        .arg(flags::switch(
            "small",
            "Leave out the compiler, and the comments and text of the sources",
        ))
        .arg(
            Arg::new("target")
                .long("target")
                .value_name("TARGET")
                .value_parser(Cpu::ALL.map(Cpu::linux_name))
                .help("What to build for; another machine than this one needs --small"),
        )
        .arg(path("depfile").help("Also write the files read, as a rule for Make or Ninja"))
        .arg(
            Arg::new("depfile-format")
                .long("depfile-format")
                .value_name("TOOL")
                .value_parser(value_parser!(Format))
                .requires("depfile")
                .help("Who reads the depfile; by default, the tool that started this build"),
        )
        .arg(
            Arg::new("timings")
                .long("timings")
                .action(ArgAction::SetTrue)
                .help("Print where the time went"),
        )
        .args([flags::jpath(), flags::report_format()])
        .args(compiling::arguments())
}

fn product(matches: &ArgMatches, emit: &str) -> Result<Product, Error> {
    let name = matches.get_one::<String>("target");
    let target = Cpu::ALL.into_iter().find(|cpu| name.is_some_and(|name| name == cpu.linux_name()));
    let (cpu, is_small) = (target.unwrap_or(Cpu::HOST), matches.get_flag("small"));
    let is_linux = cfg!(target_os = "linux");
    if !is_linux && target.is_none() && matches!(emit, "exe" | "obj") {
        return Err(Error::io(
            "jitsonnet build makes only Linux executables: give --small, and --target x86_64-linux \
             or aarch64-linux. To render a program here, use jitsonnet run",
        ));
    }
    if emit == "exe" && !is_small && !(is_linux && cpu == Cpu::HOST) {
        return Err(Error::io(format!(
            "--target {} needs --small here, because a full executable is a copy of this jitsonnet",
            cpu.linux_name()
        )));
    }
    Ok(Product { cpu, is_small })
}

pub fn build(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let [input, emit] = ["input", "emit"]
        .map(|name| matches.get_one::<String>(name).expect("it always has a value").as_str());
    let [output, depfile] = ["output-file", "depfile"].map(|name| matches.get_one::<PathBuf>(name));
    let product = product(matches, emit)?;
    let overridden = compiling::overridden_libraries(matches);
    protect_sources(output.into_iter().chain(depfile), &overridden)?;
    let configuration =
        Configuration { refuses_idle_pipes: true, ..compiling::configuration(matches) };
    let program = Rooted::open(configuration, |workspace| workspace.open(input))?;
    let workspace = &program.workspace;
    if !matches!(emit, "exe" | "obj") {
        if depfile.is_some() {
            return Err(Error::io("--depfile goes only with --emit exe or --emit obj"));
        }
        protect_sources(output.into_iter(), &workspace.paths_reachable())?;
        return print(output, listing(&program, emit, product.cpu)?.as_bytes());
    }

    let mut default = Path::new(input).file_stem().unwrap_or_default().to_owned();
    default.push(if emit == "obj" { ".o" } else { "" });
    let output = &output.cloned().unwrap_or(default.into());
    if depfile == Some(output) {
        return Err(Error::io("--depfile and the output must be different files"));
    }
    let find_runtime = || workspace.timings.time(Stage::Link, || Runtime::find(product));
    let runtime = (emit == "exe").then(find_runtime).transpose()?;
    let (warnings, depfile, object_file) = threads::in_parallel(|| {
        let progress = Progress::of_compiling();
        let build = Build::gather(&program, &progress)?;
        protect_sources([output].into_iter().chain(depfile), &workspace.paths_read())?;
        let depfile = depfile.map(|path| {
            let format = matches.get_one("depfile-format").copied();
            let format = format.unwrap_or_else(Format::of_caller);
            Depfile::new(path, format, output, &build.reach.dependencies())
        });
        let depfile = depfile.transpose()?;
        Ok::<_, Error>((
            warnings(&build.reach),
            depfile,
            build.object_file(product, emit == "obj", &progress)?,
        ))
    })?;
    tell(&warnings);
    let is_dynamic = product.is_small && runtime.as_ref().is_some_and(|found| !found.is_static());
    let parts = match runtime {
        None => [object_file, Vec::new(), Vec::new()],
        Some(found) => workspace.timings.time(Stage::Link, || found.with_program(&object_file))?,
    };
    if is_dynamic {
        tell(
            "note: this executable needs the C library; one built from a release archive does not\n",
        );
    }
    let start = Instant::now();
    if let Some(depfile) = &depfile {
        tell(&depfile.note());
    }
    let rule = depfile.as_ref().map(|depfile| (depfile.path, [depfile.text.as_bytes()]));
    let rule = rule.iter().map(|(path, parts)| (*path, Contents { parts, executable: false }));
    let built = Contents { parts: &parts.each_ref().map(Vec::as_slice), executable: emit == "exe" };
    write_files(&rule.chain([(output.as_path(), built)]).collect::<Vec<_>>())?;
    if let Some(depfile) = &depfile {
        depfile.date_target();
    }
    let writing = start.elapsed();
    workspace.finish();
    if matches.get_flag("timings") {
        tell(&workspace.timings.table(Duration::ZERO, writing));
    }
    Ok(ExitCode::SUCCESS)
}

/// Vendored trees have many such faults in code that never runs, so they are summed up.
fn warnings(reach: &Reach) -> String {
    let mut distinct: Vec<(String, usize)> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for (unit, import, error) in reach.faults() {
        let name = &unit.source.name;
        let position = *positions.entry(import.unwrap_or(name)).or_insert_with(|| {
            let place = error.frames.first().and_then(|frame| frame.place.as_ref());
            distinct.push((
                format!("{}: {}", place.map_or(name.clone(), ToString::to_string), error.message),
                0,
            ));
            distinct.len() - 1
        });
        distinct[position].1 += 1;
    }
    let mut text = String::new();
    for (warning, files) in distinct.iter().take(MOST_WARNINGS) {
        let others =
            if *files > 1 { format!(" (and in {} more files)", files - 1) } else { String::new() };
        _ = writeln!(text, "warning: {warning}{others}");
    }
    if let more @ 1.. = distinct.len().saturating_sub(MOST_WARNINGS) {
        _ = writeln!(
            text,
            "warning: and {more} more imports that cannot be read or do not compile"
        );
    }
    if !text.is_empty() {
        text += "note: such an import is an error only if the program uses it\n";
    }
    text
}

fn listing(program: &Rooted, stage: &str, cpu: Cpu) -> Result<String, Error> {
    let (workspace, kind) = (
        &program.workspace,
        match stage {
            "clif" => Listing::Clif,
            "asm" => Listing::Assembly(cpu),
            _ => Listing::Ir,
        },
    );
    jitsonnet_compiler::listing(&workspace.unit(program.entry()).source, workspace.options(), kind)
}
