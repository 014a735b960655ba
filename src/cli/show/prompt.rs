//! `--show-prompt`: prints each request, with a `+` before what the last one did not have.

use std::sync::{Arc, Mutex, PoisonError};

use anstyle::Style;
use serde_json::Value;

use crate::cli::console::spinner;
use crate::cli::console::terminal::{self, BOLD, DIM, GREEN};
use crate::cli::settings::Settings;
use crate::cli::settings::args::Provider;
use crate::model::{Ollama, Options, Request, Tap};
use crate::run::requests::{Part, common_prefix, parts};
use crate::text;

/// Shows requests, and remembers the last so as to mark what is new.
pub struct Printer {
    last: Vec<Part>,
    last_text: String,
    secrets: Vec<String>,
}

/// Shows the body of each request on its way to the service, so that what is shown cannot differ
/// from what is sent.
pub fn tap(settings: &Settings, options: &Options) -> Tap {
    let ollama = (settings.provider == Provider::Ollama)
        .then(|| Ollama::new("", options.clone()).ok())
        .flatten();
    let printer = Mutex::new(Printer::new(settings));
    let cancel = settings.cancel.clone();
    Arc::new(move |path, body| {
        if !body["messages"].is_array() {
            return;
        }
        let mut printer = printer.lock().unwrap_or_else(PoisonError::into_inner);
        spinner::hide_during(|| printer.body(path, body));
        // If the server fails, the real request will say why.
        let rendered = ollama.as_ref().map(|ollama| ollama.rendered(body, &cancel));
        if let Some(text) = rendered
            && !cancel.is_cancelled()
        {
            spinner::hide_during(|| printer.template(text.ok().flatten()));
        }
    })
}

impl Printer {
    pub fn new(settings: &Settings) -> Self {
        Self {
            last: Vec::new(),
            last_text: String::new(),
            secrets: settings.secrets(),
        }
    }

    /// Shows a request that goes to no service. Unless `whole`, what was shown before is only
    /// counted.
    pub fn request(&mut self, title: &str, request: &Request, whole: bool) {
        let mut stop = String::new();
        if !request.stop.is_empty() {
            stop = format!("stop: {}", Value::from(request.stop.clone()));
        }
        self.show(title, &stop, parts(request), whole);
    }

    fn body(&mut self, path: &str, body: &Value) {
        let list = |name: &str| body[name].as_array().into_iter().flatten();
        let parts = list("tools")
            .map(|tool| Part::new("function", tool))
            .chain(
                body["system"]
                    .as_str()
                    .map(|text| Part::new("system", text)),
            )
            .chain(list("messages").map(message));
        let others = fields(body, &["tools", "system", "messages"]).join(", ");
        self.show(&format!("Sent to {path}"), &others, parts.collect(), true);
    }

    fn show(&mut self, title: &str, parameters: &str, parts: Vec<Part>, whole: bool) {
        let old = common_prefix(&self.last, &parts);
        terminal::line(BOLD, &format!("┌ {title} (+ is new)"));
        if !parameters.is_empty() {
            self.lines("│ ", DIM, parameters);
        }
        if !whole && old > 0 {
            terminal::dim("│ (It starts as before; --show-prompt repeats it all.)");
        }
        for (at, part) in parts.iter().enumerate().skip(if whole { 0 } else { old }) {
            let (mark, style) = if at < old {
                ("│ ", DIM)
            } else {
                ("+ ", GREEN)
            };
            self.lines(
                mark,
                style.bold(),
                &format!("[{}]", text::one_line(&part.label)),
            );
            self.lines(&format!("{mark}  "), style, &part.text);
        }
        terminal::line(BOLD, "└");
        self.last = parts;
    }

    fn template(&mut self, text: Option<String>) {
        let Some(text) = text else {
            return terminal::dim("This server did not give the text after the chat template.");
        };
        let lines = text
            .split_inclusive('\n')
            .zip(self.last_text.split_inclusive('\n'));
        let old: Vec<_> = lines
            .take_while(|(new, old)| new == old)
            .map(|(line, _)| line.len())
            .collect();
        terminal::line(
            BOLD,
            "┌ After the chat template: the one text that the model reads",
        );
        if !old.is_empty() {
            terminal::dim(&format!(
                "│ ({} as before)",
                terminal::counted(old.len(), "line")
            ));
        }
        let new = &text[old.iter().sum::<usize>()..];
        if !new.is_empty() {
            self.lines("+ ", GREEN, new);
        }
        terminal::line(BOLD, "└");
        self.last_text = text;
    }

    /// Every line has the margin, so that no text can imitate a line of the trace.
    fn lines(&self, margin: &str, style: Style, text: &str) {
        for line in text::escaped(&text::redact(text, &self.secrets)).split('\n') {
            terminal::line(style, &format!("{margin}{line}"));
        }
    }
}

/// A message in any service's form: its text as text, and all else as JSON.
fn message(message: &Value) -> Part {
    let block = |block: &Value| match block["text"].as_str() {
        Some(text) if fields(block, &["type", "text"]).is_empty() => text.to_string(),
        _ => block.to_string(),
    };
    let mut lines: Vec<String> = match &message["content"] {
        Value::String(text) if !text.is_empty() => vec![text.clone()],
        Value::Array(blocks) => blocks.iter().map(block).collect(),
        _ => Vec::new(),
    };
    lines.extend(fields(message, &["role", "content"]));
    Part::new(
        message["role"].as_str().unwrap_or_default(),
        lines.join("\n"),
    )
}

fn fields(object: &Value, except: &[&str]) -> Vec<String> {
    let fields = object.as_object().into_iter().flatten();
    fields
        .filter(|(name, _)| !except.contains(&name.as_str()))
        .map(|(name, value)| format!("{name}: {value}"))
        .collect()
}
