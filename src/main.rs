//! The `retrylab` program.

fn main() -> std::process::ExitCode {
    retrylab::main()
}
