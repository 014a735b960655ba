//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{MAX_STEPS, PROMPT, run};
use kit::check::{check, end_of, request, same};
use kit::{Model, message, tools_run, tr};

fn main() {
    check(
        [
            "Finish ends the loop",
            "Finish looks like a tool, but it is the model's way to stop. The answer is what stands in its \
             brackets.",
        ],
        [
            "遇到 Finish 就结束",
            "Finish 看着像工具，其实是模型在说“做完了”。方括号里的内容才是答案。",
        ],
        || {
            let mut model = Model::scripted(&["Thought: I know this.\nAction: Finish[Paris]"]);
            same(
                "run(…)",
                run(&mut model, "The capital of France?").as_deref(),
                Some("Paris"),
            );
            same(&tr!("Tools run", "工具执行次数"), tools_run(), 0);
        },
    );
    check(
        [
            "A step adds the reply and the observation",
            "Keep the whole reply, thought included: it is the model's only record of its plan. The result comes as \
             a user message, since the model did not write it.",
        ],
        [
            "每一步都追加回复和 Observation",
            "回复要连同 Thought 完整保留，模型全靠它记住自己的计划。工具结果不是模型写的，所以用 user 角色。",
        ],
        || {
            let call = "Thought: Multiply.\nAction: Calculator[6 * 7]";
            let mut model = Model::scripted(&[call, "Action: Finish[42]"]);
            run(&mut model, "6 * 7?");
            let want = [
                message("system", PROMPT),
                message("user", "6 * 7?"),
                message("assistant", call),
                message("user", "Observation: 42"),
            ];
            same(&request(2), model.request(2), want);
        },
    );
    check(
        [
            "It takes several steps if the model needs them",
            "The model chooses each step from all that it has seen, a failure included. So the history only grows, \
             and your code cannot know the number of steps.",
        ],
        [
            "模型需要的话就多走几步",
            "模型根据之前的全部结果（包括失败的）决定下一步。所以历史只增不减，步数也没法事先定好。",
        ],
        || {
            let mut model = Model::scripted(&[
                "Action: Multiply[6 * 7]",
                "Action: Calculator[6 * 7]",
                "Action: Calculator[42 + 8]",
                "Action: Finish[50]",
            ]);
            same(
                "run(…)",
                run(&mut model, "6 * 7 + 8?").as_deref(),
                Some("50"),
            );
            same(
                &end_of(4),
                model.last_of(4),
                message("user", "Observation: 50"),
            );
            same(
                &tr!("Messages in request 4", "第 4 次请求的消息数"),
                model.request(4).len(),
                8,
            );
        },
    );
    check(
        [
            "The step limit ends the run",
            "The model may never finish, and each request costs time or money. Only your code can promise an end.",
        ],
        [
            "到达步数上限就停",
            "模型可能永远不结束，而每次请求都要花时间、花钱。能保证停下来的只有你的代码。",
        ],
        || {
            let mut model = Model::scripted(&["Action: Search[Atlantis]"; MAX_STEPS]);
            same("run(…)", run(&mut model, "Where is Atlantis?"), None);
            same(
                &tr!("Requests sent", "请求次数"),
                model.requests.len(),
                MAX_STEPS,
            );
        },
    );
    kit::done!();
}
