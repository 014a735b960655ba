//! Taking turns, for a site that wants one request at a time.

use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::failure::Failure;
use crate::Cancel;
use crate::types::cancel::POLL;

/// First come, first served. Unlike a lock, it can be left at a deadline or on Ctrl-C.
#[derive(Default)]
pub struct Queue {
    tickets: Mutex<Vec<Weak<()>>>,
    paused_until: Mutex<Option<Instant>>,
}

/// A place in the queue. Dropping it lets the next one in.
pub type Ticket = Arc<()>;

impl Queue {
    /// Notes that the site wants no request for this long.
    pub fn pause_for(&self, time: Duration) {
        *self
            .paused_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = Some(Instant::now() + time);
    }

    /// What is left of that pause.
    pub fn pause(&self) -> Duration {
        let until = self
            .paused_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        until.map_or(Duration::ZERO, |until| {
            until.saturating_duration_since(Instant::now())
        })
    }

    /// Waits until all who came earlier have dropped their tickets.
    pub fn wait(&self, deadline: Instant, cancel: &Cancel) -> Result<Ticket, Failure> {
        let (ticket, is_held) = (Ticket::default(), |ticket: &Weak<()>| {
            ticket.strong_count() > 0
        });
        let mut queue = self.tickets.lock().unwrap_or_else(PoisonError::into_inner);
        queue.retain(is_held);
        let ahead = queue.clone();
        queue.push(Arc::downgrade(&ticket));
        drop(queue);
        loop {
            if cancel.is_cancelled() {
                return Err(Failure::Cancelled);
            } else if Instant::now() >= deadline {
                return Err(Failure::Silent);
            } else if !ahead.iter().any(is_held) {
                return Ok(ticket);
            }
            cancel.sleep(POLL);
        }
    }
}
