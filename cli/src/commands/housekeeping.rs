//! The small commands: the cache, shell completions and the manual page.

use std::io;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;
use jitsonnet_driver::cache;
use jitsonnet_runtime::Error;

use super::output::{print, warn};
use super::whole_command;

pub fn cache_command() -> Command {
    Command::new("cache")
        .about("Find or empty the compile cache")
        .subcommand_required(true)
        .subcommand(Command::new("dir").about("Print the cache's folder"))
        .subcommand(Command::new("clean").about("Remove all that jitsonnet has put there"))
}

pub fn cache(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let settings = cache::Settings::from_environment(warn).ok_or_else(|| {
        Error::io("there is no cache: neither JITSONNET_CACHE_DIR nor HOME is set")
    })?;
    let root = &settings.root;
    if matches.subcommand_name() == Some("dir") {
        cache::check(&settings);
        return print(None, &[root.as_os_str().as_encoded_bytes(), b"\n"].concat());
    }
    cache::clean(&settings)
        .map_err(|cause| Error::io(format!("cannot clean {}: {cause}", root.display())))?;
    Ok(ExitCode::SUCCESS)
}

pub fn completions_command() -> Command {
    let shell =
        Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
    Command::new("completions").about("Print a completion script for a shell").arg(shell)
}

pub fn completions(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let (shell, mut script) =
        (*matches.get_one::<Shell>("shell").expect("the argument is required"), Vec::new());
    clap_complete::generate(shell, &mut whole_command(), "jitsonnet", &mut script);
    print(None, &script)
}

pub fn man_command() -> Command {
    Command::new("man").about("Print the manual page, in roff")
}

/// One page, with a section for each command that has options.
fn manual() -> io::Result<String> {
    let (whole, mut page) = (whole_command(), Vec::new());
    let top = Man::new(whole.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();
    for command in whole.get_subcommands() {
        let (man, mut body) = (Man::new(command.clone()), Vec::new());
        man.render_options_section(&mut body)?;
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        page += &format!(".SH \"JITSONNET {}\"\n{about}.\n", command.get_name().to_uppercase());
        for action in command.get_subcommands() {
            page += &format!(
                ".TP\n\\fB{}\\fR\n{}\n",
                action.get_name(),
                action.get_about().map(ToString::to_string).unwrap_or_default()
            );
        }
        page += &String::from_utf8_lossy(&body).replace(".SH ", ".SS ");
    }
    Ok(page
        + ".SH EXAMPLES\n.nf\n"
        + &super::EXAMPLES
            .replace("Examples:\n", "")
            .replace("\nEnvironment:\n", ".SH ENVIRONMENT\n.nf\n")
            .replace('-', "\\-")
        + "\n.fi\n")
}

pub fn man(_: &ArgMatches) -> Result<ExitCode, Error> {
    print(None, manual().map_err(|cause| Error::io(cause.to_string()))?.as_bytes())
}
