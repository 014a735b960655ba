//! Draws run files as one self-contained HTML page. All text from a run passes through [`escape`].

mod chart;
mod lesson;
mod request;
mod timeline;

use super::Run;
use super::lesson::Lesson;
use crate::{Event, Outcome, text};
pub use timeline::describe_compaction;

/// Every page starts with this, so that we can recognise an older one.
pub const START: &str = "<!doctype html>\n<!-- thinkloop view -->\n";
const STYLE: &str = concat!(include_str!("look.css"), include_str!("page.css"));
const SCRIPT: &str = include_str!("page.js");

/// One recording's part of the page.
#[derive(Default)]
pub struct Column {
    /// Follows the file's name, if the file has several runs.
    suffix: &'static str,
    about: String,
    /// The rows of neighbouring columns line up.
    rows: Vec<String>,
    bars: Vec<chart::Bar>,
}

impl Column {
    /// Draws a run file or a lesson's recording. `id` must be unique on the page.
    pub fn parse(id: &str, bytes: &[u8]) -> Result<Vec<Self>, String> {
        if let Some(lesson) = Lesson::parse(bytes)? {
            return Ok(Self::of_lesson(id, &lesson));
        }
        let run = super::parse(bytes)?;
        let events: Vec<_> = run.events().collect();
        Ok(vec![Self {
            about: about(&run),
            ..timeline::draw(id, &events, &run.header.forks)
        }])
    }
}

/// The page for `columns`, which have these `names`.
pub fn page(names: &[String], columns: &[Column]) -> String {
    // All charts have one scale, so that the reader can compare them.
    let bars = columns.iter().flat_map(|column| &column.bars);
    let tallest = bars.map(chart::Bar::total).max().unwrap_or(0);
    let rows = 2 + columns
        .iter()
        .map(|column| column.rows.len())
        .max()
        .unwrap_or(0);
    let mut body = String::new();
    let difference = first_difference(columns);
    for (
        name,
        Column {
            suffix,
            about,
            rows,
            bars,
        },
    ) in names.iter().zip(columns)
    {
        let name = escape(name) + suffix;
        let (mut about, mut rows) = (about.clone(), rows.concat());
        if let Some(bar) = difference.and_then(|at| bars.get(at)) {
            let (target, step) = (&bar.target, bar.step);
            about += &note(&format!(
                "The runs first differ at <a href=\"#{target}\">step {step}</a>."
            ));
            let start = card_start(target);
            rows = rows.replace(
                &start,
                &format!("{start}<span class=\"differs\">≠ The runs first differ here</span>"),
            );
        }
        body += &format!(
            "<section class=\"run\" aria-label=\"{name}\">\n<header><h2>{name}</h2>{about}</header>\n{}{rows}</section>\n",
            chart::chart(bars, tallest)
        );
    }
    let title = escape(&names.join(", "));
    // Even if `escape` missed something, the browser runs only our script, and fetches nothing.
    let nonce = text::fingerprint(&body);
    format!(
        r#"{START}<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-{nonce}'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · thinkloop</title>
<style>
{STYLE}</style>
</head>
<body>
<header class="top"><h1>thinkloop</h1><p class="keys"><kbd>j</kbd> <kbd>k</kbd> next and previous step · <kbd>Tab</kbd> <kbd>Enter</kbd> open what the model saw</p></header>
<main style="--rows:{rows}">
{body}</main>
<script nonce="{nonce}">
{SCRIPT}</script>
</body>
</html>
"#
    )
}

/// The position of the first step in which the runs do not all write, do and get the same.
fn first_difference(columns: &[Column]) -> Option<usize> {
    let what = |column: &'_ Column, at: usize| column.bars.get(at).map(|bar| bar.what.clone());
    let steps = columns.iter().map(|column| column.bars.len()).max()?;
    (0..steps).find(|&at| {
        columns
            .iter()
            .any(|column| what(column, at) != what(&columns[0], at))
    })
}

/// The model, the settings and the outcome of the last question.
fn about(run: &Run) -> String {
    let outcome = run.events().rev().find_map(|event| match event {
        Event::End { outcome, .. } => Some(chip(
            when(outcome.answer().is_none(), "bad"),
            verdict(outcome),
        )),
        Event::Failure { .. } => Some(chip("bad", "The service failed")),
        Event::Question { .. } => Some(chip("bad", "The file ends before the question does")),
        _ => None,
    });
    let settings = &run.header.settings;
    let mut chips = vec![
        outcome.unwrap_or(chip("", "No question was asked")),
        chip("", &format!("mode {}", settings.mode)),
    ];
    if let Some(temperature) = settings.temperature {
        chips.push(chip("", &format!("temperature {temperature}")));
    }
    for guard in &settings.without {
        chips.push(chip("off", &format!("without {guard}")));
    }
    let origin = note(&format!("From {}", escape(&run.header.origin())));
    format!("{origin}<p>{}</p>", chips.join(" "))
}

fn verdict(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Answered(_) => "Answered",
        Outcome::OutOfSteps(Some(_)) | Outcome::Stuck(Some(_)) => "Answered at the wrap-up",
        Outcome::OutOfSteps(None) => "Out of steps",
        Outcome::Stuck(None) => "Stuck",
        Outcome::Malformed(_) => "Ended by a malformed reply",
        Outcome::Cancelled => "Cancelled",
    }
}

fn chip(class: &str, text: &str) -> String {
    format!("<span class=\"chip {class}\">{}</span>", escape(text))
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

fn note(html: &str) -> String {
    format!("<p class=\"note\">{html}</p>\n")
}

/// The row of a step. All arguments are HTML.
fn card(id: &str, title: &str, body: &str) -> String {
    format!("{}{title}</h3>\n{body}</article>\n", card_start(id))
}

fn card_start(id: &str) -> String {
    format!("<article class=\"step\" id=\"{id}\" tabindex=\"-1\"><h3>")
}

/// A row that is not a step.
fn between(html: &str) -> String {
    format!("<div class=\"between\">{html}</div>\n")
}

/// A label, and `text` under it.
fn block(class: &str, label: &str, text: &str) -> String {
    html_block(class, label, &escape(text))
}

fn html_block(class: &str, label: &str, html: &str) -> String {
    // A long text scrolls, so the keyboard must be able to reach it.
    let long = when(
        html.len() > 1200 || html.lines().count() > 16,
        " long\" tabindex=\"0",
    );
    format!(
        "<div class=\"{class}\"><b>{}</b><div class=\"text{long}\">{html}</div></div>\n",
        escape(label)
    )
}

/// Escapes `text` for an element or a quoted attribute. Control codes are spelled out, because some
/// of them reorder text.
fn escape(text: &str) -> String {
    let text = text::escaped(&text.replace("\r\n", "\n"));
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
