//! Write a tool for a model, and measure a change: one solution.

pub const SHELVES: [(&str, &str); 3] = [("lamp", "K4"), ("kettle", "B7"), ("glass", "D2")];

/// The function of the tool `Find`, as `tools::from_fn` would call it.
/// A model reads both `Ok` and `Err`.
pub fn find(item: &str) -> Result<String, String> {
    let item = item.trim().to_lowercase();
    for (name, shelf) in SHELVES {
        if item == name || item == format!("{name}s") || item == format!("{name}es") {
            return Ok(format!("Shelf {shelf}"));
        }
    }
    let names = SHELVES.map(|(name, _)| name).join(", ");
    Err(format!("There is no {item}. The items are: {names}."))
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
    let mut change = Change::default();
    for (question, shelf) in tasks {
        let names_it = |answer: String| {
            answer
                .split(|c: char| !c.is_alphanumeric())
                .any(|word| word == *shelf)
        };
        match (
            before(question).is_some_and(names_it),
            after(question).is_some_and(names_it),
        ) {
            (false, true) => change.fixed += 1,
            (true, false) => change.broken += 1,
            _ => {}
        }
    }
    change
}
