//! From the IR to a module: a site of data for each body, and a shape of code that sites share.
//!
//! [`code`] writes the steps of what must be evaluated now. [`recipe`] writes the tables for what can
//! be made without evaluating, which is most of a configuration.

mod code;
mod heat;
mod recipe;
mod routine;
mod shape;
mod variables;
mod writer;

use std::mem::offset_of;

use jitsonnet_runtime::abi::{CodeSlot, Entry, Site, SiteKind, Span};
use rustc_hash::FxHashMap;

use crate::ir::{Expr, File, Function};
use code::Position;
use heat::Heat;
pub use routine::Assembler;
pub use shape::{Shape, Step};
use variables::Variables;
use writer::{At, Draft, Offset, Row, Writer};

/// A body with more locals keeps them on the heap.
const MOST_STACK_LOCALS: usize = 256;

pub struct Split {
    /// Preceded, once loaded, by a slot for each shape, in reverse order.
    pub data: Vec<u8>,
    /// The offset of the file's own site.
    pub root: usize,
    pub shapes: Vec<Shape>,
}

pub fn split<'a>(file: &'a File<'a>, optimise: bool, source_length: usize) -> Split {
    let mut splitter = Splitter {
        optimise,
        names: &file.variables,
        variables: Variables::new(file.variables.len()),
        writer: Writer::for_source(source_length),
        shapes: FxHashMap::default(),
        probe: Shape { locals: 0, steps: Vec::new() },
        steps: Vec::new(),
        ops: Vec::new(),
        drafts: Vec::new(),
        body: Body::default(),
        heat: Heat::Once,
    };
    let code = splitter.body_code(&file.body, Position::Inner, None);
    let root = splitter.site(code, SiteKind::File, None, None, Row::default()) as usize;
    splitter.writer.align();
    let mut shapes: Vec<_> = splitter.shapes.into_iter().collect();
    shapes.sort_unstable_by_key(|(_, index)| *index);
    Split {
        data: splitter.writer.data,
        root,
        shapes: shapes.into_iter().map(|(shape, _)| shape).collect(),
    }
}

struct Splitter<'a> {
    optimise: bool,
    names: &'a [&'a str],
    variables: Variables,
    writer: Writer<'a>,
    shapes: FxHashMap<Shape, usize>,
    /// Reused to look shapes up without allocating.
    probe: Shape,
    /// The steps and ops of the open bodies, and the recipes of the open tables, innermost last.
    steps: Vec<Step>,
    ops: Vec<(Span, Draft)>,
    drafts: Vec<Draft>,
    body: Body<'a>,
    heat: Heat,
}

#[derive(Clone, Copy, Default)]
struct Body<'a> {
    /// Nodes written so far, which bounds the size of the machine function.
    size: usize,
    locals_in_use: usize,
    most_locals: usize,
    /// The function, if this is its whole body and it calls itself.
    recursive: Option<&'a Function<'a>>,
}

/// A finished body. Its ops are still the last of [`Splitter::ops`].
struct Code {
    shape: usize,
    first_op: usize,
}

impl<'a> Splitter<'a> {
    fn step(&mut self, step: Step) {
        debug_assert!(!step.uses_op());
        self.steps.push(step);
    }

    fn op(&mut self, step: Step, span: Span, draft: Draft) {
        debug_assert!(step.uses_op());
        self.steps.push(step);
        self.ops.push((span, draft));
    }

    fn runtime(&mut self, entry: Entry, span: Span, draft: Draft) {
        self.op(Step::Runtime(entry), span, draft);
    }

    /// Writes a body with locals of its own.
    fn body_code(
        &mut self,
        expr: &'a Expr<'a>,
        position: Position,
        recursive: Option<&'a Function<'a>>,
    ) -> Code {
        let outer = std::mem::replace(&mut self.body, Body { recursive, ..Body::default() });
        let (first_step, first_op) = (self.steps.len(), self.ops.len());
        self.value(expr, position);
        let mut locals = std::mem::replace(&mut self.body, outer).most_locals;
        if locals > MOST_STACK_LOCALS {
            self.steps.splice(
                first_step..first_step,
                [Step::Runtime(Entry::ReserveLocals), Step::Discard],
            );
            self.ops.insert(first_op, (expr.span, Draft::count(std::mem::take(&mut locals))));
        }
        // Rounding up lets more bodies share a shape.
        let locals = if locals == 0 { 0 } else { locals.max(4).next_power_of_two() };
        Code { shape: self.intern_shape(locals, first_step), first_op }
    }

    /// Writes part of the current body as a function of its own, which uses the same variables.
    fn fragment(&mut self, expr: &'a Expr<'a>, position: Position) -> Draft {
        let outer = self.body;
        self.body = Body { size: 0, recursive: None, ..outer };
        let (first_step, first_op) = (self.steps.len(), self.ops.len());
        self.value(expr, position);
        self.body = Body { most_locals: self.body.most_locals, ..outer };
        let code = Code { shape: self.intern_shape(0, first_step), first_op };
        recipe::thunk(self.site(code, SiteKind::Fragment, None, None, Row::default()))
    }

    fn intern_shape(&mut self, locals: usize, first_step: usize) -> usize {
        self.probe.locals = locals as u32;
        self.probe.steps.clear();
        self.probe.steps.extend(self.steps.drain(first_step..));
        self.shapes.get(&self.probe).copied().unwrap_or_else(|| {
            self.shapes.insert(self.probe.clone(), self.shapes.len());
            self.shapes.len() - 1
        })
    }

    fn site(
        &mut self,
        code: Code,
        kind: SiteKind,
        name: Option<&'a str>,
        signature: Option<Offset>,
        captures: Row,
    ) -> Offset {
        let name = name.map(|name| self.writer.string(name));
        let slot = -(((code.shape + 1) * size_of::<CodeSlot>()) as Offset);
        let site = self.writer.record(|at| Site {
            code: at.field(offset_of!(Site, code)).rel(Some(slot)),
            kind: kind as u32,
            name: at.field(offset_of!(Site, name)).rel(name),
            signature: at.field(offset_of!(Site, signature)).rel(signature),
            captures: at.field(offset_of!(Site, captures)).table(captures),
        });
        self.writer.row(&self.ops[code.first_op..], At::op);
        self.ops.truncate(code.first_op);
        site
    }

    /// Writes the drafts that were pushed since there were `first`.
    fn recipes_since(&mut self, first: usize) -> Row {
        let row = self.writer.row(&self.drafts[first..], At::recipe);
        self.drafts.truncate(first);
        row
    }

    fn with_heat<T>(&mut self, heat: Heat, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.heat;
        if self.optimise && heat > outer {
            self.heat = heat;
        }
        let written = write(self);
        self.heat = outer;
        written
    }
}
