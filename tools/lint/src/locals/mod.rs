//! How the variables of one file depend on each other.

mod cycles;
mod unused;

use jitsonnet_compiler::resolve;
use jitsonnet_syntax::ast::{Binding, DeclarationId, Kind, Name, Span};
use rustc_hash::FxHashSet;

use crate::faults::Faults;

/// Whether an expression is evaluated when the innermost local or default around it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Demand {
    /// Unless something else fails first.
    Always,
    Perhaps,
}

/// A reference that is sure to be evaluated.
#[derive(Clone, Copy)]
struct Need {
    variable: usize,
    span: Span,
}

#[derive(Default)]
struct Variable<'a> {
    name: Name<'a>,
    /// Otherwise it is a parameter or the variable of a `for`.
    is_local: bool,
    is_import: bool,
    /// How many values of locals its declaration lies in.
    depth: usize,
    /// The walk is inside its value or its default.
    is_open: bool,
    /// Some reference to it is in no local of its scope.
    is_used_directly: bool,
    /// The locals that its value mentions, and that are declared outside that value.
    mentions: Vec<usize>,
    needs: Vec<Need>,
}

pub struct Locals<'a> {
    /// By [`DeclarationId`], and so in the order of the text.
    variables: Vec<Variable<'a>>,
    /// The locals whose values the walk is inside, outermost first.
    open: Vec<usize>,
    /// The needs of the open values, in the same order.
    needs: Vec<Need>,
}

impl<'a> Locals<'a> {
    pub fn new(variables: &[resolve::Variable<'a>]) -> Locals<'a> {
        let variables = variables.iter().map(|variable| variable.name);
        let variables = variables.map(|name| Variable { name, ..Variable::default() }).collect();
        Locals { variables, open: Vec::new(), needs: Vec::new() }
    }

    /// A local that `is_repeated` in its group cannot be used, and is a static error already.
    pub fn declare(&mut self, binding: &Binding, is_repeated: bool) {
        let local = &mut self.variables[binding.variable.id.0 as usize];
        local.is_local = true;
        local.is_import = matches!(binding.value.kind, Kind::Import(..));
        local.is_used_directly = is_repeated;
        local.depth = self.open.len();
    }

    /// Starts on the value of a local or the default of a parameter.
    pub fn enter_value(&mut self, DeclarationId(id): DeclarationId) -> usize {
        let variable = &mut self.variables[id as usize];
        variable.is_open = true;
        self.open.extend(variable.is_local.then_some(id as usize));
        self.needs_so_far()
    }

    /// `start` is what [`Self::enter_value`] gave.
    pub fn leave_value(&mut self, DeclarationId(id): DeclarationId, start: usize) {
        let variable = &mut self.variables[id as usize];
        variable.is_open = false;
        variable.needs = self.needs.drain(start..).collect();
        self.open.pop_if(|_| variable.is_local);
    }

    pub fn refer(&mut self, DeclarationId(id): DeclarationId, span: Span, demand: Demand) {
        let (id, variable) = (id as usize, &mut self.variables[id as usize]);
        // A caller can replace any other default, so `function(a=b, b=a)` is sound.
        if demand == Demand::Always && (variable.is_local || variable.is_open) {
            self.needs.push(Need { variable: id, span });
        }
        match self.open.get(variable.depth) {
            Some(&user) if variable.is_local => self.variables[user].mentions.push(id),
            _ => variable.is_used_directly = true,
        }
    }

    pub fn needs_so_far(&self) -> usize {
        self.needs.len()
    }

    /// Of the needs of two branches, which start at `first` and `second`, keeps those that both have.
    pub fn keep_common_needs(&mut self, first: usize, second: usize) {
        let mut others: FxHashSet<_> =
            self.needs.drain(second..).map(|need| need.variable).collect();
        let common = self.needs.split_off(first).into_iter();
        self.needs.extend(common.filter(|need| others.remove(&need.variable)));
    }

    pub fn check(&self, faults: &mut Faults) {
        cycles::check(&self.variables, faults);
        unused::check(&self.variables, faults);
    }
}
