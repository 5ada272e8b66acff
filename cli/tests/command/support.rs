//! A temporary project, and assertions on the commands that run in it.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, io};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

pub const JITSONNET: &str = env!("CARGO_BIN_EXE_jitsonnet");

/// A working folder, with a cache of its own at `../cache`.
pub struct Project {
    folder: PathBuf,
    _root: TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let root = TempDir::new().unwrap();
        let folder = root.path().canonicalize().unwrap().join("project");
        fs::create_dir(&folder).unwrap();
        let project = Project { folder, _root: root };
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    /// A project of one file, `main.jsonnet`.
    pub fn of(code: &str) -> Project {
        Project::new(&[("main.jsonnet", code)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Copies the files of a folder of the checkout.
    pub fn copy_in(&self, source: &str, folder: &str) {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
        let entries = WalkDir::new(&source).into_iter().map(Result::unwrap);
        for file in entries.filter(|entry| entry.file_type().is_file()) {
            let name = file.path().strip_prefix(&source).unwrap().to_str().unwrap();
            self.write(&format!("{folder}/{name}"), fs::read(file.path()).unwrap());
        }
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).expect(name)
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).symlink_metadata().is_ok()
    }

    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    pub fn link(&self, name: &str, target: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    pub fn mode(&self, name: &str) -> u32 {
        self.path(name).metadata().unwrap().mode() & 0o777
    }

    pub fn set_mode(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path(name), Permissions::from_mode(mode)).unwrap();
    }

    pub fn modified(&self, name: &str) -> SystemTime {
        self.path(name).metadata().unwrap().modified().unwrap()
    }

    /// Dates a file to one moment long ago, so that no test waits for the clock.
    pub fn backdate(&self, name: &str) -> SystemTime {
        let moment = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        File::open(self.path(name)).unwrap().set_modified(moment).unwrap();
        moment
    }

    /// All but the folders under `folder`, in order, by their paths from the project.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        let name = |path: &Path| path.strip_prefix(&self.folder).unwrap().display().to_string();
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| name(entry.path()))
            .collect()
    }

    pub fn snapshot(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        self.files(folder).into_iter().map(|name| (name.clone(), self.bytes(&name))).collect()
    }

    /// The files under `folder`, by their paths from it.
    pub fn texts(&self, folder: &str) -> BTreeMap<String, String> {
        let within = |name: &str| name[folder.len() + 1..].to_owned();
        self.files(folder).iter().map(|name| (within(name), self.read(name))).collect()
    }

    /// `arguments` are split at spaces. The developer's own settings stay out of the environment.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.folder).env_clear();
        command.envs(env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("JITSONNET_CACHE_DIR", self.path("../cache"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn jitsonnet(&self, arguments: &str) -> Command {
        self.command(JITSONNET, arguments)
    }

    /// Runs `code` with `-e`.
    pub fn eval(&self, arguments: &str, code: &str) -> Command {
        let mut command = self.jitsonnet(arguments);
        command.args(["-e", "--", code]);
        command
    }

    /// Runs a file of the project.
    pub fn execute(&self, name: &str, arguments: &str) -> Command {
        self.command(self.path(name), arguments)
    }

    /// Runs a line of shell, in which `"$JITSONNET"` is the compiler.
    pub fn shell(&self, line: &str) -> Command {
        let mut command = self.command("/bin/sh", "-c");
        command.arg(line).env("JITSONNET", JITSONNET);
        command
    }

    /// Runs the compiler on a terminal, whose text is the command's stdout. Needs `script`.
    pub fn on_terminal(&self, arguments: &str) -> Command {
        let mut command =
            self.shell(&format!("exec script -qec '\"$JITSONNET\" {arguments}' /dev/null"));
        command.env("TERM", "xterm");
        command
    }
}

/// Whether a test must be passed over for want of `tool`. CI has to have them all.
pub fn lacks(tool: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    if env::split_paths(&path).any(|folder| folder.join(tool).is_file()) {
        return false;
    }
    assert!(env::var_os("CI").is_none(), "this test needs {tool}");
    // The harness would hide `eprintln!` in a test that passes.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    _ = writeln!(io::stderr(), "passing over {test}: {tool} is not installed");
    true
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    #[track_caller]
    pub fn with_status(status: i32, output: Output, context: &dyn std::fmt::Debug) -> Printed {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        // A panic exits with the status of an ordinary error.
        assert!(
            output.status.code() == Some(status) && !stderr.contains("INTERNAL ERROR"),
            "expected status {status}, got {}\n{context:?}\n{stdout}{stderr}",
            output.status
        );
        Printed { stdout, stderr }
    }
}

pub trait Expect {
    #[track_caller]
    fn exits(&mut self, status: i32) -> Printed;

    /// Succeeds with nothing on stderr, and gives stdout.
    #[track_caller]
    fn succeeds(&mut self) -> String {
        let printed = self.exits(0);
        assert_eq!(printed.stderr, "");
        printed.stdout
    }

    #[track_caller]
    fn prints(&mut self, expected: &str) {
        assert_eq!(self.succeeds(), expected);
    }

    #[track_caller]
    fn gives(&mut self, expected: Value) {
        assert_eq!(serde_json::from_str::<Value>(&self.succeeds()).unwrap(), expected);
    }

    /// Exits 1 with nothing on stdout and each of `parts` on stderr, and gives stderr.
    #[track_caller]
    fn fails(&mut self, parts: &[&str]) -> String {
        let printed = self.exits(1);
        assert_eq!(printed.stdout, "");
        assert_mentions(&printed.stderr, parts);
        printed.stderr
    }
}

impl Expect for Command {
    fn exits(&mut self, status: i32) -> Printed {
        Printed::with_status(status, self.output().unwrap(), self)
    }
}
