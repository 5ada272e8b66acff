//! Everything in the compiler that depends on the CPU or the executable format, which is ELF.

mod cpu;
mod elf;
mod link;
mod object_file;

use std::sync::OnceLock;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Signature};
use cranelift_codegen::isa::{self, CallConv, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};

pub use cpu::Cpu;
pub use elf::{attach, is_static};
pub use link::link;
pub use object_file::{Contents, object_file};

const CALLING_CONVENTION: CallConv = CallConv::SystemV;
pub const FUNCTION_ALIGNMENT: usize = 16;

#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Quick,
    Thorough,
}

/// No feature of the host CPU is enabled, because executables travel.
fn build_isa(cpu: Cpu, effort: Effort) -> OwnedTargetIsa {
    let (optimisation, allocator) = match effort {
        Effort::Quick => ("none", "single_pass"),
        Effort::Thorough => ("speed", "backtracking"),
    };
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", optimisation),
        ("regalloc_algorithm", allocator),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("unwind_info", "false"),
        ("is_pic", "true"),
    ] {
        flags.set(name, value).expect("the setting exists");
    }
    let builder = isa::lookup_by_name(cpu.triple()).expect("Cranelift was built for this target");
    builder.finish(settings::Flags::new(flags)).expect("the settings suit the target")
}

fn shared_isa(cpu: Cpu, effort: Effort) -> &'static OwnedTargetIsa {
    static BY_CPU_AND_EFFORT: [[OnceLock<OwnedTargetIsa>; 2]; Cpu::ALL.len()] =
        [const { [const { OnceLock::new() }; _] }; _];
    BY_CPU_AND_EFFORT[cpu as usize][effort as usize].get_or_init(|| build_isa(cpu, effort))
}

pub(crate) fn isa(cpu: Cpu, effort: Effort) -> &'static dyn TargetIsa {
    &**shared_isa(cpu, effort)
}

/// That of generated code and of the runtime's entries: so many words in, and one out.
pub(crate) fn signature(parameters: usize) -> Signature {
    let mut signature = Signature::new(CALLING_CONVENTION);
    signature.params.resize(parameters, AbiParam::new(I64));
    signature.returns.push(AbiParam::new(I64));
    signature
}
