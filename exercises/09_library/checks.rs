//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{Agent, Change, SHELVES, find, measure};
use kit::check::{check, has, refused, same};
use kit::tr;

const TASKS: [(&str, &str); 3] = [("lamp?", "K4"), ("kettle?", "B7"), ("glass?", "D2")];

/// Each of these agents gives one answer to every question.
fn expect(before: Agent, after: Agent, want: Change) {
    let (old, new) = (before(""), after(""));
    let what = tr!(
        "tasks = {TASKS:?}\n`before` always answers {old:?}\n`after` always answers {new:?}\nmeasure(…)",
        "tasks = {TASKS:?}\n`before` 总是回答 {old:?}\n`after` 总是回答 {new:?}\nmeasure(…)",
    );
    same(&what, measure(&TASKS, before, after), want);
}

fn main() {
    check(
        [
            "The tool forgives what can mean only one thing",
            "A model copies the word from the question, just as it stands there. One line in the tool is surer than \
             a rule in the prompt.",
        ],
        [
            "工具能容忍没有歧义的写法",
            "模型会把问题里的词原样抄过来。在工具里多写一行代码，比在提示词里多加一条规则可靠。",
        ],
        || {
            for (item, shelf) in [
                ("lamp", "K4"),
                (" Kettle ", "B7"),
                ("lamps", "K4"),
                ("glass", "D2"),
                ("glasses", "D2"),
            ] {
                same(
                    &format!("find({item:?})"),
                    find(item),
                    Ok(format!("Shelf {shelf}")),
                );
            }
        },
    );
    check(
        [
            "An error says what would work",
            "An error is a prompt too. After a bare \"not found\" the model can only guess; with the choices before \
             it, it can choose. A near miss is no match.",
        ],
        [
            "错误信息要指出正确的做法",
            "错误信息也是提示词。只说“找不到”，模型只能瞎猜；列出可选项，它就能选对。长得像的词不能算匹配。",
        ],
        || {
            for item in ["light", "clamp", ""] {
                let what = format!("find({item:?})");
                let error = refused(&what, find(item));
                SHELVES
                    .iter()
                    .for_each(|(name, _)| has(&what, &error, name));
            }
        },
    );
    check(
        [
            "Tasks are compared one by one",
            "Here one task is fixed, one is broken and one stays right, so the total is 2 of 3 both times. A total \
             hides what a change broke. Punctuation is no part of a word.",
        ],
        [
            "逐个任务对比",
            "这里改好一个、改坏一个，还有一个一直是对的，前后总分都是 2/3。只看总分，发现不了改坏的任务。\
             注意标点不算单词的一部分。",
        ],
        || {
            expect(
                |_| Some("K4 or B7".into()),
                |_| Some("It is B7, or D2.".into()),
                Change {
                    fixed: 1,
                    broken: 1,
                },
            );
        },
    );
    check(
        [
            "No answer is a wrong answer",
            "Skip the runs that gave no answer, and an agent that gives up on every hard task looks perfect.",
        ],
        [
            "没有回答算答错",
            "如果把没答出来的任务跳过，一遇到难题就放弃的智能体反而成了满分。",
        ],
        || {
            expect(
                |_| Some("K4".into()),
                |_| None,
                Change {
                    fixed: 0,
                    broken: 1,
                },
            );
        },
    );
    check(
        [
            "K42 is not K4",
            "A measurement is only as good as its scorer. contains() finds K4 in K42, so compare whole words.",
        ],
        [
            "K42 不是 K4",
            "判分不准，测了也白测。contains() 会在 K42 里找到 K4，所以要按完整的单词比较。",
        ],
        || {
            expect(
                |_| None,
                |_| Some("Shelf K42.".into()),
                Change {
                    fixed: 0,
                    broken: 0,
                },
            );
        },
    );
    kit::done!();
}
