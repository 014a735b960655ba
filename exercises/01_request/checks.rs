//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{MODEL, ask};
use kit::Server;
use kit::check::{check, same, same_json};
use serde_json::json;

fn main() {
    check(
        [
            "The question is sent",
            "A request names the model and lists the messages, each with a role and a content. Without \"stream\": \
             false, Ollama would send the answer in pieces.",
        ],
        [
            "发出问题",
            "请求里要有模型名和消息列表，每条消息都有 role 和 content。不写 \"stream\": false 的话，\
             Ollama 会把回答拆成多段返回。",
        ],
        || {
            let mut server = Server::scripted(&["Hello!"]);
            ask(&mut server, &mut Vec::new(), "Hi");
            let body = server.body(1);
            same_json(
                r#"body["messages"]"#,
                &body["messages"],
                json!([{"role": "user", "content": "Hi"}]),
            );
            same_json(r#"body["model"]"#, &body["model"], json!(MODEL));
            same_json(r#"body["stream"]"#, &body["stream"], json!(false));
        },
    );
    check(
        [
            "The answer comes back as plain text",
            "The text is at [\"message\"][\"content\"]. On a JSON value, to_string() gives JSON, quotes and all; \
             as_str() gives the text.",
        ],
        [
            "返回纯文本的回答",
            "文本在 [\"message\"][\"content\"] 里。对 JSON 值调用 to_string() 得到的还是 JSON，会带引号；\
             取文本要用 as_str()。",
        ],
        || {
            same(
                "ask(…)",
                ask(&mut Server::scripted(&["Hello!"]), &mut Vec::new(), "Hi"),
                "Hello!",
            );
        },
    );
    check(
        [
            "The second request carries the first exchange",
            "The model knows only what is in this request. Its memory is your list: every question and every \
             answer, sent again each time.",
        ],
        [
            "第二次请求带上了第一轮对话",
            "模型只看得到本次请求里的内容。所谓记忆，就是你手里的这个列表：之前的每一问、每一答，每次都要重发。",
        ],
        || {
            let (mut server, mut history) =
                (Server::scripted(&["Hello, Ada.", "Ada."]), Vec::new());
            ask(&mut server, &mut history, "I am Ada.");
            ask(&mut server, &mut history, "Who am I?");
            let all = json!([
                {"role": "user", "content": "I am Ada."},
                {"role": "assistant", "content": "Hello, Ada."},
                {"role": "user", "content": "Who am I?"},
            ]);
            same_json(r#"body["messages"]"#, &server.body(2)["messages"], all);
        },
    );
    kit::done!();
}
