//! The groups of cases: who runs in each, and which ratios it reports.

use std::time::Duration;

use crate::contender::Contender::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Workloads,
    Programs,
    Motivating,
    Growth,
    OneLine,
    LargeData,
}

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

const RUST_PEERS: &[Contender] = &[Jrsonnet, Rsjsonnet];

impl Group {
    pub const ALL: [Self; 6] = [
        Self::Workloads,
        Self::Programs,
        Self::Motivating,
        Self::Growth,
        Self::OneLine,
        Self::LargeData,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Workloads => "workloads",
            Self::Programs => "programs",
            Self::Motivating => "motivating",
            Self::Growth => "growth",
            Self::OneLine => "one-line",
            Self::LargeData => "large-data",
        }
    }

    pub fn contenders(self) -> &'static [Contender] {
        match self {
            Self::Workloads => {
                &[Executable, RunWarm, RunEdited, RunCold, Build, GoJsonnet, Jrsonnet, Rsjsonnet]
            }
            Self::Programs => &[Executable, GoJsonnet, Jrsonnet, Rsjsonnet],
            Self::Motivating => &[Executable, RunCold, GoJsonnet, Jrsonnet, Rsjsonnet],
            Self::Growth => &[Executable, ExecutableTenfold],
            Self::OneLine => &[RunCold, Jrsonnet, Rsjsonnet],
            Self::LargeData => &[Executable, RunCold, Jrsonnet, Rsjsonnet],
        }
    }

    /// The first is the group's headline, which the chart shows.
    pub fn comparisons(self) -> Vec<Comparison> {
        let time = |label, above, below| Comparison { label, metric: Metric::Time, above, below };
        let memory =
            |label, above, below| Comparison { label, metric: Metric::Memory, above, below };
        let executable = time("Rust peer / executable", RUST_PEERS, &[Executable]);
        let cold = time("Rust peer / run-cold", RUST_PEERS, &[RunCold]);
        let peak = memory("jrsonnet / executable, memory", &[Jrsonnet], &[Executable]);
        match self {
            Self::Workloads => vec![
                executable,
                time("Rust peer / run-warm", RUST_PEERS, &[RunWarm]),
                time("Rust peer / run-edited", RUST_PEERS, &[RunEdited]),
                cold,
                time("go-jsonnet / (build + executable)", &[GoJsonnet], &[Build, Executable]),
                peak,
            ],
            Self::Programs => {
                vec![executable, time("go-jsonnet / executable", &[GoJsonnet], &[Executable])]
            }
            Self::Motivating => vec![time("go-jsonnet / run-cold", &[GoJsonnet], &[RunCold]), cold],
            Self::Growth => vec![
                time("10n / n, time", &[ExecutableTenfold], &[Executable]),
                memory("10n / n, memory", &[ExecutableTenfold], &[Executable]),
            ],
            Self::OneLine => vec![time("jrsonnet / run-cold", &[Jrsonnet], &[RunCold])],
            Self::LargeData => vec![
                executable,
                cold,
                time("jrsonnet / executable", &[Jrsonnet], &[Executable]),
                peak,
            ],
        }
    }

    /// Slow peers are cut short on small programs, but get to finish real work.
    pub fn timeout(self, usual: Duration) -> Duration {
        match self {
            Self::Workloads | Self::LargeData => usual * 12,
            _ => usual,
        }
    }

    /// Whether cases recurse past the default stack limits.
    pub fn is_deep(self) -> bool {
        matches!(self, Self::Programs | Self::Motivating | Self::Growth)
    }
}
