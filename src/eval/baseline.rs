//! The baseline that an agent should beat: one model call, with no loop. It reports the same events
//! as an agent, so `replay` can show its runs.

use std::time::{Duration, Instant};

use super::judge::LONGEST;
use crate::model::retry::{self, Listener};
use crate::model::{Chunk, Error, ErrorKind, Flow, Model, Request};
use crate::tools::search::Web;
use crate::types::event::Report;
use crate::{Cancel, Event, Message, Mode, Outcome, Reply, Role, text};

const MAX_HITS: usize = 5;
const MAX_REPLY_TOKENS: usize = 1024;
const NUMBER: &str = r"(?:(?-u:\B)-)?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?";

pub struct Baseline<'a> {
    pub model: &'a dyn Model,
    /// Where to search once. Without it, the model is asked to reason step by step.
    pub web: Option<&'a dyn Web>,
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
        let Some(web) = self.web else {
            return Ok(format!(
                "{question}\nWork it out step by step, briefly, and end with the answer."
            ));
        };
        let results = web.search(question, self.cancel);
        let results =
            results.map_err(|error| Error::fatal(format!("The search failed: {error}")))?;
        let mut snippets = String::new();
        for hit in results.hits.iter().take(MAX_HITS) {
            snippets += &format!("{}: {}\n", hit.title, hit.snippet);
        }
        Ok(format!(
            "{snippets}\nAnswer from the text above, in one short sentence, in the question's language.\n\
             Question: {question}"
        ))
    }

    /// After reasoning, the answer is the reply's last number, or else its last line.
    fn answer(&self, reply: &str) -> String {
        let answer = match text::pattern(NUMBER).find_iter(reply).last() {
            _ if self.web.is_some() => reply,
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
