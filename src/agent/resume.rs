//! Resumes a conversation that was saved, interrupted or forked, or that used the other protocol.

use super::{Agent, History};
use crate::guards::{Progress, SentBack, Status};
use crate::protocol::prompts;
use crate::protocol::{self, Decision, Turn};
use crate::types::event::Report;
use crate::{Call, Event, Message, Mode, Reply, Role, Usage};

impl History {
    /// The protocol that the messages are written in.
    pub fn mode(&self) -> Option<Mode> {
        if let Some(Event::Prompt { mode, .. }) = self.prompt {
            Some(mode)
        } else {
            None
        }
    }

    /// The fewest events that build this history from nothing.
    pub fn retell(&self) -> Vec<Event> {
        let messages = self.messages.iter().map(|message| Event::Message {
            message: message.clone(),
        });
        self.prompt.iter().cloned().chain(messages).collect()
    }
}

impl Agent {
    /// Continues from `history`. Each change is reported as an event, for the run file.
    pub(crate) fn resume(&mut self, history: History, on_event: Report) {
        let mode = history.mode().unwrap_or(self.setup.mode());
        self.history = history;
        for message in &self.history.messages {
            self.setup.tools.recall(message);
        }
        self.close_open_calls(mode, on_event);
        if mode != self.setup.mode() {
            self.rewrite(self.translated(mode), on_event);
        }
        self.update_prompt(on_event);
    }

    pub(crate) fn conversation(&self) -> History {
        self.history.clone()
    }

    /// Adds an error result for each call that has none, as after the process was killed.
    fn close_open_calls(&mut self, mode: Mode, on_event: Report) {
        let messages = &self.history.messages;
        let Some(at) = messages
            .iter()
            .rposition(|message| message.role == Role::Assistant)
        else {
            return;
        };
        let Decision::Act(calls) = self.reread(&messages[at], mode).decision else {
            return;
        };
        for call in calls.iter().skip(messages.len() - at - 1) {
            let text = prompts::failed(prompts::CALL_INTERRUPTED);
            on_event(&Event::said_by(&call.tool, &text, false));
            self.history.push(
                Message {
                    failed: true,
                    ..protocol::of(mode).observation(call, &text)
                },
                on_event,
            );
        }
    }

    fn reread(&self, message: &Message, mode: Mode) -> Turn {
        protocol::of(mode).read(
            &Reply {
                calls: message.calls.clone(),
                ..Reply::new(&message.content)
            },
            &self.setup,
        )
    }

    /// Converts the history from the protocol `mode` to this agent's protocol.
    fn translated(&self, mode: Mode) -> Vec<Message> {
        let old_protocol = protocol::of(mode);
        let new_protocol = self.setup.protocol();
        let mut translated = Vec::new();
        let mut old = self.history.messages.iter().enumerate();
        while let Some((at, message)) = old.next() {
            match self.reread(message, mode) {
                _ if message.role != Role::Assistant => translated.push(message.clone()),
                // ReAct has one action in a turn, so each call becomes a turn of its own.
                Turn {
                    mut thought,
                    decision: Decision::Act(calls),
                    ..
                } => {
                    for (call, (index, result)) in calls.into_iter().zip(&mut old) {
                        let call = Call {
                            id: format!("m{at:04}n{:03}", index - at),
                            ..call
                        };
                        let turn = Turn::new(
                            &std::mem::take(&mut thought),
                            Decision::Act(vec![call.clone()]),
                        );
                        let observation =
                            new_protocol.observation(&call, old_protocol.result_in(result));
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

/// These methods are for a fork, which resumes a recorded question in the middle of a step.
impl Agent {
    /// Restores the agent to a recorded point. The recorded prompt is kept, even if the current one
    /// differs.
    pub(crate) fn reopen(
        &mut self,
        history: History,
        question: &str,
        usage: Usage,
        on_event: Report,
    ) {
        self.begin(question, |_| {});
        self.history = history;
        self.progress.usage = usage;
        if let Some(Event::Prompt {
            mode,
            messages,
            tools,
            stop,
            model,
        }) = self.history.prompt.clone()
            && model != self.model.name()
        {
            let model = self.model.name().into();
            self.history.change(
                Event::Prompt {
                    model,
                    mode,
                    messages,
                    tools,
                    stop,
                },
                on_event,
            );
        }
    }

    /// Shows the tools a recorded message, so that they know what the model has seen.
    pub(crate) fn recall_message(&self, message: &Message) {
        self.setup.tools.recall(message);
    }

    /// Logs that the check `by` sent back the `reply` of `step`.
    pub(crate) fn recall_sent_back(&mut self, step: usize, by: &str, reply: &Reply) {
        let turn = self.setup.protocol().read(reply, &self.setup);
        self.progress.sent_back.push(SentBack {
            step,
            by: by.into(),
            turn,
        });
    }

    /// Logs a result of `step`. With `on_event`, the result is new, and is added to the history
    /// too.
    pub(crate) fn recall(
        &mut self,
        step: usize,
        call: &Call,
        status: Status,
        text: &str,
        on_event: Option<Report>,
    ) {
        self.progress.step = step;
        let result = Progress::step_of(&self.progress, call, status, text);
        match on_event {
            Some(on_event) => {
                self.observe(result, on_event);
                if let Some(message) = self.history.messages.last() {
                    self.setup.tools.recall(message);
                }
            }
            None => self.progress.steps.push(result),
        }
    }
}
