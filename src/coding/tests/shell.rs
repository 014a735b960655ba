use std::time::Duration;

use insta::assert_snapshot;

use super::*;

impl Project {
    fn bash(&self, command: &str) -> String {
        self.call("bash", json!({"command": command}))
    }

    /// Whether the process whose id is in the file `pid` runs. One that only waits to be reaped does not.
    fn runs(&self) -> bool {
        let ask = "kill -0 $(cat pid) && ! (cat /proc/$(cat pid)/status || true) | grep -q zombie";
        self.bash(ask).ends_with("[Exit status 0]")
    }
}

fn eventually(done: impl Fn() -> bool) -> bool {
    (0..600).any(|_| {
        std::thread::sleep(Duration::from_millis(50));
        done()
    })
}

#[test]
fn output_and_status_are_an_ordinary_observation() {
    let project = Project::new(&[("f", "one\n")]);
    assert_snapshot!(project.bash(r"cat f; printf '\033[1;31mtwo\033[0m\n' >&2; echo three; exit 3"), @r"
    one
    two
    three
    [Exit status 3]
    ");
    assert!(project.bash("kill -9 $$").contains("signal: 9"));
    project.answer(|| Err("No.".into()));
    assert_eq!(project.bash("touch made"), "Error: No.");
    assert!(!project.path("made").exists());
}

#[test]
fn a_command_has_no_input_no_terminal_and_no_keys() {
    let command = "cat; (: </dev/tty) 2>/dev/null && echo terminal; echo key=$CARGO_PKG_NAME";
    assert_eq!(Project::new(&[]).bash(command), "key=\n[Exit status 0]");
}

#[test]
fn long_output_keeps_its_head_and_tail() {
    let project = Project::new(&[]);
    for last in [500, 500_000] {
        let said = project.bash(&format!("seq 0 {last} | sed s/^/n/"));
        assert!(
            said.starts_with("n0\nn1\n") && said.ends_with(&format!("\nn{last}\n[Exit status 0]")),
            "{said}"
        );
        assert!(said.contains("bytes is cut"));
    }
    assert!(
        project
            .bash("yes 好好 | head -c 100000")
            .lines()
            .take(3)
            .all(|line| line == "好好")
    );
    assert!(
        project
            .call("bash", json!({"command": "yes", "timeout": 1}))
            .contains("[Stopped after 1 s.")
    );
}

#[test]
fn a_background_job_is_not_waited_for() {
    let project = Project::new(&[]);
    assert_eq!(
        project.bash("sleep 60 & echo $! > pid; echo ok"),
        "ok\n[Exit status 0]"
    );
    assert!(project.runs());
    project.bash("kill $(cat pid)");
}

#[test]
fn a_timeout_or_a_cancel_ends_the_whole_group() {
    let command = "trap '' TERM; echo so far; sleep 100 & echo $! > draft; mv draft pid; wait";
    let project = Project::new(&[]);
    assert_snapshot!(project.call("bash", json!({"command": command, "timeout": 3})), @r"
    Error: so far
    [Stopped after 3 s. Raise `timeout`, or end the command with & to leave it running.]
    ");
    assert!(eventually(|| !project.runs()));

    let project = Project::new(&[]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (
                eventually(|| project.path("pid").exists()),
                project.cancel.cancel(),
            )
        });
        assert!(
            project
                .bash(command)
                .starts_with("Error: so far\n[The user interrupted")
        );
    });
    project.cancel.reset();
    assert!(eventually(|| !project.runs()));
}
