//! The `tenure` executable.

fn main() -> std::process::ExitCode {
    let own = std::env::current_exe().ok().and_then(|path| path.into_os_string().into_string().ok());
    tenure_cli::main(std::env::args_os().collect(), vec![own.unwrap_or_else(|| "tenure".into())]).into()
}
