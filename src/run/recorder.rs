//! Lets a program that uses the library write run files, through `write`.

use std::io;
use std::path::Path;
use std::time::Instant;

use super::{Entry, Header, Settings, UsedProfile, Writer, line};
use crate::profile::Job;
use crate::{Agent, Event};

/// Writes an agent's events as a run file, which `thinkloop view` and `thinkloop replay` open.
///
/// ```
/// use thinkloop::{Agent, model::Scripted, run::Recorder};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("run.jsonl");
///
/// let mut agent = Agent::new(Scripted::new(["Action: Finish[Hello, Ada.]"]));
/// let mut recorder = Recorder::create(&path, &agent)?;
/// agent.ask("I am Ada.", |event| recorder.record(event))?;
/// recorder.finish()?;
///
/// // Later, another agent continues the conversation and the file.
/// let mut agent = Agent::new(Scripted::new(["Action: Finish[You are Ada.]"]));
/// let mut recorder = Recorder::resume(&path, &mut agent)?;
/// agent.ask("Who am I?", |event| recorder.record(event))?;
/// recorder.finish()?;
/// assert_eq!(agent.history()[0].content, "I am Ada.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder {
    file: Writer,
    started: Instant,
    /// The first write that failed. Nothing is written after it.
    written: Result<(), String>,
}

impl Recorder {
    /// Starts a run file with the conversation that `agent` has had so far. It replaces an older
    /// run file, but no other file.
    pub fn create(path: impl AsRef<Path>, agent: &Agent) -> io::Result<Self> {
        let (model, max_steps, setup) = agent.settings();
        let settings = Settings {
            mode: setup.mode(),
            max_steps,
            without: setup.off.iter().map(ToString::to_string).collect(),
            profile: Some(UsedProfile::new(&setup.profile, "from the program", true)),
            coding: setup.job == Job::Code,
            context: Some(agent.window()),
            ..Settings::default()
        };
        let provider = if model == "scripted" {
            model
        } else {
            "library"
        };
        let mut file = Writer::create(path.as_ref()).map_err(io::Error::other)?;
        file.write(&line(&Header::new(provider, model, settings)))
            .map_err(io::Error::other)?;
        let mut recorder = Self::new(file);
        for event in agent.conversation().retell() {
            recorder.record(&event);
        }
        Ok(recorder)
    }

    pub(crate) fn new(file: Writer) -> Self {
        Self {
            file,
            started: Instant::now(),
            written: Ok(()),
        }
    }

    /// Gives `agent` the conversation in a run file, and continues to write that file.
    pub fn resume(path: impl AsRef<Path>, agent: &mut Agent) -> io::Result<Self> {
        let path = path.as_ref();
        let path = path.canonicalize().map_err(|error| {
            io::Error::other(format!(
                "Cannot read {}: {error}. Check the path.",
                path.display()
            ))
        })?;
        let (run, file) = Writer::resume(&path).map_err(io::Error::other)?;
        let rewrite = || {
            super::replace(&path, super::to_text(&run.header, &run.entries).as_bytes())?;
            Writer::open(&path)
        };
        let mut recorder = Self::new(file.map_or_else(rewrite, Ok).map_err(io::Error::other)?);
        agent.resume(run.history(), &mut |event| recorder.record(event));
        Ok(recorder)
    }

    /// Adds an event. If that fails, [`finish`](Self::finish) returns the error.
    pub fn record(&mut self, event: &Event) {
        let ms = self.started.elapsed().as_millis() as u64;
        if self.written.is_ok() {
            self.written = self.file.write(&line(&Entry { event, ms }));
        }
    }

    /// Closes the file. Fails if an event could not be written.
    pub fn finish(self) -> io::Result<()> {
        self.written.map_err(io::Error::other)
    }
}
