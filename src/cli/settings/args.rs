//! The subcommands and flags. Scripts rely on these names.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{
    ArgMatches, Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, value_parser,
};

use super::value::{count, seconds, temperature, text, variable_name, window};
use crate::{Guard, Mode};

const EXAMPLES: &str = "\
An AI agent whose core loop you can read in an afternoon.

Examples:
  thinkloop --demo                      four questions, step by step
  thinkloop \"What is 17% of 8450?\"      one question
  thinkloop                             questions and answers
  thinkloop code \"write hello.py\"       the coding agent, in this folder
  thinkloop tool Search \"tides\"         one tool, with no model
  thinkloop eval --mode react,calls     score both protocols on your model";

#[derive(Parser)]
#[command(version, about = EXAMPLES, disable_help_subcommand = true, args_override_self = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The question. Piped standard input is the question, or is added to it
    pub question: Vec<String>,
    /// Ask the four demo questions
    #[arg(long, conflicts_with_all = ["question", "prompt", "compare"])]
    pub demo: bool,
    /// Ask the question in both modes and compare their costs
    #[arg(long)]
    pub compare: bool,
    /// The demo's language [default: your locale's]
    #[arg(long, ignore_case = true)]
    pub lang: Option<Lang>,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Subcommand)]
pub enum Command {
    /// The coding agent, in the current folder
    Code {
        /// The task. Without one, it asks for tasks
        task: Vec<String>,
        /// Undo this folder's last turn, commands included. Repeat it to go further back
        #[arg(long, conflicts_with_all = ["task", "prompt"])]
        undo: bool,
        /// Reverse the last undo
        #[arg(long, conflicts_with_all = ["task", "prompt", "undo"])]
        redo: bool,
    },
    /// Run one tool and print its observation
    Tool {
        /// Calculator, Search, ReadWeb, GetWeather, GetCurrentTime, or a file or shell tool
        name: String,
        /// Its one argument, or a JSON object [default: standard input]
        #[arg(allow_hyphen_values = true)]
        input: Option<String>,
    },
    /// Parse the ReAct reply on standard input, and print the result as JSON
    Parse {
        /// Another tool's name, besides the five bundled tools
        #[arg(id = "tool", long = "tool", value_name = "NAME")]
        tools: Vec<String>,
    },
    /// Play a run file
    Replay(Replay),
    /// Draw run files as one HTML page, side by side
    View {
        /// Files written by --record, --json or eval, or a lesson's recordings
        #[arg(required = true, value_name = "RUN")]
        runs: Vec<PathBuf>,
        /// The page [default: RUN's name with .html, or standard output if that is no terminal]
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Score each mode and model on a set of tasks
    Eval(Eval),
    /// Print a profile, to copy and edit
    Profile {
        /// standard, small, or a file
        name: String,
    },
    /// Let this folder's .env choose services and folders
    Trust {
        /// Withdraw the trust
        #[arg(long)]
        revoke: bool,
    },
    /// Check the model, the web sources, the proxy and the store
    Doctor,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Replay {
    /// A file written by --record, --json or eval
    pub run: PathBuf,
    /// Wait for Enter between the steps
    #[arg(long)]
    pub step: bool,
    /// Change what the tool said at step N, and continue live from there
    #[arg(long, value_name = "N", value_parser = count, requires = "observation")]
    pub fork: Option<usize>,
    /// What the tool says in the fork
    #[arg(
        long,
        value_name = "TEXT",
        requires = "fork",
        allow_hyphen_values = true
    )]
    pub observation: Option<String>,
    /// Which question to fork, if the run has several [default: the last]
    #[arg(long, value_name = "N", value_parser = count, requires = "fork")]
    pub question: Option<usize>,
    /// Which result to change, if the step has several [default: the first]
    #[arg(long, value_name = "N", value_parser = count, requires = "fork")]
    pub result: Option<usize>,
}

#[derive(Args)]
pub struct Eval {
    /// A JSON Lines file of {"question": …, "accept": […]} [default: the bundled world's tasks]
    pub tasks: Option<PathBuf>,
    /// The tools' world: practice, reworded, tune, confirm, code-tune, code-confirm, or a file of
    /// pages
    #[arg(long, value_name = "NAME")]
    pub world: Option<String>,
    /// Run each task this many times, with a new seed each time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    pub repeat: u32,
    /// The folder for the run files [default: one in THINKLOOP_HOME]
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Run every task again, and do not resume
    #[arg(long)]
    pub fresh: bool,
    /// Leave out this many tasks at the start
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub skip: usize,
    /// Run only this many tasks
    #[arg(long, value_name = "N", value_parser = count)]
    pub first: Option<usize>,
    /// Add a row for one model call with no agent
    #[arg(long)]
    pub baseline: bool,
    /// Run that row alone
    #[arg(long)]
    pub baseline_only: bool,
    /// The kinds of task for which the baseline reasons, and does not search
    #[arg(
        long,
        value_name = "KIND,…",
        value_delimiter = ',',
        default_value = "maths,zh-maths,big-sums,calculate"
    )]
    pub no_search: Vec<String>,
    /// The kinds of task for which the baseline reads the whole first hit, and reasons
    #[arg(
        long,
        value_name = "KIND,…",
        value_delimiter = ',',
        default_value = "report"
    )]
    pub whole_page: Vec<String>,
    /// The most time for one coding task
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "600")]
    pub time_limit: Duration,
    /// Ask no model, and score this JSON Lines file of {"question": …, "answer": …}
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "baseline_only", "repeat"])]
    pub answers: Option<PathBuf>,
}

/// The options that are accepted after a subcommand too.
#[derive(Args, Clone)]
pub struct Flags {
    /// The question, as an option
    #[arg(
        short,
        long,
        global = true,
        value_name = "QUESTION",
        allow_hyphen_values = true
    )]
    pub prompt: Option<String>,
    /// How the model asks for tools [default: the profile's]
    #[arg(
        long,
        global = true,
        value_delimiter = ',',
        hide_possible_values = true,
        value_name = "react|calls"
    )]
    pub mode: Vec<Mode>,
    /// The prompts and sizes that suit the model [default: small under 4B parameters, else
    /// standard]
    #[arg(long, global = true, value_name = "standard|small|FILE")]
    pub profile: Vec<String>,
    /// Who serves the model [default: ollama]. With human, you play the model
    #[arg(long, global = true)]
    pub provider: Option<Provider>,
    /// The model
    #[arg(short, long, global = true, value_delimiter = ',', value_parser = text::<String>)]
    pub model: Vec<String>,
    /// The model service's address
    #[arg(long, global = true, value_name = "URL")]
    pub base_url: Option<String>,
    /// The most steps for one question [default: 10, and 50 for code]
    #[arg(long, global = true, value_name = "N", value_parser = count)]
    pub max_steps: Option<usize>,
    /// The context window [default: the model's]
    #[arg(long, global = true, value_name = "TOKENS", value_parser = window)]
    pub context: Option<u32>,
    /// Let a reasoning model think first
    #[arg(long, global = true)]
    pub think: bool,
    /// How freely the model samples, from 0 to 2
    #[arg(long, global = true, value_parser = temperature)]
    pub temperature: Option<f64>,
    /// Make sampling repeatable
    #[arg(long, global = true)]
    pub seed: Option<u32>,
    /// Give the agent a persona. With {tools} in it, the file is the whole system prompt
    #[arg(long, global = true, value_name = "FILE")]
    pub system: Option<PathBuf>,
    /// The longest silence of the model [default: 600 for the first byte, then 120]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Write the run file
    #[arg(long, global = true, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Print the run file, and not the answer, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Use bundled sample data in place of the web
    #[arg(long, global = true)]
    pub offline: bool,
    /// Let the model read pages at a local or private address
    #[arg(long, global = true, value_name = "HOST[:PORT]", value_delimiter = ',')]
    pub allow_host: Vec<String>,
    /// Switch a guard off, to see what it is for
    #[arg(long, global = true, value_name = "GUARD", value_delimiter = ',')]
    pub without: Vec<Guard>,
    /// Show what is sent to the model at each step
    #[arg(long, global = true)]
    pub show_prompt: bool,
    /// Continue this folder's last conversation
    #[arg(short = 'c', long = "continue", global = true)]
    pub resume: bool,
    /// Use the web without asking, also with private text, --docs or the coding agent
    #[arg(long, global = true)]
    pub web: bool,
    /// Search and read the files in this folder, in place of the web
    #[arg(long, global = true, value_name = "DIR")]
    pub docs: Vec<PathBuf>,
    /// Offer the tools of an MCP server: its command, its URL, or a JSON file of mcpServers
    #[arg(long, global = true, value_name = "SERVER")]
    pub mcp: Vec<String>,
    /// Give the model only these tools
    #[arg(long, global = true, value_name = "NAME,…", value_delimiter = ',', value_parser = text::<String>)]
    pub tools: Vec<String>,
    /// Run this tool without asking
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', value_parser = text::<String>)]
    pub allow_tool: Vec<String>,
    /// Let commands and MCP servers see this variable, although it looks like a secret
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', value_parser = variable_name)]
    pub pass_env: Vec<String>,
    /// Allow writes, commands and a model's download without asking
    #[arg(short, long, global = true)]
    pub yes: bool,
    /// A JSON list of replies that replaces the model. The run is labelled as scripted
    #[arg(long, global = true, value_name = "FILE", hide = true)]
    pub script: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    #[default]
    Ollama,
    Openai,
    Anthropic,
    Human,
}

impl std::fmt::Display for Provider {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Lang {
    En,
    #[value(alias = "zh-CN", alias = "zh_CN")]
    Zh,
}

/// Parses the command line, or prints the usage error and exits.
///
/// A shell alias may give a flag twice. The last value wins, and lists add up.
pub fn parse() -> Cli {
    let words: Vec<OsString> = std::env::args_os().collect();
    let matches = Cli::command().get_matches_from(&words);
    let mut cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // Only `eval` compares models, modes and profiles.
    if !matches!(cli.command, Some(Command::Eval(_))) {
        cli.flags.model = last(&matches, "model");
        cli.flags.mode = last(&matches, "mode");
        cli.flags.profile = last(&matches, "profile");
    }
    // If a list is given on both sides of a subcommand, clap keeps only the later part.
    if let Some(before) = matches
        .subcommand_name()
        .and_then(|name| flags_before(name, &words))
    {
        let flags = &mut cli.flags;
        prepend(before.allow_host, &mut flags.allow_host);
        prepend(before.without, &mut flags.without);
        prepend(before.docs, &mut flags.docs);
        prepend(before.mcp, &mut flags.mcp);
        prepend(before.tools, &mut flags.tools);
        prepend(before.allow_tool, &mut flags.allow_tool);
        prepend(before.pass_env, &mut flags.pass_env);
    }
    cli
}

/// The values that the flag `id` had the last time that it was given.
fn last<T: Clone + Send + Sync + 'static>(matches: &ArgMatches, id: &str) -> Vec<T> {
    let times = matches.get_occurrences::<T>(id).into_iter().flatten();
    times.last().into_iter().flatten().cloned().collect()
}

fn flags_before(subcommand: &str, words: &[OsString]) -> Option<Flags> {
    // The same word may be a flag's value, as in `--docs code`. Then the words before it do not
    // parse.
    let mut places = (1..words.len()).filter(|at| words[*at] == subcommand);
    places
        .find_map(|at| Cli::try_parse_from(&words[..at]).ok())
        .map(|cli| cli.flags)
}

fn prepend<T: PartialEq>(mut earlier: Vec<T>, list: &mut Vec<T>) {
    earlier.retain(|value| !list.contains(value));
    list.splice(..0, earlier);
}
