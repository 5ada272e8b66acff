//! The flags that say how to compile, which `run` and `build` share.

use clap::{Arg, ArgAction, ArgMatches};
use jitsonnet_driver::cache;
use jitsonnet_driver::workspace::{Configuration, Library};
use jitsonnet_launcher::flags::{self, option, switch};

pub fn arguments() -> [Arg; 3] {
    let std = "Compile this std.jsonnet with the program; its fields replace the built-in ones";
    [
        option("std", "FILE", std).action(ArgAction::Append),
        switch("no-cache", "Neither read nor write the compile cache"),
        switch("no-optimise", "Turn the optimisations off, to check the compiler"),
    ]
    .map(|argument| argument.help_heading("Compiling"))
}

pub fn configuration(matches: &ArgMatches) -> Configuration {
    Configuration {
        search_paths: flags::search_paths(matches),
        unoptimised: matches.get_flag("no-optimise"),
        library: libraries(matches).pop().map_or(Library::Ours, Library::Custom),
        cache: match matches.get_flag("no-cache") {
            true => None,
            false => cache::Settings::from_environment(super::output::warn),
        },
        ..Configuration::default()
    }
}

/// The files of `--std` but the last. They are not read, and must not be removed or overwritten.
pub fn overridden_libraries(matches: &ArgMatches) -> Vec<String> {
    let mut libraries = libraries(matches);
    libraries.pop();
    libraries
}

fn libraries(matches: &ArgMatches) -> Vec<String> {
    matches.get_many("std").into_iter().flatten().cloned().collect()
}
