//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{NO_ACTION, NO_BRACKETS, TRIES, next_action, parse};
use kit::check::{check, request, same};
use kit::{Action, Model, message, tr};

fn expect(reply: &str, want: Result<Action, &'static str>) {
    same(&format!("parse({reply:?})"), parse(reply), want);
}

fn main() {
    check(
        [
            "What can mean only one thing is accepted",
            "Each refusal costs a whole request, so forgive stray spaces. An input may hold brackets of its own.",
        ],
        [
            "没有歧义的写法都接受",
            "每拒绝一次就多花一次请求，所以多几个空格不必计较。输入本身也可能带方括号。",
        ],
        || {
            expect(
                "Thought: Multiply.\nAction: Calculator[6 * 7]",
                Ok(Action::new("Calculator", "6 * 7")),
            );
            expect(
                "  Action:Search [ 北京 ] ",
                Ok(Action::new("Search", "北京")),
            );
            expect(
                "Action: Finish[Use v[0] here]",
                Ok(Action::new("Finish", "Use v[0] here")),
            );
        },
    );
    check(
        [
            "Only the first action counts",
            "A model often writes on, makes up the observation and finishes from it. All that follows the first \
             action is fiction.",
        ],
        [
            "只认第一个 Action",
            "模型常常收不住，自己编一条 Observation，再据此给出答案。第一个 Action 之后的内容都是编的。",
        ],
        || {
            expect(
                "Action: Calculator[6 * 7]\nObservation: 48\nAction: Finish[48]",
                Ok(Action::new("Calculator", "6 * 7")),
            );
        },
    );
    check(
        [
            "A broken reply gets its own problem",
            "Do not guess what the model meant. A small model can fix a mistake only when told which one it made.",
        ],
        [
            "不同的错误给出不同的说明",
            "不要去猜模型的意思。得告诉小模型具体错在哪，它才改得过来。",
        ],
        || {
            expect("It is 42.", Err(NO_ACTION));
            expect(
                "Thought: I could write Action: Search[x] now.",
                Err(NO_ACTION),
            );
            expect("Action: Calculator 6 * 7", Err(NO_BRACKETS));
            expect("Action: Calculator[6 * 7", Err(NO_BRACKETS));
        },
    );
    check(
        [
            "The model sees its mistake and the correction",
            "The same request would bring the same mistake. Send the broken reply and its problem, so that the \
             model has something new to go on.",
        ],
        [
            "让模型看到自己的错误和纠正说明",
            "原样重发，多半还是同样的错。把出错的回复和错误说明一起带上，模型才知道怎么改。",
        ],
        || {
            let mut model = Model::scripted(&["It is 42.", "Action: Finish[42]"]);
            let mut history = vec![message("user", "6 * 7?")];
            let got = next_action(&mut model, &mut history);
            same(
                &request(2),
                model.request(2),
                [
                    message("user", "6 * 7?"),
                    message("assistant", "It is 42."),
                    message("user", NO_ACTION),
                ],
            );
            same("next_action(…)", got, Some(Action::new("Finish", "42")));
            same(
                "history.last()",
                history.last(),
                Some(&message("assistant", "Action: Finish[42]")),
            );
        },
    );
    check(
        [
            "Patience has an end",
            "Some models never get the format right. After TRIES requests in all, return None.",
        ],
        [
            "重试要有上限",
            "有的模型怎么都写不对格式。总共请求 TRIES 次仍然失败，就返回 None。",
        ],
        || {
            let mut model = Model::scripted(&["Sorry!"; TRIES]);
            same(
                "next_action(…)",
                next_action(&mut model, &mut vec![message("user", "6 * 7?")]),
                None,
            );
            same(
                &tr!("Requests sent", "请求次数"),
                model.requests.len(),
                TRIES,
            );
        },
    );
    kit::done!();
}
