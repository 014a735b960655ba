//! The ReadWeb tool.

use std::sync::Arc;

use serde_json::json;
use url::Url;

use super::state::SearchState;
use super::{Page, link, observe, passages, split, unquoted};
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Guard, Message, Source, Spec, Type, text};

const LEAD_TOKENS: usize = 120;
const TITLE_TOKENS: usize = 30;
/// What the footer and the headings take, less the URL.
const FRAME_TOKENS: usize = 60;

pub struct ReadWeb(pub SearchState);

impl Tool for ReadWeb {
    fn spec(&self) -> Spec {
        let (what, address) = if self.0.web.is_local() {
            ("a document", "its path")
        } else {
            ("a web page", "a URL")
        };
        let or_number = if self.0.handles.is_some() {
            ", or a search result's number"
        } else {
            ""
        };
        Spec::new("ReadWeb", &format!("Reads {what}."))
            .required("url", Type::String, &format!("{address}{or_number}"))
            .optional("part", Type::Integer, "which part of a long page")
            .optional("find", Type::String, "a word to look for")
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let url = self.url(args)?;
        let page = self.0.web.page(&url, context.cancel())?;
        observe(&*self.0.web, context.room, |room| {
            let shown = self.show(&page, &url, args, context, room)?;
            let Some(shown) = shown else {
                context.found_nothing();
                let word = text::shorten(&word(args), 20);
                return Ok(format!(
                    "The page does not mention `{word}`. Find another word, or use Search."
                ));
            };
            context.cite(self.source(&page, &url, &shown, context.question()));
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
        self.0
            .handles
            .iter()
            .for_each(|handles| handles.recall(result));
    }
}

impl ReadWeb {
    fn url(&self, args: &Args) -> Result<Url, ToolError> {
        let input = args.text("url");
        let numbered = self
            .0
            .handles
            .as_ref()
            .and_then(|handles| handles.resolve(input))
            .transpose()?;
        self.0.web.address(numbered.as_deref().unwrap_or(input))
    }

    /// The page as a source. A file's line is that of the shown sentence that best matches the question.
    fn source(&self, page: &Page, url: &Url, shown: &str, question: &str) -> Source {
        let part = [Page {
            title: page.title.clone(),
            text: shown.to_string(),
        }];
        let ranking = passages::rank(&part, question, "");
        let best = ranking.pages[0].first().map_or("", |passage| passage.text);
        let address = self
            .0
            .web
            .place(url, best)
            .unwrap_or_else(|| link::readable(url));
        Source::new(
            &text::shorten(&text::one_line(&page.title), TITLE_TOKENS),
            &address,
            shown,
        )
    }

    /// The part that `args` ask for, or `None` if the page lacks the word to find.
    fn show(
        &self,
        page: &Page,
        url: &Url,
        args: &Args,
        context: &Context,
        room: usize,
    ) -> Result<Option<String>, ToolError> {
        let title = text::shorten(&page.title, TITLE_TOKENS);
        // The size must not depend on how the URL was written, or the parts would shift between calls.
        let room = room.saturating_sub(
            text::tokens(&title) + text::tokens(&link::readable(url)) + FRAME_TOKENS,
        );
        let lead_size = if self.0.passages {
            LEAD_TOKENS.min(room / 4)
        } else {
            0
        };
        let size = context.sizes.page.min(room - lead_size);

        let (word, number) = (word(args), part(args));
        let body = if word.is_empty() {
            page.text.clone()
        } else {
            mentions(page, &word, size)
        };
        if body.is_empty() {
            return Ok(None);
        }
        // A few lines over are cheaper than a footer and another step.
        let is_short = text::tokens(&body) <= size + lead_size;
        let parts = if is_short {
            vec![body.as_str()]
        } else {
            split::parts(&body, size)
        };
        let Some(shown) = parts.get(number - 1) else {
            return Err(format!(
                "There is no part {number}. The last is part {}.",
                parts.len()
            )
            .into());
        };

        let mut lines = vec![title];
        if self.0.passages && number == 1 && parts.len() > 1 && word.is_empty() {
            let lead = passages::further_down(page, shown.len(), context.question(), lead_size);
            lines
                .extend((!lead.is_empty()).then(|| format!("Further down: {lead}\nFrom the top:")));
        }
        lines.push(shown.trim_end().to_string());
        lines.extend((parts.len() > 1).then(|| footer(args, &word, number, parts.len())));
        lines.retain(|line| !line.is_empty());
        Ok(Some(lines.join("\n")))
    }
}

/// The part that was asked for. A model that counts from 0 means the first.
fn part(args: &Args) -> usize {
    args.integer("part")
        .and_then(|part| usize::try_from(part).ok())
        .unwrap_or(1)
        .max(1)
}

fn word(args: &Args) -> String {
    text::one_line(unquoted(args.text("find"))).to_lowercase()
}

/// The sentences that hold `word`, a line each, or else those that come nearest.
fn mentions(page: &Page, word: &str, size: usize) -> String {
    let sentences = split::sentences(&page.text);
    let holds = |at: usize| text::one_line(sentences[at]).to_lowercase().contains(word);
    // A heading or a label says nothing without what follows it.
    let is_label = |at: usize| text::tokens(sentences[at]) <= text::tokens(word) + 5 && holds(at);
    let found = (0..sentences.len()).filter(|&at| holds(at) || at > 0 && is_label(at - 1));
    let found: Vec<&str> = found.map(|at| sentences[at].trim()).collect();
    if found.is_empty() {
        passages::further_down(page, 0, word, size)
    } else {
        found.join("\n")
    }
}

/// Spells out the next call, as a JSON object, which both protocols take.
fn footer(args: &Args, word: &str, number: usize, count: usize) -> String {
    let (url, next) = (unquoted(args.text("url")), number + 1);
    let more = match word {
        _ if number == count => String::new(),
        "" => format!(
            r#" For more, use ReadWeb with {} or with "find":"a word"."#,
            json!({"url": url, "part": next})
        ),
        word => format!(
            " For more, use ReadWeb with {}.",
            json!({"url": url, "find": word, "part": next})
        ),
    };
    format!("(Part {number} of {count}.{more})")
}
