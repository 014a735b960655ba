//! The spinner that shows a wait. Clones share it, so any code that prints can hide it first.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal;

/// How long a reply may pause in mid-line before the spinner comes back.
const PAUSE: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub struct Spinner(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    /// When to start, unless it is stopped first.
    due: Option<Instant>,
    /// Whether a thread is waiting for that.
    has_timer: bool,
}

impl Spinner {
    pub fn start(&self, message: impl Into<String>) {
        self.stop();
        self.state().bar = terminal::watched().then(|| new_bar(message.into()));
    }

    /// Starts on a new line if nothing stops it soon. Ollama says nothing while a model writes a
    /// tool call.
    pub fn start_after_a_pause(&self, message: &'static str) {
        let mut state = self.state();
        state.due = terminal::watched().then(|| Instant::now() + PAUSE);
        if state.due.is_some() && !std::mem::replace(&mut state.has_timer, true) {
            let spinner = self.clone();
            std::thread::spawn(move || spinner.wait_until_due(message));
        }
    }

    fn wait_until_due(&self, message: &str) {
        loop {
            std::thread::sleep(PAUSE / 10);
            let mut state = self.state();
            if state.due.take_if(|due| *due <= Instant::now()).is_some() {
                terminal::show(terminal::PLAIN, "\n");
                state.bar = Some(new_bar(message.into()));
            }
            if state.due.is_none() {
                state.has_timer = false;
                return;
            }
        }
    }

    /// Returns the message, if it was running.
    pub fn stop(&self) -> Option<String> {
        let mut state = self.state();
        state.due = None;
        let bar = state.bar.take()?;
        bar.finish_and_clear();
        Some(bar.message())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hides the spinner while `print` runs.
    pub fn hide_during(&self, print: impl FnOnce()) {
        let message = self.stop();
        print();
        if let Some(message) = message {
            self.start(message);
        }
    }
}

fn new_bar(message: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg} {elapsed}")
        .unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = ProgressBar::new_spinner()
        .with_style(style)
        .with_message(message);
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
