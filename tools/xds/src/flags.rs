//! The command line.

use std::env;
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgGroup, ArgMatches, Command, ValueHint, value_parser};
use jitsonnet_driver::workspace::Configuration;
use jitsonnet_launcher::flags::{self, Options, option, path, switch};
use jitsonnet_runtime::Error;

use crate::encode::Types;
use crate::node::Node;
use crate::program::Program;
use crate::serve::{Settings, tls};

pub fn command() -> Command {
    let is_shared = |argument: &Arg| {
        let id = argument.get_id().as_str();
        id.starts_with("ext-")
            || id.starts_with("tla-")
            || ["jpath", "max-stack", "max-memory", "timeout", "max-trace", "report"].contains(&id)
    };
    let version = Arg::new("version").long("version").action(ArgAction::Version);
    Command::new("jitsonnet-xds")
        .about("Serves a Jsonnet program to Envoy over xDS, and loses no request when it changes")
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .arg(version.help("Print the version"))
        .arg(Arg::new("FILE").required(true).help("The program: an object, or a function(node)"))
        .args(serving().map(|argument| argument.help_heading("Serving")))
        .args(checking().map(|argument| argument.help_heading("Checking")))
        .group(ArgGroup::new("once").args(["check", "print"]))
        .args(flags::chosen_arguments(is_shared))
        .mut_arg("timeout", |argument| argument.default_value("10s"))
        .mut_arg("max-memory", |argument| argument.default_value("512M"))
        .mut_arg("report", |argument| argument.requires("once"))
}

fn serving() -> [Arg; 11] {
    let file = |name, help| path(option(name, "FILE", help), ValueHint::FilePath);
    [
        option("listen", "ADDRESS", "Serve xDS here")
            .value_parser(address)
            .default_value("127.0.0.1:18000"),
        option("admin", "ADDRESS", "Serve /healthz, /metrics and /proxies here, over plain HTTP")
            .value_parser(address),
        file("tls-cert", "The server's certificate chain, for mutual TLS").requires("tls-key"),
        file("tls-key", "The server's private key").requires("client-ca"),
        file("client-ca", "The authorities that sign the proxies' certificates")
            .requires("tls-cert"),
        switch("id-from-cert", "Require a node's id to be a DNS or URI name of its certificate")
            .requires("client-ca"),
        switch("insecure", "Allow --listen beyond loopback without TLS").conflicts_with("tls-cert"),
        switch("insecure-admin", "Allow --admin beyond loopback"),
        option("max-streams", "N", "Refuse streams beyond this many")
            .value_parser(value_parser!(u32).range(1..))
            .default_value("20000"),
        option(
            "drain-time",
            "DURATION",
            "Envoy's --drain-time-s, for which an old listener's clusters stay",
        )
        .value_parser(flags::duration)
        .default_value("600s"),
        path(
            option("state-dir", "DIR", "Keep the clusters that proxies hold here; '' for nowhere"),
            ValueHint::DirPath,
        )
        .value_parser(value_parser!(std::ffi::OsString)),
    ]
}

fn checking() -> [Arg; 6] {
    [
        switch("check", "Check the program for each --node, and exit"),
        switch("print", "Print what --node would get, and exit"),
        option(
            "node",
            "ID|JSON",
            "A node to check each edit for: its id, or the whole node as JSON",
        )
        .value_parser(Node::parse)
        .action(ArgAction::Append),
        switch("show-secrets", "Let --print and --check show secrets").requires("once"),
        option(
            "static-cluster",
            "NAME",
            "Let routes lead to this cluster of the proxies' bootstrap",
        )
        .action(ArgAction::Append),
        path(option("types", "FILE", "Add the types of a FileDescriptorSet"), ValueHint::FilePath)
            .action(ArgAction::Append),
    ]
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let expected = |cause| format!("{cause}; expected a host and a port, such as 127.0.0.1:18000");
    let mut found = text.to_socket_addrs().map_err(|cause| expected(cause.to_string()))?;
    found.next().ok_or_else(|| expected("the host has no address".to_owned()))
}

fn all<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> Vec<T> {
    matches.get_many(name).into_iter().flatten().cloned().collect()
}

fn given<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, name: &str) -> T {
    matches.get_one(name).cloned().expect("it is required, or has a default")
}

pub fn program(matches: &ArgMatches) -> Result<Program, Error> {
    let (options, shows_secrets) =
        (Options::from_matches(matches)?, matches.get_flag("show-secrets"));
    if options.has_top_level_argument("node") {
        return Err(Error::io("the argument `node` comes from each proxy, or from --node"));
    }
    let search_paths = flags::search_paths(matches);
    Ok(Program {
        path: given(matches, "FILE"),
        configuration: Configuration {
            search_paths,
            refuses_idle_pipes: true,
            ..Default::default()
        },
        options,
        types: Types::load(&all(matches, "types"))?,
        static_clusters: all(matches, "static-cluster"),
        nodes: all(matches, "node"),
        masks_secrets: matches.get_flag("print") && !shows_secrets,
        shows_secrets,
    })
}

pub fn settings(matches: &ArgMatches) -> Result<Settings, Error> {
    let settings = Settings {
        listen: given(matches, "listen"),
        admin: matches.get_one("admin").copied(),
        tls: matches.contains_id("tls-cert").then(|| tls::Files {
            certificate: given(matches, "tls-cert"),
            key: given(matches, "tls-key"),
            client_ca: given(matches, "client-ca"),
        }),
        ties_ids: matches.get_flag("id-from-cert"),
        max_streams: given::<u32>(matches, "max-streams") as usize,
        drain_time: given(matches, "drain-time"),
        state_folder: state_folder(matches),
    };
    let is_open = |address: SocketAddr| !address.ip().to_canonical().is_loopback();
    if is_open(settings.listen) && settings.tls.is_none() && !matches.get_flag("insecure") {
        return Err(Error::io(format!(
            "{} is not a loopback address, and whoever reaches it gets the configuration with its \
             secrets. Give --tls-cert, --tls-key and --client-ca for mutual TLS, or else --insecure",
            settings.listen
        )));
    }
    if let Some(admin) =
        settings.admin.filter(|&it| is_open(it) && !matches.get_flag("insecure-admin"))
    {
        return Err(Error::io(format!(
            "{admin} is not a loopback address, and the admin pages have no TLS. Give --insecure-admin \
             to let whoever reaches it see the proxies and their errors"
        )));
    }
    Ok(settings)
}

fn state_folder(matches: &ArgMatches) -> Option<PathBuf> {
    if let Some(given) = matches.get_one::<std::ffi::OsString>("state-dir") {
        return (!given.is_empty()).then(|| given.into());
    }
    let absolute = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let home = || Some(absolute("HOME")?.join(".local/state"));
    Some(absolute("XDG_STATE_HOME").or_else(home)?.join("jitsonnet-xds"))
}
