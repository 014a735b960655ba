//! Shows an article that a style hides until a script runs, as on WeChat. We run no scripts.
//!
//! Pages also hide menus, dialogs and text meant only for robots. So a hidden block is shown only
//! where the page would be missing its article without it.

use dom_query::{Document, Matcher, NodeRef};

use crate::text;

const HIDDEN: &str = "[hidden], [aria-hidden=true], [style*='display:none' i], [style*='display: none' i], \
    [style*='visibility:hidden' i], [style*='visibility: hidden' i]";
/// In an id, a class or a role, these name something that opens over the page.
const OVERLAYS: [&str; 7] = [
    "dialog", "modal", "popup", "cookie", "consent", "menu", "privacy",
];
/// What calls itself the page's main part.
const MAIN: &str = "article, main, [role=main], :has(h1, article, main), [id*=content i], \
    [id*=article i], [class*=content i], [class*=article i]";
/// Less than this is a label or a notice.
const MIN_TOKENS: usize = 20;

pub fn show_article(document: &Document) {
    let Ok(hidden) = Matcher::new(HIDDEN) else {
        return;
    };
    // A page that is hidden whole may have hidden parts as well.
    document
        .select("html, body")
        .remove_attrs(&["style", "hidden", "aria-hidden"]);
    let Some(body) = document.body() else { return };
    let mut blocks = Vec::new();
    let shown = prose(&body, &hidden, &mut blocks);
    let sized = blocks
        .into_iter()
        .map(|block| (prose(&block, &hidden, &mut Vec::new()), block));
    let blocks: Vec<_> = sized
        .filter(|(size, block)| *size >= MIN_TOKENS && !is_overlay(block))
        .collect();

    let is_shown = |node: &NodeRef| {
        !node.is_match(&hidden) && !node.ancestors_it(None).any(|up| up.is_match(&hidden))
    };
    let is_article =
        |node: &NodeRef| is_shown(node) && prose(node, &hidden, &mut Vec::new()) >= 2 * MIN_TOKENS;
    let has_article = document
        .select("article, main")
        .nodes()
        .iter()
        .any(is_article);
    let is_mostly_hidden = blocks.iter().map(|(size, _)| size).sum::<usize>() > shown;
    for (size, block) in blocks {
        if is_mostly_hidden && !has_article || 2 * size > shown && block.is(MAIN) {
            block.remove_attrs(&["style", "hidden", "aria-hidden"]);
        }
    }
}

/// The tokens of the text under `node` that is neither a link nor hidden. What is hidden goes into `blocks`.
fn prose<'a>(node: &NodeRef<'a>, hidden: &Matcher, blocks: &mut Vec<NodeRef<'a>>) -> usize {
    let mut tokens = 0;
    for child in node.children_it(false) {
        if child.is_text() {
            tokens += text::tokens(child.text().trim());
        } else if child.is_match(hidden) {
            blocks.push(child);
        } else if !child.has_name("a") {
            tokens += prose(&child, hidden, blocks);
        }
    }
    tokens
}

fn is_overlay(block: &NodeRef) -> bool {
    let names = ["id", "class", "role"]
        .map(|name| block.attr_or(name, "").to_lowercase())
        .join(" ");
    OVERLAYS.iter().any(|overlay| names.contains(overlay))
}
