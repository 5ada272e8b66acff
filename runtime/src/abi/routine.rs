//! Routines: a shape in the form that the stepper follows, until the shape has machine code.

use bytemuck::{NoUninit, Pod, Zeroable};

/// Its instructions follow it. They work on a stack of operands, which lies after the locals.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Routine {
    pub locals: u32,
    /// The locals, and the most operands that are ever on the stack.
    pub words: u32,
}

#[repr(C)]
#[derive(Clone, Copy, NoUninit)]
pub struct Instruction {
    pub action: Action,
    /// The position of an [`Entry`](super::Entry).
    pub entry: u8,
    /// How many arguments a call pops.
    pub count: u16,
    /// The position of one of the site's ops.
    pub op: u32,
    /// A variable, or the position of the instruction to jump to.
    pub operand: u32,
}

#[repr(u8)]
#[derive(Clone, Copy, NoUninit)]
pub enum Action {
    /// Pushes the word whose low half is `op`, and whose high half is `operand`.
    Word,
    /// Pushes the number or the string that the op holds.
    Constant,
    /// Calls the entry with the op, and this many operands.
    Call0,
    Call1,
    Call2,
    Call3,
    Call4,
    Load,
    Force,
    Store,
    Duplicate,
    Discard,
    Jump,
    /// Pops a condition.
    JumpUnless,
    /// Replaces an array by its start, its end, and a copy of the collector that lies below it.
    StartLoop,
    /// Pushes the next element, or pops what `StartLoop` pushed and jumps.
    Next,
    /// Pushes a variable if that takes no evaluation, and otherwise null.
    TryVariable,
    /// Gives null unless the operands and the result are finite numbers.
    TryOperator,
    /// Replaces anything but a number by the thunk that the op describes.
    OrDelay,
    CallWith,
    Recurse,
    Restart,
    Return,
}
