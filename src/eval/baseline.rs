//! What a loop has to beat: one model call, and no agent. It reports the same events, so its runs replay too.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;

use super::judge::LONGEST;
use crate::model::retry::{self, Listener};
use crate::model::{Chunk, Error, ErrorKind, Flow, Model, Request};
use crate::tool::ToolError;
use crate::tools::search::Web;
use crate::{Cancel, Event, Message, Mode, Outcome, Role, text};

const HITS: usize = 5;
const LONGEST_REPLY: usize = 1024;

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"(?:(?-u:\B)-)?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?"));

pub struct Baseline<'a> {
    pub model: &'a dyn Model,
    /// Where to search once. With none, the model gets room to reason.
    pub web: Option<&'a dyn Web>,
    pub cancel: &'a Cancel,
    pub secrets: &'a [String],
}

impl Baseline<'_> {
    pub fn ask(&self, question: &str, on_event: &mut dyn FnMut(&Event)) -> Result<Outcome, Error> {
        let (started, model) = (Instant::now(), self.model.name().into());
        on_event(&Event::Prompt {
            model,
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

        let reply = self.request(question).and_then(|request| {
            on_event(&Event::Message {
                message: request.messages[0].clone(),
            });
            let used = request.tokens();
            on_event(&Event::Context {
                used,
                window: self.model.window().unwrap_or(used),
            });
            retry::chat(self.model, &request, &mut Silent)
        });
        let (outcome, usage) = match reply {
            Ok(reply) => {
                let ending = (
                    Outcome::Answered(self.answer(reply.content.trim())),
                    reply.usage,
                );
                on_event(&Event::Thought {
                    text: reply.content.clone(),
                });
                on_event(&Event::Reply { reply });
                ending
            }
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
        let seconds = started.elapsed().as_secs_f64();
        on_event(&Event::End {
            outcome: outcome.clone(),
            steps: 1,
            usage,
            seconds,
            sources: Vec::new(),
        });
        Ok(outcome)
    }

    fn request(&self, question: &str) -> Result<Request, Error> {
        let prompt = match self.web {
            None => {
                format!("{question}\nWork it out step by step, briefly, and end with the answer.")
            }
            Some(web) => {
                let failed = |error: ToolError| Error::fatal(format!("The search failed: {error}"));
                let hits = web.search(question, self.cancel).map_err(failed)?.hits;
                let lines = hits
                    .iter()
                    .take(HITS)
                    .map(|hit| format!("{}: {}\n", hit.title, hit.snippet));
                format!(
                    "{}\nAnswer from the text above, in one short sentence, in the question's language.\n\
                     Question: {question}",
                    lines.collect::<String>()
                )
            }
        };
        let message = Message::new(Role::User, text::redact(&prompt, self.secrets));
        Ok(Request {
            max_tokens: Some(LONGEST_REPLY),
            cancel: self.cancel.clone(),
            ..Request::new(vec![message])
        })
    }

    /// The working is not the answer: its last number is, or else its last line.
    fn answer(&self, reply: &str) -> String {
        let answer = match (self.web, NUMBER.find_iter(reply).last()) {
            (Some(_), _) => reply,
            (None, Some(number)) => number.as_str(),
            (None, None) => reply.lines().last().unwrap_or_default(),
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
