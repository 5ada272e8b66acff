//! Checks an expression as the server does, and builds its tree in the same walk.

mod access;
mod calls;
mod inference;
mod literals;
mod macros;
mod overloads;
mod steady;
mod syntax;

use std::fmt;
use std::sync::Arc;

use cel::common::ast::{Expr, IdedExpr};

use self::inference::Solver;
use self::steady::Reads;
use crate::tree::{Node, Program, Slot};
use crate::types::Type;

/// How deep the walks of a tree may recurse, counting the variables that it reads.
const MOST_DEPTH: usize = 520;

#[derive(Clone, Debug, PartialEq)]
pub struct CompileError {
    pub message: String,
    /// In bytes from the start of the expression.
    pub offset: Option<usize>,
}

impl CompileError {
    fn new(message: String) -> Self {
        CompileError { message, offset: None }
    }

    fn too_deep() -> Self {
        CompileError::new("the expression is nested too deeply".to_owned())
    }
}

impl fmt::Display for CompileError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for CompileError {}

#[derive(Clone, Default)]
pub struct Declarations {
    pub inputs: Vec<(Arc<str>, Type)>,
    pub has_authorizer: bool,
    /// Each with the position of its input.
    pub unknown_fields: Vec<(usize, &'static str)>,
    pub steady_field: Option<(usize, &'static str)>,
    pub variables: Vec<Variable>,
}

impl Declarations {
    pub fn input(&self, name: &str) -> Option<usize> {
        self.inputs.iter().rposition(|(declared, _)| **declared == *name)
    }
}

#[derive(Clone)]
pub struct Variable {
    pub name: Arc<str>,
    pub of_type: Type,
    pub program: Arc<Program>,
}

/// A position in `Checker::words`.
#[derive(Clone, Copy)]
struct Place(usize);

/// The error is boxed to keep the frames of the recursion small.
type Checked<T = (Node, Type)> = Result<T, Box<CompileError>>;

struct Checker<'c> {
    declarations: &'c Declarations,
    source: &'c str,
    solver: Solver,
    /// The names and operators that have been passed, in the order of the source.
    words: Vec<&'c str>,
    /// The variables of the macros around the present expression.
    locals: Vec<(&'c str, Slot, Type)>,
    slots: usize,
    depth: usize,
    greatest_depth: usize,
    inputs: Vec<Arc<str>>,
    /// So far, of the present expression.
    reads: Reads,
    /// The types of each literal's items, keys or values, which must be one type once all is inferred.
    uniform: Vec<(Place, Vec<Type>)>,
    /// Anywhere inside a call of `format`, literals may mix types.
    is_in_format: bool,
}

pub fn compile(declarations: &Declarations, source: &str) -> Result<Program, CompileError> {
    let expression = syntax::parse(source)?;
    let checker = Checker {
        declarations,
        source,
        solver: Solver::default(),
        words: Vec::new(),
        locals: Vec::new(),
        slots: 0,
        depth: 0,
        greatest_depth: 0,
        inputs: Vec::new(),
        reads: Reads::NONE,
        uniform: Vec::new(),
        is_in_format: false,
    };
    checker.program(&expression).map_err(|error| *error)
}

impl<'c> Checker<'c> {
    fn program(mut self, expression: &'c IdedExpr) -> Checked<Program> {
        let (root, result_type) = self.check(expression)?;
        self.require_uniform_literals()?;
        let result_type = self.solver.settle(&result_type);
        if self.solver.has_overflowed {
            return Err(
                CompileError::new("a type in the expression is too large".to_owned()).into()
            );
        }
        Ok(Program {
            root,
            result_type,
            slots: self.slots,
            depth: self.greatest_depth,
            inputs: self.inputs,
        })
    }

    fn check(&mut self, expression: &'c IdedExpr) -> Checked {
        self.depth += 1;
        self.reach(0)?;
        let before = (std::mem::replace(&mut self.reads, Reads::NONE), self.slots);
        let (node, of_type) = match &expression.expr {
            Expr::Literal(literal) => Ok(literals::constant(literal)),
            Expr::Ident(name) => self.name(name),
            Expr::Select(select) => self.select(expression, select),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.list(list).map(|(node, of_type, _)| (node, of_type)),
            Expr::Map(map) => self.map(map),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Struct(_) | Expr::Unspecified => Err(self.unsupported(&expression.expr)),
        }?;
        self.depth -= 1;
        let of_type = self.solver.resolve(&of_type);
        Ok((self.mark_if_steady((node, &of_type), before), of_type))
    }

    #[cold]
    fn unsupported(&mut self, expression: &Expr) -> Box<CompileError> {
        let name = if let Expr::Struct(message) = expression { &message.type_name } else { "this" };
        let place = self.pass("{");
        self.error(place, format_args!("`{name}` is not a type whose values can be written out"))
    }

    fn condition(&mut self, expression: &'c IdedExpr, place: Place) -> Checked<Node> {
        let (node, of_type) = self.check(expression)?;
        self.require_bool(&of_type, place).and(Ok(node))
    }

    fn require_bool(&mut self, of_type: &Type, place: Place) -> Checked<()> {
        if self.solver.unify(of_type, &Type::Bool) {
            return Ok(());
        }
        Err(self.error(
            place,
            format_args!("`{}` needs a bool, but is given {of_type}", self.words[place.0]),
        ))
    }

    /// Notes that evaluation goes so much deeper than the present expression.
    fn reach(&mut self, below: usize) -> Checked<()> {
        self.greatest_depth = self.greatest_depth.max(self.depth + below);
        if self.greatest_depth > MOST_DEPTH { Err(CompileError::too_deep().into()) } else { Ok(()) }
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        self.slots - 1
    }

    fn pass(&mut self, word: &'c str) -> Place {
        self.words.push(word);
        Place(self.words.len() - 1)
    }

    #[cold]
    fn error(&self, place: Place, message: fmt::Arguments) -> Box<CompileError> {
        Box::new(CompileError {
            message: message.to_string(),
            offset: syntax::locate(self.source, &self.words[..=place.0]),
        })
    }
}
