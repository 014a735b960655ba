//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{call, request};
use kit::check::{check, has, lacks, refused, same, same_json};
use kit::{Pipes, tr};
use serde_json::{Value, json};

fn response(id: u64, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "result": result})
}

fn text(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

/// The server must have been sent one line, with this request in it.
fn was_sent(server: &Pipes, method: &str, params: Value) {
    same(&tr!("Lines sent", "发出的行数"), server.sent.len(), 1);
    let what = tr!("The line that was sent", "发出的那一行");
    lacks(&what, server.sent[0].trim_end(), "\n");
    let sent = serde_json::from_str(&server.sent[0]).unwrap_or(json!(server.sent[0]));
    same_json(
        &what,
        &sent,
        json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}),
    );
}

fn main() {
    check(
        [
            "A request is one line of JSON",
            "A line break ends a message, so there may be none inside it. Of the response, only `result` is wanted.",
        ],
        [
            "一个请求就是一行 JSON",
            "换行表示消息结束，所以消息中间不能有换行。响应里只需要取出 `result`。",
        ],
        || {
            let mut server = Pipes::scripted(&[response(7, json!({"tools": []}))]);
            let result = request(&mut server, 7, "tools/list", json!({}));
            was_sent(&server, "tools/list", json!({}));
            same("request(…)", result, Ok(json!({"tools": []})));
        },
    );
    check(
        [
            "Other lines are passed over",
            "The next line may be news, a late response to an earlier request, or a request of the server's own, \
             even with the same id. Yours has your id, and no method.",
        ],
        [
            "跳过不相干的行",
            "下一行可能是通知、先前请求迟到的响应，也可能是服务器自己发起的请求，连 id 都可能一样。\
             你要的那一行带着你的 id，而且没有 method。",
        ],
        || {
            let mut server = Pipes::scripted(&[
                json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}),
                response(6, json!({"late": true})),
                json!({"jsonrpc": "2.0", "id": 7, "method": "ping"}),
                response(7, json!({"tools": []})),
            ]);
            same(
                "request(…)",
                request(&mut server, 7, "tools/list", json!({})),
                Ok(json!({"tools": []})),
            );
        },
    );
    check(
        [
            "A refusal, or no response, is an error",
            "The server is another program, which may say no or just end. An empty result would hide that.",
        ],
        [
            "被拒绝或没有响应都是错误",
            "服务器是另一个程序，可能拒绝，也可能直接退出。返回空结果会把问题藏起来。",
        ],
        || {
            let no = json!({"jsonrpc": "2.0", "id": 7, "error": {"code": -32601, "message": "Method not found"}});
            let error = refused(
                "request(…)",
                request(&mut Pipes::scripted(&[no]), 7, "tools/sing", json!({})),
            );
            has(&tr!("The error", "错误信息"), &error, "Method not found");
            let ended = request(&mut Pipes::scripted(&[]), 7, "tools/list", json!({}));
            refused(
                &tr!(
                    "request(…), to a server that has ended",
                    "服务器已退出时的 request(…)"
                ),
                ended,
            );
        },
    );
    check(
        [
            "A call returns all of its text",
            "A result is a list of parts. Some, such as a picture, have no text.",
        ],
        [
            "调用返回全部文本",
            "结果是由若干部分组成的列表，其中有些（比如图片）没有文本。",
        ],
        || {
            let parts = json!([text("07:15"), {"type": "image", "data": "AAAA", "mimeType": "image/png"}, text("Monday")]);
            let mut server = Pipes::scripted(&[response(7, json!({"content": parts}))]);
            let result = call(&mut server, 7, "clock", json!({"city": "Kathmandu"}));
            was_sent(
                &server,
                "tools/call",
                json!({"name": "clock", "arguments": {"city": "Kathmandu"}}),
            );
            same("call(…)", result, Ok("07:15\nMonday".into()));
        },
    );
    check(
        [
            "A tool's failure keeps its words",
            "It comes as a good response, with `isError` in its result. The model needs the text to correct its call.",
        ],
        [
            "工具失败时保留它的说明",
            "工具失败时响应本身是正常的，只是结果里带着 `isError`。模型要靠这段文字来改正调用。",
        ],
        || {
            let failed = response(
                7,
                json!({"content": [text("No such city.")], "isError": true}),
            );
            let error = refused(
                "call(…)",
                call(
                    &mut Pipes::scripted(&[failed]),
                    7,
                    "clock",
                    json!({"city": "Oz"}),
                ),
            );
            has(&tr!("The error", "错误信息"), &error, "No such city.");
        },
    );
    kit::done!();
}
