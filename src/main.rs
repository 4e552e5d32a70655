//! The `warren` program.

fn main() -> std::process::ExitCode {
    warren::main()
}
