//! The `glasstty` command. It lives in the library, whose private parts it shares.

fn main() -> std::process::ExitCode {
    glasstty_host::cli::main(&Vec::from_iter(std::env::args_os()))
}
