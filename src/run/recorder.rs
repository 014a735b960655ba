//! Run files for a program of your own.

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
/// // Another day, another agent goes on with the conversation, and with the file.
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
    /// Starts a run file with what `agent` has said so far. It replaces an older run file, and no other kind.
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
            "scripted"
        } else {
            "library"
        };

        let header = Header::new(provider, model, settings);
        let mut recorder = Self::with_header(path.as_ref(), &header).map_err(io::Error::other)?;
        agent
            .conversation()
            .retell()
            .iter()
            .for_each(|event| recorder.record(event));
        Ok(recorder)
    }

    pub(crate) fn with_header(path: &Path, header: &Header) -> Result<Self, String> {
        let mut file = Writer::create(path)?;
        file.write(&line(header))?;
        Ok(Self {
            file,
            started: Instant::now(),
            written: Ok(()),
        })
    }

    /// Gives `agent` the conversation in a run file, and goes on writing there.
    pub fn resume(path: impl AsRef<Path>, agent: &mut Agent) -> io::Result<Self> {
        let path = path.as_ref();
        let run = super::open(path).map_err(io::Error::other)?;
        let mut file = Writer::open(path).map_err(io::Error::other)?;
        let bytes = file.read().map_err(io::Error::other)?;
        // New lines cannot follow half a line, or text that an editor has saved in its own way.
        if !bytes.starts_with(b"{\"") || !bytes.ends_with(b"\n") {
            let mut clean =
                tempfile::NamedTempFile::new_in(path.canonicalize()?.with_file_name(""))?;
            let text = line(&run.header) + &run.entries.iter().map(line).collect::<String>();
            io::Write::write_all(&mut clean, text.as_bytes())?;
            drop(file);
            clean.persist(path)?;
            file = Writer::open(path).map_err(io::Error::other)?;
        }
        let mut recorder = Self {
            file,
            started: Instant::now(),
            written: Ok(()),
        };
        agent.resume(run.history(), &mut |event| recorder.record(event));
        Ok(recorder)
    }

    /// Adds an event. If that fails, [`finish`](Self::finish) says why.
    pub fn record(&mut self, event: &Event) {
        if self.written.is_ok() {
            self.written = self.file.write(&line(&Entry {
                event,
                ms: self.started.elapsed().as_millis() as u64,
            }));
        }
    }

    /// Closes the file, and says whether every event is in it.
    pub fn finish(self) -> io::Result<()> {
        self.written.map_err(io::Error::other)
    }
}
