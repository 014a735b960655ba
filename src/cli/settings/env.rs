//! The environment, with `.env` in the current folder behind it.

use std::collections::BTreeMap;
use std::path::Path;

use crate::cli::console::terminal;
use crate::text;

#[derive(Clone, Default)]
pub struct Env {
    file: BTreeMap<String, String>,
}

impl Env {
    pub fn load() -> Result<Self, String> {
        // A Python environment is often a folder of that name.
        let path = Path::new(".env");
        let (file, unread) = if path.is_file() { parse(&text::read(path, 1 << 20)?) } else { Default::default() };
        for (number, name) in unread {
            // The line itself is not shown, since it may hold a key.
            terminal::notice(&format!(
                "Line {number} of .env is ignored. Write it as {name}=value, with any quotes closed."
            ));
        }
        Ok(Self { file })
    }

    pub fn get(&self, name: &str) -> Option<String> {
        own(name).or_else(|| self.in_file(name))
    }

    pub fn in_file(&self, name: &str) -> Option<String> {
        self.file.get(name).filter(|value| !value.is_empty()).cloned()
    }

    pub fn names_in_file(&self) -> Vec<String> {
        self.file.keys().cloned().collect()
    }
}

/// The names of the real environment's variables, sorted.
pub fn own_names() -> Vec<String> {
    let mut names: Vec<String> = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into()).collect();
    names.sort();
    names
}

/// A variable of the real environment. An empty one counts as unset.
pub fn own(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_string()).filter(|value| !value.is_empty())
}

/// The variables in a `.env` file, and the lines about one of ours that could not be read.
///
/// `$NAME` is never expanded. The file may be a stranger's, and could put a key into a URL that way.
fn parse(text: &str) -> (BTreeMap<String, String>, Vec<(usize, String)>) {
    let (mut variables, mut unread) = (BTreeMap::new(), Vec::new());
    for (index, line) in text.lines().enumerate() {
        // People paste lines that were meant for their shell.
        let line = line.trim();
        let commands = ["export ", "export\t", "set ", "SET ", "$env:", "$Env:"];
        let line = commands.iter().find_map(|command| line.strip_prefix(command)).unwrap_or(line).trim_start();
        let (name, rest) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(line.len()));
        if !["THINKLOOP_", "OLLAMA_", "OPENAI_", "ANTHROPIC_"].iter().any(|ours| name.starts_with(ours)) {
            continue;
        }
        match rest.trim_start().strip_prefix('=').and_then(value) {
            Some(value) => drop(variables.insert(name.to_string(), value.to_string())),
            None => unread.push((index + 1, name.to_string())),
        }
    }
    (variables, unread)
}

fn value(text: &str) -> Option<&str> {
    let mut chars = text.trim_start().chars();
    let close = match chars.next() {
        Some(quote @ ('"' | '\'')) => quote,
        Some('“') => '”',
        _ => return text.split(" #").next()?.split("\t#").next().map(str::trim),
    };
    chars.as_str().split_once(close).map(|(inside, _)| inside.trim())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_what_people_write_and_expands_nothing() {
        let (variables, unread) = super::parse(
            "# keys\n\nexport OPENAI_API_KEY = \"a b#c\" # mine\nOLLAMA_MODEL='m'\nOLLAMA_HOST=box:1 # lab\n\
             OTHER: whatever\nTHINKLOOP_BING_URL=http://x/${OPENAI_API_KEY}\nANTHROPIC_API_KEY=\"open\n",
        );
        assert_eq!(variables["OPENAI_API_KEY"], "a b#c");
        assert_eq!((&*variables["OLLAMA_MODEL"], &*variables["OLLAMA_HOST"]), ("m", "box:1"));
        assert_eq!(variables["THINKLOOP_BING_URL"], "http://x/${OPENAI_API_KEY}");
        assert_eq!(unread, [(8, "ANTHROPIC_API_KEY".to_string())]);
    }
}
