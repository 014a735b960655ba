//! The spinner that shows a wait. Its clones are one spinner, so whoever prints can take it away first.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal;

#[derive(Clone, Default)]
pub struct Spinner(Arc<Mutex<Option<ProgressBar>>>);

impl Spinner {
    pub fn start(&self, message: impl Into<String>) {
        self.stop();
        if terminal::watched() {
            let style = ProgressStyle::with_template("{spinner} {msg} {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner());
            let bar = ProgressBar::new_spinner().with_style(style).with_message(message.into());
            bar.enable_steady_tick(Duration::from_millis(120));
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(bar);
        }
    }

    /// Gives its message, if it was turning.
    pub fn stop(&self) -> Option<String> {
        let bar = self.0.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        bar.finish_and_clear();
        Some(bar.message())
    }

    /// Takes it away while `print` runs.
    pub fn aside(&self, print: impl FnOnce()) {
        let message = self.stop();
        print();
        message.into_iter().for_each(|message| self.start(message));
    }
}
