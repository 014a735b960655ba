//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{list_skills, search_notes, write_note};
use kit::check::{check, refused, same};
use kit::{Folder, tr};

fn main() {
    check(
        [
            "A note grows by a line",
            "In a new conversation the model has not seen the note. If writing replaced it, old facts would be lost.",
        ],
        [
            "笔记一行一行地追加",
            "在新的对话里，模型没见过这份笔记。如果写入是覆盖，以前记下的就丢了。",
        ],
        || {
            let mut notes = Folder::default();
            for line in ["Lamps come from Mirela.", "Mugs come from Tovi."] {
                same(
                    "write_note(…)",
                    write_note(&mut notes, "suppliers", line),
                    Ok(()),
                );
            }
            same(
                "notes",
                notes,
                Folder::with(&[(
                    "suppliers",
                    "Lamps come from Mirela.\nMugs come from Tovi.\n",
                )]),
            );
        },
    );
    check(
        [
            "A name cannot lead out of the folder",
            "There are many ways out, and a list of them will miss one. Say which characters are allowed instead.",
        ],
        [
            "名字不能指向文件夹之外",
            "跳出文件夹的写法很多，逐个禁止总会漏掉一种。应该反过来，规定只允许哪些字符。",
        ],
        || {
            for name in ["../diary", "/tmp/diary", "C:diary", "old\\diary", ""] {
                let mut notes = Folder::default();
                refused(
                    &format!("write_note(…, {name:?}, …)"),
                    write_note(&mut notes, name, "Hello."),
                );
                same("notes", notes, Folder::default());
            }
        },
    );
    check(
        [
            "A good name is allowed, in any language",
            "A model names its notes in the language that it is spoken to.",
        ],
        [
            "正常的名字都能用，不限语言",
            "你用什么语言跟模型说话，它就会用什么语言给笔记起名。",
        ],
        || {
            for name in ["week-12", "供应商"] {
                same(
                    &format!("write_note(…, {name:?}, …)"),
                    write_note(&mut Folder::default(), name, "Hi."),
                    Ok(()),
                );
            }
        },
    );
    check(
        [
            "A search returns only the lines that match",
            "The model cannot know how a note was worded, so one word is enough, in capitals or not. Whole notes \
             would soon fill the window.",
        ],
        [
            "搜索只返回匹配的行",
            "模型不知道笔记当初是怎么写的，所以命中一个词就算，也不分大小写。整份笔记都返回的话，窗口很快就满了。",
        ],
        || {
            let notes = Folder::with(&[
                ("a", "Lamps come from Mirela.\nWe open at 9.\n"),
                ("b", "A lamp costs 43.\n"),
            ]);
            let hits = search_notes(&notes, "LAMP supplier");
            same(
                "search_notes(…, \"LAMP supplier\")",
                hits,
                ["Lamps come from Mirela.", "A lamp costs 43."],
            );
            same(
                &tr!("Lines found for sofa", "搜索 sofa 得到的行数"),
                search_notes(&notes, "sofa").len(),
                0,
            );
        },
    );
    check(
        [
            "A skill costs the prompt one line",
            "The prompt is sent with every request. One line lets the model choose, and the rest can wait until it does.",
        ],
        [
            "每项技能只占提示词的一行",
            "提示词每次请求都要发。一行就够模型做选择了，其余的等它选中再加载。",
        ],
        || {
            let skills = Folder::with(&[
                (
                    "label/SKILL.md",
                    "---\nname: label\ndescription: Write a label.\n---\n\nUse capitals.\n",
                ),
                (
                    "refund/SKILL.md",
                    "---\ndescription: Give a refund.\nname: refund\n---\n\nAsk for the receipt.\n",
                ),
            ]);
            same(
                "list_skills(…)",
                list_skills(&skills).trim_end(),
                "- label: Write a label.\n- refund: Give a refund.",
            );
        },
    );
    kit::done!();
}
