fn main() -> std::process::ExitCode {
    jitsonnet::cli::main()
}
