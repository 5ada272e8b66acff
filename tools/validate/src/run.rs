//! Judging many objects on every core, and reporting on them in order.

use std::io;
use std::process::ExitCode;
use std::sync::Mutex;

use bumpalo::Bump;
use jitsonnet_launcher::process::lock;
use jitsonnet_objects::Kind;
use jitsonnet_runtime::Error;
use rayon::prelude::*;

use crate::cluster::{Cluster, Scope, may_add_to_scope};
use crate::input::{Input, Opened, Piece, Reader, Source};
use crate::judge::Judge;
use crate::remark::{Remark, Weight};
use crate::report::{Judged, Report, Strictness, Style};

/// A batch has this many tasks for each thread. Two batches are all that is held of JSON Lines.
const TASKS_PER_THREAD: usize = 16;
/// A source with more objects than this is shared among threads.
const OBJECTS_PER_SHARE: usize = 32;

enum Task<'a> {
    Whole(Source<'a>),
    Lines(Piece),
    Failed(Error),
}

/// Remarks, each with the position of its object, and the kinds of the objects that have no schema.
type Verdicts<'c> = (Vec<(usize, Remark<'c>)>, Vec<Kind>);

#[derive(Clone, Copy)]
struct Court<'c, 's> {
    scope: &'s Scope<'c>,
    style: Style,
}

pub struct Validator {
    pub cluster: Cluster,
    pub strictness: Strictness,
    pub max_trace: usize,
}

impl Validator {
    /// Writes the findings to standard output, and gives the exit status.
    pub fn validate(&self, reader: Reader, inputs: &[Input]) -> Result<ExitCode, Error> {
        let style = Style::new(io::stdout(), self.strictness);
        let mut report = Report::new(true, style, self.max_trace);
        self.judge_inputs(reader, inputs, style, &mut report);
        report.finish()
    }

    /// For the objects of one program, which `run`, `export` or `show` is about to write.
    pub fn judge(&self, sources: &[Source]) -> Judged {
        let (mut scope, mut judged) = (Scope::new(&self.cluster), Judged::default());
        sources.iter().for_each(|source| scope.add(source));
        let court = Court { scope: &scope, style: Style::new(io::stderr(), self.strictness) };
        sources.iter().for_each(|source| court.whole(source, &mut judged));
        judged
    }

    /// Writes the findings to standard error, and says whether the objects may be written.
    pub fn passes(&self, judged: Vec<Judged>) -> bool {
        let mut report =
            Report::new(false, Style::new(io::stderr(), self.strictness), self.max_trace);
        judged.iter().for_each(|judged| report.add(judged));
        report.finish().is_ok_and(|status| status == ExitCode::SUCCESS)
    }

    /// Reads the inputs twice, since a definition or a namespace may come after the objects that need it.
    fn judge_inputs(&self, reader: Reader, inputs: &[Input], style: Style, report: &mut Report) {
        let (opened, mut scope) = (reader.open_all(inputs), Scope::new(&self.cluster));
        for input in opened.iter().flatten() {
            match input {
                Opened::Whole(source) => scope.add(source),
                Opened::Lines(lines) => {
                    for piece in
                        lines.pieces().flatten().filter(|piece| may_add_to_scope(piece.bytes()))
                    {
                        piece
                            .sources(may_add_to_scope)
                            .flatten()
                            .for_each(|source| scope.add(&source));
                    }
                }
            }
        }
        let mut tasks =
            opened.into_iter().flat_map(|opened| -> Box<dyn Iterator<Item = Task> + Send> {
                match opened {
                    Ok(Opened::Whole(source)) => Box::new([Task::Whole(source)].into_iter()),
                    Ok(Opened::Lines(lines)) => Box::new(
                        lines.pieces().map(|piece| piece.map_or_else(Task::Failed, Task::Lines)),
                    ),
                    Err(error) => Box::new([Task::Failed(error)].into_iter()),
                }
            });
        let court = Court { scope: &scope, style };
        let mut next_batch =
            || Vec::from_iter(tasks.by_ref().take(TASKS_PER_THREAD * rayon::current_num_threads()));
        // The allocator keeps a small block for the thread that frees it. Memory would grow if that
        // were not the thread that made it, so each result goes back once it has been written.
        let spent = Vec::from_iter((0..rayon::current_num_threads()).map(|_| Mutex::new(vec![])));
        let perform = |task| {
            let own = &spent[rayon::current_thread_index().unwrap_or(0)];
            lock(own).clear();
            (court.perform(task), own)
        };
        let mut write = |all: Vec<(Judged, &Mutex<Vec<Judged>>)>| {
            for (judged, maker) in all {
                report.add(&judged);
                lock(maker).push(judged);
            }
        };
        let (mut batch, mut judged) = (next_batch(), Vec::new());
        while !batch.is_empty() {
            let write_and_read = || {
                write(judged);
                next_batch()
            };
            let judge = || batch.into_par_iter().with_max_len(1).map(perform).collect();
            (batch, judged) = rayon::join(write_and_read, judge);
        }
        write(judged);
    }
}

impl<'c> Court<'c, '_> {
    fn perform(self, task: Task) -> Judged {
        let mut judged = Judged::default();
        match task {
            Task::Whole(source) => self.whole(&source, &mut judged),
            Task::Lines(piece) => self.lines(&piece, &mut judged),
            Task::Failed(error) => judged.errors.push(error),
        }
        judged
    }

    fn whole(self, source: &Source, judged: &mut Judged) {
        let shares =
            (0..source.objects.len()).into_par_iter().chunks(OBJECTS_PER_SHARE).map(|positions| {
                let lasting = Bump::new();
                self.objects(
                    source,
                    positions,
                    &mut Judge::new(self.scope, &lasting),
                    &mut Bump::new(),
                )
            });
        let (remarks, undefined): (Vec<_>, Vec<_>) = shares.unzip();
        self.record((remarks.into_iter().flatten().collect(), undefined.concat()), source, judged);
    }

    fn lines(self, piece: &Piece, judged: &mut Judged) {
        let (lasting, mut arena) = (Bump::new(), Bump::new());
        let mut judge = Judge::new(self.scope, &lasting);
        for source in piece.sources(|_| true) {
            match source {
                Ok(source) => {
                    let verdicts =
                        self.objects(&source, 0..source.objects.len(), &mut judge, &mut arena);
                    self.record(verdicts, &source, judged);
                }
                Err(error) => judged.errors.push(error),
            }
        }
    }

    fn objects(
        self,
        source: &Source,
        positions: impl IntoIterator<Item = usize>,
        judge: &mut Judge<'c, '_>,
        arena: &mut Bump,
    ) -> Verdicts<'c> {
        let (mut all, mut undefined, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        for position in positions {
            arena.reset();
            let found = &source.objects[position];
            let (json, namespace) = (source.json_of(found), found.namespace.as_deref());
            if let Some(kind) = judge.judge(json, namespace, arena, &mut remarks) {
                remarks.extend(self.style.strictness.unchecked.then(|| without_schema(&kind)));
                undefined.push(kind);
            }
            all.extend(remarks.drain(..).map(|remark| (position, remark)));
        }
        (all, undefined)
    }

    fn record(self, (remarks, undefined): Verdicts<'c>, source: &Source, judged: &mut Judged) {
        undefined.iter().for_each(|kind| judged.tally.add_undefined(kind));
        judged.add(source, remarks, self.style);
    }
}

fn without_schema(kind: &Kind) -> Remark<'static> {
    let version = kind.api_version();
    let message = format!("not checked, because there is no schema for it in {version}");
    Remark::without_definition(Weight::Undefined, message)
}
