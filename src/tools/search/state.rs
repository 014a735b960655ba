//! What Search and ReadWeb share, so that ReadWeb can open what Search has found.

use std::sync::Arc;

use super::Web;
use super::handles::Handles;
use crate::Guard;

#[derive(Clone)]
pub struct SearchState {
    pub web: Arc<dyn Web>,
    pub handles: Arc<Handles>,
    /// Whether the `handles` guard is on.
    pub numbers: bool,
    /// Whether the `passages` guard is on.
    pub passages: bool,
}

impl SearchState {
    pub fn new(web: Arc<dyn Web>) -> Self {
        Self {
            web,
            handles: Arc::default(),
            numbers: true,
            passages: true,
        }
    }

    /// The same state with `guard` off, if it is a guard of these tools.
    pub fn without(&self, guard: Guard) -> Option<Self> {
        let mut state = self.clone();
        match guard {
            Guard::Handles => state.numbers = false,
            Guard::Passages => state.passages = false,
            _ => return None,
        }
        Some(state)
    }
}
