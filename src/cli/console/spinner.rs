//! The spinner that shows a wait. The terminal has only one, so any code that prints can hide it.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal;

pub const WRITING: &str = "the model is still writing";
/// How long a reply may pause in mid-line before the spinner comes back.
const PAUSE: Duration = Duration::from_secs(3);

enum State {
    Off,
    StartsAt(Instant),
    Running(ProgressBar),
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State::Off);
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn start(message: &str) {
    stop();
    if terminal::is_watched() {
        *state() = running(message);
    }
}

/// Starts on a new line, unless it is stopped soon. Ollama sends nothing while a model writes a
/// tool call.
pub fn start_after_a_pause() {
    static TIMER: Once = Once::new();
    if terminal::is_watched() {
        *state() = State::StartsAt(Instant::now() + PAUSE);
        TIMER.call_once(|| drop(std::thread::spawn(timer)));
    }
}

fn timer() {
    loop {
        std::thread::sleep(PAUSE / 10);
        let mut state = state();
        if matches!(*state, State::StartsAt(time) if time <= Instant::now()) {
            terminal::plain("");
            *state = running(WRITING);
        }
    }
}

/// Returns the message, if the spinner was running.
pub fn stop() -> Option<String> {
    let State::Running(bar) = std::mem::replace(&mut *state(), State::Off) else {
        return None;
    };
    bar.finish_and_clear();
    Some(bar.message())
}

/// Hides the spinner while `print` runs.
pub fn hide_during(print: impl FnOnce()) {
    let message = stop();
    print();
    if let Some(message) = message {
        start(&message);
    }
}

fn running(message: &str) -> State {
    let bar = bar("{spinner} {msg} {elapsed}").with_message(message.to_string());
    bar.enable_steady_tick(Duration::from_millis(120));
    State::Running(bar)
}

pub fn bar(template: &str) -> ProgressBar {
    ProgressBar::new(0)
        .with_style(ProgressStyle::with_template(template).expect("a fixed template"))
}
