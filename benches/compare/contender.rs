//! The things that are timed.

use serde::{Serialize, Serializer};

pub const JITSONNET: &str = env!("CARGO_BIN_EXE_jitsonnet");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contender {
    RunCold,
    RunWarm,
    RunEdited,
    Executable,
    ExecutableTenfold,
    Build,
    /// `export --check`, with an empty cache.
    Export,
    ExportTenfold,
    /// These four use the `jitsonnet` of a release archive.
    StaticCold,
    StaticWarm,
    StaticExecutable,
    StaticSmall,
    GoJsonnet,
    Jrsonnet,
    Rsjsonnet,
}

use Contender::*;

impl Contender {
    pub const ALL: [Self; 15] = [
        RunCold,
        RunWarm,
        RunEdited,
        Executable,
        ExecutableTenfold,
        Build,
        Export,
        ExportTenfold,
        StaticCold,
        StaticWarm,
        StaticExecutable,
        StaticSmall,
        GoJsonnet,
        Jrsonnet,
        Rsjsonnet,
    ];
    pub const PEERS: [Self; 3] = [GoJsonnet, Jrsonnet, Rsjsonnet];

    pub fn name(self) -> &'static str {
        match self {
            Executable => "executable",
            ExecutableTenfold => "executable-10n",
            RunWarm => "run-warm",
            RunEdited => "run-edited",
            RunCold => "run-cold",
            Build => "build",
            Export => "export-check",
            ExportTenfold => "export-check-10n",
            StaticCold => "static-cold",
            StaticWarm => "static-warm",
            StaticExecutable => "static-executable",
            StaticSmall => "static-small",
            GoJsonnet => "go-jsonnet",
            Jrsonnet => "jrsonnet",
            Rsjsonnet => "rsjsonnet",
        }
    }

    /// The contender of this checkout that does the same work.
    pub fn role(self) -> Self {
        match self {
            StaticCold => RunCold,
            StaticWarm => RunWarm,
            StaticExecutable | StaticSmall => Executable,
            other => other,
        }
    }

    pub fn is_static(self) -> bool {
        self.role() != self
    }

    pub fn is_ours(self) -> bool {
        !Self::PEERS.contains(&self)
    }

    /// Whether its output should be the case's expected output.
    pub fn is_checkable(self) -> bool {
        !matches!(self, Build | ExecutableTenfold | Export | ExportTenfold)
    }

    /// How many times the case's size it is given.
    pub fn scale(self) -> u64 {
        if matches!(self, ExecutableTenfold | ExportTenfold) { 10 } else { 1 }
    }
}

impl Serialize for Contender {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
