//! A flag that is given twice, as happens behind an alias. The last value wins, and lists add up.

use std::ffi::OsString;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use super::args::{Cli, Command, Flags};

/// The command line. On wrong usage, this prints why and exits.
pub fn parse() -> Cli {
    let words: Vec<OsString> = std::env::args_os().collect();
    let matches = Cli::command().get_matches_from(&words);
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // Only `eval` compares models, modes and profiles.
    if !matches!(cli.command, Some(Command::Eval(_))) {
        (cli.flags.model, cli.flags.mode) = (last(&matches, "model"), last(&matches, "mode"));
        cli.flags.profile = last(&matches, "profile");
    }
    // Of a list that is given on both sides of a subcommand, clap keeps the later part alone.
    if let Some(before) = matches.subcommand_name().and_then(|name| flags_before(name, &words)) {
        let flags = &mut cli.flags;
        prepend(before.allow_host, &mut flags.allow_host);
        prepend(before.without, &mut flags.without);
        prepend(before.docs, &mut flags.docs);
        prepend(before.mcp, &mut flags.mcp);
        prepend(before.tools, &mut flags.tools);
        prepend(before.allow_tool, &mut flags.allow_tool);
    }
    cli
}

/// The values that the flag `id` had the last time that it was given.
fn last<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Vec<T> {
    let times = matches.get_occurrences::<T>(id).into_iter().flatten();
    times.last().into_iter().flatten().cloned().collect()
}

fn flags_before(subcommand: &str, words: &[OsString]) -> Option<Flags> {
    // Where the same word is a flag's value, as in `--docs code`, what stands before it does not parse.
    let mut places = (1..words.len()).filter(|at| words[*at] == subcommand);
    places.find_map(|at| Cli::try_parse_from(&words[..at]).ok()).map(|cli| cli.flags)
}

fn prepend<T: PartialEq>(mut earlier: Vec<T>, list: &mut Vec<T>) {
    earlier.retain(|value| !list.contains(value));
    list.splice(..0, earlier);
}
