//! `cargo bench --bench fleet`: how long an edit takes to reach many proxies, and memory over many edits.

mod fleet;
mod proxy;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/command/support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::{Arg, ArgAction, value_parser};

use fleet::{Change, Fleet};
use support::client::{FORMS, Form};

const ROUNDS: usize = 5;
const EDITS: [(&str, Change); 3] = [
    ("One cluster is renamed", |edit| edit.first += 1),
    ("Every cluster's timeout changes", |edit| edit.timeout += 1),
    ("Every cluster is renamed", |edit| (edit.first, edit.rest) = (edit.first + 1, edit.rest + 1)),
];

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() {
    let count = |name, help| {
        Arg::new(name)
            .long(name)
            .help(help)
            .default_value("1000")
            .value_parser(value_parser!(usize))
    };
    let matches = clap::Command::new("fleet")
        .bin_name("cargo bench --bench fleet --")
        .arg(count("proxies", "Simulate this many proxies"))
        .arg(
            Arg::new("only-memory")
                .long("only-memory")
                .help("Time nothing")
                .action(ArgAction::SetTrue),
        )
        .arg(count("edits", "Follow memory over this many edits"))
        .arg(
            Arg::new("binaries")
                .long("binaries")
                .value_name("DIR")
                .help("Measure the jitsonnet-xds and jitsonnet of DIR, and not those of this build")
                .value_parser(value_parser!(PathBuf)),
        )
        .arg(Arg::new("run-in").long("run-in").value_parser(value_parser!(PathBuf)).hide(true))
        // Cargo passes this to every benchmark.
        .arg(Arg::new("bench").long("bench").action(ArgAction::SetTrue).hide(true))
        .get_matches();
    let [proxies, edits] =
        ["proxies", "edits"].map(|name| *matches.get_one::<usize>(name).unwrap());
    let own = Path::new(env!("CARGO_BIN_EXE_jitsonnet-xds")).with_file_name("");
    let binaries = &std::path::absolute(matches.get_one("binaries").unwrap_or(&own)).unwrap();
    if let Some(folder) = matches.get_one::<PathBuf>("run-in") {
        let cores = std::thread::available_parallelism().unwrap().get();
        return [1, cores]
            .into_iter()
            .for_each(|threads| println!("{}", run_for_each(binaries, folder, proxies, threads)));
    }
    rlimit::increase_nofile_limit(u64::MAX).unwrap();

    if !matches.get_flag("only-memory") {
        time_edits(binaries, proxies).await;
    }
    if edits > 0 {
        follow_memory(binaries, proxies, edits).await;
    }
}

async fn time_edits(binaries: &Path, proxies: usize) {
    println!(
        "| Edit | Form | Served, s | `run` in turn, s | Ratio | `run` on every core, s | Ratio |"
    );
    println!("|---|---|---:|---:|---:|---:|---:|");
    for form in FORMS {
        let mut fleet = Fleet::start(binaries, form, proxies).await;
        for (name, change) in EDITS {
            let [served, in_turn, at_once] = compare(&mut fleet, change, proxies).await;
            let (form, ratios) = (describe(form), [in_turn / served, at_once / served]);
            println!(
                "| {name} | {form} | {served:.2} | {in_turn:.2} | {:.1} | {at_once:.2} | {:.1} |",
                ratios[0], ratios[1]
            );
        }
    }
}

fn describe(form: Form) -> &'static str {
    if form == Form::Whole { "State of the world" } else { "Incremental" }
}

/// The median seconds of each. They take turns, so that noise falls on all alike.
async fn compare(fleet: &mut Fleet, change: Change, proxies: usize) -> [f64; 3] {
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        times[0].push(fleet.edit(change).await.as_secs_f64());
        fleet.wait_for_removals().await;
        // From this process, each run would also pay for closing a socket for every proxy.
        let mut peer = Command::new(std::env::current_exe().unwrap());
        peer.args(["--proxies", &proxies.to_string(), "--run-in"]).arg(fleet.project.path(""));
        peer.arg("--binaries").arg(fleet.project.binary.with_file_name(""));
        let printed =
            String::from_utf8(peer.stderr(Stdio::inherit()).output().unwrap().stdout).unwrap();
        times[1..]
            .iter_mut()
            .zip(printed.lines())
            .for_each(|(times, line)| times.push(line.parse().unwrap()));
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

/// In seconds, with a warm cache, and with the output thrown away.
fn run_for_each(binaries: &Path, folder: &Path, proxies: usize, threads: usize) -> f64 {
    let jitsonnet = binaries.join("jitsonnet");
    let run = |id: usize| {
        let mut command = Command::new(&jitsonnet);
        command.arg("run").arg(folder.join("mesh.jsonnet"));
        command.args(["--tla-code", &format!(r#"node={{"id":"{id}"}}"#)]);
        command.env("JITSONNET_CACHE_DIR", folder.join("cache")).stdout(Stdio::null());
        assert!(command.status().expect("jitsonnet must be built too").success());
    };
    run(0);
    let started = Instant::now();
    std::thread::scope(|scope| {
        for first in 0..threads {
            scope.spawn(move || (first..proxies).step_by(threads).for_each(run));
        }
    });
    started.elapsed().as_secs_f64()
}

async fn follow_memory(binaries: &Path, proxies: usize, edits: usize) {
    println!("\n| Edits | Resident, MiB | State files |\n|---:|---:|---:|");
    let mut fleet = Fleet::start(binaries, Form::Whole, proxies).await;
    for done in 1..=edits {
        fleet.edit(EDITS[0].1).await;
        if done % edits.div_ceil(10) == 0 {
            println!("| {done} | {:.0} | {} |", fleet.resident_mebibytes(), fleet.state_files());
        }
    }
}
