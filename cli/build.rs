//! Sets how the executable is linked.

/// Loading the executable is a large share of a short run. These flags only shorten it.
fn main() {
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        // At a fixed address, a hundred pages of tables need no relocating.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder linked in, libgcc_s is not loaded.
        println!(
            "cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state"
        );
    }
}
