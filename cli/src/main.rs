//! The `jitsonnet` command.

mod commands;
mod depfile;

fn main() -> std::process::ExitCode {
    commands::main()
}

/// The progress bar's estimate is the only caller. With this, no executable has to load `libm.so`,
/// which takes a twentieth of a short run.
#[allow(unsafe_code)]
// SAFETY: the function has the name, the type and the meaning of C's.
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}
