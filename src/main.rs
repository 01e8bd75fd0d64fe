//! The `mudlark` command.

fn main() -> std::process::ExitCode {
    mudlark::cli::main()
}
