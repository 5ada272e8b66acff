//! Runs one contender on one case.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::case::Case;
use crate::contender::Contender::{self, *};
use crate::contender::JITSONNET;
use crate::peers::Peer;
use crate::process::{self, Failure, Outcome};
use crate::{mirror, repository};

/// What all contenders of one case share.
pub struct Setting<'a> {
    pub case: &'a Case,
    pub scratch: &'a Path,
    pub static_release: Option<&'a Path>,
    pub timeout: Duration,
    pub budget: Duration,
    pub heavy: bool,
    pub deep: bool,
}

/// One contender on one case, with a folder for its cache, executable and output.
pub struct Runner<'a> {
    pub contender: Contender,
    peer: Option<&'a Peer>,
    setting: &'a Setting<'a>,
    folder: TempDir,
    revision: u32,
}

impl<'a> Runner<'a> {
    pub fn new(contender: Contender, peer: Option<&'a Peer>, setting: &'a Setting) -> Result<Self> {
        let folder = tempfile::tempdir_in(setting.scratch)?;
        Ok(Self { contender, peer, setting, folder, revision: 0 })
    }

    pub fn stdout(&self) -> PathBuf {
        self.path("stdout")
    }

    /// The untimed work before the first run: building, filling the cache or exporting.
    pub fn prepare(&self) -> Result<Option<Failure>> {
        let case = self.setting.case;
        if self.contender == RunEdited
            && let Err(error) =
                mirror::create(&case.folder, case.source.as_ref(), &self.path("mirror"))
        {
            return Ok(Some(Failure::Error(format!("cannot mirror the workload: {error}"))));
        }
        let command = match self.contender.role() {
            Executable | ExecutableTenfold => self.build_command(),
            RunWarm | RunEdited => self.command(),
            Export | ExportTenfold => self.export_command(),
            _ => return Ok(None),
        };
        Ok(self.execute(command)?.err())
    }

    pub fn run(&mut self) -> Result<Outcome> {
        let case = self.setting.case;
        if matches!(self.contender.role(), RunCold | Build | Export | ExportTenfold) {
            let cache = self.path("cache");
            if cache.exists() {
                fs::remove_dir_all(cache)?;
            }
        } else if self.contender == RunEdited {
            self.revision += 1;
            mirror::edit(&case.folder, case.source.as_ref(), &self.path("mirror"), self.revision)?;
        }

        let mut outcome = self.execute(self.command())?;
        if let Ok(sample) = &mut outcome
            && self.peer.is_some_and(|peer| peer.times_itself)
        {
            let stderr = fs::read_to_string(self.path("stderr"))?;
            let seconds = stderr.lines().last().and_then(|line| line.parse().ok());
            sample.seconds = seconds.context("go-jsonnet's wrapper did not report its time")?;
        }
        Ok(outcome)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn execute(&self, mut command: Command) -> Result<Outcome> {
        command.env("JITSONNET_CACHE_DIR", self.path("cache"));
        command.current_dir(match self.contender {
            RunEdited => self.path("mirror"),
            _ => self.setting.case.folder.clone(),
        });
        process::run(command, &self.stdout(), &self.path("stderr"), self.timeout())
    }

    /// A peer that is cut short still gives a bound on a ratio, but a run of ours gives nothing.
    /// go-jsonnet may take minutes on heavy work, and is waited for only if its output is needed.
    fn timeout(&self) -> Duration {
        let Setting { case, timeout, heavy, .. } = *self.setting;
        match self.contender {
            _ if !heavy && !self.contender.is_ours() => timeout,
            GoJsonnet if case.expected.is_some() => timeout * 3,
            _ => timeout * 20,
        }
    }

    /// The time for its repeated runs. Few targets rest on go-jsonnet, which would use all of it.
    pub fn budget(&self) -> Duration {
        let Setting { budget, heavy, .. } = *self.setting;
        match self.contender {
            GoJsonnet => budget / 2,
            _ if heavy => budget * 3,
            _ => budget,
        }
    }

    fn jitsonnet(&self) -> Command {
        let release = self.setting.static_release.filter(|_| self.contender.is_static());
        Command::new(release.unwrap_or(Path::new(JITSONNET)))
    }

    fn build_command(&self) -> Command {
        let mut command = self.jitsonnet();
        command.arg("build").args(self.setting.case.source_arguments());
        command.args((self.contender == StaticSmall).then_some("--small"));
        command.arg("-o").arg(self.path("program"));
        command
    }

    fn export_command(&self) -> Command {
        repository::export(self.jitsonnet(), &self.path("export"), self.contender.scale())
    }

    fn command(&self) -> Command {
        let case = self.setting.case;
        let built = matches!(self.contender.role(), Executable | ExecutableTenfold);
        let mut command = match self.peer {
            Some(peer) if case.is_repository => return repository::evaluate_each(&peer.program),
            Some(peer) => Command::new(&peer.program),
            None if case.is_repository => {
                let mut command = self.export_command();
                command.arg("--check");
                return command;
            }
            None if self.contender == Build => return self.build_command(),
            None if built => Command::new(self.path("program")),
            None => self.jitsonnet(),
        };
        if matches!(self.contender.role(), RunWarm | RunEdited | RunCold) {
            command.arg("run");
            if let Some(library) = &case.std {
                command.arg("--std").arg(library);
            }
        }
        if self.peer.is_some_and(|peer| peer.times_itself) {
            command.arg("--seconds");
        }
        if self.setting.deep {
            command.args(self.stack_arguments());
        }
        command.args(case.evaluation_arguments(self.contender.scale()));
        if !built {
            command.args(case.source_arguments());
        } else if !case.flags.is_empty() {
            // Code given in a flag may import libraries at run time.
            command.args(case.library_arguments());
        }
        command
    }

    fn stack_arguments(&self) -> &'static [&'static str] {
        match self.contender {
            Jrsonnet => &["-s", "1000000", "--os-stack", "1024"],
            GoJsonnet | Rsjsonnet | ExecutableTenfold => &["-s", "1000000"],
            _ => &[],
        }
    }
}
