//! `thinkloop code`: the working folder, and the tools that work in it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::cli::Failure;
use crate::cli::console::permission::Asker;
use crate::cli::settings::Settings;
use crate::coding::Workspace;
use crate::tool::Tool;
use crate::tools::{environment, search};
use crate::{coding, text};

/// The library's coding tools, with those that the flags add or pick.
pub fn tools(
    workspace: &Arc<Workspace>,
    settings: &Settings,
) -> Result<Vec<Arc<dyn Tool>>, Failure> {
    let mut tools = coding::tools(workspace);
    if settings.flags.web || !settings.flags.docs.is_empty() {
        tools.extend(search::tools(settings.web()?));
    }
    super::tools::picked(settings, tools)
}

pub fn workspace_in(folder: &Path, settings: &Settings, asker: Asker) -> Result<Workspace, String> {
    let workspace = Workspace::new(folder, Arc::new(asker));
    let workspace = workspace.map_err(|error| {
        format!("Cannot work in this folder: {error}. Go to your project first.")
    })?;
    Ok(workspace
        .hide(hidden_variables(settings))
        .keep(settings.secrets()))
}

/// The variables that commands and MCP servers do not get: the secrets that `--pass-env` does not
/// name.
pub fn hidden_variables(settings: &Settings) -> Vec<OsString> {
    let keys = settings.secrets();
    let mut names = environment::secret_names();
    for (name, value) in std::env::vars_os() {
        let value = value.to_string_lossy();
        if text::redact(&value, &keys) != value {
            names.push(name);
        }
    }
    let passed = &settings.flags.pass_env;
    names.retain(|name| !passed.iter().any(|passed| name == passed.as_str()));
    names
}
