//! Runs programs.

mod access;
mod logic;
mod loops;
mod memo;
mod nodes;

use std::mem::{replace, take};

use bumpalo::Bump;
pub use memo::Memo;

use crate::compile::Declarations;
use crate::environment::Environment;
use crate::runtime::{Cause, Context, Failure, Outcome};
use crate::tree::Program;
use crate::value::{Path, Step, Value};

/// A field of the judged object, by its parent's path and its name.
type Read<'a> = Option<(&'a Path<'a>, &'a str)>;

/// The programs of one environment, run on one set of inputs. They share the values of its variables.
pub struct Evaluation<'a> {
    declarations: &'a Declarations,
    inputs: &'a [Value<'a>],
    cx: Context<'a>,
    /// Those of the program that is running.
    slots: &'a mut [Value<'a>],
    /// Empty until a variable is read.
    variables: &'a mut [Option<(Outcome<'a>, Read<'a>)>],
    /// Of the expressions and variables that have finished.
    cost: u64,
    last_read: Read<'a>,
    memo: Option<&'a Memo>,
}

impl<'a> Evaluation<'a> {
    pub fn new(environment: &'a Environment, arena: &'a Bump, inputs: &[Value<'a>]) -> Self {
        Evaluation {
            declarations: &environment.declarations,
            inputs: arena.alloc_slice_copy(inputs),
            cx: Context::new(arena),
            slots: &mut [],
            variables: &mut [],
            cost: 0,
            last_read: None,
            memo: None,
        }
    }

    /// The program must come from this evaluation's environment, or from one that it was cloned from.
    pub fn run(&mut self, program: &'a Program) -> Result<Value<'a>, Failure> {
        self.cx.restart();
        self.last_read = None;
        self.enter(program).map_err(Failure::from)
    }

    /// The server's cost of all that has run so far, variables included.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The field of the judged object that most likely decided the last run. It may be missing from the object.
    pub fn last_read(&self) -> Option<&'a Path<'a>> {
        self.last_read
            .map(|(parent, name)| &*self.cx.arena.alloc(Path::Under(parent, Step::Field(name))))
    }

    /// Each program has its own slots, and its own limit on cost.
    fn enter(&mut self, program: &'a Program) -> Outcome<'a> {
        let outer_slots = replace(
            &mut self.slots,
            self.cx.arena.alloc_slice_fill_copy(program.slots, Value::Null),
        );
        let outer_cost = take(&mut self.cx.cost);
        let outcome = self.value(&program.root);
        let within_limit = self.cx.charge(0);
        self.cost += replace(&mut self.cx.cost, outer_cost);
        self.slots = outer_slots;
        within_limit.and(outcome)
    }

    #[inline]
    fn variable(&mut self, position: usize) -> Outcome<'a> {
        self.cx.cost += 1;
        let (outcome, read) = match self.variables.get(position) {
            Some(&Some(known)) => known,
            _ => self.compute_variable(position)?,
        };
        self.last_read = read.or(self.last_read);
        outcome
    }

    fn compute_variable(&mut self, position: usize) -> Outcome<'a, (Outcome<'a>, Read<'a>)> {
        let declared = &self.declarations.variables;
        let variable = declared
            .get(position)
            .ok_or(&Cause::Error("a variable belongs to another environment"))?;
        if self.variables.is_empty() {
            self.variables = self.cx.arena.alloc_slice_fill_copy(declared.len(), None);
        }
        let outer_read = self.last_read.take();
        let outcome = self.enter(&variable.program).map_err(|fault| match fault {
            // To the expression that reads the variable, the server makes this an ordinary error.
            Cause::TooCostly => self
                .cx
                .error(format_args!("`variables.{}` costs more than the limit", variable.name)),
            fault => fault,
        });
        Ok(*self.variables[position].insert((outcome, replace(&mut self.last_read, outer_read))))
    }
}
