//! Marks a call that is the same in every turn of its loop, or in every call of its function.
//!
//! The IR cannot show that such a call is free of traces, so it is not moved. It is wrapped in
//! [`Shared`], and the runtime reuses a result once it has seen that doing so changes nothing.

use bumpalo::Bump;
use jitsonnet_runtime::abi::SHARING_KEYS;
use jitsonnet_stdlib::BUILTINS;
use smallvec::SmallVec;

use crate::ir::{Expr, Kind, Shared, VarId};

/// A larger expression is left alone, which keeps the pass linear.
const MOST_NODES: u32 = 64;

pub struct Sharing<'a> {
    arena: &'a Bump,
    /// For each variable, how many were declared before it in the walk.
    ranks: Vec<u32>,
    declared: u32,
    /// The rank of the first variable of the innermost function or loop.
    repeats_from: Option<u32>,
    /// For a local that is the same each time its function or loop repeats, what it depends on.
    invariants: Vec<Option<&'a [VarId]>>,
}

/// The variables, from outside the function or loop, that decide an expression's value.
struct Dependence {
    keys: SmallVec<[VarId; SHARING_KEYS]>,
    is_through_locals: bool,
    /// Variables from this rank on are declared inside the expression.
    inner_from: u32,
    nodes: u32,
}

/// These take less time than looking for an earlier result.
fn is_cheap(builtin: u32) -> bool {
    let name = BUILTINS[builtin as usize].name;
    name.starts_with("is")
        || name.starts_with("objectHas")
        || matches!(name, "length" | "type" | "get" | "codepoint" | "extVar" | "native" | "trace")
}

impl<'a> Sharing<'a> {
    pub fn new(variable_count: usize, arena: &'a Bump) -> Sharing<'a> {
        Sharing {
            arena,
            ranks: vec![0; variable_count],
            declared: 0,
            repeats_from: None,
            invariants: vec![None; variable_count],
        }
    }

    #[inline]
    pub fn declare(&mut self, VarId(variable): VarId) {
        self.ranks[variable as usize] = self.declared;
        self.declared += 1;
    }

    /// To be asked before an expression is walked, and given back when it is finished.
    #[inline]
    pub fn next_rank(&self) -> u32 {
        self.declared
    }

    /// What is declared from now on is new each time. Gives what to restore at the end.
    pub fn start_repeating(&mut self) -> Option<u32> {
        self.repeats_from.replace(self.declared)
    }

    pub fn restore(&mut self, outer: Option<u32>) {
        self.repeats_from = outer;
    }

    #[inline]
    pub fn note_local(&mut self, VarId(variable): VarId, value: &Expr, inner_from: u32) {
        if let Some(Dependence { keys, .. }) = self.dependence(value, inner_from) {
            self.invariants[variable as usize] = Some(self.arena.alloc_slice_copy(&keys));
        }
    }

    #[inline]
    pub fn share(&self, expr: &mut Expr<'a>, inner_from: u32) {
        let is_call = match expr.kind {
            Kind::Call(ref call) => !call.tailstrict,
            Kind::BuiltinCall(..) => true,
            _ => false,
        };
        if is_call
            && let Some(Dependence { keys, is_through_locals, .. }) =
                self.dependence(expr, inner_from)
            && !matches!(expr.kind, Kind::BuiltinCall(builtin, _) if is_cheap(builtin))
        {
            let keys = self.arena.alloc_slice_copy(&keys);
            expr.kind = Kind::Shared(self.arena.alloc(Shared {
                keys,
                is_through_locals,
                value: expr.take(),
            }));
        }
    }

    #[inline]
    fn dependence(&self, expr: &Expr, inner_from: u32) -> Option<Dependence> {
        let repeats_from = self.repeats_from?;
        let mut found =
            Dependence { keys: SmallVec::new(), is_through_locals: false, inner_from, nodes: 0 };
        self.gather(expr, repeats_from, &mut found).then_some(found)
    }

    fn gather(&self, expr: &Expr, repeats_from: u32, found: &mut Dependence) -> bool {
        found.nodes += 1;
        match expr.kind {
            _ if found.nodes > MOST_NODES => false,
            Kind::Variable(variable) => self.add(variable, repeats_from, found),
            ref other => other.all_parts(&mut |part| self.gather(part, repeats_from, found)),
        }
    }

    fn add(&self, variable: VarId, repeats_from: u32, found: &mut Dependence) -> bool {
        let rank = self.ranks[variable.0 as usize];
        if rank >= found.inner_from || found.keys.contains(&variable) {
            return true;
        }
        if rank < repeats_from {
            found.keys.push(variable);
            return found.keys.len() <= SHARING_KEYS;
        }
        found.is_through_locals = true;
        self.invariants[variable.0 as usize]
            .is_some_and(|keys| keys.iter().all(|&key| self.add(key, repeats_from, found)))
    }
}
