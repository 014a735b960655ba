//! A server that hangs or dies is an observation, and none outlives us.

use std::process::Command;

use serde_json::json;

use super::call;
use super::script::{Script, asked};
use crate::server::Server;
use crate::user::{User, finish, has, wait_until};

/// It ignores every polite request to end, and so does a child of its own.
const STUBBORN: &str = "trap '' TERM INT HUP PIPE; sleep 1000 & echo $! >>s.pids";

fn running(user: &User) -> usize {
    // A process that has ended stays listed, as a zombie, until somebody reaps it.
    let is_running = |pid: &&str| match std::fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(stat) => !stat.contains(") Z "),
        // SAFETY: signal 0 only asks whether the process is there.
        Err(_) => unsafe { libc::kill(pid.parse().unwrap(), 0) == 0 },
    };
    user.read("s.pids").lines().filter(is_running).count()
}

#[test]
fn a_server_that_dies_or_hangs_is_an_observation_and_is_started_again() {
    let model = Server::saying(&[
        "Action: die[]",
        "Action: hang[]",
        "Action: go[]",
        "Action: Finish[done]",
    ]);
    let user = User::of(&model);
    // The child keeps the pipes open.
    let script = Script::current(&["die", "hang", "go"])
        .on("die", "sleep 1000 & echo 'Out of cheese.' >&2; exit 3");
    let server = script.on("hang", "sleep 1000").save(&user, "s");
    user.run(&[
        "--offline",
        "-y",
        "--timeout",
        "4",
        "--mcp",
        &server,
        "Try.",
    ])
    .answered("done");
    has(
        &model.last_said(1),
        "The server ended without answering. The last lines that it printed:\nOut of cheese.",
    );
    has(&model.last_said(2), "The server did not answer within 4 s.");
    has(&model.last_said(3), "Observation: done");
    assert_eq!(
        (user.read("s.pids").lines().count(), running(&user)),
        (3, 0)
    );
}

#[test]
fn a_server_that_stops_reading_cannot_block_a_large_call() {
    let user = User::alone();
    let deaf = super::script::result(super::script::tools(&["go"])) + "; exec sleep 1000";
    let server = Script::current(&[])
        .on("tools/list", &deaf)
        .save(&user, "s");
    let input = json!({"text": "x".repeat(1 << 20)}).to_string();
    let ran = user.pipe(
        input,
        &[
            "--offline",
            "-y",
            "--timeout",
            "3",
            "--mcp",
            &server,
            "tool",
            "go",
        ],
    );
    has(&ran.out, "did not answer within 3 s");
}

#[test]
fn nothing_outlives_a_normal_end() {
    let user = User::alone();
    call(
        &user,
        &Script::current(&["go"]).first(STUBBORN).save(&user, "s"),
        "go",
        "",
    )
    .answered("done");
    wait_until(|| running(&user) == 0);
}

#[test]
fn nothing_outlives_a_signal() {
    for (signal, waits_at) in [
        ("-INT", "tools/call"),
        ("-INT", "tools/list"),
        ("-TERM", "tools/call"),
        ("-KILL", "tools/call"),
    ] {
        let user = User::alone();
        let server = Script::current(&["go"])
            .first(STUBBORN)
            .on(waits_at, "wait")
            .save(&user, "s");
        let child = user.start(&["--offline", "-y", "--mcp", &server, "tool", "go"]);
        wait_until(|| !asked(&user, "s", waits_at).is_empty());
        assert_eq!(running(&user), 2);
        assert!(
            Command::new("kill")
                .args([signal, &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        let ran = finish(child);
        assert!(signal != "-INT" || ran.status == 130, "{ran:?}");
        wait_until(|| running(&user) == 0);
    }
}
