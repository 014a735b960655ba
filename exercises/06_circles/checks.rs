//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{REPEAT, WRAP_UP, run};
use kit::check::{check, end_of, has, lacks, same};
use kit::{Model, message, tools_run, tr};

const A: &str = "Action: Search[Atlantis]";
const B: &str = "Action: Search[Atlantis map]";
const FINISH: &str = "Action: Finish[Nobody knows.]";
const BEST: &str = "I could not find it.";

/// The model, after two searches, a repeat and the wrap-up.
fn wrapped_up() -> Model {
    let mut model = Model::scripted(&[A, B, A, BEST]);
    run(&mut model, "Where is Atlantis?", 4);
    model
}

fn main() {
    check(
        [
            "A good run is left alone",
            "A guard must not get in the way. The same tool with another input is progress, and each reply and \
             observation still joins the history.",
        ],
        [
            "正常的流程不受影响",
            "护栏不能误伤。同一个工具换了输入，就不算重复；每次的回复和 Observation 也照常加入历史。",
        ],
        || {
            let mut model = Model::scripted(&[A, B, FINISH]);
            same(
                "run(…)",
                run(&mut model, "Where is Atlantis?", 9),
                "Nobody knows.",
            );
            same(
                &end_of(3),
                model.last_of(3),
                message("user", "Observation: Nothing found for Atlantis map."),
            );
            same(
                &tr!("Messages in request 3", "第 3 次请求的消息数"),
                model.request(3).len(),
                5,
            );
        },
    );
    check(
        [
            "The last request gives the best answer",
            "The wrap-up counts as a step, so the loop has one fewer. Its reply is the answer, and no tool runs after it.",
        ],
        [
            "最后一次请求给出尽力的回答",
            "收尾也算一步，所以循环要少走一步。收尾的回复直接就是答案，之后不再执行工具。",
        ],
        || {
            let mut model = Model::scripted(&[A, B, BEST]);
            same("run(…, 3)", run(&mut model, "Where is Atlantis?", 3), BEST);
            same(&tr!("Requests sent", "请求次数"), model.requests.len(), 3);
            // Even if the model then asks for a tool, the run is over.
            run(
                &mut Model::scripted(&[A, "Action: Search[Atlantis port]"]),
                "Where is Atlantis?",
                2,
            );
            same(
                &tr!("Tools run, in both runs", "两次运行的工具执行次数"),
                tools_run(),
                3,
            );
        },
    );
    check(
        [
            "A repeat is named, and not run",
            "The same result would lead the model to the same action. Circles come as A, B, A too, and with a new \
             thought, so compare the action with every earlier one.",
        ],
        [
            "重复的调用不执行，并提醒模型",
            "同样的结果只会引出同样的动作。打转也可能是 A、B、A，Thought 还可能换个说法，\
             所以要拿 Action 和之前的每一个比较。",
        ],
        || {
            let mut model = Model::scripted(&[A, B, &format!("Thought: Once more.\n{A}"), FINISH]);
            run(&mut model, "Where is Atlantis?", 9);
            has(&end_of(4), &model.last_of(4).content, REPEAT);
            same(&tr!("Tools run", "工具执行次数"), tools_run(), 2);
        },
    );
    check(
        [
            "The wrap-up starts a new history",
            "A model continues the pattern in its history. With the circle still in front of it, a small one goes \
             round again, whatever you tell it. So send one message, with none of its replies in it.",
        ],
        [
            "收尾另起一段历史",
            "模型会延续历史里的模式。只要打转的过程还摆在眼前，不管你怎么说，小模型都会再转一圈。\
             所以只发一条消息，里面不带它之前的回复。",
        ],
        || {
            let model = wrapped_up();
            same(
                &tr!("Messages in request 4", "第 4 次请求的消息数"),
                model.request(4).len(),
                1,
            );
            lacks(&end_of(4), &model.last_of(4).content, "Action:");
            lacks(&end_of(4), &model.last_of(4).content, REPEAT);
        },
    );
    check(
        [
            "The wrap-up has the question and every result",
            "A new history knows nothing. What is not in this message, the model can only make up.",
        ],
        [
            "收尾要带上问题和全部结果",
            "新的历史里什么都没有。这条消息里没写的，模型就只能编。",
        ],
        || {
            let sent = wrapped_up().last_of(4);
            same(
                &tr!("The wrap-up's role", "收尾消息的角色"),
                sent.role,
                "user",
            );
            for part in [
                "Where is Atlantis?",
                "Nothing found for Atlantis.",
                "Nothing found for Atlantis map.",
                WRAP_UP,
            ] {
                has(&end_of(4), &sent.content, part);
            }
        },
    );
    kit::done!();
}
