//! Taking up a conversation that was saved, cut off, forked, or held in the other protocol.

use super::{Agent, History};
use crate::guards::{Progress, SentBack, Status};
use crate::protocol::prompts;
use crate::protocol::{self, Decision, Turn};
use crate::types::event::Report;
use crate::{Call, Event, Message, Mode, Reply, Role, Usage};

impl History {
    /// The protocol that the messages are written in.
    pub fn mode(&self) -> Option<Mode> {
        if let Some(Event::Prompt { mode, .. }) = self.prompt { Some(mode) } else { None }
    }

    /// The fewest events that build this history from nothing.
    pub fn retell(&self) -> Vec<Event> {
        let messages = self.messages.iter().map(|message| Event::Message { message: message.clone() });
        self.prompt.iter().cloned().chain(messages).collect()
    }
}

impl Agent {
    /// Carries on from `history`. The events are the changes to it, so they can be added to its run file.
    pub(crate) fn resume(&mut self, history: History, on_event: Report) {
        let mode = history.mode().unwrap_or(self.setup.mode());
        self.history = history;
        self.history.messages.iter().for_each(|message| self.setup.tools.recall(message));
        self.close_open_calls(mode, on_event);
        if mode != self.setup.mode() {
            self.rewrite(self.translated(mode), on_event);
        }
        self.update_prompt(on_event);
    }

    pub(crate) fn conversation(&self) -> History {
        self.history.clone()
    }

    /// Every call must have a result, also one whose process was killed.
    fn close_open_calls(&mut self, mode: Mode, on_event: Report) {
        let messages = &self.history.messages;
        let Some(at) = messages.iter().rposition(|message| message.role == Role::Assistant) else { return };
        let Decision::Act(calls) = self.reread(&messages[at], mode).decision else { return };
        for call in calls.iter().skip(messages.len() - at - 1) {
            let text = prompts::failed(prompts::CALL_INTERRUPTED);
            on_event(&Event::said_by(&call.tool, &text, false));
            self.history.push(Message { failed: true, ..protocol::of(mode).observation(call, &text) }, on_event);
        }
    }

    fn reread(&self, message: &Message, mode: Mode) -> Turn {
        protocol::of(mode).read(&Reply { calls: message.calls.clone(), ..Reply::new(&message.content) }, &self.setup)
    }

    /// The history, held in `mode`, as this agent's protocol would have written it.
    fn translated(&self, mode: Mode) -> Vec<Message> {
        let (old_protocol, new_protocol) = (protocol::of(mode), self.setup.protocol());
        let (mut translated, mut old) = (Vec::new(), self.history.messages.iter().enumerate());
        while let Some((at, message)) = old.next() {
            match self.reread(message, mode) {
                _ if message.role != Role::Assistant => translated.push(message.clone()),
                // ReAct has one action in a turn, so each call becomes a turn of its own.
                Turn { mut thought, decision: Decision::Act(calls), .. } => {
                    for (call, (index, result)) in calls.into_iter().zip(&mut old) {
                        let call = Call { id: format!("m{at:04}n{:03}", index - at), ..call };
                        let turn = Turn::new(&std::mem::take(&mut thought), Decision::Act(vec![call.clone()]));
                        let observation = new_protocol.observation(&call, old_protocol.result_in(result));
                        translated.push(new_protocol.write(&turn, &self.setup));
                        translated.push(Message {
                            failed: result.failed,
                            sources: result.sources.clone(),
                            ..observation
                        });
                    }
                }
                turn => translated.push(new_protocol.write(&turn, &self.setup)),
            }
        }
        translated
    }
}

/// For a fork, which takes up a recorded question in the middle of a step.
impl Agent {
    /// Stands where a recording stood. Its prompt stays, though today's may differ.
    pub(crate) fn reopen(&mut self, history: History, question: &str, usage: Usage, on_event: Report) {
        self.begin(question, |_| {});
        self.history = history;
        self.progress.usage = usage;
        if let Some(Event::Prompt { mode, messages, tools, stop, model }) = self.history.prompt.clone()
            && model != self.model.name()
        {
            let model = self.model.name().into();
            self.history.change(Event::Prompt { model, mode, messages, tools, stop }, on_event);
        }
    }

    /// Shows the tools a recorded message, so that they know what the model has seen.
    pub(crate) fn recall_message(&self, message: &Message) {
        self.setup.tools.recall(message);
    }

    /// Logs that the check `by` sent back the `reply` of `step`.
    pub(crate) fn recall_sent_back(&mut self, step: usize, by: &str, reply: &Reply) {
        let turn = self.setup.protocol().read(reply, &self.setup);
        self.progress.sent_back.push(SentBack { step, by: by.into(), turn });
    }

    /// Logs a result of `step`. Given `on_event`, it is one that the history lacks, and is added there too.
    pub(crate) fn recall(&mut self, step: usize, call: &Call, status: Status, text: &str, on_event: Option<Report>) {
        self.progress.step = step;
        let result = Progress::step_of(&self.progress, call, status, text);
        match on_event {
            Some(on_event) => {
                self.observe(result, on_event);
                self.history.messages.last().into_iter().for_each(|message| self.setup.tools.recall(message));
            }
            None => self.progress.steps.push(result),
        }
    }
}
