//! Running the tools that the model asked for, and telling it what they said.

use super::{Agent, enough};
use crate::event::Report;
use crate::protocol::{After, Protocol};
use crate::tools::{Args, Context, Tool, ToolError, Toolbox};
use crate::{Call, Event, Guard, Message, Outcome, text};

/// The most tools that run at one time.
const AT_ONCE: usize = 8;

/// A call, checked against its tool.
pub struct Job<'a> {
    call: &'a Call,
    checked: Result<(&'a dyn Tool, Args), ToolError>,
    /// Equal for two calls that are the same in all that matters.
    pub identity: String,
}

impl<'a> Job<'a> {
    pub fn new(call: &'a Call, tools: &'a Toolbox, protocol: &dyn Protocol) -> Self {
        let checked =
            tools.find(&call.tool).and_then(|(spec, tool)| Ok((tool, protocol.arguments(spec, &call.input)?)));
        let identity = match &checked {
            Ok((tool, args)) => format!("{} {}", tool.spec().name, tool.identity(args)),
            Err(_) => format!("invalid {} {}", call.tool, call.input),
        };
        Self { call, checked, identity }
    }

    pub fn writes(&self) -> bool {
        self.checked.as_ref().is_ok_and(|(tool, _)| !tool.read_only())
    }

    fn run(&self, context: &mut Context) -> Result<String, ToolError> {
        if context.cancel.is_cancelled() {
            return Err(ToolError::passing(super::INTERRUPTED));
        }
        let (tool, args) = self.checked.as_ref().map_err(Clone::clone)?;
        tool.run(args, context)
    }
}

impl Agent {
    /// Gives every call a result, in the order asked. Neighbours that only read run side by side.
    pub(super) fn observe(&mut self, calls: &[Call], on_event: Report) -> Option<Outcome> {
        let tools = self.setup.tools.clone();
        let jobs: Vec<Job> = calls.iter().map(|call| Job::new(call, &tools, self.protocol())).collect();
        let room = self.room_for_each(calls.len());

        let mut all_repeats = true;
        for group in jobs.chunk_by(|a, b| !a.writes() && !b.writes()).flat_map(|group| group.chunks(AT_ONCE)) {
            for job in group {
                on_event(&Event::Action { tool: job.call.tool.clone(), input: job.call.input.clone() });
            }
            for (job, result) in group.iter().zip(self.run_new(group, room, on_event)) {
                let skipped = result.is_none();
                let (mut text, was_repeat) = self.record(job, result, room, on_event);
                all_repeats &= was_repeat;
                // A repeat's nudge must be the last thing that the model reads.
                if !skipped && calls.last().is_some_and(|last| std::ptr::eq(last, job.call)) {
                    text = self.with_reminder(&text, &self.question.text, self.history.split().1, job.call);
                }
                self.history.push(self.protocol().observation(job.call, &text), on_event);
            }
        }
        self.question.repeats.count_step(all_repeats);
        self.hide_the_repeat(on_event);
        self.cancel.is_cancelled().then_some(Outcome::Cancelled)
    }

    /// The `result` of `call` as the model will read it. `so_far` is the question's messages.
    pub(super) fn with_reminder(&self, result: &str, question: &str, so_far: &[Message], call: &Call) -> String {
        let after = match self.setup.after(result, so_far, call) {
            After::Fact if self.uses(Guard::Enough) && enough::nothing_is_open(question, so_far, call, result) => {
                After::LastFact
            }
            other => other,
        };
        self.setup.with_reminder(result, question, so_far, after, self.protocol())
    }

    /// Whether one of `calls` is valid and has not been made before.
    pub(super) fn has_news(&self, calls: &[Call]) -> bool {
        let mut jobs = calls.iter().map(|call| Job::new(call, &self.setup.tools, self.protocol()));
        jobs.any(|job| job.checked.is_ok() && !self.question.repeats.has_seen(&job.identity))
    }

    /// Runs the jobs of `group`, except those that would be repeats.
    fn run_new(&mut self, group: &[Job], room: usize, on_event: Report) -> Vec<Option<Result<String, ToolError>>> {
        let is_new = |at: usize| {
            let twin = group[..at].iter().any(|earlier| earlier.identity == group[at].identity);
            !self.uses(Guard::Repeats) || !twin && !self.question.repeats.forbids(&group[at].identity)
        };
        let (question, cancel) = (&*self.question.text, &self.cancel);
        let run = |job: &Job, report: Report| job.run(&mut Context::new(question, cancel, room, report));
        if let [job] = group {
            // A sub-agent's tokens are this question's too.
            let mut spent = self.question.usage;
            let mut count_and_report = |event: &Event| {
                spent += event.usage().unwrap_or_default();
                on_event(event);
            };
            let result = is_new(0).then(|| run(job, &mut count_and_report));
            self.question.usage = spent;
            return vec![result];
        }
        std::thread::scope(|scope| {
            let start = |at: usize| is_new(at).then(|| scope.spawn(move || run(&group[at], &mut |_| {})));
            let threads: Vec<_> = (0..group.len()).map(start).collect();
            threads.into_iter().map(|thread| Some(thread?.join().unwrap_or(Err("The tool crashed.".into())))).collect()
        })
    }

    /// Notes and reports a job's result. Gives it as the model will read it, and whether it is nothing new.
    fn record(
        &mut self,
        job: &Job,
        result: Option<Result<String, ToolError>>,
        room: usize,
        on_event: Report,
    ) -> (String, bool) {
        let failed = matches!(result, Some(Err(_)));
        let (text, was_repeat) = match result {
            None => {
                on_event(&Event::Guard { guard: Guard::Repeats, text: "A repeated action is not run again.".into() });
                (self.nudge(job.call, &job.identity), true)
            }
            Some(result) => {
                // A coding agent may well run one command twice, to poll or to retry a test.
                let may_retry =
                    result.as_ref().map_or_else(|error| error.passing, |_| job.writes() && self.setup.job.is_some());
                let text = text::redact(&result.unwrap_or_else(|error| format!("Error: {error}")), &self.secrets);
                let text = if text.trim().is_empty() {
                    "(no output)".into()
                } else {
                    text::cut_middle(&text, room + room / 8)
                };
                let unchanged = self.question.repeats.remember(&job.identity, &text, job.writes(), may_retry);
                (text, unchanged && !failed && self.uses(Guard::Repeats))
            }
        };
        on_event(&Event::Observation { tool: job.call.tool.clone(), text: text.clone(), failed });
        (text, was_repeat)
    }

    /// The tokens for each result of a step, so that one step cannot fill the window.
    fn room_for_each(&self, results: usize) -> usize {
        let window = self.window();
        (window / 6).min(window / 3 / results.max(1)).clamp(100, 4000)
    }
}
