//! Finds a comment such as `# ... rest unchanged ...` that takes the place of real lines.
//! Only its shape and the removed lines count, so the comment may be in any language.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use similar::ChangeTag;

use super::diff::{compare, similarity};
use crate::text;

const ELLIPSIS: &str = r"(\.\.\.|\. \. \.|…|⋯|。。。|・・・)";
/// What starts a comment that has a line to itself.
const COMMENT: &str = r#"(#|//|/\*|\*\s|--|;|%|<!--|<[#%]|\{\s*/\*|\{+[-#!]|\{\s|\(\*|@\*|!\s|::|['"]\s|"""|'''|(?i:@?rem)\s)"#;

/// The first new placeholder in `new`, and the number of lines of `old` that are removed there.
pub fn find(old: &str, new: &str) -> Option<(String, usize)> {
    if !new.lines().any(is_placeholder) {
        return None;
    }
    let old = without_spacing(old);
    let new = without_spacing(new);
    let diff = compare(&old, &new);
    for group in diff.grouped_ops(2) {
        let lines = |tag| -> Vec<&str> {
            let changes = group.iter().flat_map(|op| diff.iter_changes(op));
            changes
                .filter(|change| change.tag() == tag)
                .map(|change| change.value().trim_end())
                .collect()
        };
        let mut added = lines(ChangeTag::Insert);
        let mut removed = lines(ChangeTag::Delete);
        let Some(placeholder) = added.iter().copied().find(|line| is_placeholder(line)) else {
            continue;
        };
        added.retain(|line| !is_comment(line));
        removed.retain(|line| !is_comment(line));

        // A line that was moved or slightly changed is not lost.
        let kept: HashSet<_> = new.lines().collect();
        let was_edited = |line: &str| {
            added
                .iter()
                .take(200)
                .any(|other| similarity(line, other) >= 50)
        };
        let gone: Vec<_> = removed
            .iter()
            .filter(|line| !kept.contains(**line))
            .collect();
        let lost = gone
            .iter()
            .take(200)
            .filter(|line| !was_edited(line))
            .count();
        if !gone.is_empty() && removed.len() > added.len() || lost >= 2 {
            return Some((placeholder.into(), removed.len()));
        }
    }
    None
}

/// Blank lines and indentation would make the diff match lines that are not related.
fn without_spacing(text: &str) -> String {
    let text = text::lf(text);
    text.lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .map(|line| format!("{line}\n"))
        .collect()
}

fn is_comment(line: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(&format!(
            r"^\s*({COMMENT}|[\[(<]?{ELLIPSIS}(.*{ELLIPSIS})?[\])>]?\s*$)"
        ))
    });
    PATTERN.is_match(line)
}

fn is_placeholder(line: &str) -> bool {
    static ANYWHERE: LazyLock<Regex> = LazyLock::new(|| text::pattern(ELLIPSIS));
    // After code, as in `fn f() { /* ... */ }`. A quote means that it may be inside a string.
    static AFTER_CODE: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(&format!(
            r#"[\s{{(>;](#|//|/\*|--\s|<!--)[^"']*{ELLIPSIS}[^"']*$"#
        ))
    });
    ANYWHERE.is_match(line) && (is_comment(line) || AFTER_CODE.is_match(line))
}
