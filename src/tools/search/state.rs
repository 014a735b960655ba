//! What Search and ReadWeb share, so that one can read what the other has found.

use std::sync::Arc;

use super::Web;
use super::handles::Handles;
use crate::Guard;

#[derive(Clone)]
pub struct SearchState {
    pub web: Arc<dyn Web>,
    /// `None` with that guard off.
    pub handles: Option<Arc<Handles>>,
    pub passages: bool,
}

impl SearchState {
    pub fn new(web: Arc<dyn Web>) -> Self {
        Self {
            web,
            handles: Some(Arc::default()),
            passages: true,
        }
    }

    /// The same state with `guard` off, if it is one of the two that matter here.
    pub fn without(&self, guard: Guard) -> Option<Self> {
        match guard {
            Guard::Handles => Some(Self {
                handles: None,
                ..self.clone()
            }),
            Guard::Passages => Some(Self {
                passages: false,
                ..self.clone()
            }),
            _ => None,
        }
    }
}
