//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{compact, tokens};
use kit::check::{check, end_of, has, lacks, same};
use kit::{Message, Model, message};

const SUMMARY: &str = "Juniper, port 8417.";

fn talk() -> Vec<Message> {
    vec![
        message("system", "Be brief."),
        message(
            "user",
            "Our server is called Juniper and listens on port 8417.",
        ),
        message("assistant", "I will remember that."),
        message("user", "What is a log file for?"),
        message("assistant", "It records what a program did."),
        message("user", "Is it up?"),
    ]
}

fn summary() -> Message {
    message("user", format!("Earlier in this conversation: {SUMMARY}"))
}

/// The history after compacting it, in a window that it fills by `percent`.
fn compacted(model: &mut Model, mut history: Vec<Message>, percent: usize) -> Vec<Message> {
    let window = tokens(&history) * 100 / percent;
    compact(model, &mut history, window);
    history
}

fn main() {
    check(
        [
            "At 60% full, nothing happens",
            "A summary costs a request, loses detail and spoils the server's cache of the prompt. Wait until it is \
             needed.",
        ],
        [
            "占用 60% 时不压缩",
            "做摘要要多发一次请求，会丢细节，还会让服务端的前缀缓存失效。没到时候就别动。",
        ],
        || {
            same(
                "history",
                compacted(&mut Model::scripted(&[]), talk(), 60),
                talk(),
            );
        },
    );
    check(
        [
            "At 80% full, the old part becomes a summary",
            "Act before the window is full, since the reply needs room too. The system prompt and the newest \
             question stay word for word; only what goes is summed up.",
        ],
        [
            "占用 80% 时，旧消息换成摘要",
            "不能等满了再压缩，回复也要占空间。系统提示词和最新的问题必须原样保留，摘要只针对要删掉的部分。",
        ],
        || {
            let mut model = Model::scripted(&[SUMMARY]);
            same(
                "history",
                compacted(&mut model, talk(), 80),
                [talk()[0].clone(), summary(), talk()[5].clone()],
            );
            let sent = model.last_of(1).content;
            has(&end_of(1), &sent, "port 8417");
            has(&end_of(1), &sent, "It records");
            lacks(&end_of(1), &sent, "Is it up?");
        },
    );
    check(
        [
            "Work on the newest question is kept",
            "Keep only the last few messages, and you may keep a result without its call or its question. Cut just \
             before the newest user message.",
        ],
        [
            "当前问题的中间步骤要保留",
            "如果只是保留最后几条，可能留下了工具结果，却丢了对应的调用或问题。应当在最新的 user 消息之前切开。",
        ],
        || {
            let work = [message("assistant", "ping()"), message("tool", "It is up.")];
            let history = compacted(
                &mut Model::scripted(&[SUMMARY]),
                [&talk()[..], &work].concat(),
                80,
            );
            same(
                "history",
                history,
                [&[talk()[0].clone(), summary()], &talk()[5..], &work].concat(),
            );
        },
    );
    check(
        [
            "With no old part, the model is not asked",
            "A first question may be long by itself. There is nothing to sum up, and a model asked to would make \
             something up.",
        ],
        [
            "没有旧消息就不请求模型",
            "第一个问题本身就可能很长。这时没有可总结的内容，硬让模型总结，它只会瞎编。",
        ],
        || {
            same(
                "history",
                compacted(&mut Model::scripted(&[]), talk()[..2].to_vec(), 90),
                &talk()[..2],
            );
        },
    );
    check(
        [
            "A summary that is no shorter is thrown away",
            "A small model may ramble. Count before you replace, or compaction itself fills the window.",
        ],
        [
            "摘要没变短就不用",
            "小模型可能越写越长。替换之前先数一数，否则压缩反而会把窗口撑满。",
        ],
        || {
            same(
                "history",
                compacted(&mut Model::scripted(&[&"Well. ".repeat(40)]), talk(), 80),
                talk(),
            );
        },
    );
    kit::done!();
}
