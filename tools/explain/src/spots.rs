//! The places in the source from which a program has reported.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use jitsonnet_runtime::{Eval, Field, Frame, LineIndex, Place, SourceText};
use rustc_hash::FxHashMap;

use crate::ownership::{Ownership, Standing};

/// A copy of a source file, which outlives the evaluation.
pub struct File {
    pub name: String,
    pub text: String,
    pub standing: Standing,
    lines: RefCell<LineIndex>,
}

impl File {
    pub fn is_own(&self) -> bool {
        self.standing != Standing::Library
    }
}

#[derive(Clone)]
pub struct Spot {
    pub file: Rc<File>,
    pub span: Range<u32>,
    /// That of the step which reports.
    pub address: usize,
}

impl Spot {
    pub fn code(&self) -> &str {
        &self.file.text[self.span.start as usize..self.span.end as usize]
    }

    pub fn place(&self) -> Place {
        let File { name, text, lines, .. } = &*self.file;
        let text = SourceText::Whole(text.as_bytes());
        Place::indexed(name, text, self.span.clone(), &mut lines.borrow_mut())
    }

    pub fn contains(&self, other: &Spot) -> bool {
        Rc::ptr_eq(&self.file, &other.file)
            && self.span.start <= other.span.start
            && other.span.end <= self.span.end
    }
}

/// Spots are numbered from zero, in the order in which they first report.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SpotId(pub usize);

pub struct Spots {
    ownership: Ownership,
    /// By the address of their text.
    files: RefCell<FxHashMap<usize, Rc<File>>>,
    all: RefCell<Vec<Spot>>,
    by_address: RefCell<FxHashMap<usize, SpotId>>,
    /// A field is being entered only to learn where it is.
    is_peeking: Cell<bool>,
    peeked: Cell<Option<SpotId>>,
}

impl Spots {
    pub fn new(ownership: Ownership) -> Spots {
        Spots {
            ownership,
            files: RefCell::default(),
            all: RefCell::default(),
            by_address: RefCell::default(),
            is_peeking: Cell::new(false),
            peeked: Cell::new(None),
        }
    }

    pub fn get(&self, SpotId(id): SpotId) -> Spot {
        self.all.borrow()[id].clone()
    }

    /// The spot of the report that is being made.
    pub fn here(&self, cx: &Frame) -> SpotId {
        let address = cx.step_address();
        *self.by_address.borrow_mut().entry(address).or_insert_with(|| {
            let (source, span) = cx.step_source().expect("a report comes from a file");
            let SourceText::Whole(text) = source.text else { unreachable!("a workspace has text") };
            let mut files = self.files.borrow_mut();
            let file = files.entry(text.as_ptr().addr()).or_insert_with(|| {
                Rc::new(File {
                    name: source.name.to_owned(),
                    text: String::from_utf8_lossy(text).into_owned(),
                    standing: self.ownership.of(source),
                    lines: RefCell::default(),
                })
            });
            let mut all = self.all.borrow_mut();
            all.push(Spot { file: file.clone(), span, address });
            SpotId(all.len() - 1)
        })
    }

    /// The answer to [`Event::Field`](jitsonnet_compiler::Event::Field): whether to evaluate it.
    pub fn enters_field(&self, cx: &Frame) -> bool {
        if self.is_peeking.get() {
            self.peeked.set(Some(self.here(cx)));
        }
        !self.is_peeking.get()
    }

    /// Where a field is written, if it is. Nothing is evaluated.
    pub fn of_field<'v>(&self, cx: &Frame<'v>, field: Field<'v>) -> Eval<Option<SpotId>> {
        if !field.is_written() {
            return Ok(None);
        }
        self.is_peeking.set(true);
        let entered = field.evaluate_again(cx);
        self.is_peeking.set(false);
        entered.map(|_| self.peeked.take().inspect(|&spot| self.take_in_bracket(spot)))
    }

    /// The span of a computed name starts inside its brackets.
    fn take_in_bracket(&self, SpotId(id): SpotId) {
        let Spot { file, span, .. } = &mut self.all.borrow_mut()[id];
        let before = file.text[..span.start as usize].trim_end_matches([' ', '(']);
        if let Some(before) = before.strip_suffix('[') {
            span.start = before.len() as u32;
        }
    }
}
