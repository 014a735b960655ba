//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::Piece::{Content, Thinking};
use exercise::{Piece, feed, pieces};
use kit::check::{check, same};
use kit::tr;

fn line(content: &str) -> Vec<u8> {
    format!("{}\n", serde_json::json!({"message": {"content": content}})).into_bytes()
}

fn expect(line: &str, want: &[Piece]) {
    same(&format!("pieces({line})"), pieces(line.as_bytes()), want);
}

fn main() {
    check(
        [
            "Thinking and content are kept apart",
            "Thinking is for the reader to watch. Only content is parsed for an action, or a tool would run because \
             the model merely considered it. One line may hold both.",
        ],
        [
            "区分 thinking 和 content",
            "thinking 只是给人看的，解析 Action 只能用 content，否则模型只是想了想，工具就被执行了。\
             同一行里两者可能都有。",
        ],
        || {
            expect(r#"{"message":{"content":"42"}}"#, &[Content("42".into())]);
            expect(r#"{"message":{"thinking":"Hm"}}"#, &[Thinking("Hm".into())]);
            expect(
                r#"{"message":{"thinking":".","content":"4"}}"#,
                &[Thinking(".".into()), Content("4".into())],
            );
        },
    );
    check(
        [
            "Empty text is no piece, but a space is",
            "While the model thinks, every line has an empty content, which must not look like the start of the \
             answer. A space is a token like any other.",
        ],
        [
            "空字符串要跳过，空格不能丢",
            "模型思考期间每行都带一个空的 content，不能当成回答已经开始。空格则是正常的 token。",
        ],
        || {
            expect(
                r#"{"message":{"thinking":"Hm","content":""}}"#,
                &[Thinking("Hm".into())],
            );
            expect(
                r#"{"message":{"thinking":"","content":" "}}"#,
                &[Content(" ".into())],
            );
            expect(r#"{"done":true}"#, &[]);
        },
    );
    check(
        [
            "Two lines may arrive at once",
            "Hand on every whole line at once, and only once. Showing it early is the point of streaming.",
        ],
        [
            "一次可能收到多行",
            "完整的行要立刻全部交出去，而且只交一次。流式输出图的就是早点显示。",
        ],
        || {
            let mut pending = Vec::new();
            same(
                "feed(…)",
                feed(&mut pending, &[line("a"), line("b")].concat()),
                [Content("a".into()), Content("b".into())],
            );
            same(
                "feed(…)",
                feed(&mut pending, &line("c")),
                [Content("c".into())],
            );
        },
    );
    check(
        [
            "A line may be cut anywhere, even inside a character",
            "The network knows nothing of lines or characters, and 你 is three bytes. Keep the unfinished rest as \
             bytes, and decode only whole lines.",
        ],
        [
            "一行可能在任意位置断开，包括汉字中间",
            "网络不管行和字符的边界，而“你”占三个字节。没收完的部分要按字节留着，凑齐一行再解码。",
        ],
        || {
            let stream = [line("Hi"), line("你好")].concat();
            for cut in 1..stream.len() {
                let mut pending = Vec::new();
                let mut got = feed(&mut pending, &stream[..cut]);
                got.extend(feed(&mut pending, &stream[cut..]));
                same(
                    &tr!(
                        "Two lines, fed in two parts, cut after byte {cut}",
                        "两行数据在第 {cut} 个字节后断开，分两次传入"
                    ),
                    got,
                    [Content("Hi".into()), Content("你好".into())],
                );
            }
        },
    );
    kit::done!();
}
