//! The CPUs that code is made for.

use object::elf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cpu {
    X86_64,
    Aarch64,
}

impl Cpu {
    pub const ALL: [Cpu; 2] = [Cpu::X86_64, Cpu::Aarch64];
    /// The one that this process runs on. Its code is the same on Linux and on macOS, whose calling
    /// conventions agree on functions that take a few words.
    pub const HOST: Cpu = if cfg!(target_arch = "aarch64") { Cpu::Aarch64 } else { Cpu::X86_64 };

    /// What `--target` calls Linux on this CPU.
    pub fn linux_name(self) -> &'static str {
        match self {
            Cpu::X86_64 => "x86_64-linux",
            Cpu::Aarch64 => "aarch64-linux",
        }
    }

    pub(super) fn triple(self) -> &'static str {
        match self {
            Cpu::X86_64 => "x86_64-unknown-linux-gnu",
            Cpu::Aarch64 => "aarch64-unknown-linux-gnu",
        }
    }

    /// The largest size of page that a kernel may load an executable with.
    pub(super) fn page(self) -> usize {
        match self {
            Cpu::X86_64 => 4 << 10,
            Cpu::Aarch64 => 64 << 10,
        }
    }

    pub(super) fn elf_machine(self) -> u16 {
        match self {
            Cpu::X86_64 => elf::EM_X86_64,
            Cpu::Aarch64 => elf::EM_AARCH64,
        }
    }

    /// The relocation that gives a word the distance from itself to a symbol.
    pub(super) fn relative_word(self) -> object::RelocationFlags {
        let r_type = match self {
            Cpu::X86_64 => elf::R_X86_64_PC64,
            Cpu::Aarch64 => elf::R_AARCH64_PREL64,
        };
        object::RelocationFlags::Elf { r_type }
    }
}
