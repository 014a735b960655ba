//! `thinkloop code`: the same agent, with another job and other tools.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::changes;
use crate::agent::SubAgent;
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::model::Model;
use crate::tools::code::{self, Workspace};
use crate::tools::{Calculator, Tool, Unlisted, web};
use crate::{Agent, Guard, Mode, text};

/// What stays the same for a whole conversation, so that the system prompt does too.
pub struct Project {
    pub workspace: Arc<Workspace>,
    pub tools: Vec<Arc<dyn Tool>>,
    /// Whether the agent gets a sub-agent too.
    pub delegates: bool,
    /// The folder, the platform, git and AGENTS.md.
    facts: String,
}

impl Project {
    pub fn open(settings: &Settings, asker: Asker, window: usize) -> Result<Self, String> {
        let project = Self::open_in(Path::new("."), settings, asker, window)?;
        // With no home, the user is told that the conversation is not saved either.
        if keep_journal(&project.workspace, settings).is_ok() && settings.flags.resume {
            project.workspace.journal().load_originals().unwrap_or_else(|problem| terminal::notice(&problem));
        }
        Ok(project)
    }

    /// A project in any folder. It keeps nothing on disk for undoing.
    pub fn open_in(folder: &Path, settings: &Settings, asker: Asker, window: usize) -> Result<Self, String> {
        let workspace = Arc::new(workspace_in(folder, settings, asker)?);
        let mut tools = code::tools(&workspace);
        tools.push(Arc::new(Unlisted(Calculator::default())));
        if settings.flags.web || !settings.flags.docs.is_empty() {
            tools.extend(web::tools(settings.web()?));
        }
        let root = workspace.root();
        let mut facts =
            format!("Working folder: {}\nPlatform: {}\nGit: {}", root.display(), std::env::consts::OS, git(root));
        let files = code::few_files(&workspace, &settings.cancel);
        facts.extend(files.as_ref().map(|files| format!("\nFiles at the start: {files}")));
        facts.extend(instructions(root, window / 8).map(|text| format!("\n\nThe project's AGENTS.md:\n{text}")));
        Ok(Self { facts: text::redact(&facts, &settings.secrets()), workspace, tools, delegates: true })
    }

    pub fn agent(&self, settings: &Settings, model: Arc<dyn Model>, mode: Mode) -> Agent {
        let mut settings = Settings { coding: true, ..settings.clone() };
        // Whoever picks tools by name wants the model to know of them.
        if !settings.flags.tools.is_empty() {
            settings.flags.without.push(Guard::FewTools);
        }
        let (tools, facts, workspace) = (self.tools.clone(), self.facts.clone(), self.workspace.clone());
        let fresh = move || {
            settings
                .agent(model.clone(), mode, tools.clone())
                .background(&facts)
                .check(code::NamedFiles(workspace.clone()))
        };
        if self.delegates { fresh().tool(SubAgent(Box::new(fresh))) } else { fresh() }
    }
}

/// `thinkloop code --undo`, which needs no model.
pub fn undo(settings: &Settings) -> Result<String, String> {
    let workspace = workspace(settings, Asker::new(false, Default::default()))?;
    keep_journal(&workspace, settings)?;
    changes::undo(&workspace)
}

fn keep_journal(workspace: &Workspace, settings: &Settings) -> Result<(), String> {
    let folder = text::fingerprint(&workspace.root().to_string_lossy());
    workspace.journal().store = Some(settings.home()?.join("changes").join(folder));
    Ok(())
}

/// The current folder, for a user who calls the tools by hand.
pub fn workspace(settings: &Settings, asker: Asker) -> Result<Arc<Workspace>, String> {
    let mut workspace = workspace_in(Path::new("."), settings, asker)?;
    workspace.by_hand = true;
    Ok(Arc::new(workspace))
}

fn workspace_in(folder: &Path, settings: &Settings, asker: Asker) -> Result<Workspace, String> {
    let workspace = Workspace::new(folder, Arc::new(asker));
    let workspace =
        workspace.map_err(|error| format!("Cannot work in this folder: {error}. Go to your project first."))?;
    Ok(workspace.hide(secret_names(&settings.secrets())).keep(settings.secrets()))
}

/// The variables that a command must not see: by their names, or because they hold one of our keys.
pub fn secret_names(keys: &[String]) -> Vec<std::ffi::OsString> {
    let looks_secret = |name: &str| {
        ["API_KEY", "APIKEY", "SECRET", "ACCESS_KEY"].iter().any(|word| name.contains(word)) || name.ends_with("_TOKEN")
    };
    let hidden = std::env::vars_os().filter(|(name, value)| {
        let value = value.to_string_lossy();
        looks_secret(&name.to_string_lossy().to_uppercase()) || text::redact(&value, keys) != value
    });
    hidden.map(|(name, _)| name).collect()
}

/// The branch and the first few changed files.
fn git(root: &Path) -> String {
    // A repository's own settings can name a program for `status` to run.
    let arguments = ["-c", "core.fsmonitor=false", "--no-optional-locks", "status", "--short", "--branch"];
    match Command::new("git").args(arguments).current_dir(root).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => {
            text::shorten(String::from_utf8_lossy(&output.stdout).replacen("##", "branch", 1).trim_end(), 120)
        }
        _ => "not a repository".into(),
    }
}

fn instructions(root: &Path, limit: usize) -> Option<String> {
    // A link could lead to any file of the user's.
    let path = root.join("AGENTS.md").canonicalize().ok().filter(|path| path.starts_with(root) && path.is_file())?;
    let all = text::read(&path, 1 << 20).inspect_err(|problem| terminal::notice(problem)).ok()?;
    let start = text::head(all.trim(), limit);
    if start.len() == all.trim().len() {
        return Some(start.into());
    }
    terminal::notice("AGENTS.md is long for this window, so the prompt has only its start. --context gives more room.");
    Some(format!("{start}\n[Cut here. read_file has the rest.]"))
}
