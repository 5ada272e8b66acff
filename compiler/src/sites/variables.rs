//! Closure conversion: where each variable is, as seen from the body being written.
//!
//! Closures are flat. One copies exactly the variables that it uses, and so keeps nothing else alive.

use jitsonnet_runtime::abi::{Area, Var};

use crate::ir::VarId;

#[derive(Clone, Copy)]
struct Home {
    /// How many closures enclose it.
    level: u32,
    var: Var,
    is_receiver: bool,
}

pub struct Variables {
    homes: Vec<Home>,
    level: u32,
    /// What the open closures capture, each with its home outside.
    captured: Vec<(VarId, Home)>,
    /// Where the innermost closure's captures start.
    first_capture: usize,
    /// The innermost closure is an object, and has read one of its locals.
    pub used_object_locals: bool,
}

/// The state of the enclosing closure.
pub struct Outer {
    first_capture: usize,
    used_object_locals: bool,
}

impl Variables {
    pub fn new(count: usize) -> Variables {
        let homes =
            vec![Home { level: 0, var: Var::new(Area::Locals, 0), is_receiver: false }; count];
        Variables {
            homes,
            level: 0,
            captured: Vec::new(),
            first_capture: 0,
            used_object_locals: false,
        }
    }

    pub fn define(&mut self, variable: VarId, area: Area, index: usize) {
        self.homes[variable.0 as usize] =
            Home { level: self.level, var: Var::new(area, index as u32), is_receiver: false };
    }

    /// Defines `self` or the layer's position, for the innermost closure, which is an object.
    pub fn define_receiver(&mut self, variable: VarId, index: usize) {
        self.define(variable, Area::Arguments, index);
        self.homes[variable.0 as usize].is_receiver = true;
    }

    /// Where the variable is, if it is one of those two and needs no capturing. It is never a thunk.
    pub fn receiver(&self, variable: VarId) -> Option<Var> {
        let home = self.homes[variable.0 as usize];
        (home.is_receiver && home.level == self.level).then_some(home.var)
    }

    /// Captures the variable if it is outside the innermost closure.
    pub fn locate(&mut self, variable: VarId) -> Var {
        let home = self.homes[variable.0 as usize];
        if home.level == self.level {
            self.used_object_locals |= matches!(home.var.area(), Area::ObjectLocals);
            return home.var;
        }
        self.define(variable, Area::Captures, self.captured.len() - self.first_capture);
        self.captured.push((variable, home));
        self.homes[variable.0 as usize].var
    }

    pub fn open_closure(&mut self) -> Outer {
        self.level += 1;
        Outer {
            first_capture: std::mem::replace(&mut self.first_capture, self.captured.len()),
            used_object_locals: std::mem::take(&mut self.used_object_locals),
        }
    }

    /// Where the enclosing body finds each variable that the closure captures.
    pub fn close_closure(&mut self, outer: Outer) -> smallvec::SmallVec<[Var; 8]> {
        let captured: smallvec::SmallVec<[_; 8]> =
            self.captured.drain(self.first_capture..).collect();
        self.level -= 1;
        (self.first_capture, self.used_object_locals) =
            (outer.first_capture, outer.used_object_locals);
        let locate_outside = |(variable, home): (VarId, Home)| {
            self.homes[variable.0 as usize] = home;
            self.locate(variable)
        };
        captured.into_iter().map(locate_outside).collect()
    }
}
