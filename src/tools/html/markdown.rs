//! Writes an HTML tree as simple Markdown: a line for each paragraph, heading, list item and table
//! row, and a fence around code. The search finds the page's structure by these marks.

use dom_query::NodeRef;

use crate::text;

const BLOCKS: &str = "address article aside blockquote br caption dd details div dl dt figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 header hr li main ol p section summary table td th tr ul";
/// A row with more text than this is a page's layout, not data.
const MAX_ROW_BYTES: usize = 2000;

/// The text under `node`.
pub fn write(node: &NodeRef) -> String {
    let mut writer = Writer::default();
    writer.children(node);
    writer.end_line();
    writer.lines.join("\n")
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    line: String,
    /// What the next line starts with, such as `## ` or `- `.
    marker: String,
    /// How many list items the writer is inside.
    depth: usize,
    /// In a `<pre>`, spaces and line breaks are kept.
    in_code: bool,
}

impl Writer {
    fn children(&mut self, node: &NodeRef) {
        let mut items = 0;
        for child in node.children_it(false) {
            if child.has_name("li") && !self.in_code {
                items += 1;
                let marker = if node.has_name("ol") {
                    format!("{items}. ")
                } else {
                    "- ".into()
                };
                self.end_line();
                self.marker = "  ".repeat(self.depth) + &marker;
                self.depth += 1;
                self.node(&child);
                self.depth -= 1;
                self.marker.clear();
            } else {
                self.node(&child);
            }
        }
    }

    fn node(&mut self, node: &NodeRef) {
        if node.is_text() {
            self.line += &node.text();
            return;
        }
        let name = node.node_name().unwrap_or_default();
        match &*name {
            "title" | "rt" | "rp" => {}
            "br" if self.in_code => self.line.push('\n'),
            "pre" if !self.in_code => self.code(node),
            "tr" if node.text().len() <= MAX_ROW_BYTES && node.element_children().len() > 1 => {
                self.row(node)
            }
            // Otherwise 10 to the 24th would read as 1024.
            "sup"
                if node
                    .text()
                    .starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c)) =>
            {
                self.line.push('^');
                self.children(node);
            }
            name if BLOCKS.split(' ').any(|block| block == name) => {
                self.end_line();
                let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
                if let Some(level) = level {
                    self.marker = "#".repeat(level) + " ";
                }
                self.children(node);
                self.end_line();
                if level.is_some() {
                    self.marker.clear();
                }
            }
            _ => self.children(node),
        }
    }

    fn code(&mut self, node: &NodeRef) {
        self.end_line();
        self.lines.push("```".into());
        self.in_code = true;
        self.children(node);
        self.end_line();
        self.in_code = false;
        self.lines.push("```".into());
    }

    fn row(&mut self, row: &NodeRef) {
        let mut cells = Vec::new();
        for cell in row.element_children() {
            cells.push(text::one_line(&write(&cell)));
            // Empty cells keep each value under the name of its column.
            let span: usize = cell.attr_or("colspan", "1").parse().unwrap_or(1);
            cells.resize(cells.len() + span.clamp(1, 20) - 1, String::new());
        }
        self.end_line();
        self.lines.push(format!("| {} |", cells.join(" | ")));
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.line);
        if line.trim().is_empty() {
            return;
        }
        if self.in_code {
            self.lines.push(line.trim_end().into());
        } else if self.marker.is_empty() {
            self.lines
                .push("  ".repeat(self.depth) + &text::one_line(&line));
        } else {
            self.lines
                .push(std::mem::take(&mut self.marker) + &text::one_line(&line));
        }
    }
}
