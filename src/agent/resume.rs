//! Taking up a conversation that was saved, cut off, or held in the other protocol.

use super::{Agent, History};
use crate::event::Report;
use crate::protocol::{self, Decision, Turn};
use crate::{Call, Message, Mode, Reply, Role};

impl Agent {
    /// Carries on from `history`. The events are the changes to it, so they can be added to its run file.
    pub(crate) fn resume(&mut self, history: History, on_event: Report) {
        let mode = history.mode().unwrap_or(self.mode);
        self.history = history;
        self.close_open_calls(mode, on_event);
        if mode != self.mode {
            let translated = self.translated(mode);
            self.rewrite(translated, on_event);
        }
        self.update_prompt(on_event);
    }

    pub(crate) fn conversation(&self) -> History {
        self.history.clone()
    }

    /// Every call must have a result, also one whose process was killed.
    fn close_open_calls(&mut self, mode: Mode, on_event: Report) {
        let Some(at) = self.history.messages.iter().rposition(|message| message.role == Role::Assistant) else {
            return;
        };
        if let Decision::Act(calls) = self.reread(&self.history.messages[at], mode).decision {
            for call in calls.iter().skip(self.history.messages.len() - at - 1) {
                self.history
                    .push(protocol::of(mode).observation(call, &format!("Error: {}", super::INTERRUPTED)), on_event);
            }
        }
    }

    fn reread(&self, message: &Message, mode: Mode) -> Turn {
        protocol::of(mode).read(&Reply { calls: message.calls.clone(), ..Reply::new(&message.content) }, &self.setup)
    }

    /// The history, held in `mode`, as this agent's protocol would have written it.
    fn translated(&self, mode: Mode) -> Vec<Message> {
        let (mut translated, mut old) = (Vec::new(), self.history.messages.iter().enumerate());
        while let Some((at, message)) = old.next() {
            match self.reread(message, mode) {
                _ if message.role != Role::Assistant => translated.push(message.clone()),
                // ReAct has one action in a turn, so each call becomes a turn of its own.
                Turn { mut thought, decision: Decision::Act(calls) } => {
                    for (call, (index, result)) in calls.into_iter().zip(&mut old) {
                        let call = Call { id: format!("m{at:04}n{:03}", index - at), ..call };
                        let turn =
                            Turn { thought: std::mem::take(&mut thought), decision: Decision::Act(vec![call.clone()]) };
                        let text = result.content.strip_prefix("Observation: ").unwrap_or(&result.content);
                        translated.push(self.protocol().write(&turn, &self.setup));
                        translated.push(self.protocol().observation(&call, text));
                    }
                }
                turn => translated.push(self.protocol().write(&turn, &self.setup)),
            }
        }
        translated
    }
}
