//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::step;
use kit::check::{check, has, same, same_json};
use serde_json::{Value, json};

fn call(id: &str, name: &str, expression: &str) -> Value {
    json!({"id": id, "function": {"name": name, "arguments": {"expression": expression}}})
}

/// A step on an empty history: what it returns, and the history after it.
fn after(reply: &Value) -> (Option<String>, Value) {
    let mut history = Vec::new();
    (step(&mut history, reply), history.into())
}

fn expect_result(history: &Value, at: usize, id: &str, part: &str) {
    same_json(
        &format!(r#"history[{at}]["role"]"#),
        &history[at]["role"],
        json!("tool"),
    );
    same_json(
        &format!(r#"history[{at}]["tool_call_id"]"#),
        &history[at]["tool_call_id"],
        json!(id),
    );
    has(
        &format!(r#"history[{at}]["content"]"#),
        history[at]["content"].as_str().unwrap_or_default(),
        part,
    );
}

fn main() {
    check(
        [
            "A reply with no calls is the answer",
            "There is no Finish here. Some services leave tool_calls out, and some send an empty list. The answer \
             joins the history too, for the next question.",
        ],
        [
            "没有调用的回复就是答案",
            "这里没有 Finish。有的服务不带 tool_calls 字段，有的给一个空列表。答案也要加入历史，下一轮还用得上。",
        ],
        || {
            for reply in [
                json!({"role": "assistant", "content": "42"}),
                json!({"role": "assistant", "content": "42", "tool_calls": []}),
            ] {
                let (answer, history) = after(&reply);
                same(&format!("step({reply})"), answer.as_deref(), Some("42"));
                same_json("history", &history, json!([reply]));
            }
        },
    );
    check(
        [
            "A result follows its call, and names it",
            "A hosted service refuses a result whose call is not in the history, so keep the reply whole. Text \
             beside a call is a remark, not the answer.",
        ],
        [
            "结果紧跟在调用之后，并带上调用的 id",
            "历史里找不到对应的调用，云端服务会直接拒绝请求，所以回复要原样保留。和调用一起返回的文本只是说明，\
             不是答案。",
        ],
        || {
            let reply = json!({"role": "assistant", "content": "One moment.", "tool_calls": [call("a1", "calculate", "6 * 7")]});
            let (answer, history) = after(&reply);
            same("step(…)", answer, None);
            same_json("history[0]", &history[0], reply);
            expect_result(&history, 1, "a1", "42");
        },
    );
    check(
        [
            "Every call gets a result, a failed one too",
            "One reply may hold several calls, and a hosted service refuses a history in which one is unanswered. \
             An error's text is its result.",
        ],
        [
            "每个调用都有结果，失败的也一样",
            "一条回复里可能有多个调用，只要漏了一个，云端服务就会拒绝请求。调用失败时，错误信息就是结果。",
        ],
        || {
            let calls = [
                call("a1", "multiply", "6 * 7"),
                call("a2", "calculate", "6 * 7"),
            ];
            let (_, history) =
                after(&json!({"role": "assistant", "content": null, "tool_calls": calls}));
            expect_result(&history, 1, "a1", "no tool called multiply");
            expect_result(&history, 2, "a2", "42");
        },
    );
    kit::done!();
}
