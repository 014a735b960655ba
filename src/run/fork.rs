//! Forking a run: the same history up to a tool's result, then another result.

use serde::{Deserialize, Serialize};

use super::{Entry, Run};
use crate::agent::History;
use crate::guards::Status;
use crate::types::event::Report;
use crate::{Agent, Call, Event, Guard, Reply, Usage};

/// A note in the header: one result in this file is not what the tool said.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fork {
    pub step: usize,
    /// Which of the file's `observation` events it is, from 1.
    pub observation: usize,
    /// What stood there.
    pub was: String,
    /// Who had asked for it.
    pub model: String,
}

/// A result in a run. All count from 1.
pub struct Place {
    /// `None` is the last.
    pub question: Option<usize>,
    pub step: usize,
    pub result: usize,
}

/// A run, cut just before the result that changes.
pub struct Branch<'a> {
    pub kept: &'a [Entry],
    /// The notes for the new run's header.
    pub forks: Vec<Fork>,
    /// The step limit of the question.
    pub limit: usize,
    run: &'a Run,
    question: &'a str,
    /// The position of the question's first entry.
    start: usize,
    /// The question's results, up to the end of the step.
    results: Vec<Answered<'a>>,
    /// The position in `results` of the one that changed.
    changed: usize,
}

/// A call, and what it gave.
struct Answered<'a> {
    /// The position of its `observation` entry.
    at: usize,
    step: usize,
    call: Call,
    text: &'a str,
    failed: bool,
    /// Whether the repeat guard answered, and not the tool.
    repeat: bool,
}

impl Run {
    /// Cuts the run at `place`, where the tool now says `text`.
    pub fn branch<'a>(&'a self, place: &Place, text: &'a str) -> Result<Branch<'a>, String> {
        let questions =
            self.entries
                .iter()
                .enumerate()
                .filter_map(|(at, entry)| match &entry.event {
                    Event::Question { text } => Some((at, &**text)),
                    _ => None,
                });
        let questions: Vec<_> = questions.collect();
        let number = place.question.unwrap_or(questions.len());
        let &(start, question) =
            questions
                .get(number.wrapping_sub(1))
                .ok_or_else(|| match questions.len() {
                    0 => "This run has no question, so there is nothing to fork. Use another file."
                        .to_string(),
                    last => {
                        format!("This run has no question {number}. Its last is --question {last}.")
                    }
                })?;
        let end = questions
            .get(number)
            .map_or(self.entries.len(), |(at, _)| *at);
        let (mut results, limit) = self.results(start, end);

        let of_step = results
            .iter()
            .filter(|result| result.step == place.step)
            .count();
        if of_step == 0 {
            return Err(no_result(place.step, &results, questions.len()));
        }
        if place.result > of_step {
            return Err(format!(
                "Step {} has no result {}. Its last is --result {of_step}.",
                place.step, place.result
            ));
        }
        results.truncate(
            results
                .iter()
                .rposition(|result| result.step == place.step)
                .map_or(0, |last| last + 1),
        );
        let changed = results.len() - of_step + place.result - 1;
        let result = &mut results[changed];
        let kept = &self.entries[..result.at - usize::from(result.repeat)];

        let observation = 1 + kept
            .iter()
            .filter(|entry| matches!(entry.event, Event::Observation { .. }))
            .count();
        let mut forks = self.header.forks.clone();
        forks.retain(|earlier| earlier.observation < observation);
        let model = kept.iter().rev().find_map(|entry| match &entry.event {
            Event::Prompt { model, .. } => Some(model.clone()),
            _ => None,
        });
        let model = model.ok_or(
            "This run has no `prompt` line, so its requests cannot be rebuilt. Use another file.",
        )?;
        forks.push(Fork {
            step: place.step,
            observation,
            was: result.text.into(),
            model,
        });
        (result.text, result.failed, result.repeat) = (text, text.starts_with("Error:"), false);
        Ok(Branch {
            kept,
            forks,
            limit,
            run: self,
            question,
            start,
            results,
            changed,
        })
    }

    /// The results of one question, and its step limit.
    fn results(&self, start: usize, end: usize) -> (Vec<Answered<'_>>, usize) {
        let (mut results, mut waiting) = (Vec::new(), std::collections::VecDeque::new());
        let (mut step, mut limit, mut repeat) = (0, 0, false);
        for (at, entry) in self.entries.iter().enumerate().take(end).skip(start) {
            match &entry.event {
                Event::Step {
                    number,
                    limit: most,
                } => {
                    (step, limit) = (*number, *most);
                    waiting.clear();
                }
                Event::Action { tool, input } => waiting.push_back(Call::new(tool, input)),
                Event::Observation { text, failed, .. } => {
                    let answered = |call| Answered {
                        at,
                        step,
                        call,
                        text,
                        failed: *failed,
                        repeat,
                    };
                    results.extend(waiting.pop_front().map(answered));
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
            repeat = matches!(
                entry.event,
                Event::Guard {
                    guard: Guard::Repeats,
                    ..
                }
            );
        }
        (results, limit)
    }
}

fn no_result(step: usize, results: &[Answered], questions: usize) -> String {
    let mut steps: Vec<_> = results
        .iter()
        .map(|result| result.step.to_string())
        .collect();
    steps.dedup();
    let others = if questions > 1 {
        format!(" --question chooses among the {questions} questions.")
    } else {
        "".into()
    };
    if steps.is_empty() {
        format!(
            "No tool answered at any step, so there is nothing to change. Use another run.{others}"
        )
    } else {
        format!(
            "No tool answered at step {step}. Fork at one of these steps: {}.{others}",
            steps.join(", ")
        )
    }
}

impl Branch<'_> {
    /// Brings `agent` to the end of the step, ready for the next. The events are those that follow `kept`.
    pub fn graft(&self, agent: &mut Agent, on_event: Report) {
        let (mut history, mut usage) = (History::default(), Usage::default());
        self.kept
            .iter()
            .for_each(|entry| history.apply(&entry.event));
        self.kept[self.start..]
            .iter()
            .for_each(|entry| usage += entry.event.usage().unwrap_or_default());
        agent.reopen(history, self.question, usage, on_event);

        // The checks read a log, so that is rebuilt from the recording, result by result.
        let (mut step, mut reply) = (0, &Reply::default());
        let mut results = self.results.iter().enumerate().peekable();
        for (at, Entry { event, .. }) in self.run.entries.iter().enumerate() {
            let is_kept = at < self.kept.len();
            if let Some((index, result)) = results.next_if(|(_, result)| result.at == at) {
                // The step's later results stay. A recording does not say whether a failure was a passing one.
                let status = match result {
                    Answered { repeat: true, .. } => Status::NotRun {
                        by: Guard::Repeats.to_string(),
                    },
                    Answered { failed: true, .. } => Status::Failed { passing: true },
                    _ => Status::Found,
                };
                let report: Option<Report> = if index < self.changed {
                    None
                } else {
                    Some(&mut *on_event)
                };
                agent.recall(result.step, &result.call, status, result.text, report);
                continue;
            }
            match event {
                _ if results.peek().is_none() => break,
                Event::Message { message } => agent.recall_message(message),
                Event::Step { number, .. } => step = *number,
                Event::Reply { reply: newest } => reply = newest,
                Event::Guard {
                    guard,
                    sent_back: true,
                    ..
                } if at > self.start => agent.recall_sent_back(step, &guard.to_string(), reply),
                Event::Note {
                    by,
                    sent_back: true,
                    ..
                } if at > self.start => agent.recall_sent_back(step, by, reply),
                // `recall` reports a repeat itself.
                Event::Guard { .. } => {}
                _ if !is_kept => on_event(event),
                _ => {}
            }
        }
    }
}
