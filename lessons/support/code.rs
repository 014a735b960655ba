//! Compares two versions of a Rust file, and ignores what rustfmt changes: spaces, line breaks,
//! trailing commas, and the braces around the body of a closure or a match arm.
//!
//! `recording.rs` uses it to tell whether a lesson has changed. proc-macro2 finds the tokens.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

struct Token {
    text: String,
    /// The index of its line.
    line: usize,
}

/// The old line and the new line of the first token that differs. `None` means the same code.
pub fn first_change<'a>(old: &[&'a str], new: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let old_tokens = tokens(old);
    let new_tokens = tokens(new);
    let same = old_tokens
        .iter()
        .zip(&new_tokens)
        .take_while(|(old, new)| old.text == new.text)
        .count();
    if same == old_tokens.len() && same == new_tokens.len() {
        return None;
    }
    let old_line = old_tokens
        .get(same)
        .map_or("nothing", |token| old[token.line]);
    let new_line = new_tokens
        .get(same)
        .map_or("nothing", |token| new[token.line]);
    Some((old_line, new_line))
}

fn tokens(lines: &[&str]) -> Vec<Token> {
    let source = lines.join("\n");
    let mut tokens = Vec::new();
    match source.parse() {
        Ok(stream) => add_stream(&mut tokens, stream),
        // Text that is not Rust is compared line by line.
        Err(_) => add(&mut tokens, &source, 0),
    }
    tokens
}

fn add_stream(tokens: &mut Vec<Token>, stream: TokenStream) {
    for tree in stream {
        match tree {
            TokenTree::Group(group) => add_group(tokens, &group),
            _ => add(tokens, &tree.to_string(), tree.span().start().line - 1),
        }
    }
}

fn add_group(tokens: &mut Vec<Token>, group: &Group) {
    let first_line = group.span().start().line - 1;
    let last_line = group.span().end().line - 1;
    let mut inside: Vec<TokenTree> = group.stream().into_iter().collect();
    // When rustfmt puts a `return` on a line of its own, it adds a semicolon.
    let jumps = inside
        .first()
        .is_some_and(|first| is_one_of(first, &["return", "break", "continue"]));
    if jumps && inside.last().is_some_and(|last| is_one_of(last, &[";"])) {
        inside.pop();
    }

    let is_expression =
        group.delimiter() == Delimiter::Brace && !inside.iter().any(|tree| is_one_of(tree, &[";"]));
    let (open, close) = match group.delimiter() {
        _ if is_expression && ends_with(tokens, &["=", ">"]) => ("", ","),
        _ if is_expression && ends_with(tokens, &["|"]) => ("", ""),
        Delimiter::Brace => ("{", "}"),
        Delimiter::Bracket => ("[", "]"),
        Delimiter::Parenthesis | Delimiter::None => ("(", ")"),
    };
    add(tokens, open, first_line);
    add_stream(tokens, inside.into_iter().collect());
    add(tokens, close, last_line);
}

/// Adds a token, unless it is an optional comma. A string of several lines becomes several tokens.
fn add(tokens: &mut Vec<Token>, text: &str, line: usize) {
    if text == "," && (ends_with(tokens, &["}"]) || ends_with(tokens, &[","])) {
        return;
    }
    if matches!(text, ")" | "]" | "}" | ">") && ends_with(tokens, &[","]) {
        tokens.pop();
    }
    for (offset, part) in text.lines().enumerate() {
        tokens.push(Token {
            text: part.into(),
            line: line + offset,
        });
    }
}

fn is_one_of(tree: &TokenTree, texts: &[&str]) -> bool {
    texts.contains(&tree.to_string().as_str())
}

fn ends_with(tokens: &[Token], texts: &[&str]) -> bool {
    let start = tokens.len().saturating_sub(texts.len());
    tokens[start..].iter().map(|token| &token.text).eq(texts)
}
