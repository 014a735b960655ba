//! The settings that a continued conversation keeps: `--offline`, its window, its profile and its
//! folders.
//!
//! A run file may have come from anybody. Its folders are opened only if it is in the user's own
//! store.

use std::path::PathBuf;

use crate::cli::settings::args::{self, Flags};
use crate::cli::settings::{Chosen, Settings};
use crate::run;

/// `current`, with the `saved` settings of a conversation wherever no flag is given.
pub fn settings(current: &Settings, saved: &run::Settings) -> Result<Settings, String> {
    let mut settings = current.clone();
    keep_profile(&mut settings, saved)?;
    settings.flags.offline |= saved.offline;
    if saved.context_given {
        keep_window(&mut settings, saved);
    }
    if current.has_flag("docs") {
        return Ok(settings);
    }
    // A store at a relative path may have come with a project.
    if !saved.docs.is_empty() && current.home()?.is_relative() {
        require_folders(saved, &current.flags)?;
        return Ok(settings);
    }
    settings.flags.docs = saved.docs.iter().map(PathBuf::from).collect();
    if saved.web && !saved.docs.is_empty() {
        settings.flags.web = true;
        settings.web_is_approved = true;
    }
    if let Some(gone) = settings.flags.docs.iter().find(|folder| !folder.exists()) {
        return Err(format!(
            "The conversation's folder {} is gone. Give its new place with --docs.",
            gone.display()
        ));
    }
    Ok(settings)
}

pub fn keep_profile(settings: &mut Settings, saved: &run::Settings) -> Result<(), String> {
    if let Some(used) = &saved.profile
        && used.given
        && !settings.has_flag("profile")
    {
        settings.profiles = vec![Chosen::from_run(used, "from the conversation")?];
    }
    Ok(())
}

pub fn keep_window(settings: &mut Settings, saved: &run::Settings) {
    if let Some(tokens) = saved.context
        && !settings.has_flag("context")
    {
        settings.flags.context = args::window(&tokens.to_string())
            .ok()
            .or(settings.flags.context);
    }
}

/// A run that searched folders needs a flag to say what it searches now.
pub fn require_folders(saved: &run::Settings, flags: &Flags) -> Result<(), String> {
    if saved.docs.is_empty() || !flags.docs.is_empty() || flags.offline || flags.web {
        return Ok(());
    }
    Err(format!(
        "This run read {}, but its file may be somebody else's, and so cannot add a folder. Give the folder with \
         --docs, or continue without it with --offline or --web.",
        saved.docs.join(" and ")
    ))
}
