//! Cuts a page's text into passages that follow its structure. The text is read as Markdown.
//!
//! A paragraph becomes groups of whole sentences. A list, a table or a code block stays whole, with
//! the sentence that introduces it. Every passage includes the headings that it stands under.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// The size of a passage of sentences.
const PASSAGE_TOKENS: usize = 100;
/// A longer sentence is cut. Data may have no full stop at all.
const MAX_SENTENCE_TOKENS: usize = 100;

/// A piece of a page's text, and the byte at which it starts.
type Piece<'a> = (usize, &'a str);

/// Some pieces of one page. Passages can be joined, and a heading that they share is shown once.
#[derive(Default)]
pub struct Passage<'a> {
    pieces: BTreeMap<usize, &'a str>,
    /// The byte at which the text under the headings starts.
    pub start: usize,
    /// Whether it is a whole list, table or code block.
    pub is_block: bool,
}

impl Passage<'_> {
    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub fn add(&mut self, other: &Self) {
        if self.is_empty() {
            self.start = other.start;
        }
        self.pieces.extend(&other.pieces);
    }

    /// How many tokens `other` would add.
    pub fn cost_of(&self, other: &Self) -> usize {
        let new = other
            .pieces
            .iter()
            .filter(|(at, _)| !self.pieces.contains_key(at));
        new.map(|(_, piece)| text::tokens(piece)).sum()
    }

    /// The pieces in the page's order, with an ellipsis where text was left out.
    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut end = None;
        for (&at, piece) in &self.pieces {
            if end.is_some_and(|end| end < at) {
                text.truncate(text.trim_end().len());
                text += "\n…\n";
            }
            text += piece;
            end = Some(at + piece.len());
        }
        text.trim_end().into()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// It holds the number of `#` signs.
    Heading(usize),
    Paragraph,
    Table,
    ListOrCode,
}

/// The passages of `text`, in order. A block of over `max_block` tokens is cut between its lines.
pub fn passages(text: &str, max_block: usize) -> Vec<Passage<'_>> {
    let mut passages = Vec::new();
    let mut headings: Vec<(usize, Piece)> = Vec::new();
    let mut introduction = None;
    let mut blocks = blocks(text).into_iter().peekable();
    while let Some((kind, block)) = blocks.next() {
        let next = blocks.peek().map(|(kind, _)| *kind);
        if let Kind::Heading(level) = kind {
            headings.retain(|(outer, _)| *outer < level);
            headings.push((level, block));
        }
        let mut context: Vec<Piece> = headings.iter().map(|(_, piece)| *piece).collect();
        match kind {
            Kind::Heading(level) => {
                // No other passage would include a heading that has nothing under it.
                if next.is_none_or(|next| matches!(next, Kind::Heading(other) if other <= level)) {
                    passages.push(passage(&context, &[block]));
                }
            }
            Kind::Paragraph => {
                let mut sentences = cut(block, sentence_length);
                if matches!(next, Some(Kind::Table | Kind::ListOrCode)) {
                    introduction = sentences.pop();
                }
                passages.extend(group(&context, &sentences));
            }
            Kind::Table | Kind::ListOrCode => {
                context.extend(introduction.take());
                let lines = cut(block, line_length);
                if text::tokens(block.1) <= max_block {
                    passages.push(Passage {
                        is_block: true,
                        ..passage(&context, &lines)
                    });
                    continue;
                }
                if kind == Kind::Table {
                    // Rows mean little without the names of their columns.
                    context.extend(lines.iter().take(2));
                }
                passages.extend(group(&context, &lines));
            }
        }
    }
    passages
}

fn passage<'a>(context: &[Piece<'a>], body: &[Piece<'a>]) -> Passage<'a> {
    Passage {
        pieces: context.iter().chain(body).copied().collect(),
        start: body[0].0,
        is_block: false,
    }
}

/// Groups `pieces` into passages of the usual size, each with the same `context`.
fn group<'a>(context: &[Piece<'a>], mut pieces: &[Piece<'a>]) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    while !pieces.is_empty() {
        let mut size = 0;
        let fitting = pieces.iter().take_while(|(_, piece)| {
            size += text::tokens(piece);
            size <= PASSAGE_TOKENS
        });
        let (body, rest) = pieces.split_at(fitting.count().max(1));
        passages.push(passage(context, body));
        pieces = rest;
    }
    passages
}

/// The headings, paragraphs, tables, lists and code blocks, each with the blank lines after it.
fn blocks(text: &str) -> Vec<(Kind, Piece<'_>)> {
    let mut blocks: Vec<(Kind, Piece)> = Vec::new();
    let mut fence: Option<&str> = None;
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let kind = if fence.is_some() {
            Kind::ListOrCode
        } else {
            kind_of(line)
        };
        let is_blank = line.trim().is_empty();
        end += line.len();
        match blocks.last_mut() {
            Some((last, (start, block))) if is_blank || *last == kind && continues(kind, block) => {
                *block = &text[*start..end];
            }
            _ if is_blank => {}
            _ => blocks.push((kind, (end - line.len(), line))),
        }
        fence = match (fence, fence_of(line)) {
            (Some(open), Some(close)) if close.starts_with(open) && close == line.trim() => None,
            (open, new) => open.or(new),
        };
    }
    blocks
}

fn kind_of(line: &str) -> Kind {
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"^(?:  |\t|[-*+] |[0-9]{1,3}(?:[.)] |、))"));
    let level = line.len() - line.trim_start_matches('#').len();
    if level > 0 && line[level..].starts_with(' ') && line.len() < 300 {
        Kind::Heading(level)
    } else if line.starts_with('|') {
        Kind::Table
    } else if ITEM.is_match(line) || fence_of(line).is_some() {
        Kind::ListOrCode
    } else {
        Kind::Paragraph
    }
}

/// The backticks or tildes with which `line` opens or closes a code block.
fn fence_of(line: &str) -> Option<&str> {
    let line = line.trim();
    let rest = line.trim_start_matches(['`', '~']);
    let fence = &line[..line.len() - rest.len()];
    (fence.len() >= 3 && !rest.contains('`')).then_some(fence)
}

/// Whether the next line belongs to `block`, if it is of the same kind.
fn continues(kind: Kind, block: &str) -> bool {
    match kind {
        Kind::Heading(_) => false,
        Kind::ListOrCode => true,
        Kind::Table => !block.ends_with("\n\n"),
        // An editor wraps lines in the middle of a sentence.
        Kind::Paragraph => {
            !block.ends_with("\n\n")
                && !block
                    .trim_end()
                    .ends_with(['.', '!', '?', '。', '！', '？'])
        }
    }
}

/// Cuts `block` into pieces. `first_length` gives the length of a text's first piece.
fn cut((mut at, mut rest): Piece<'_>, first_length: fn(&str) -> usize) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let length = first_length(rest);
        pieces.push((at, &rest[..length]));
        at += length;
        rest = &rest[length..];
    }
    pieces
}

fn line_length(text: &str) -> usize {
    match text::head(text, 2 * MAX_SENTENCE_TOKENS).find('\n') {
        Some(at) => at + 1,
        None => sentence_length(text),
    }
}

/// The length of the first sentence, with the space after it.
fn sentence_length(text: &str) -> usize {
    let window = text::head(text, MAX_SENTENCE_TOKENS);
    for (at, mark) in window.match_indices(['.', '!', '?', '。', '！', '？']) {
        let rest = window[at + mark.len()..].trim_start_matches(['"', '”', '’', ')', '」', '）']);
        let next = rest.trim_start();
        let starts_sentence = next.len() < rest.len() && !next.starts_with(char::is_lowercase);
        if !mark.is_ascii() || starts_sentence && !ends_in_abbreviation(&window[..at]) {
            return window.len() - next.len();
        }
    }
    match window.rfind('\n').or(window.rfind(' ')) {
        Some(gap) if window.len() < text.len() => gap + 1,
        _ => window.len(),
    }
}

/// An initial or a short title, as in `J. Smith`, `U.S. Navy` and `Dr. Lee`.
fn ends_in_abbreviation(text: &str) -> bool {
    let word = text.rsplit([' ', '.', '(']).next().unwrap_or_default();
    word.len() <= 2 && word.starts_with(char::is_uppercase)
}
