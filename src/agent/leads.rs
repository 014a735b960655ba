//! The leads guard. When one search does not answer the whole question, a small model gives up, guesses or
//! searches again, although the result names what to look up next. So it is told that name.

use super::Agent;
use crate::event::Report;
use crate::protocol::{After, Decision, Turn, actions, detour, reminder};
use crate::{Event, Guard, Message};

/// The words that the prompt asks for when there is no answer, as models vary them.
const GIVING_UP: [&str; 5] = ["not find", "n't find", "unable to find", "找不到", "没有找到"];

impl Agent {
    /// Sends `turn` back if it gives up while there is a lead, and says whether it did. Once for a question.
    pub(super) fn sends_back_a_surrender(&mut self, turn: &Turn, on_event: Report) -> bool {
        let Decision::Finish(answer) = &turn.decision else { return false };
        // Following a lead takes a step, and answering another.
        let has_time = self.question.step + 2 <= self.max_steps;
        let gives_up = GIVING_UP.iter().any(|words| answer.contains(words));
        let Some(note) = self.lead().filter(|_| gives_up && has_time && !self.question.was_given_leads) else {
            return false;
        };
        self.question.was_given_leads = true;
        on_event(&Event::Guard { guard: Guard::Leads, text: format!("Giving up is sent back. {note}") });
        self.send_back(turn, &note, on_event);
        true
    }

    /// The lead, with a cue. A model that has made an answer up would otherwise only say it again.
    pub(super) fn firm_lead(&self) -> Option<String> {
        Some(format!("{} {}", self.lead()?, self.protocol().cue(&self.setup, After::Lead)))
    }

    /// A sentence that names what the first hit's snippet mentions, if the model has not asked about it yet.
    pub(super) fn lead(&self) -> Option<String> {
        // A question about two things has its own next step.
        let has_one_subject = reminder::names(&self.question.text).count() < 2;
        let applies = self.uses(Guard::Leads) && self.setup.job.is_none() && has_one_subject;
        let so_far = self.history.split().1;
        let name = open_lead(so_far, so_far.iter().filter_map(reminder::result_in)).filter(|_| applies)?;
        Some(format!("The result names {name}. Look up {name} next, if it can help."))
    }
}

/// A name in the first line of the first useful one of `results`, that neither the question nor an action has.
pub(super) fn open_lead<'a>(messages: &[Message], mut results: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let question = messages.first()?.content.to_lowercase();
    let first = results.find(|result| !detour::is_dead_end(result))?;
    let line = first.trim_start_matches("Observation: ").split(['\n', '(']).next()?;
    // A heading such as "Lima, Peru now:" only says what was asked for.
    let name = reminder::names(line.split_once(": ").map_or(line, |(_, rest)| rest))
        .find(|name| !question.contains(&name.to_lowercase()) && !reminder::is_date(name))?;
    (!messages.iter().flat_map(actions).any(|action| action.contains(name))).then_some(name)
}
