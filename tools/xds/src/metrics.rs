//! What the server counts, for Prometheus.

use std::time::Instant;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::resource::Kind;

type ByKind = Family<[(&'static str, &'static str); 1], Counter>;

pub struct Metrics {
    edits: Counter,
    bad_edits: Counter,
    is_last_edit_loaded: Gauge,
    evaluation_seconds: Histogram,
    failed_evaluations: Counter,
    responses: ByKind,
    nacks: ByKind,
    pub refused_streams: Counter,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let by_kind = || {
            let family = ByKind::default();
            Kind::ALL.iter().for_each(|kind| _ = family.get_or_create(&[("type", kind.name())]));
            family
        };
        Metrics {
            edits: Counter::default(),
            bad_edits: Counter::default(),
            is_last_edit_loaded: Gauge::default(),
            evaluation_seconds: Histogram::new(exponential_buckets(0.001, 4.0, 8)),
            failed_evaluations: Counter::default(),
            responses: by_kind(),
            nacks: by_kind(),
            refused_streams: Counter::default(),
        }
    }
}

impl Metrics {
    pub fn note_edit(&self, is_loaded: bool) {
        self.edits.inc();
        self.bad_edits.inc_by((!is_loaded).into());
        self.is_last_edit_loaded.set(is_loaded.into());
    }

    pub fn time_evaluation<T, E>(&self, evaluate: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let started = Instant::now();
        let outcome = evaluate();
        self.evaluation_seconds.observe(started.elapsed().as_secs_f64());
        self.failed_evaluations.inc_by(outcome.is_err().into());
        outcome
    }

    pub fn note_response(&self, kind: Kind) {
        self.responses.get_or_create(&[("type", kind.name())]).inc();
    }

    pub fn note_nack(&self, kind: Kind) {
        self.nacks.get_or_create(&[("type", kind.name())]).inc();
    }

    /// `counts` are further gauges, each with its name and its help.
    pub fn render(&self, counts: &[(&str, &str, usize)]) -> String {
        let mut all = Registry::with_prefix("jitsonnet_xds");
        all.register("loads", "Times that the program was read", self.edits.clone());
        all.register("failed_loads", "Loads that were served to nobody", self.bad_edits.clone());
        let help = "0 if the latest edit is served to nobody";
        all.register("last_load_succeeded", help, self.is_last_edit_loaded.clone());
        let help = "Evaluations for a node, with the checks of their results";
        all.register("evaluation_seconds", help, self.evaluation_seconds.clone());
        let help = "Evaluations for a node that failed, or whose result did";
        all.register("failed_evaluations", help, self.failed_evaluations.clone());
        all.register("responses", "Responses that were sent", self.responses.clone());
        all.register("nacks", "Responses that a proxy refused", self.nacks.clone());
        let help = "Streams that were ended for a limit, a bad request or a wrong node id";
        all.register("refused_streams", help, self.refused_streams.clone());
        for &(name, help, count) in counts {
            let gauge = Gauge::<i64>::default();
            gauge.set(count as i64);
            all.register(name, help, gauge);
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &all)
            .expect("a string takes any text");
        text
    }
}
