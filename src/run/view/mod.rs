//! Run files as one HTML page that needs nothing else. All text from a run passes through [`escape`].

mod chart;
mod lesson;
mod saw;
mod timeline;

use super::{Recording, Run};
use crate::{Event, Outcome, text};
use timeline::Timeline;

/// How every page starts, and so how an older one is known.
pub const START: &str = "<!doctype html>\n<!-- thinkloop view -->\n";
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// One recording's part of the page.
struct Column {
    about: String,
    html: String,
    bars: Vec<chart::Bar>,
    /// The elements in `html`.
    rows: usize,
}

impl Column {
    fn of(id: &str, recording: &Recording) -> Self {
        match recording {
            Recording::Lesson(lesson) => lesson::column(id, lesson),
            Recording::Run(run) => {
                let Timeline {
                    html, bars, rows, ..
                } = Timeline::of(id, run);
                Self {
                    about: about(run),
                    html,
                    bars,
                    rows,
                }
            }
        }
    }
}

/// The page for `runs`, each with the name to show for it.
pub fn page(runs: &[(String, Recording)]) -> String {
    let columns: Vec<_> = runs
        .iter()
        .zip(1..)
        .map(|((_, run), number)| Column::of(&format!("run{number}"), run))
        .collect();
    // One scale for all, so that bars can be compared across runs.
    let tallest = columns
        .iter()
        .flat_map(|column| &column.bars)
        .map(chart::Bar::total)
        .max()
        .unwrap_or(0);
    let rows = 2 + columns.iter().map(|column| column.rows).max().unwrap_or(0);
    let section = |(
        (name, _),
        Column {
            about, html, bars, ..
        },
    ): (&(String, Recording), &Column)| {
        let (name, chart) = (escape(name), chart::chart(bars, tallest));
        format!(
            "<section class=\"run\" aria-label=\"{name}\">\n<header><h2>{name}</h2>{about}</header>\n{chart}{html}</section>\n"
        )
    };
    let body: String = runs.iter().zip(&columns).map(section).collect();
    let title = escape(
        &runs
            .iter()
            .map(|(name, _)| &**name)
            .collect::<Vec<_>>()
            .join(", "),
    );
    // A second line of defence: the browser runs no script but ours, and fetches nothing.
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

/// Who answered, with which settings, and how it ended.
fn about(run: &Run) -> String {
    let settings = &run.header.settings;
    let mut chips = vec![chip("", &format!("mode {}", settings.mode))];
    chips.extend(
        settings
            .temperature
            .map(|temperature| chip("", &format!("temperature {temperature}"))),
    );
    chips.extend(
        settings
            .without
            .iter()
            .map(|guard| chip("off", &format!("without {guard}"))),
    );
    let last = run
        .entries
        .iter()
        .rev()
        .find_map(|entry| match &entry.event {
            Event::End { outcome, .. } => Some(chip(
                if outcome.answer().is_some() {
                    ""
                } else {
                    "bad"
                },
                verdict(outcome),
            )),
            Event::Failure { .. } => Some(chip("bad", "The service failed")),
            Event::Question { .. } => Some(chip("bad", "The file ends before the question does")),
            _ => None,
        });
    let last = last.unwrap_or_else(|| chip("", "No question was asked"));
    format!(
        "<p class=\"note\">From {}</p><p>{last} {}</p>",
        escape(&run.header.origin()),
        chips.join(" ")
    )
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

/// A label, and under it `html` with its line ends kept.
fn block(class: &str, label: &str, html: &str) -> String {
    // A long text scrolls, so the keyboard must be able to reach it.
    let long = if html.len() > 1200 || html.lines().count() > 16 {
        " long\" tabindex=\"0"
    } else {
        ""
    };
    format!(
        "<div class=\"{class}\"><b>{}</b><div class=\"text{long}\">{html}</div></div>\n",
        escape(label)
    )
}

/// `text` for an element or a quoted attribute. Control codes are spelled out, since some would reorder it.
fn escape(text: &str) -> String {
    let text = text::escaped(&text.replace("\r\n", "\n"));
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
