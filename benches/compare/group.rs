//! The groups of cases: who runs in each, and which ratios it reports.

use crate::comparison::*;
use crate::contender::Contender::{self, *};

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    /// The real projects of `--workloads`.
    Workloads,
    /// A project of our own, which is kept out of their mean.
    Kubernetes,
    /// The same, as many Tanka environments.
    Repository,
    OneLine,
    Wide,
    Programs,
    Cliffs,
    Motivating,
    LargeData,
    CustomStd,
}

impl Group {
    pub const ALL: [Self; 10] = [
        Self::Workloads,
        Self::Kubernetes,
        Self::Repository,
        Self::OneLine,
        Self::Wide,
        Self::Programs,
        Self::Cliffs,
        Self::Motivating,
        Self::LargeData,
        Self::CustomStd,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Workloads => "workloads",
            Self::Kubernetes => "kubernetes",
            Self::Repository => "repository",
            Self::OneLine => "one-line",
            Self::Wide => "wide",
            Self::Programs => "programs",
            Self::Cliffs => "cliffs",
            Self::Motivating => "motivating",
            Self::LargeData => "large-data",
            Self::CustomStd => "custom-std",
        }
    }

    pub fn contenders(self) -> &'static [Contender] {
        match self {
            Self::Workloads | Self::Kubernetes => &[
                RunCold,
                RunWarm,
                RunEdited,
                Executable,
                Build,
                StaticCold,
                StaticWarm,
                StaticExecutable,
                StaticSmall,
                GoJsonnet,
                Jrsonnet,
                Rsjsonnet,
            ],
            Self::Repository => &[Export, ExportTenfold, Jrsonnet],
            Self::OneLine | Self::Wide => &[RunCold, StaticCold, Jrsonnet, Rsjsonnet],
            Self::Programs => {
                &[Executable, ExecutableTenfold, StaticExecutable, GoJsonnet, Jrsonnet, Rsjsonnet]
            }
            Self::Cliffs => &[RunCold, Executable, ExecutableTenfold, Jrsonnet, Rsjsonnet],
            Self::Motivating => &[RunCold, Executable, GoJsonnet, Jrsonnet, Rsjsonnet],
            Self::LargeData => &[RunCold, Executable, Jrsonnet, Rsjsonnet],
            Self::CustomStd => &[RunCold, GoJsonnet],
        }
    }

    /// They start with the [headlines](Self::headlines).
    pub fn comparisons(self) -> &'static [Comparison] {
        match self {
            Self::Workloads | Self::Kubernetes => &[
                COLD,
                WARM,
                BUILT,
                EDITED,
                GO_WITH_BUILD,
                JRSONNET_MEMORY,
                STATIC_COLD,
                STATIC_WARM,
                STATIC_BUILT,
                STATIC_SMALL,
            ],
            Self::Repository => &[EXPORT, EXPORT_GROWTH, EXPORT_MEMORY_GROWTH],
            Self::OneLine => &[JRSONNET_COLD, COLD, STATIC_COLD],
            Self::Wide => &[COLD, STATIC_COLD],
            Self::Programs => &[BUILT, GO_BUILT, GROWTH, MEMORY_GROWTH, STATIC_BUILT],
            Self::Cliffs => &[COLD, BUILT, JRSONNET_BUILT, RSJSONNET_BUILT, GROWTH],
            Self::Motivating => &[GO_COLD, COLD],
            Self::LargeData => &[COLD, BUILT, JRSONNET_BUILT, JRSONNET_MEMORY],
            Self::CustomStd => &[GO_COLD],
        }
    }

    /// What the chart shows.
    pub fn headlines(self) -> &'static [Comparison] {
        &self.comparisons()[..if self == Self::Workloads { 3 } else { 1 }]
    }

    /// Slow peers are cut short on small programs, but get to finish real work.
    pub fn is_heavy(self) -> bool {
        matches!(
            self,
            Self::Workloads
                | Self::Kubernetes
                | Self::Repository
                | Self::LargeData
                | Self::CustomStd
        )
    }

    /// Whether cases recurse past the default stack limits.
    pub fn is_deep(self) -> bool {
        matches!(self, Self::Programs | Self::Cliffs | Self::Motivating)
    }
}
