//! `thinkloop code`: the working folder, and the tools that work in it.

use std::path::Path;
use std::sync::Arc;

use super::offer;
use crate::cli::Failure;
use crate::cli::console::permission::Asker;
use crate::cli::settings::Settings;
use crate::tools::code::Workspace;
use crate::tools::{Tool, web};
use crate::{coding, text};

/// The library's coding tools, with those that the flags add or pick.
pub fn tools(workspace: &Arc<Workspace>, settings: &Settings) -> Result<Vec<Arc<dyn Tool>>, Failure> {
    let mut tools = coding::tools(workspace);
    if settings.flags.web || !settings.flags.docs.is_empty() {
        tools.extend(web::tools(settings.web()?));
    }
    offer::tools(settings, tools)
}

/// The current folder, for a user who calls the tools by hand.
pub fn workspace(settings: &Settings, asker: Asker) -> Result<Arc<Workspace>, String> {
    let mut workspace = workspace_in(Path::new("."), settings, asker)?;
    workspace.by_hand = true;
    Ok(Arc::new(workspace))
}

pub fn workspace_in(folder: &Path, settings: &Settings, asker: Asker) -> Result<Workspace, String> {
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
