//! What is kept of a file once its tree is gone: how its objects and functions are put together, and
//! where they are used.

use jitsonnet_syntax::ast::{DeclarationId, ImportKind, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// A position in one outline's terms.
#[derive(Clone, Copy, PartialEq)]
pub struct TermId(pub u32);

impl TermId {
    pub const UNKNOWN: TermId = TermId(0);
    pub const STD: TermId = TermId(1);

    /// Each variable has a term from the start, since it may be used before its value is seen.
    pub fn of_variable(DeclarationId(declaration): DeclarationId) -> TermId {
        TermId(declaration + 2)
    }
}

/// What an expression gives every time that it gives anything.
pub enum Term {
    /// Among much else, whatever depends on `self`, `super`, `$`, a parameter or a condition.
    Unknown,
    Std,
    Same(TermId),
    /// A position in the outline's imports.
    Import(usize),
    Function {
        signature: Box<Signature>,
        result: TermId,
    },
    Object(Box<Layer>),
    Sum(TermId, TermId),
    Field(TermId, Box<str>),
    ResultOf(TermId),
}

/// The fields of one object literal.
#[derive(Default)]
pub struct Layer {
    pub fields: FxHashMap<Box<str>, TermId>,
    /// It may have any other field too.
    pub has_computed_names: bool,
}

#[derive(Default)]
pub struct Signature {
    pub names: Vec<Box<str>>,
    /// The positions of the parameters that have no default, in order.
    pub required: Vec<usize>,
    /// By each name that a parameter answers to. Of two parameters with one name, the later wins.
    pub positions: FxHashMap<Box<str>, usize>,
}

impl Signature {
    /// `names` are the parameter's own name and any others, with `|` between them.
    pub fn push(&mut self, names: &str, is_required: bool) {
        let position = self.names.len();
        self.names.extend(names.split('|').next().map(Box::from));
        self.required.extend(is_required.then_some(position));
        self.positions.extend(names.split('|').map(|name| (name.into(), position)));
    }
}

pub struct Import {
    pub kind: ImportKind,
    pub path: Box<str>,
    pub span: Span,
}

pub struct Outline {
    pub terms: Vec<Term>,
    pub root: TermId,
    pub imports: Vec<Import>,
}

impl Outline {
    /// An outline that tells nothing yet.
    pub fn new(variables: usize) -> Outline {
        let mut terms = vec![Term::Unknown, Term::Std];
        terms.extend((0..variables).map(|_| Term::Unknown));
        Outline { terms, root: TermId::UNKNOWN, imports: Vec::new() }
    }

    pub fn add(&mut self, term: Term) -> TermId {
        self.terms.push(term);
        TermId(self.terms.len() as u32 - 1)
    }

    /// Whatever lies below it, the top layer of a sum decides the fields that it has.
    pub fn sum(&mut self, left: TermId, right: TermId) -> TermId {
        if right == TermId::UNKNOWN { right } else { self.add(Term::Sum(left, right)) }
    }
}

/// What can be judged only when the imported files have been read.
#[derive(Default)]
pub struct Uses {
    pub calls: Vec<Call>,
    pub reads: Vec<Read>,
    /// Each comes after the one that it lies in.
    pub branches: Vec<Branch>,
    /// The values that are given to a function or to `in`, and so may be asked what fields they have.
    pub inspected: Vec<TermId>,
    /// The string literals that could be the name of a field of `std`, and are not an index.
    pub words: FxHashSet<Box<str>>,
}

/// The innermost of [`Uses::branches`] that some code lies in.
pub type BranchId = Option<usize>;

/// A branch of an `if` that is taken only if `object` has the field `name`.
pub struct Branch {
    pub object: TermId,
    pub name: Box<str>,
    pub outer: BranchId,
}

pub struct Call {
    pub callee: TermId,
    /// What the call names the function, if it does.
    pub name: Option<String>,
    /// From that name to the closing parenthesis.
    pub span: Span,
    pub positional: Vec<Span>,
    pub named: Vec<(Box<str>, Span)>,
    pub branch: BranchId,
}

/// A field that is read by a fixed name.
pub struct Read {
    pub object: TermId,
    pub name: Box<str>,
    pub span: Span,
    pub branch: BranchId,
}
