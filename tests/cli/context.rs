//! Keeping a long conversation inside a small window.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::server::{Answer, Seen, Server};
use crate::user::{Ran, User, has, lacks};

/// This server's tokenizer: three bytes of the request are a token.
fn size(body: &Value) -> usize {
    (body["messages"].to_string().len() + body["tools"].to_string().len()) / 3
}

fn is_summary(body: &Value) -> bool {
    body["messages"][0]["content"]
        .as_str()
        .unwrap()
        .starts_with("Summarise")
}

/// A model that reads a new stretch of a file at each step, in a window of `window` tokens.
fn reader(steps: usize, window: usize, summary: Answer) -> Server {
    let step = AtomicUsize::new(0);
    Server::chatting(move |Seen { body, .. }| {
        if size(body) > window {
            return Answer::raw(
                400,
                r#"{"error":"the input length exceeds the context length"}"#,
            );
        }
        if is_summary(body) {
            return summary.clone();
        }
        let step = step.fetch_add(1, Ordering::SeqCst) + 1;
        let call = json!({"function": {"name": "read_file", "arguments": {"path": "long.txt", "start_line": step, "end_line": step + 11}}});
        let message = if step < steps {
            json!({"content": "", "tool_calls": [call]})
        } else {
            json!({"content": "Done."})
        };
        Answer::lines(&[
            json!({"message": message, "done": true, "prompt_eval_count": size(body), "eval_count": 9}),
        ])
    })
}

fn work(server: &Server, context: &str) -> (User, Ran) {
    let user = User::of(server);
    user.set("profile = 'small'\nmode = 'calls'");
    user.write(
        "long.txt",
        (0..120)
            .map(|n| format!("Line {n} of a long file, 其中也有一些中文。\n"))
            .collect::<String>(),
    );
    let ran = user.run(&[
        "code",
        "--context",
        context,
        "--max-steps",
        "600",
        "--record",
        "run.jsonl",
        "THE TASK",
    ]);
    ran.answered("Done.");
    (user, ran)
}

#[test]
fn a_long_run_never_overflows_4096_tokens() {
    // The window is full after a few steps, so 100 steps repeat each tier of compaction many times.
    let server = reader(100, 4096, Answer::says("Many lines were read."));
    let (user, ran) = work(&server, "4096");
    ran.traced("Trimmed old tool output: ")
        .traced("Summarised the old turns: ")
        .traced("/4096 tokens");

    let chats = server.chats();
    assert!(chats.iter().filter(|body| is_summary(body)).count() >= 5);
    assert!(
        chats.iter().all(|body| size(body) <= 4096 - 500),
        "there is always room for the reply"
    );
    let steps: Vec<_> = chats
        .iter()
        .filter(|body| !is_summary(body))
        .map(|body| body["messages"].as_array().unwrap())
        .collect();
    assert_eq!(steps.len(), 100);
    for (step, messages) in steps.iter().enumerate() {
        let task = steps[0].len() - 1;
        assert_eq!(messages[..task], steps[0][..task]);
        has(messages[task]["content"].as_str().unwrap(), "THE TASK");
        let calls = messages
            .iter()
            .flat_map(|message| message["tool_calls"].as_array())
            .flatten()
            .map(|call| &call["id"]);
        assert!(
            calls.eq(messages
                .iter()
                .filter_map(|message| message.get("tool_call_id"))),
            "a call was parted from its result"
        );
        if step > 0 {
            has(
                messages.last().unwrap()["content"].as_str().unwrap(),
                &format!("Line {} of", step + 5),
            );
        }
    }
    let rewrites = steps
        .windows(2)
        .filter(|pair| !pair[1].starts_with(pair[0]))
        .count();
    // One result is almost a sixth of the room, so about every second step trims. Summaries add to
    // that.
    assert!(
        rewrites < 65,
        "{rewrites} of 100 steps lost the prefix cache"
    );

    let file = user.read("run.jsonl");
    let at = |step: usize| {
        file.find(&format!(r#""type":"step","number":{step},"#))
            .unwrap()
    };
    assert!(
        at(100) - at(70) < (at(40) - at(10)) * 5 / 4,
        "the file grows linearly"
    );
    assert_eq!(
        file.matches(r#""type":"observation""#).count(),
        99,
        "the file keeps the whole history"
    );
}

#[test]
fn a_summary_that_fails_or_does_not_shrink_is_not_asked_for_again() {
    for summary in [
        Answer::raw(400, "no"),
        Answer::says(""),
        Answer::says(&"word ".repeat(2000)),
    ] {
        let server = reader(25, 4096, summary);
        work(&server, "4096")
            .1
            .traced("The summary failed")
            .traced("Kept only the essentials");
        assert_eq!(
            server
                .chats()
                .iter()
                .filter(|body| is_summary(body))
                .count(),
            1
        );
        assert!(server.chats().iter().all(|body| size(body) <= 4096));
    }
}

#[test]
fn when_the_server_says_too_long_only_the_essentials_go_again() {
    let server = reader(30, 4500, Answer::says("Lines were read."));
    let ran = work(&server, "100000").1;
    assert_eq!(
        ran.trace.matches("Kept only the essentials").count(),
        1,
        "the real window is learnt"
    );
}

#[test]
fn a_small_window_keeps_the_last_examples_and_the_question() {
    let server = Server::saying(&["Action: Finish[ok]"]);
    lacks(
        &User::of(&server)
            .run(&["--profile", "small", "--context", "1024", "Q"])
            .answered("ok")
            .trace,
        "Compaction",
    );
    assert_eq!(server.chats()[0]["options"]["num_ctx"], 1024);
    let roomy = Server::saying(&["Action: Finish[ok]"]);
    User::of(&roomy)
        .run(&["--profile", "small", "Q"])
        .answered("ok");
    assert!((3..roomy.messages(0).len()).contains(&server.messages(0).len()));
    assert!(roomy.messages(0).ends_with(&server.messages(0)[1..]));
}

#[test]
fn a_question_that_is_too_long_by_itself_costs_no_history() {
    let server = Server::chatting(|Seen { body, .. }| match size(body) {
        ..4096 => Answer::says("ok"),
        _ => Answer::raw(
            400,
            r#"{"error":"the input length exceeds the context length"}"#,
        ),
    });
    let user = User::of(&server);
    user.run(&["code", "My name is Ada"]).answered("ok");
    user.pipe("word ".repeat(5000), &["code", "-c", "--context", "4096"])
        .failed(3, "--context");
    user.run(&["code", "-c", "Who am I?"]).answered("ok");
    let said: Vec<_> = server.messages(1)[server.messages(0).len() - 1..]
        .iter()
        .map(|message| message["content"].clone())
        .collect();
    assert_eq!(said, ["My name is Ada", "ok", "Who am I?"]);
}
