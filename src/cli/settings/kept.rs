//! What a conversation keeps of its settings when it goes on: `--offline`, its window, its profile and its folders.
//!
//! A run file may have come from anybody. Its folders are opened only if it is in the user's own
//! store, and it holds no servers at all.

use std::path::PathBuf;

use super::Settings;
use super::args::{self, Flags};
use super::choice::Source;
use super::env;
use super::profile::Chosen;
use crate::run;

impl Settings {
    /// These settings, for going on with a conversation that was `held` with others. A flag beats those.
    pub fn continuing(&self, held: &run::Settings) -> Result<Self, String> {
        let mut settings = self.clone();
        settings.keep_profile(held)?;
        let flags = &mut settings.flags;
        flags.offline |= held.offline;
        if held.context_given && self.choices.source("context") != Source::Flag {
            flags.context = held.context.and_then(|tokens| args::window(&tokens.to_string()).ok()).or(flags.context);
        }
        if self.choices.source("docs") == Source::Flag {
            return Ok(settings);
        }
        if !held.docs.is_empty() && !self.has_own_store() {
            return require_folders(held, &self.flags).map(|()| settings);
        }
        flags.docs = held.docs.iter().map(PathBuf::from).collect();
        flags.web |= held.web && !held.docs.is_empty();
        match flags.docs.iter().find(|folder| !folder.exists()) {
            Some(gone) => {
                Err(format!("The conversation's folder {} is gone. Give its new place with --docs.", gone.display()))
            }
            None => Ok(settings),
        }
    }

    /// Takes the profile that the user had chosen for a conversation, unless a flag chooses another now.
    pub fn keep_profile(&mut self, held: &run::Settings) -> Result<(), String> {
        if let Some(used) = &held.profile
            && used.given
            && self.choices.source("profile") != Source::Flag
        {
            self.profiles = vec![Chosen::from_run(used, "from the conversation")?];
        }
        Ok(())
    }

    /// A store that `.env` names, or that moves with the current folder, may have come with a project.
    fn has_own_store(&self) -> bool {
        let from_dot_env = env::own("THINKLOOP_HOME").is_none() && self.env.in_file("THINKLOOP_HOME").is_some();
        !from_dot_env && self.home().is_ok_and(|home| home.is_absolute())
    }
}

/// Refuses to take a run that read folders to the web unasked. Its history holds what they said.
pub fn require_folders(held: &run::Settings, flags: &Flags) -> Result<(), String> {
    if held.docs.is_empty() || !flags.docs.is_empty() || flags.offline || flags.web {
        return Ok(());
    }
    Err(format!(
        "This run read {}, but its file may be somebody else's, and so cannot add a folder. Give the folder with \
         --docs, or go on without it with --offline or --web.",
        held.docs.join(" and ")
    ))
}
