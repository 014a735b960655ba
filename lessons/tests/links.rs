//! Every link in the repository's Markdown leads somewhere. Links to the web are not fetched.

use std::path::Path;

use regex::Regex;

use crate::{read, root};

fn without_code_blocks(page: &str) -> String {
    Regex::new(r"(?ms)^ *```.*?^ *```")
        .unwrap()
        .replace_all(page, "")
        .into()
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let heading = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        heading
            .chars()
            .filter(|&c| c.is_alphanumeric() || c == '-' || c == '_')
            .collect()
    };
    without_code_blocks(page)
        .lines()
        .filter(|line| line.starts_with('#'))
        .map(anchor)
        .collect()
}

fn fault(page: &Path, link: &str) -> Option<&'static str> {
    if link.contains("://") || link.starts_with("mailto:") {
        let pinned = Regex::new("/blob/[0-9a-f]{40}/").unwrap().is_match(link);
        return (link.contains("#L") && !pinned).then_some("lines move, so link to a fixed commit");
    }
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() {
        page.into()
    } else {
        page.parent().unwrap().join(file)
    };
    if !target.exists() {
        return Some("no such file");
    }
    let found = anchor.is_empty()
        || file.ends_with(".md") | file.is_empty()
            && anchors(&read(&target)).contains(&anchor.into());
    (!found).then_some("no such heading")
}

fn faults(page: &Path, text: &str) -> Vec<String> {
    let text = without_code_blocks(text);
    let text = Regex::new("`[^`\n]*`").unwrap().replace_all(&text, "");
    let link = Regex::new(r#"\]\(([^)\s]+)[^)]*\)|(?m)^\[[^\]^]+\]: (\S+)|(?:src|href)="([^"]+)""#)
        .unwrap();
    let links = link
        .captures_iter(&text)
        .filter_map(|found| found.iter().skip(1).flatten().next());
    links
        .filter_map(|link| {
            Some(format!(
                "{}: {}",
                link.as_str(),
                fault(page, link.as_str())?
            ))
        })
        .collect()
}

#[test]
fn every_link_leads_somewhere() {
    let walk = ignore::WalkBuilder::new(root()).require_git(false).build();
    let pages: Vec<_> = walk
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|e| e == "md"))
        .collect();
    assert!(pages.len() >= 28, "the walk missed the lessons");
    let mut broken = String::new();
    for page in pages.iter().map(|entry| entry.path()) {
        for fault in faults(page, &read(page)) {
            broken += &format!(
                "{}: {fault}\n",
                page.strip_prefix(root()).unwrap().display()
            );
        }
    }
    assert!(broken.is_empty(), "\n{broken}");
}

#[test]
fn the_check_notices_broken_links() {
    let text = "[a](../Cargo.toml) [b](gone.md) [c](README.md#the-path) [d](README.md#gone) `[e](code)`\n\
                [f](https://example.com/blob/main/a.ts#L1)";
    let expected = [
        "gone.md: no such file",
        "README.md#gone: no such heading",
        "https://example.com/blob/main/a.ts#L1: lines move, so link to a fixed commit",
    ];
    assert_eq!(faults(&root().join("lessons/README.md"), text), expected);
}
