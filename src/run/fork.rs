//! Forks a run: the same history up to a tool's result, and then another result.
//! `agent/resume.rs` restores the agent to that point.

use std::collections::VecDeque;

use super::{Entry, Fork, Run};
use crate::agent::History;
use crate::guards::Status;
use crate::types::event::Report;
use crate::{Agent, Call, Event, Guard, Reply, Usage};

/// The place of a result in a run. All numbers count from 1.
pub struct Place {
    /// `None` means the last question.
    pub question: Option<usize>,
    pub step: usize,
    pub result: usize,
}

/// A run, cut just before the result that changes.
pub struct Branch<'a> {
    pub kept: &'a [Entry],
    /// The conversation after `kept`.
    pub history: History,
    /// For the header of the new run.
    pub forks: Vec<Fork>,
    /// The step limit of the question.
    pub limit: usize,
    run: &'a Run,
    /// The position and the text of the question.
    question: (usize, &'a str),
    /// The question's results, up to the end of the forked step.
    results: Vec<ToolResult<'a>>,
}

struct ToolResult<'a> {
    /// The position of its `observation` entry.
    at: usize,
    step: usize,
    call: Call,
    text: &'a str,
    status: Status,
}

impl Run {
    /// Cuts the run at `place`, where the tool now returns `text`.
    pub fn branch<'a>(&'a self, place: &Place, text: &'a str) -> Result<Branch<'a>, String> {
        let questions = self.questions();
        let count = questions.len();
        let number = place.question.unwrap_or(count);
        if count == 0 {
            return Err(
                "This run has no question, so there is nothing to fork. Use another file.".into(),
            );
        }
        let question = *questions.get(number - 1).ok_or(format!(
            "This run has no question {number}. Its last is --question {count}."
        ))?;
        let (mut results, limit) = self.results(question.0);

        let step = place.step;
        let in_step = results.iter().filter(|result| result.step == step).count();
        if in_step == 0 {
            return Err(no_result(step, &results, count));
        }
        results.retain(|result| result.step <= step);
        let mut of_step = results.iter_mut().filter(|result| result.step == step);
        let result = of_step.nth(place.result - 1).ok_or(format!(
            "Step {step} has no result {}. Its last is --result {in_step}.",
            place.result
        ))?;
        // The repeat guard's event belongs to the result that is replaced.
        let is_repeat = matches!(result.status, Status::NotRun { .. });
        let kept = &self.entries[..result.at - usize::from(is_repeat)];

        let history = super::history(kept);
        let Some(Event::Prompt { model, .. }) = history.prompt.clone() else {
            return Err("This run has no `prompt` line, so its requests cannot be rebuilt. Use another file.".into());
        };
        let is_observation = |entry: &&Entry| matches!(entry.event, Event::Observation { .. });
        let observation = kept.iter().filter(is_observation).count() + 1;
        let mut forks = self.header.forks.clone();
        forks.retain(|earlier| earlier.observation < observation);
        forks.push(Fork {
            step,
            observation,
            was: result.text.into(),
            model,
        });
        result.text = text;
        result.status = status(text.starts_with("Error:"));
        Ok(Branch {
            kept,
            history,
            forks,
            limit,
            run: self,
            question,
            results,
        })
    }

    /// The results and the step limit of the question at position `start`.
    fn results(&self, start: usize) -> (Vec<ToolResult<'_>>, usize) {
        let mut results = Vec::new();
        let mut calls = VecDeque::new();
        let (mut step, mut step_limit) = (0, 0);
        for (at, event) in self.events().enumerate().skip(start + 1) {
            match event {
                Event::Question { .. } => break,
                Event::Step { number, limit } => {
                    (step, step_limit) = (*number, *limit);
                    calls.clear();
                }
                Event::Action { tool, input } => calls.push_back(Call::new(tool, input)),
                Event::Observation { text, failed, .. } => {
                    let status = match self.entries[at - 1].event {
                        Event::Guard {
                            guard: guard @ Guard::Repeats,
                            ..
                        } => Status::NotRun {
                            by: guard.to_string(),
                        },
                        _ => status(*failed),
                    };
                    if let Some(call) = calls.pop_front() {
                        results.push(ToolResult {
                            at,
                            step,
                            call,
                            text,
                            status,
                        });
                    }
                }
                // Only the message that follows a result has the id of its call.
                Event::Message { message } => {
                    if let (Some(call), Some(result)) = (&message.result_of, results.last_mut())
                        && result.at + 1 == at
                    {
                        result.call.id.clone_from(&call.id);
                    }
                }
                _ => {}
            }
        }
        (results, step_limit)
    }
}

/// A recording does not say whether a failure was transient, so the model may try again.
fn status(failed: bool) -> Status {
    if failed {
        Status::Failed { passing: true }
    } else {
        Status::Found
    }
}

fn no_result(step: usize, results: &[ToolResult], questions: usize) -> String {
    let mut steps: Vec<_> = results
        .iter()
        .map(|result| result.step.to_string())
        .collect();
    steps.dedup();
    let mut message = if steps.is_empty() {
        "No tool answered at any step, so there is nothing to change. Use another run.".into()
    } else {
        format!(
            "No tool answered at step {step}. Fork at one of these steps: {}.",
            steps.join(", ")
        )
    };
    if questions > 1 {
        message += &format!(" --question chooses among the {questions} questions.");
    }
    message
}

impl Branch<'_> {
    /// Restores `agent` to the end of the forked step, and reports the events that follow `kept`.
    pub fn restore(self, agent: &mut Agent, on_event: Report) {
        let (start, question) = self.question;
        let mut usage = Usage::default();
        for entry in &self.kept[start..] {
            usage += entry.event.usage().unwrap_or_default();
        }
        agent.reopen(self.history, question, usage, on_event);

        // The checks read a log of the question, so rebuild that log from the recording.
        let (mut step, mut last_reply) = (0, &Reply::default());
        let mut results = self.results.into_iter().peekable();
        for (at, event) in self.run.events().enumerate() {
            let is_new = at >= self.kept.len();
            if let Some(result) = results.next_if(|result| result.at == at) {
                let report: Option<Report> = if is_new { Some(&mut *on_event) } else { None };
                agent.recall(
                    result.step,
                    &result.call,
                    result.status,
                    result.text,
                    report,
                );
                continue;
            }
            match event {
                _ if results.peek().is_none() => break,
                Event::Message { message } => agent.recall_message(message),
                Event::Step { number, .. } => step = *number,
                Event::Reply { reply } => last_reply = reply,
                Event::Guard {
                    guard,
                    sent_back: true,
                    ..
                } if at > start => agent.recall_sent_back(step, &guard.to_string(), last_reply),
                Event::Note {
                    by,
                    sent_back: true,
                    ..
                } if at > start => agent.recall_sent_back(step, by, last_reply),
                // `recall` reports a repeat itself.
                Event::Guard { .. } => {}
                _ if is_new => on_event(event),
                _ => {}
            }
        }
    }
}
