//! The ReadWeb tool. It gets a page from its [`Web`](super::Web), and shows one part of it with
//! the links in that part. `split` decides where a part may end.

use std::sync::Arc;

use serde_json::json;
use url::Url;

use super::split::{self, Passage};
use super::state::SearchState;
use super::{Page, contains_word, link, observe, passages, short_title, unquoted};
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Guard, Message, Source, Spec, Type, text};

/// The size of the passages from further down a long page.
const PREVIEW_TOKENS: usize = 120;
/// The size of the footer and the labels, without the URL.
const FRAME_TOKENS: usize = 60;

pub struct ReadWeb(pub SearchState);

impl Tool for ReadWeb {
    fn spec(&self) -> Spec {
        let (description, address) = if self.0.web.is_local() {
            (
                "Reads a document, or lists the files of a folder (. for all).",
                "its path",
            )
        } else {
            ("Reads a web page.", "a URL")
        };
        let or_number = if self.0.numbers {
            ", or a search result's number"
        } else {
            ""
        };
        Spec::new("ReadWeb", description)
            .required("url", Type::String, &format!("{address}{or_number}"))
            .optional("part", Type::Integer, "which part of a long page")
            .optional("find", Type::String, "a word to look for")
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let web = &*self.0.web;
        let word = word(args);
        if let Some(list) = web.list(unquoted(args.text("url")), &word) {
            return observe(web, context.room, |room| {
                let shown = self.show(&list, "", args, room, context)?;
                context.cite(Source::new(&list.title, args.text("url"), &shown));
                Ok(shown)
            });
        }
        let url = self.url(args)?;
        let page = web.page(&url, context.cancel())?;
        observe(web, context.room, |room| {
            // The parts must not depend on how the model wrote the URL.
            let room = room.saturating_sub(text::tokens(&link::readable(&url)));
            let shown = self.show(&page, &word, args, room, context)?;
            if shown.is_empty() {
                context.found_nothing();
                let word = text::shorten(&word, 20);
                return Ok(format!(
                    "The page does not mention `{word}`. Find another word, or use Search."
                ));
            }
            // A file's source names the line that best matches the question.
            let best = passages::best_of(&page, &format!("{word} {}", context.question()), 0);
            let place = web.place(&url, Some(best.start));
            let address = place.unwrap_or_else(|| link::readable(&url));
            context.cite(Source::new(&short_title(&page.title), &address, &shown));
            Ok(shown)
        })
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let url = self
            .url(args)
            .map_or_else(|_| args.text("url").to_string(), String::from);
        format!("{url} {} {}", part(args), word(args))
    }

    fn without(&self, guard: Guard) -> Option<Arc<dyn Tool>> {
        Some(Arc::new(Self(self.0.without(guard)?)))
    }

    fn recall(&self, result: &Message) {
        self.0.handles.recall(result);
    }
}

impl ReadWeb {
    fn url(&self, args: &Args) -> Result<Url, ToolError> {
        let input = args.text("url");
        if self.0.numbers
            && let Some(address) = self.0.handles.resolve(input)?
        {
            return self.0.web.address(&address);
        }
        self.0.web.address(input)
    }

    /// One part of the passages that have `word`. It is empty if the page lacks the word.
    fn show(
        &self,
        page: &Page,
        word: &str,
        args: &Args,
        room: usize,
        context: &Context,
    ) -> Result<String, ToolError> {
        let title = short_title(&page.title);
        let room = room.saturating_sub(text::tokens(&title) + FRAME_TOKENS);
        let preview_size = PREVIEW_TOKENS.min(room / 4);
        let links_size = if page.links.is_empty() {
            0
        } else {
            context.sizes.page.min(room) / 5
        };
        let size = context.sizes.page.min(room - preview_size - links_size);

        let parts = parts(&page.text, word, size);
        if parts.is_empty() {
            return Ok(if word.is_empty() {
                title
            } else {
                String::new()
            });
        }
        let number = part(args);
        let Some(body) = parts.get(number - 1) else {
            let last = parts.len();
            return Err(format!("There is no part {number}. The last is part {last}.").into());
        };

        let mut lines = vec![title];
        if self.0.passages && number == 1 && parts.len() > 1 && word.is_empty() {
            let rest = Page::new("", parts[1..].join("\n\n"));
            let best = passages::best_of(&rest, context.question(), preview_size).text();
            if !best.is_empty() {
                let best = text::shorten(&best, preview_size);
                lines.push(format!("Further down: {best}\nFrom the top:"));
            }
        }
        lines.push(body.clone());
        lines.extend(links(page, body, links_size));
        if parts.len() > 1 {
            lines.push(footer(args, parts.len()));
        }
        Ok(lines.join("\n").trim_start_matches('\n').into())
    }
}

/// The passages of `text` that have `word`, in parts of about `size` tokens.
fn parts(text: &str, word: &str, size: usize) -> Vec<String> {
    let mut parts = Vec::new();
    let mut part = Passage::default();
    let mut spent = 0;
    for passage in split::passages(text, size * 3 / 4) {
        if !contains_word(&passage.text(), word) {
            continue;
        }
        if spent + part.cost_of(&passage) > size && !part.is_empty() {
            parts.push(std::mem::take(&mut part).text());
            spent = 0;
        }
        spent += part.cost_of(&passage);
        part.add(&passage);
    }
    if !part.is_empty() {
        parts.push(part.text());
    }
    parts
}

/// A line for each link in `body`, within `size` tokens. Links inside the text would crowd it out.
fn links(page: &Page, body: &str, size: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut spent = 0;
    for (label, address) in page.links.iter().filter(|(label, _)| body.contains(label)) {
        let line = format!("Link: {label} ({address})");
        if lines.contains(&line) {
            continue;
        }
        spent += text::tokens(&line) + 1;
        if spent > size {
            lines.push(r#"(More links: use "find".)"#.into());
            break;
        }
        lines.push(line);
    }
    lines
}

/// The part that was asked for. A model that counts from 0 means the first.
fn part(args: &Args) -> usize {
    let part = args.integer("part").unwrap_or(1).max(1);
    usize::try_from(part).unwrap_or(usize::MAX)
}

fn word(args: &Args) -> String {
    text::one_line(unquoted(args.text("find"))).to_lowercase()
}

/// Spells out the next call as a JSON object, which both protocols take.
fn footer(args: &Args, count: usize) -> String {
    let url = unquoted(args.text("url"));
    let number = part(args);
    if number == count {
        return format!("(Part {number} of {count}.)");
    }
    let next = match word(args).as_str() {
        "" => format!(
            r#"{} or with "find":"a word""#,
            json!({"url": url, "part": number + 1})
        ),
        word => json!({"url": url, "find": word, "part": number + 1}).to_string(),
    };
    format!("(Part {number} of {count}. For more, use ReadWeb with {next}.)")
}
