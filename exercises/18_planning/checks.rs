//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{Agent, with_plan, with_reflection};
use kit::check::{check, has, request, same};
use kit::{Model, tr};

const QUESTION: &str = "What do 3 lamps and 2 chairs cost?";

struct Run {
    answer: String,
    /// What the agent was given, each time that it ran.
    given: Vec<String>,
    /// All the text of the request to the model.
    asked: String,
}

/// The agent answers "129 euros" the first time, and "387 euros" after that.
fn run(way: fn(&mut Model, Agent, &str) -> String, reply: &str, runs: usize) -> Run {
    let mut model = Model::scripted(&[reply]);
    let mut given = Vec::new();
    let mut agent = |question: &str| {
        given.push(question.to_string());
        let euros = if given.len() == 1 { 129 } else { 387 };
        format!("{euros} euros")
    };
    let answer = way(&mut model, &mut agent, QUESTION);
    same(
        &tr!("Runs of the agent", "智能体运行的次数"),
        given.len(),
        runs,
    );
    let messages = model.request(1).iter();
    let asked = messages.map(|message| message.content.as_str()).collect();
    Run {
        answer,
        given,
        asked,
    }
}

fn given() -> String {
    tr!("What the agent was given", "交给智能体的文本")
}

fn main() {
    check(
        [
            "The agent gets the question and the plan",
            "A plan is only text in the history. It may leave out a number, so the question must go with it.",
        ],
        [
            "问题和计划都要交给智能体",
            "计划只是历史里的一段文字，可能漏掉某个数，所以原问题也得带上。",
        ],
        || {
            let run = run(with_plan, "1. Look up both prices.", 1);
            has(&request(1), &run.asked, QUESTION);
            has(&given(), &run.given[0], QUESTION);
            has(&given(), &run.given[0], "1. Look up both prices.");
            same("with_plan(…)", run.answer, "129 euros");
        },
    );
    check(
        [
            "The reviewer sees the question and the answer",
            "The review is a new conversation. The model knows only what this request holds.",
        ],
        [
            "审查时要能看到问题和回答",
            "审查是一段新的对话，模型只知道这次请求里的内容。",
        ],
        || {
            let run = run(with_reflection, "Action: Accept[]", 1);
            has(&request(1), &run.asked, QUESTION);
            has(&request(1), &run.asked, "129 euros");
            same("with_reflection(…)", run.answer, "129 euros");
        },
    );
    check(
        [
            "Revise runs the agent once more, with the advice",
            "Without the advice, the agent would repeat its first run. One retry is the limit, since a reviewer may never be content.",
        ],
        [
            "收到 Revise，就带着建议重做一次",
            "不带建议，智能体只会把第一次的做法再来一遍。只重做一次，因为审查者可能永远不满意。",
        ],
        || {
            let run = run(with_reflection, "Action: Revise[Add the chairs.]", 2);
            has(&given(), &run.given[1], QUESTION);
            has(&given(), &run.given[1], "Add the chairs.");
            same("with_reflection(…)", run.answer, "387 euros");
        },
    );
    check(
        [
            "A review with no action changes nothing",
            "A reviewer can break the format too. That is no evidence against the answer, which may be right.",
        ],
        [
            "审查没有给出行动，就保留原回答",
            "审查者也会写错格式。这并不说明回答有问题，它可能本来就是对的。",
        ],
        || {
            let run = run(with_reflection, "I would not Revise this.", 1);
            same("with_reflection(…)", run.answer, "129 euros");
        },
    );
    kit::done!();
}
