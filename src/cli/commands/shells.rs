//! `thinkloop completions SHELL`: the script with which a shell completes our commands and options.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Failure;
use crate::cli::console::terminal;
use crate::cli::settings::args::Cli;

pub fn completions(shell: Shell) -> Result<(), Failure> {
    // Straight to standard output, a closed pipe would be a panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "thinkloop", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}
