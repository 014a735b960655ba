//! What the command can do, a program outside the crate can.
#![allow(clippy::unwrap_used)]

use std::process::Command;

use thinkloop::guards::{Check, Decision, Progress, Status, Turn, Verdict};
use thinkloop::model::Scripted;
use thinkloop::run::Recorder;
use thinkloop::{Agent, Call, Event, Guard, Mode, Reply, Spec, tools};

/// Uses all three methods, and tells the model what the log holds.
struct Reporter;

impl Check for Reporter {
    fn name(&self) -> &str {
        "reporter"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let failed = matches!(progress.steps.last()?.status, Status::Failed { .. });
        Some(format!(
            "{} calls, failed: {failed}, {} sent back",
            progress.steps.len(),
            progress.sent_back.len()
        ))
    }

    fn turn(&self, _: &Progress, turn: &Turn) -> Verdict {
        match &turn.decision {
            Decision::Act(calls) if calls[0].input.contains("13") => {
                Verdict::SendBack("Not that number.".into())
            }
            _ => Verdict::Go,
        }
    }

    fn call(&self, _: &Progress, call: &Call) -> Option<String> {
        call.input.contains("99").then(|| "Too large.".into())
    }
}

fn thinkloop(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_thinkloop"))
        .args(arguments)
        .env_clear()
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_run_with_a_check_of_your_own_is_recorded_viewed_and_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let actions = [
        "Calculator[13]",
        "Calculator[1/0]",
        "Calculator[99]",
        "Finish[ok]",
    ];
    let model = Scripted::new(actions.map(|action| format!("Action: {action}")));
    let mut agent = Agent::new(model.clone())
        .tool(tools::Calculator::default())
        .check(Reporter);
    let mut recorder = Recorder::create(&path, &agent).unwrap();
    agent.ask("Q", |event| recorder.record(event)).unwrap();
    recorder.finish().unwrap();

    let told: Vec<_> = model
        .requests()
        .iter()
        .map(|sent| sent.messages.last().unwrap().content.clone())
        .collect();
    assert_eq!(told[1], "Observation: Not that number.");
    assert!(told[2].ends_with("\n\n1 calls, failed: true, 1 sent back"));
    assert_eq!(
        told[3],
        "Observation: Too large.\n\n2 calls, failed: false, 1 sent back"
    );
    assert!(thinkloop(&["view", path.to_str().unwrap()]).contains("Note: reporter"));

    // As a killed program would leave it.
    std::fs::write(
        &path,
        std::fs::read_to_string(&path).unwrap() + "{\"type\":\"ques",
    )
    .unwrap();
    let mut later =
        Agent::new(Scripted::new(["Action: Finish[again]"])).tool(tools::Calculator::default());
    let mut recorder = Recorder::resume(&path, &mut later).unwrap();
    assert_eq!(later.history(), agent.history());
    later.ask("More", |event| recorder.record(event)).unwrap();
    recorder.finish().unwrap();
    assert!(thinkloop(&["replay", path.to_str().unwrap()]).starts_with("ok\nagain\n"));
}

#[test]
fn good_output_that_begins_like_an_error_is_no_failure() {
    let log = tools::from_fn(Spec::new("Log", "The last line."), |_| {
        Ok("Error: disk full".into())
    });
    let model = Scripted::new([
        Reply::from(Call::new("Log", "{}")),
        "The disk is full.".into(),
    ]);
    let mut agent = Agent::new(model).mode(Mode::Calls).tool(log);
    let mut failures = Vec::new();
    let on_event = |event: &Event| {
        if let Event::Observation { failed, .. } = event {
            failures.push(*failed);
        }
    };
    agent.ask("Q", on_event).unwrap();
    assert_eq!(failures, [false]);
    assert_eq!(
        serde_json::to_value(&agent.history()[2])
            .unwrap()
            .get("failed"),
        None
    );
}

#[test]
fn every_switch_changes_what_the_model_is_sent_or_how_the_run_ends() {
    let search = "Thought: Look.\nAction: Search[Orlen Bridge]";
    let replies = [
        search,
        "Hm",
        search,
        "**Action:** Calculator[1+1]",
        "Action: Finish[It is 4567.]",
    ];
    let run = |off: Option<Guard>, off_first: bool| {
        let model = Scripted::new(replies);
        let switch =
            |agent: Agent, now: bool| off.filter(|_| now).into_iter().fold(agent, Agent::without);
        let agent = switch(
            Agent::new(model.clone())
                .profile(thinkloop::Profile::small())
                .max_steps(5),
            off_first,
        )
        .tools(tools::offline());
        let mut guards = Vec::new();
        let outcome = switch(agent, !off_first).ask("Who designed the Orlen Bridge?", |event| {
            guards.extend(if let Event::Guard { guard, .. } = event {
                Some(*guard)
            } else {
                None
            });
        });
        let sent: Vec<_> = model
            .requests()
            .into_iter()
            .map(|sent| (sent.messages, sent.stop, sent.max_tokens))
            .collect();
        (sent, guards, outcome.unwrap())
    };
    use Guard::*;
    for guard in [
        Stop, Tolerance, Correction, Repeats, WrapUp, Examples, Passages, Handles, Grounding,
        ReplyCap, Thought, Tools,
    ] {
        assert_ne!(run(Some(guard), true), run(None, true), "{guard}");
        assert_eq!(
            run(Some(guard), true),
            run(Some(guard), false),
            "{guard}, whether before the tools or after"
        );
    }
    let result = |guard| run(guard, false).0[1].0.last().unwrap().content.clone();
    assert!(
        result(None).starts_with("Observation: [1] Orlen Bridge (")
            && result(None).contains("designed")
    );
    assert!(!result(Some(Passages)).contains("designed"));
    assert!(result(Some(Handles)).starts_with("Observation: Orlen Bridge ("));
}
