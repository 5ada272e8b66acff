//! The ratios that are reported.

use crate::contender::Contender::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Metric {
    Time,
    Memory,
}

/// The least of `above`, divided by the sum of `below`.
pub struct Comparison {
    pub label: &'static str,
    pub metric: Metric,
    pub above: &'static [Contender],
    pub below: &'static [Contender],
}

impl Comparison {
    /// Whether a lower ratio is the better one.
    pub fn is_cost(&self) -> bool {
        self.above.iter().all(|contender| contender.is_ours())
    }
}

const fn time(
    label: &'static str,
    above: &'static [Contender],
    below: &'static [Contender],
) -> Comparison {
    Comparison { label, metric: Metric::Time, above, below }
}

const fn memory(
    label: &'static str,
    above: &'static [Contender],
    below: &'static [Contender],
) -> Comparison {
    Comparison { label, metric: Metric::Memory, above, below }
}

const RUST_PEERS: &[Contender] = &[Jrsonnet, Rsjsonnet];

pub const COLD: Comparison = time("Rust peer / run-cold", RUST_PEERS, &[RunCold]);
pub const WARM: Comparison = time("Rust peer / run-warm", RUST_PEERS, &[RunWarm]);
pub const EDITED: Comparison = time("Rust peer / run-edited", RUST_PEERS, &[RunEdited]);
pub const BUILT: Comparison = time("Rust peer / executable", RUST_PEERS, &[Executable]);

pub const JRSONNET_COLD: Comparison = time("jrsonnet / run-cold", &[Jrsonnet], &[RunCold]);
pub const JRSONNET_BUILT: Comparison = time("jrsonnet / executable", &[Jrsonnet], &[Executable]);
pub const RSJSONNET_BUILT: Comparison = time("rsjsonnet / executable", &[Rsjsonnet], &[Executable]);
pub const JRSONNET_MEMORY: Comparison =
    memory("jrsonnet / executable, memory", &[Jrsonnet], &[Executable]);

pub const GO_COLD: Comparison = time("go-jsonnet / run-cold", &[GoJsonnet], &[RunCold]);
pub const GO_BUILT: Comparison = time("go-jsonnet / executable", &[GoJsonnet], &[Executable]);
pub const GO_WITH_BUILD: Comparison =
    time("go-jsonnet / (build + executable)", &[GoJsonnet], &[Build, Executable]);

pub const STATIC_COLD: Comparison = time("static-cold / run-cold", &[StaticCold], &[RunCold]);
pub const STATIC_WARM: Comparison = time("static-warm / run-warm", &[StaticWarm], &[RunWarm]);
pub const STATIC_BUILT: Comparison =
    time("static-executable / executable", &[StaticExecutable], &[Executable]);
pub const STATIC_SMALL: Comparison =
    time("static-small / executable", &[StaticSmall], &[Executable]);

pub const EXPORT: Comparison = time("jrsonnet / export-check", &[Jrsonnet], &[Export]);
pub const EXPORT_GROWTH: Comparison = time("export 10n / n, time", &[ExportTenfold], &[Export]);
pub const EXPORT_MEMORY_GROWTH: Comparison =
    memory("export 10n / n, memory", &[ExportTenfold], &[Export]);

pub const GROWTH: Comparison = time("10n / n, time", &[ExecutableTenfold], &[Executable]);
pub const MEMORY_GROWTH: Comparison =
    memory("10n / n, memory", &[ExecutableTenfold], &[Executable]);
