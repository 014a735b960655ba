//! A program written against release 0.1.0, which every later release must build and run.
//! Edit it only by an upgrade step that CHANGELOG.md gives.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;
use std::time::Duration;

use thinkloop::model::{
    Anthropic, Chunk, Error, ErrorKind, Flow, Model, Ollama, OpenAi, Options, Request, Scripted,
};
use thinkloop::tools::{self, Args, Calculator, Clock, Context, Example, FnTool, Tool, ToolError};
use thinkloop::{
    Agent, Call, Cancel, Event, Guard, Message, Mode, Outcome, Reply, Role, Spec, Thinking, Tier,
    Type, Usage,
};

struct Shelf;

impl Tool for Shelf {
    fn spec(&self) -> Spec {
        Spec::new("Shelf", "Finds an item.")
            .required("item", Type::String, "what")
            .optional("floor", Type::Integer, "where")
            .optional("weight", Type::Number, "how heavy")
            .optional("new", Type::Boolean, "whether unused")
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        match args.text("item") {
            _ if context.cancel().is_cancelled() => Err(ToolError::passing("stopped")),
            "ghost" => Err(ToolError::new("none")),
            "" => Err("empty".into()),
            item => {
                let (floor, weight) = (args.integer("floor"), args.number("weight"));
                Ok(format!(
                    "{item} {floor:?} {weight:?} {} for {}",
                    args.flag("new"),
                    context.question()
                ))
            }
        }
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        args.to_string().to_lowercase()
    }

    fn examples(&self) -> Vec<Example> {
        vec![
            Example::new("Where is the pen?")
                .step("I look.", "Shelf", "pen", "A1")
                .finish("Found.", "On A1."),
        ]
    }
}

struct Parrot;

impl Model for Parrot {
    fn name(&self) -> &str {
        "parrot"
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        let Request {
            messages,
            tools,
            stop,
            cancel,
            max_tokens,
            ..
        } = request;
        assert!(
            !tools.is_empty()
                && stop.is_empty()
                && !cancel.is_cancelled()
                && *max_tokens != Some(0)
        );
        let said = &messages.last().unwrap().content;
        if said == "fail" {
            return Err(Error::new(ErrorKind::Fatal, "It failed."));
        }
        assert!(!matches!(on_chunk(Chunk::Content(said)), Flow::Enough));
        Ok(Reply::new(said))
    }

    fn window(&self) -> Option<usize> {
        Some(8192)
    }
}

fn describe(event: &Event) -> Option<String> {
    Some(match event {
        Event::Question { text, .. } => format!("? {text}"),
        Event::Action { tool, input, .. } => format!("{tool}[{input}]"),
        Event::Observation { text, failed, .. } => format!("{failed} {text}"),
        Event::Guard { guard, .. } => guard.to_string(),
        Event::Malformed { text, .. } => format!("bad {text}"),
        Event::End {
            outcome: Outcome::Answered(answer),
            steps,
            ..
        } => format!("{answer} in {steps}"),
        Event::Compaction {
            tier: Tier::Trim | Tier::Summary | Tier::Essentials,
            ..
        } => "shorter".into(),
        Event::Reply {
            reply:
                Reply {
                    thinking: Thinking { text, .. },
                    usage: Usage { prompt: 0, .. },
                    ..
                },
            ..
        } => text.clone(),
        _ => return None,
    })
}

#[test]
fn a_tool_of_your_own_works_step_by_step() {
    let replies = [
        "Hm",
        "Action: Shelf[ghost]",
        r#"Action: Shelf[{"item": "mug", "floor": 2}]"#,
        "Action: Finish[Up.]",
    ];
    let model = Scripted::new(replies);
    let mut agent = Agent::new(model.clone())
        .tool(Shelf)
        .tools(tools::standard())
        .max_steps(5)
        .system("Use:\n{tools}");
    let mut seen = Vec::new();
    agent.begin("Mug?", |event| seen.extend(describe(event)));
    while agent
        .step(|event| seen.extend(describe(event)))
        .unwrap()
        .is_none()
    {}
    assert_eq!(
        seen.join(" | "),
        r#"? Mug? | bad Hm | correction | Shelf[ghost] | true Error: none | Shelf[{"item": "mug", "floor": 2}] | "#
            .to_string()
            + "false mug Some(2) None false for Mug? | Up. in 4"
    );
    let sent = &model.requests()[3].messages;
    assert!(sent[0].role == Role::System && sent[0].content.starts_with("Use:\n- Shelf[item]"));
    assert!(
        sent.iter()
            .any(|message| message.content == "Where is the pen?")
    );
    assert!(sent.last().unwrap().content.starts_with("Observation: mug"));
    agent.clear(|_| {});
    assert_eq!(agent.history(), [] as [Message; 0]);
}

#[test]
fn a_model_of_your_own_works_and_so_do_native_calls() {
    let mut agent = Agent::new(Arc::new(Parrot))
        .mode(Mode::Calls)
        .tool(Clock::default());
    assert_eq!(agent.ask("hello", |_| {}).unwrap().answer(), Some("hello"));
    assert_eq!(
        agent.ask("fail", |_| {}).unwrap_err().kind(),
        ErrorKind::Fatal
    );

    let cancel = Cancel::default();
    let raise = cancel.clone();
    let stop: FnTool = tools::from_fn(Spec::new("Stop", "Stops."), move |_| {
        raise.cancel();
        Ok("ok".into())
    });
    let model = Scripted::new([
        Call::new("Calculator", r#"{"expression": "6*7"}"#),
        Call::new("Stop", "{}"),
    ]);
    let agent = Agent::new(model)
        .mode(Mode::Calls)
        .tool(Calculator::default())
        .tool(stop.read_only());
    let mut agent = agent.cancelled_by(&cancel);
    assert_eq!(agent.ask("Q", |_| {}).unwrap(), Outcome::Cancelled);
    let result = &agent.history()[2];
    assert!(
        result.content.starts_with("6 * 7 = 42")
            && result.result_of.as_ref().unwrap().tool == "Calculator"
    );
    cancel.reset();
}

#[test]
fn every_guard_can_be_named_and_every_client_made() {
    use Guard::*;
    for guard in [
        Stop, Tolerance, Correction, Repeats, WrapUp, Examples, Passages, Handles, Grounding,
        EarlyClose, ReplyCap, WarmUp, Compaction, Language, Thought, Tools,
    ] {
        let mut agent = Agent::new(Scripted::new(["Action: Finish[ok]"]))
            .tools(tools::standard())
            .without(guard);
        assert_eq!(
            agent.ask("Q", |_| {}).unwrap(),
            Outcome::Answered("ok".into())
        );
    }
    let mut options = Options::default();
    (options.base_url, options.api_key, options.proxy) =
        (Some("http://localhost".into()), Some("key".into()), None);
    (options.think, options.temperature, options.seed) = (false, Some(0.0), Some(1));
    (options.context, options.timeout) = (Some(4096), Some(Duration::from_secs(1)));
    assert_eq!(
        Ollama::new("a", options.clone()).unwrap().window(),
        Some(4096)
    );
    assert_eq!(OpenAi::new("b", options.clone()).unwrap().name(), "b");
    assert_eq!(Anthropic::new("c", options).unwrap().name(), "c");
    assert_eq!(
        Request::new(vec![Message::new(Role::User, "Hi")])
            .messages
            .len(),
        1
    );
    let spec = Shelf.spec();
    assert_eq!(
        (
            spec.name(),
            spec.description(),
            &spec.schema()["required"][0]
        ),
        ("Shelf", "Finds an item.", &"item".into())
    );
}
