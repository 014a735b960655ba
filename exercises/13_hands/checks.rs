//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{PROMPT, delegate, run_all};
use kit::Call::{Read, Write};
use kit::check::{check, request, same};
use kit::{Files, Message, Model, message, tr};

fn so_far() -> Vec<Message> {
    vec![
        message("user", "Plan the order."),
        message("assistant", "Action: Delegate[37 * 43?]"),
    ]
}

/// The model and the main history, after a sub-agent has taken two steps.
fn delegated() -> (Model, Vec<Message>) {
    let mut model =
        Model::scripted(&["Action: Calculator[37 * 43]", "Action: Finish[It is 1591.]"]);
    let mut main = so_far();
    delegate(&mut model, &mut main, "37 * 43?");
    (model, main)
}

fn main() {
    check(
        [
            "Results come in the order of the calls",
            "Results are paired with calls by position. The big file takes longest, and must still come first.",
        ],
        [
            "结果的顺序和调用一致",
            "结果和调用是按位置对应的。大文件读得最慢，但它的结果仍然要排第一。",
        ],
        || {
            same(
                "run_all(…)",
                run_all(&Files::expecting(1), &[Read("big.log"), Read("a.log")]),
                ["read big.log", "read a.log"],
            );
        },
    );
    check(
        [
            "Reads run side by side",
            "Reads cannot disturb one another, so three need take no longer than one. Start every thread before you \
             join any: an iterator is lazy, and spawn then join in one chain runs them in turn.",
        ],
        [
            "读操作并行执行",
            "读操作互不影响，读三个文件不必花三倍时间。要先启动全部线程再 join。迭代器是惰性的，\
             把 spawn 和 join 写在同一条链里，实际还是串行。",
        ],
        || {
            let files = Files::expecting(3);
            run_all(&files, &[Read("a.log"), Read("b.log"), Read("c.log")]);
            let most = files.running().iter().map(Vec::len).max().unwrap_or(0);
            same(
                &tr!("The most calls that ran at once", "同时执行的调用数"),
                most,
                3,
            );
        },
    );
    check(
        [
            "With a write among them, calls take turns",
            "A read beside a write may see the old file, the new one or half of each. The model chose this order, \
             so keep it.",
        ],
        [
            "有写操作时逐个执行",
            "一边写一边读，读到的可能是旧内容、新内容，也可能各占一半。顺序是模型定的，要照着来。",
        ],
        || {
            let (files, calls) = (
                Files::expecting(1),
                [Read("a.js"), Write("big.js"), Read("big.js")],
            );
            let results = run_all(&files, &calls);
            for (running, call) in files.running().into_iter().zip(calls) {
                same(
                    &tr!(
                        "What is running in the turn of {call:?}",
                        "轮到 {call:?} 时正在执行的调用"
                    ),
                    running,
                    [call],
                );
            }
            same(
                "run_all(…)",
                results,
                ["read a.js", "wrote big.js", "read big.js"],
            );
        },
    );
    check(
        [
            "A sub-agent starts afresh",
            "Its worth is an empty window. It knows nothing of the main conversation, which is why the task must \
             say everything.",
        ],
        [
            "子智能体从空白历史开始",
            "子智能体的价值就在于窗口是干净的。它不知道主对话的任何内容，所以任务描述必须完整。",
        ],
        || {
            same(
                &request(1),
                delegated().0.request(1),
                [message("system", PROMPT), message("user", "37 * 43?")],
            );
        },
    );
    check(
        [
            "Only its answer comes back",
            "The sub-agent's steps are thrown away. That is how a long search costs the main agent a single line.",
        ],
        [
            "只带回答案",
            "子智能体的中间步骤全部丢弃。这样它查得再多，主智能体的历史也只多一行。",
        ],
        || {
            same(
                "main",
                delegated().1,
                [so_far(), vec![message("user", "Observation: It is 1591.")]].concat(),
            );
        },
    );
    kit::done!();
}
