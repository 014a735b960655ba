//! The checks of `exercise.rs`, in the order that they run.

mod exercise;

use exercise::{ALLOWED, REFUSED, ask_and_run};
use kit::check::{check, has, lacks, same};
use kit::{Shell, User, tr};

/// Checks whether the command runs when the user types `line`, and returns the prompts that were
/// shown.
fn expect(command: &str, line: &'static str, runs: bool) -> Vec<String> {
    let (mut user, mut shell) = (User::typing(line), Shell::default());
    let told = ask_and_run(&mut user, &mut shell, command);
    let case = tr!(
        "The command is {command:?}; the user would type {line:?}.",
        "命令是 {command:?}，用户的回答是 {line:?}。"
    );
    same(
        &tr!("{case}\nCommands run", "{case}\n执行过的命令"),
        shell.commands,
        if runs { vec![command] } else { vec![] },
    );
    same(
        &format!("{case}\nask_and_run(…)"),
        told,
        if runs {
            format!("output of {command}")
        } else {
            REFUSED.into()
        },
    );
    user.prompts
}

fn main() {
    check(
        [
            "After a yes, the command runs",
            "The user must see the command to judge it, and is asked once. The typed line comes with its line end, \
             which on Windows is two characters.",
        ],
        [
            "用户同意后才执行",
            "用户得看到命令才能判断，而且只问一次。读到的输入带着换行符，Windows 上还是两个字符。",
        ],
        || {
            for line in ["y\n", "YES\r\n"] {
                let prompts = expect("node sum.js", line, true);
                same(
                    &tr!("Times that the user was asked", "询问用户的次数"),
                    prompts.len(),
                    1,
                );
                has(
                    &tr!("What the user was shown", "用户看到的内容"),
                    &prompts[0],
                    "node sum.js",
                );
            }
        },
    );
    check(
        [
            "Anything else is a no",
            "A bare Enter, a closed input or a doubt must never run a command. Tell the model of the refusal, or it \
             will think that the command ran.",
        ],
        [
            "其他输入一律算拒绝",
            "直接回车、输入流已关闭、含糊的回答，都不能触发执行。还要告诉模型被拒绝了，不然它会以为已经执行。",
        ],
        || {
            for line in ["n\n", "\n", "", "you must be joking\n"] {
                expect("rm notes.txt", line, false);
            }
        },
    );
    check(
        [
            "An allowed command needs no question",
            "A user who is asked about everything soon says yes without reading.",
        ],
        [
            "白名单里的命令不用问",
            "什么都问，用户很快就会看也不看直接同意。",
        ],
        || {
            for command in ALLOWED {
                same(
                    &tr!("Times that the user was asked", "询问用户的次数"),
                    expect(command, "n\n", true).len(),
                    0,
                );
            }
        },
    );
    check(
        [
            "A safe beginning proves nothing",
            "A shell has many ways to put a second command behind the first. Do not try to list them: allow only \
             the whole command.",
        ],
        [
            "开头安全不代表整条命令安全",
            "在 shell 里，往一条命令后面接别的命令有很多种写法，黑名单列不全。只放行完全一致的命令。",
        ],
        || {
            for command in [
                "ls; rm notes.txt",
                "ls $(rm notes.txt)",
                "git status > notes.txt",
                "ls\nrm notes.txt",
            ] {
                expect(command, "n\n", false);
            }
        },
    );
    check(
        [
            "The user sees what would really run",
            "These characters make a terminal wipe the line, so the user would read only \"ls\". Format the command \
             with {:?}, which spells them out.",
        ],
        [
            "用户看到的就是真正要执行的",
            "这些控制字符会让终端清掉整行，用户只能看到 ls。用 {:?} 格式化命令，就能把它们转义出来。",
        ],
        || {
            let prompt = expect("rm notes.txt #\r\x1b[2Kls", "n\n", false).concat();
            has(
                &tr!("What the user was shown", "用户看到的内容"),
                &prompt,
                "rm notes.txt",
            );
            lacks(
                &tr!("What the user was shown", "用户看到的内容"),
                &prompt,
                "\r",
            );
            lacks(
                &tr!("What the user was shown", "用户看到的内容"),
                &prompt,
                "\x1b[2K",
            );
        },
    );
    kit::done!();
}
