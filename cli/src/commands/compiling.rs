//! The flags that say how to compile, which `run` and `build` share.

use clap::{Arg, ArgMatches};
use jitsonnet_driver::cache;
use jitsonnet_driver::workspace::{Configuration, Library};
use jitsonnet_launcher::flags::{self, option, switch};

pub fn arguments() -> [Arg; 3] {
    let std = "Compile this std.jsonnet with the program; its fields replace the built-in ones";
    [
        option("std", "FILE", std),
        switch("no-cache", "Neither read nor write the compile cache"),
        switch("no-optimise", "Turn the optimisations off, to check the compiler"),
    ]
    .map(|argument| argument.help_heading("Compiling"))
}

pub fn configuration(matches: &ArgMatches) -> Configuration {
    Configuration {
        search_paths: flags::search_paths(matches),
        importer: None,
        unoptimised: matches.get_flag("no-optimise"),
        library: matches.get_one::<String>("std").cloned().map_or(Library::Ours, Library::Custom),
        cache: match matches.get_flag("no-cache") {
            true => None,
            false => cache::Settings::from_environment(super::warn),
        },
    }
}
