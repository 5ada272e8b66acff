//! What every operation needs: an arena, the limits, and a way to fail.
//!
//! The server's *cost* decides verdicts, so we count it as the server does. It does not bound an evaluation, though:
//! adding two `dyn` strings costs 1 however long they are. So there are also limits on *effort*, which stands for
//! time, and on memory. Both are far above what a policy that finishes in the server's deadline needs.

mod collections;
mod compare;
mod failure;

use std::fmt;

use bumpalo::Bump;

pub use compare::order;
pub use failure::{Cause, Failure, Fault, Outcome, TOO_COSTLY};

use crate::value::Value;

/// The most that one expression may cost.
pub const COST_LIMIT: u64 = 1_000_000;
/// A unit is about one comparison of two values.
const EFFORT_LIMIT: u64 = 100_000_000;
const BYTES_PER_EFFORT: usize = 16;
const MEMORY_LIMIT: usize = 256 << 20;
/// How far an operation follows values that are inside values.
const DEPTH_LIMIT: u32 = 500;

pub struct Context<'a> {
    pub arena: &'a Bump,
    /// Of the expression that is running. Only steps that can repeat or take long compare it with the limit.
    pub cost: u64,
    effort: u64,
    memory: usize,
    depth: u32,
}

/// How much of each limit has been used.
#[derive(Clone, Copy)]
pub struct Spent(u64, u64, usize);

impl Spent {
    pub fn since(self, before: Spent) -> Spent {
        Spent(self.0 - before.0, self.1 - before.1, self.2 - before.2)
    }
}

impl<'a> Context<'a> {
    pub fn new(arena: &'a Bump) -> Self {
        Context { arena, cost: 0, effort: 0, memory: 0, depth: 0 }
    }

    /// Starts an expression. Memory goes on adding up, since the arena frees nothing.
    pub fn restart(&mut self) {
        (self.cost, self.effort) = (0, 0);
    }

    #[inline]
    pub fn charge(&mut self, cost: u64) -> Outcome<'a, ()> {
        self.cost += cost.min(u32::MAX.into());
        if self.cost > COST_LIMIT { Err(TOO_COSTLY) } else { Ok(()) }
    }

    #[inline]
    pub fn exert(&mut self, effort: u64) -> Outcome<'a, ()> {
        self.effort = self.effort.saturating_add(effort);
        if self.effort > EFFORT_LIMIT { Err(TOO_COSTLY) } else { Ok(()) }
    }

    pub fn spent(&self) -> Spent {
        Spent(self.cost, self.effort, self.memory)
    }

    #[inline]
    pub fn spend(&mut self, Spent(cost, effort, memory): Spent) -> Outcome<'a, ()> {
        self.cost += cost;
        self.exert(effort).and(self.reserve(memory))
    }

    /// The effort of reading so many bytes.
    #[inline]
    pub fn scan(&mut self, bytes: usize) -> Outcome<'a, ()> {
        self.exert((bytes / BYTES_PER_EFFORT) as u64)
    }

    /// Comes before any allocation whose size the cost does not bound.
    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Outcome<'a, ()> {
        if bytes > MEMORY_LIMIT - self.memory {
            return Err(TOO_COSTLY);
        }
        self.memory += bytes;
        Ok(())
    }

    /// Runs one level of an operation that recurses into a value.
    pub fn descend<T>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> Outcome<'a, T>,
    ) -> Outcome<'a, T> {
        if self.depth == DEPTH_LIMIT {
            return Err(&Cause::Error("a value is nested too deeply"));
        }
        self.depth += 1;
        let outcome = operation(self);
        self.depth -= 1;
        outcome
    }

    pub fn keep(&mut self, text: &str) -> Outcome<'a, &'a str> {
        self.reserve(text.len())?;
        Ok(self.arena.alloc_str(text))
    }

    pub fn string(&mut self, text: &str) -> Outcome<'a> {
        self.keep(text).map(Value::String)
    }

    pub fn optional(&self, value: Option<Value<'a>>) -> Value<'a> {
        Value::optional(self.arena, value)
    }

    /// A message must never quote a value, which could come from a Secret.
    #[cold]
    pub fn error(&mut self, message: fmt::Arguments) -> Fault<'a> {
        match self.keep(&message.to_string()) {
            Ok(message) => self.arena.alloc(Cause::Error(message)),
            Err(fault) => fault,
        }
    }
}
