fn main() -> std::process::ExitCode {
    nugara::cli::run()
}
