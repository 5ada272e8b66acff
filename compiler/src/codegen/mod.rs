//! From a shape to machine code, with Cranelift.
//!
//! The code takes its frame and finds all else from there, the runtime's entry points included. So it
//! has no relocations, and can be cached and copied as plain bytes.

mod control;
mod logic;
mod numbers;
mod translate;

use std::cell::RefCell;

use cranelift_codegen::Context;
use cranelift_codegen::control::ControlPlane;
use cranelift_frontend::FunctionBuilderContext;

use crate::sites::{Shape, Step};
use crate::target::{self, Cpu, Effort};

thread_local! {
    /// Cranelift's buffers, which are worth keeping between small functions.
    static WORKSPACE: RefCell<(Context, FunctionBuilderContext)> =
        RefCell::new((Context::new(), FunctionBuilderContext::new()));
}

/// Good code costs several times as much to make, which only loops and recursion repay.
fn effort(shape: &Shape) -> Effort {
    let repeats = |step: &Step| matches!(step, Step::Recurse(_) | Step::Restart(_));
    let computes = |step: &Step| matches!(step, Step::Inline(_));
    let is_hot = shape.steps.iter().any(repeats) && shape.steps.iter().any(computes);
    if is_hot { Effort::Thorough } else { Effort::Quick }
}

fn with_function<T>(shape: &Shape, use_it: impl FnOnce(&mut Context) -> T) -> T {
    WORKSPACE.with_borrow_mut(|(context, builder)| {
        context.clear();
        translate::translate(shape, &mut context.func, builder);
        use_it(context)
    })
}

fn compile_in<'a>(
    context: &'a mut Context,
    shape: &Shape,
    cpu: Cpu,
) -> &'a cranelift_codegen::CompiledCode {
    let compiled = context.compile(target::isa(cpu, effort(shape)), &mut ControlPlane::default());
    let compiled =
        compiled.unwrap_or_else(|failure| panic!("Cranelift rejected a function: {failure:?}"));
    assert!(compiled.buffer.relocs().is_empty(), "generated code has no relocations");
    compiled
}

pub fn machine_code(shape: &Shape, cpu: Cpu) -> Vec<u8> {
    with_function(shape, |context| compile_in(context, shape, cpu).code_buffer().to_vec())
}

/// For `--emit clif`.
pub fn clif(shape: &Shape) -> String {
    with_function(shape, |context| context.func.display().to_string())
}

/// For `--emit asm`.
pub fn assembly(shape: &Shape, cpu: Cpu) -> String {
    with_function(shape, |context| {
        context.set_disasm(true);
        compile_in(context, shape, cpu).vcode.clone().unwrap_or_default()
    })
}
