//! The baseline that an agent should beat: one model call, with no loop. It reports the same events
//! as an agent, so `replay` can show its runs.

use std::time::{Duration, Instant};

use super::judge::LONGEST;
use crate::model::retry::{self, Listener};
use crate::model::{Chunk, Error, ErrorKind, Flow, Model, Request};
use crate::tool::ToolError;
use crate::tools::search::Web;
use crate::types::event::Report;
use crate::{Cancel, Event, Message, Mode, Outcome, Reply, Role, text};

const MAX_HITS: usize = 5;
const MAX_REPLY_TOKENS: usize = 1024;
const NUMBER: &str = r"(?:(?-u:\B)-)?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?";

/// What the one request holds, beside the question.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The model reasons step by step.
    None,
    /// The snippets of one search.
    Snippets,
    /// The whole first hit of one search. The model reasons step by step.
    Page,
}

pub struct Baseline<'a> {
    pub model: &'a dyn Model,
    pub evidence: Evidence,
    pub web: &'a dyn Web,
    pub cancel: &'a Cancel,
    pub secrets: &'a [String],
}

impl Baseline<'_> {
    pub fn ask(&self, question: &str, on_event: Report) -> Result<Outcome, Error> {
        let started = Instant::now();
        on_event(&Event::Prompt {
            model: self.model.name().into(),
            mode: Mode::React,
            messages: vec![],
            tools: vec![],
            stop: vec![],
        });
        on_event(&Event::Question {
            text: question.into(),
        });
        on_event(&Event::Step {
            number: 1,
            limit: 1,
        });
        let (outcome, usage) = match self.chat(question, on_event) {
            Ok(reply) => (
                Outcome::Answered(self.answer(reply.content.trim())),
                reply.usage,
            ),
            Err(error) if error.kind() == ErrorKind::Cancelled || self.cancel.is_cancelled() => {
                (Outcome::Cancelled, Default::default())
            }
            Err(error) => {
                on_event(&Event::Failure {
                    error: error.to_string(),
                });
                return Err(error);
            }
        };
        on_event(&Event::End {
            outcome: outcome.clone(),
            steps: 1,
            usage,
            seconds: started.elapsed().as_secs_f64(),
            sources: vec![],
        });
        Ok(outcome)
    }

    fn chat(&self, question: &str, on_event: Report) -> Result<Reply, Error> {
        let prompt = text::redact(&self.prompt(question)?, self.secrets);
        let message = Message::new(Role::User, prompt);
        let mut request = Request::new(vec![message.clone()]);
        request.max_tokens = Some(MAX_REPLY_TOKENS);
        request.cancel = self.cancel.clone();
        let used = request.tokens();
        let window = self.model.window().unwrap_or(used);
        on_event(&Event::Message { message });
        on_event(&Event::Context { used, window });
        let reply = retry::chat(self.model, &request, &mut Silent)?;
        on_event(&Event::Thought {
            text: reply.content.clone(),
        });
        on_event(&Event::Reply {
            reply: reply.clone(),
        });
        Ok(reply)
    }

    fn prompt(&self, question: &str) -> Result<String, Error> {
        let text = self.look_up(question);
        let text = text.map_err(|error| Error::fatal(format!("The search failed: {error}")))?;
        Ok(match self.evidence {
            Evidence::Snippets => format!(
                "{text}\nAnswer from the text above, in one short sentence, in the question's language.\n\
                 Question: {question}"
            ),
            _ => format!(
                "{text}{question}\nWork it out step by step, briefly, and end with the answer."
            ),
        })
    }

    fn look_up(&self, question: &str) -> Result<String, ToolError> {
        let mut text = String::new();
        match self.evidence {
            Evidence::None => {}
            Evidence::Snippets => {
                for hit in self
                    .web
                    .search(question, self.cancel)?
                    .hits
                    .iter()
                    .take(MAX_HITS)
                {
                    text += &format!("{}: {}\n", hit.title, hit.snippet);
                }
            }
            Evidence::Page => {
                // A question may name its page first, as in "In Report 12: How much…".
                let name = question.split_once(':').map_or(question, |(name, _)| name);
                if let Some(hit) = self.web.search(name, self.cancel)?.hits.first() {
                    text = self.web.page(&hit.url, self.cancel)?.text + "\n\n";
                }
            }
        }
        Ok(text)
    }

    /// After reasoning, the answer is the reply's last number, or else its last line. A page's
    /// percentage is often followed by its years, so there the last percentage comes first.
    fn answer(&self, reply: &str) -> String {
        let last = |pattern: &str| text::pattern(pattern).find_iter(reply).last();
        let number = match self.evidence {
            Evidence::Page => last(&format!(r"{NUMBER}[ \\]*%")).or(last(NUMBER)),
            _ => last(NUMBER),
        };
        let answer = match number {
            _ if self.evidence == Evidence::Snippets => reply,
            Some(number) => number.as_str(),
            None => reply.lines().last().unwrap_or_default(),
        };
        answer.chars().take(LONGEST).collect()
    }
}

struct Silent;

impl Listener for Silent {
    fn chunk(&mut self, _: Chunk) -> Flow {
        Flow::More
    }

    fn has_shown_text(&self) -> bool {
        false
    }

    fn retrying(&mut self, _: &Error, _: Duration) {}
}
