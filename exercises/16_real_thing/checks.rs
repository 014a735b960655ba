//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{REMINDER, TestFirst, WARNING};
use kit::check::{check, same};
use kit::guards::{Call, Check, Decision, Progress, SentBack, Status, Step, Turn, Verdict};
use kit::tr;

/// The verdict on `next`, after these calls, when the checks in `objected` have sent a turn back.
fn expect(calls: &[&str], objected: &[&str], next: &str, want: Verdict) {
    let call = |tool: &str| Call {
        tool: tool.into(),
        input: "sum.js".into(),
    };
    let step = |tool: &&str| match tool.strip_suffix(" (failed)") {
        Some(tool) => Step {
            call: call(tool),
            status: Status::Failed,
        },
        None => Step {
            call: call(tool),
            status: Status::Found,
        },
    };
    let sent_back = objected
        .iter()
        .map(|by| SentBack { by: by.to_string() })
        .collect();
    let progress = Progress {
        steps: calls.iter().map(step).collect(),
        sent_back,
    };
    let decision = if next == "Finish" {
        Decision::Finish("Done.".into())
    } else {
        Decision::Act(vec![call(next)])
    };
    let what = tr!(
        "The verdict on {next}, after the calls {calls:?} and objections by {objected:?}",
        "调用过 {calls:?}、被 {objected:?} 退回过之后，对 {next} 的裁定",
    );
    same(&what, TestFirst.turn(&progress, &Turn { decision }), want);
}

fn reminder() -> Verdict {
    Verdict::SendBack(REMINDER.into())
}

fn main() {
    check(
        [
            "An untested edit is sent back",
            "A rule in the prompt is a request. A check is code, and always runs.",
        ],
        [
            "改了没测就退回",
            "写在提示词里的规则只是请求。检查是代码，每次都会执行。",
        ],
        || expect(&["Read", "Edit"], &[], "Finish", reminder()),
    );
    check(
        [
            "A good turn is left alone",
            "Each objection costs a request, and may talk the model out of a right answer. Object only to finishing, \
             and only if a file did change.",
        ],
        [
            "正常的回复不受影响",
            "每退回一次就多一次请求，还可能把对的答案改错。只在模型要结束、而且文件确实改过时才退回。",
        ],
        || {
            expect(&["Edit"], &[], "Test", Verdict::Go);
            expect(&["Read"], &[], "Finish", Verdict::Go);
            expect(&["Edit (failed)"], &[], "Finish", Verdict::Go);
            expect(&["Edit", "Test", "Read"], &[], "Finish", Verdict::Go);
            expect(&["Edit", "Test (failed)"], &[], "Finish", Verdict::Go);
        },
    );
    check(
        [
            "The test must come after the last edit",
            "An earlier test was of other code. The steps are oldest first.",
        ],
        [
            "测试必须在最后一次修改之后",
            "之前的测试测的是旧代码。steps 是按时间先后排列的。",
        ],
        || expect(&["Edit", "Test", "Edit", "Read"], &[], "Finish", reminder()),
    );
    check(
        [
            "It objects once, and then warns the user",
            "A model that cannot comply would be sent back until its steps ran out. A check keeps no state, so look \
             for its own name in `sent_back`.",
        ],
        [
            "只退回一次，之后改为提醒用户",
            "模型要是做不到，就会被一直退回到步数用完。检查自己不保存状态，所以要到 `sent_back` 里找自己的名字。",
        ],
        || {
            expect(
                &["Edit"],
                &["test-first"],
                "Finish",
                Verdict::Warn(WARNING.into()),
            );
            expect(&["Edit"], &["correction"], "Finish", reminder());
            expect(&["Edit", "Test"], &["test-first"], "Finish", Verdict::Go);
        },
    );
    kit::done!();
}
