//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{PROMPT, answer, wanted_calculation};
use kit::check::{check, end_of, has, request, same};
use kit::{Model, message};

fn main() {
    check(
        [
            "A call is found wherever it stands",
            "A tool call is only text in an agreed shape, and models like to put words around it.",
        ],
        [
            "不管调用写在哪里都能找到",
            "工具调用只是一段格式约定好的文本，而模型总爱在前后多说几句。",
        ],
        || {
            for reply in [
                "Calculator[6 * 7]",
                "Let me see. Calculator[6 * 7] One moment [1].",
            ] {
                same(
                    &format!("wanted_calculation({reply:?})"),
                    wanted_calculation(reply),
                    Some("6 * 7"),
                );
            }
        },
    );
    check(
        [
            "Other text is no call",
            "A reply may be cut off in the middle of a number. Half a call would give a wrong result that looks \
             right.",
        ],
        [
            "其他文本不算调用",
            "回复可能在数字写到一半时被截断。执行半截调用，会得到一个看着没问题的错误结果。",
        ],
        || {
            for reply in ["Paris [1].", "I need no Calculator.", "Calculator[6 * 7"] {
                same(
                    &format!("wanted_calculation({reply:?})"),
                    wanted_calculation(reply),
                    None,
                );
            }
        },
    );
    check(
        [
            "A reply with no call is the answer",
            "The model decides whether it needs the tool. If it does not, one request is enough.",
        ],
        [
            "没有调用时，回复就是答案",
            "用不用工具由模型决定。不用的话，一次请求就够了。",
        ],
        || {
            same(
                "answer(…)",
                answer(&mut Model::scripted(&["Paris."]), "The capital of France?"),
                "Paris.",
            );
        },
    );
    check(
        [
            "The result goes back to the model",
            "The model has no memory, so the second request holds the question, its own call and the result. Its \
             next reply is the answer.",
        ],
        [
            "把结果发回给模型",
            "模型没有记忆，所以第二次请求要带上问题、它自己写的调用和计算结果。它的下一次回复才是答案。",
        ],
        || {
            let mut model = Model::scripted(&["Calculator[1234 * 5678]", "It is 7006652."]);
            let got = answer(&mut model, "What is 1234 * 5678?");
            let want = [
                message("system", PROMPT),
                message("user", "What is 1234 * 5678?"),
                message("assistant", "Calculator[1234 * 5678]"),
                message("user", "Result: 7006652"),
            ];
            same(&request(2), model.request(2), want);
            same("answer(…)", got, "It is 7006652.");
        },
    );
    check(
        [
            "A tool's error goes back too",
            "A model often gives a tool bad input. That must not end the program: the error is a result like any \
             other.",
        ],
        [
            "工具报错也要发回去",
            "模型给工具传错参数是常事，程序不能因此退出。错误信息同样是一种结果。",
        ],
        || {
            let mut model = Model::scripted(&["Calculator[1 / 0]", "That has no value."]);
            answer(&mut model, "What is 1 / 0?");
            has(
                &end_of(2),
                &model.last_of(2).content,
                "Cannot divide by zero.",
            );
        },
    );
    kit::done!();
}
