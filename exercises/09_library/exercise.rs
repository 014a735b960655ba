//! Write a tool, and measure a change. `cargo learn 09` shows the task and checks this file.

pub const SHELVES: [(&str, &str); 3] = [("lamp", "K4"), ("kettle", "B7"), ("glass", "D2")];

/// The function of the tool `Find`, as `tools::from_fn` would call it.
/// A model reads both `Ok` and `Err`.
pub fn find(item: &str) -> Result<String, String> {
    todo!()
}

/// Takes a question, and may answer it: `agent("Where is the lamp?")`.
pub type Agent = fn(&str) -> Option<String>;

/// How many tasks a change turned from wrong to right, and from right to wrong.
#[derive(Debug, Default, PartialEq)]
pub struct Change {
    pub fixed: usize,
    pub broken: usize,
}

/// Gives both agents the same tasks. A task is a question, and the shelf that a right answer names.
pub fn measure(tasks: &[(&str, &str)], before: Agent, after: Agent) -> Change {
    todo!()
}
