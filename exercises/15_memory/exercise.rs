//! Keep notes, and list skills. `cargo learn 15` shows the task and checks this file.

use kit::Folder;

/// Adds a line to the note `name`, which the model chose.
///
/// `notes.read(name)` returns a file's text, if there is one.
/// `notes.write(name, &text)` replaces all of it.
pub fn write_note(notes: &mut Folder, name: &str, line: &str) -> Result<(), String> {
    todo!()
}

/// The lines, of all notes, that hold any of the words.
///
/// `notes.files()` returns each file's name and text.
pub fn search_notes(notes: &Folder, words: &str) -> Vec<String> {
    todo!()
}

/// What the prompt says of the skills.
pub fn list_skills(skills: &Folder) -> String {
    todo!()
}
