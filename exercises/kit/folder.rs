//! A folder that is only pretended. No real file is read or written.

use std::collections::BTreeMap;

/// It takes any path, as a disk would.
#[derive(Debug, Default, PartialEq)]
pub struct Folder(BTreeMap<String, String>);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        Self(
            files
                .iter()
                .map(|(name, text)| (name.to_string(), text.to_string()))
                .collect(),
        )
    }

    /// Each file's name and text, in the order of the names.
    pub fn files(&self) -> Vec<(String, String)> {
        self.0.clone().into_iter().collect()
    }

    pub fn read(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }

    /// Creates a file, or replaces all of its text.
    pub fn write(&mut self, name: &str, text: &str) {
        self.0.insert(name.into(), text.into());
    }
}
