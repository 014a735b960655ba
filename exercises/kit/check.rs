//! Runs an exercise's checks in order.
//! The first that fails says why it matters and ends the program.

use std::fmt::Debug;
use std::panic::PanicHookInfo;
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::{language, tr};

/// A right answer takes milliseconds.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// The exit status after a failure that has been explained. Any other is a crash.
pub const EXPLAINED: i32 = 3;

/// The number of the running check, then its title and its lesson.
static CURRENT: Mutex<(usize, [&str; 2])> = Mutex::new((0, ["", ""]));

/// Runs one check. Each language gives a title, then what a learner who fails it should know.
pub fn check(english: [&'static str; 2], chinese: [&'static str; 2], body: fn()) {
    let text = if language::is_chinese() {
        chinese
    } else {
        english
    };
    let number = current().0 + 1;
    *CURRENT.lock().expect("nothing panics under this lock") = (number, text);
    std::panic::set_hook(Box::new(explain_panic));

    let (finished, wait) = mpsc::channel();
    std::thread::spawn(move || {
        body();
        finished.send(())
    });
    if wait.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        let seconds = PATIENCE.as_secs();
        fail(&tr!(
            "Your code was still running after {seconds} seconds. Does every loop have a way out?",
            "代码跑了 {seconds} 秒还没结束。看看是不是有循环退不出来。",
        ));
    }
    println!("  ✓ {number}. {}", text[0]);
}

/// Ends an exercise's checks.
#[macro_export]
macro_rules! done {
    () => {
        // Cargo goes by a file's date, and would miss an older file copied over the exercise.
        // It does watch this variable, which the runner sets to a hash of the text.
        let _ = option_env!("LEARN_SOURCE");
        println!("{}", $crate::check::all_passed());
    };
}

/// The last line of a run that passed.
pub fn all_passed() -> String {
    tr!("  Every check passes.", "  全部检查通过。")
}

/// Fails the check unless the two are equal. `what` names the value.
pub fn same<Got: PartialEq<Want> + Debug, Want: Debug>(what: &str, got: Got, want: Want) {
    if got != want {
        differs(what, &show(&got), &show(&want));
    }
}

/// [`same`] for JSON, which reads better as JSON.
pub fn same_json(what: &str, got: &serde_json::Value, want: serde_json::Value) {
    if *got != want {
        differs(what, &show_json(got), &show_json(&want));
    }
}

/// Fails the check unless `got` holds `part`.
pub fn has(what: &str, got: &str, part: &str) {
    if !got.contains(part) {
        differs(
            what,
            &show(&got),
            &tr!("a text with {part:?} in it", "含有 {part:?} 的文本"),
        );
    }
}

/// Fails the check if `got` holds `part`.
pub fn lacks(what: &str, got: &str, part: &str) {
    if got.contains(part) {
        differs(
            what,
            &show(&got),
            &tr!("a text without {part:?}", "不含 {part:?} 的文本"),
        );
    }
}

/// Fails the check unless `got` is an error, which it returns.
pub fn refused<T: Debug>(what: &str, got: Result<T, String>) -> String {
    match got {
        Err(error) => error,
        Ok(_) => differs(what, &show(&got), "Err(…)"),
    }
}

/// Names a request, counting from 1.
pub fn request(number: usize) -> String {
    tr!(
        "Request {number} to the model",
        "发给模型的第 {number} 次请求"
    )
}

/// Names the last message of a request.
pub fn end_of(number: usize) -> String {
    tr!(
        "The last message of request {number}",
        "第 {number} 次请求的最后一条消息"
    )
}

/// Fails the check, saying what happened.
pub fn fail(what: &str) -> ! {
    stop(&format!("{what}\n\n{}", wrap(current().1[1])))
}

fn differs(what: &str, got: &str, want: &str) -> ! {
    fail(&tr!(
        "{what}\n  expected: {want}\n  but got:  {got}",
        "{what}\n  期望：{want}\n  实际：{got}"
    ))
}

fn explain_panic(info: &PanicHookInfo) {
    let payload = info.payload();
    let message = payload
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(payload.downcast_ref::<&str>().copied());
    let message = message.unwrap_or_default();
    let place = info
        .location()
        .map(|at| format!("{}:{}", at.file(), at.line()))
        .unwrap_or_default();
    if message.starts_with("not yet implemented") {
        stop(&tr!(
            "Your code goes in place of the todo!() at {place}.",
            "请把 {place} 的 todo!() 换成你的代码。"
        ));
    }
    fail(&tr!(
        "A panic at {place}:\n  {message}",
        "{place} 发生了 panic：\n  {message}"
    ));
}

fn stop(text: &str) -> ! {
    let (number, [title, _]) = current();
    // The lock is kept to the end, so that a loop that prints cannot bury the explanation.
    let _only_us = (std::io::stdout().lock(), std::io::stderr().lock());
    println!("  ✗ {number}. {title}\n");
    text.lines()
        .for_each(|line| println!("{}", format!("    {line}").trim_end()));
    std::process::exit(EXPLAINED)
}

fn current() -> (usize, [&'static str; 2]) {
    *CURRENT.lock().expect("nothing panics under this lock")
}

fn show(value: &impl Debug) -> String {
    let line = format!("{value:?}");
    let text = if line.len() <= 64 {
        line
    } else {
        format!("{value:#?}").replace('\n', "\n  ")
    };
    match text.char_indices().nth(1200) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// A list has an item on each line, so that a missing one stands out.
fn show_json(value: &serde_json::Value) -> String {
    match value.as_array() {
        Some(items) if !items.is_empty() => {
            format!(
                "[\n{}  ]",
                items
                    .iter()
                    .map(|item| format!("      {item},\n"))
                    .collect::<String>()
            )
        }
        _ => value.to_string(),
    }
}

/// Breaks lines to fit 80 columns: at a space, or in Chinese after a punctuation mark.
fn wrap(text: &str) -> String {
    let width = |text: &str| {
        text.chars()
            .map(|c| if c.is_ascii() { 1 } else { 2 })
            .sum::<usize>()
    };
    let (mut wrapped, mut column) = (String::new(), 0);
    for piece in text.split_inclusive([' ', '，', '。', '；', '：', '、']) {
        if column > 0 && column + width(piece) > 75 {
            wrapped.push('\n');
            column = 0;
        }
        wrapped.push_str(piece);
        column += width(piece);
    }
    wrapped
}
