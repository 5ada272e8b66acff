//! The flags that say how to compile, which `run` and `build` share.

use clap::{Arg, ArgAction, ArgMatches};
use jitsonnet_driver::workspace::{Configuration, Library};
use jitsonnet_launcher::flags;

pub fn arguments() -> [Arg; 3] {
    [
        Arg::new("std").long("std").value_name("FILE").help(
            "Compile this std.jsonnet with the program; its fields replace the built-in ones",
        ),
        Arg::new("no-cache")
            .long("no-cache")
            .action(ArgAction::SetTrue)
            .help("Neither read nor write the compile cache"),
        Arg::new("no-optimise")
            .long("no-optimise")
            .action(ArgAction::SetTrue)
            .help("Turn the optimisations off, to check the compiler"),
    ]
    .map(|argument| argument.help_heading("Compiling"))
}

pub fn configuration(matches: &ArgMatches) -> Configuration {
    Configuration {
        search_paths: flags::search_paths(matches),
        importer: None,
        unoptimised: matches.get_flag("no-optimise"),
        library: matches.get_one::<String>("std").cloned().map_or(Library::Ours, Library::Custom),
        cache_root: jitsonnet_driver::cache::root().filter(|_| !matches.get_flag("no-cache")),
    }
}
