//! Keep notes, and list skills: one solution.

use kit::Folder;

/// Adds a line to the note `name`, which the model chose.
///
/// `notes.read(name)` returns a file's text, if there is one.
/// `notes.write(name, &text)` replaces all of it.
pub fn write_note(notes: &mut Folder, name: &str, line: &str) -> Result<(), String> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '-') {
        return Err(format!(
            "{name:?} is not a name. Use only letters, digits and -."
        ));
    }
    let old = notes.read(name).unwrap_or_default();
    notes.write(name, &format!("{old}{line}\n"));
    Ok(())
}

/// The lines, of all notes, that hold any of the words.
///
/// `notes.files()` returns each file's name and text.
pub fn search_notes(notes: &Folder, words: &str) -> Vec<String> {
    let words = words.to_lowercase();
    let mut hits = Vec::new();
    for (_, text) in notes.files() {
        for line in text.lines() {
            if words
                .split_whitespace()
                .any(|word| line.to_lowercase().contains(word))
            {
                hits.push(line.to_string());
            }
        }
    }
    hits
}

/// What the prompt says of the skills.
pub fn list_skills(skills: &Folder) -> String {
    let mut list = String::new();
    for (_, text) in skills.files() {
        let field = |key| text.lines().find_map(|line| line.strip_prefix(key));
        let name = field("name: ").unwrap_or_default();
        let description = field("description: ").unwrap_or_default();
        list += &format!("- {name}: {description}\n");
    }
    list
}
