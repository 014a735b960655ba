//! What the prompt says about the project: its folder, git, its files and its instructions.

use std::path::Path;

use super::Workspace;
use super::walk::{self, Walk};
use crate::tools::secrets::holds_secrets;
use crate::{Cancel, text};

/// The most entries and tokens of a list of files in the prompt or in an error.
const MOST_ENTRIES: usize = 50;
const MOST_TOKENS: usize = 120;
/// The files that may hold a project's instructions. The first one that exists is read.
const INSTRUCTIONS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// These are read once, so that the prompt stays the same for a whole conversation.
pub struct Facts {
    folder: String,
    /// The name of the instructions file, and its text or the reason why it cannot be read.
    instructions: Option<(&'static str, Result<String, String>)>,
}

impl Facts {
    pub fn read(workspace: &Workspace) -> Self {
        let root = workspace.root();
        let mut folder = format!(
            "Platform: {}\nWorking folder: {}\nGit: {}",
            std::env::consts::OS,
            // Windows starts a resolved path in this way, and `cmd.exe` does not accept that.
            root.to_string_lossy().trim_start_matches(r"\\?\"),
            git(root)
        );
        if let Some(files) = all_files(workspace) {
            folder += &format!("\nFiles at the start: {files}");
        } else if let Some(names) = names(workspace, false) {
            let names = text::shorten(&names.join(", "), MOST_TOKENS);
            folder += &format!("\nAt the top level: {names}");
        }
        Self {
            folder,
            instructions: INSTRUCTIONS
                .into_iter()
                .find_map(|name| Some((name, instructions(root, name)?))),
        }
    }

    /// The facts as text, with at most `room` tokens of the instructions.
    pub fn describe(&self, room: usize) -> String {
        let Some((name, Ok(all))) = &self.instructions else {
            return self.folder.clone();
        };
        let start = text::head(all, room);
        let cut = if start.len() < all.len() {
            "\n[Cut here. read_file has the rest.]"
        } else {
            ""
        };
        format!("{}\n\nThe project's {name}:\n{start}{cut}", self.folder)
    }

    /// What the user should know if the prompt does not have all of the instructions.
    pub fn problem(&self, room: usize) -> Option<String> {
        match self.instructions.as_ref()? {
            (_, Err(problem)) => Some(problem.clone()),
            (name, Ok(all)) if text::head(all, room).len() < all.len() => Some(format!(
                "{name} is long for this window, so the prompt has only its start. \
                 --context gives more room."
            )),
            _ => None,
        }
    }
}

/// Every file of the working folder on one line, if there are few. That saves the model a step.
pub fn all_files(workspace: &Workspace) -> Option<String> {
    let mut names = names(workspace, true)?;
    names.retain(|name| !name.ends_with('/'));
    let list = if names.is_empty() {
        "none".into()
    } else {
        names.join(", ")
    };
    (text::tokens(&list) <= MOST_TOKENS).then_some(list)
}

/// The names at the top level, or with `deep` at every level if they are few.
fn names(workspace: &Workspace, deep: bool) -> Option<Vec<String>> {
    let mut walk = Walk::of_root(workspace).ok()?;
    walk.deep = deep;
    let mut names = Vec::new();
    while let Some(entry) = walk.next(&Cancel::default()).ok()? {
        let name = text::escaped(&workspace.name(&entry.path)).replace('\n', "\\n");
        names.push(name + if entry.is_folder { "/" } else { "" });
        if deep && names.len() >= MOST_ENTRIES {
            return None;
        }
    }
    Some(names)
}

/// The branch and the first few changed files.
fn git(root: &Path) -> String {
    match walk::git(root)
        .args(["status", "--short", "--branch"])
        .output()
    {
        Ok(output) if output.status.success() => text::shorten(
            String::from_utf8_lossy(&output.stdout)
                .replacen("##", "branch", 1)
                .trim_end(),
            120,
        ),
        _ => "not a repository".into(),
    }
}

fn instructions(root: &Path, name: &str) -> Option<Result<String, String>> {
    // A link could lead to any file of the user's.
    let path = root
        .join(name)
        .canonicalize()
        .ok()
        .filter(|path| path.starts_with(root) && path.is_file())?;
    let is_other_file = !INSTRUCTIONS.iter().any(|name| path.ends_with(name));
    if is_other_file
        && (holds_secrets(&path)
            || path.starts_with(root.join(".git"))
            || walk::is_ignored(root, &path))
    {
        return Some(Err(format!(
            "{name} is left out of the prompt, because it links to a secret or ignored file."
        )));
    }
    Some(text::read(&path, 1 << 20).map(|all| all.trim().into()))
}
