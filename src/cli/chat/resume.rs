//! What a continued conversation or a fork keeps: `--offline`, its window, its profile, its folders,
//! and whether it is private.
//!
//! A run file may have come from anybody. Its folders are opened only if it is in the user's own
//! store.

use std::path::PathBuf;

use crate::cli::settings::{Chosen, Settings, value};
use crate::run::{self, Run, UsedProfile};
use crate::{Event, Profile, Spec, tool, tools};

/// The name of a note that marks a conversation as private, where no other event shows that.
pub const PRIVATE_NOTE: &str = "privacy";

impl Settings {
    /// Takes the `saved` settings of a conversation, wherever no flag is given.
    pub fn resume(&mut self, saved: &run::Settings) -> Result<(), String> {
        self.keep_given_profile(saved)?;
        if saved.context_given {
            self.keep_window(saved);
        }
        if !saved.docs.is_empty() && self.home()?.is_relative() {
            // A store at a relative path may have come with a project.
            self.require_folders(saved)?;
        } else if !self.has_flag("docs") {
            self.flags.docs = saved.docs.iter().map(PathBuf::from).collect();
            self.flags.web |= saved.web && !saved.docs.is_empty();
            self.web_is_approved = self.flags.web;
            if let Some(gone) = self.flags.docs.iter().find(|folder| !folder.exists()) {
                return Err(format!(
                    "The conversation's folder {} is gone. Give its new place with --docs.",
                    gone.display()
                ));
            }
        }
        self.flags.offline |= saved.offline;
        Ok(())
    }

    pub fn keep_given_profile(&mut self, saved: &run::Settings) -> Result<(), String> {
        match &saved.profile {
            Some(used) if used.given => self.keep_profile(used, "from the conversation"),
            _ => Ok(()),
        }
    }

    pub fn keep_profile(&mut self, used: &UsedProfile, reason: &str) -> Result<(), String> {
        if self.has_flag("profile") {
            return Ok(());
        }
        let name = &used.name;
        let profile = match &used.text {
            Some(text) => Profile::parse(name, text).map_err(|error| error.to_string()),
            None => Profile::built_in(name).ok_or(format!("there is no profile `{name}`.")),
        };
        self.profiles = vec![Chosen {
            profile: profile.map_err(|problem| {
                format!("The run's profile cannot be used: {problem} Choose one with --profile.")
            })?,
            reason: reason.into(),
            given: used.given,
        }];
        Ok(())
    }

    pub fn keep_window(&mut self, saved: &run::Settings) {
        if let Ok(tokens) = value::window(&saved.context.unwrap_or(0).to_string())
            && !self.has_flag("context")
        {
            self.flags.context = Some(tokens);
        }
    }

    /// A run that searched folders needs a flag to say what it searches now.
    pub fn require_folders(&self, saved: &run::Settings) -> Result<(), String> {
        let flags = &self.flags;
        if saved.docs.is_empty() || !flags.docs.is_empty() || flags.offline || flags.web {
            return Ok(());
        }
        Err(format!(
            "This run read {}, but its file may be somebody else's, and so cannot add a folder. Give the folder with \
             --docs, or continue without it with --offline or --web.",
            saved.docs.join(" and ")
        ))
    }
}

/// Copies into `saved` the settings that the next `-c` must keep. Returns whether any changed.
pub fn update(saved: &mut run::Settings, now: run::Settings) -> bool {
    let before = saved.clone();
    if now.context_given || saved.context_given {
        saved.context = now.context;
        saved.context_given = now.context_given;
    }
    if !now.docs.is_empty() || !saved.docs.is_empty() {
        saved.docs = now.docs;
        saved.web = now.web;
    }
    // The reason for a profile may differ while the profile is the same.
    let given = |used: &Option<UsedProfile>| {
        let used = used.clone()?;
        used.given.then_some((used.name, used.text))
    };
    if given(&now.profile).is_some() && given(&now.profile) != given(&saved.profile) {
        saved.profile = now.profile;
    }
    saved.offline = now.offline;
    *saved != before
}

/// Whether the model had seen private text by the end of the step that holds entry number
/// `position`. Compaction changes the history, but the events still show where each text came from.
pub fn is_private_at(run: &Run, position: usize) -> bool {
    let bundled: Vec<Spec> = tools::standard().iter().map(|tool| tool.spec()).collect();
    let is_before_the_end = |(at, event): &(usize, &Event)| {
        *at < position || !matches!(event, Event::Step { .. } | Event::End { .. })
    };
    let mut events = run.events().enumerate().take_while(is_before_the_end);
    // The coding agent's prompt describes the user's project.
    run.header.settings.coding || events.any(|(_, event)| adds_private_text(event, &bundled))
}

fn adds_private_text(event: &Event, bundled: &[Spec]) -> bool {
    match event {
        Event::Note { by, .. } => by == "attachment" || by == PRIVATE_NOTE,
        Event::Observation {
            tool,
            text,
            failed,
            sources,
            ..
        } => {
            if bundled.iter().any(|spec| spec.name() == tool) {
                // A document's source is a path.
                let is_web = |url: &str| url.starts_with("http://") || url.starts_with("https://");
                !sources.iter().all(|source| is_web(&source.url))
            } else {
                // Any other tool is the user's own, unless the model invented its name.
                !(*failed && text.ends_with(&tool::unknown(tool, bundled)))
            }
        }
        Event::Sub { event } => adds_private_text(event, bundled),
        _ => false,
    }
}
