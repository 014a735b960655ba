//! Write the edit tool: one solution.

pub const NO_FILE: &str = "There is no such file. To create it, leave `old` empty.";
pub const EXISTS: &str = "The file already exists. Read it, and give the text to replace.";
pub const NOT_FOUND: &str = "`old` is not in the file. Read the file, and copy the text exactly.";
pub const AMBIGUOUS: &str = "`old` occurs more than once. Include the lines around it.";

/// The file's new text, or else one of the four refusals above.
/// `file` is its text now, or `None` if there is no such file.
pub fn edit(file: Option<&str>, old: &str, new: &str) -> Result<String, &'static str> {
    let Some(text) = file else {
        return if old.is_empty() {
            Ok(new.to_string())
        } else {
            Err(NO_FILE)
        };
    };
    if old.is_empty() {
        return Err(EXISTS);
    }
    let first = text.find(old).ok_or(NOT_FOUND)?;
    // Counting with `matches` would miss two places that overlap.
    if text.rfind(old) != Some(first) {
        return Err(AMBIGUOUS);
    }
    Ok(text.replacen(old, new, 1))
}
