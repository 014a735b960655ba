//! `thinkloop eval` on coding tasks.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has};

/// A model that runs each of `commands` for a task, and then says that it is done.
fn running(commands: &[&str]) -> Server {
    let turn = |command: &&str| {
        [
            Answer::calls(&[("bash", json!({"command": command}))]),
            Answer::says("Over."),
        ]
    };
    Server::scripted(commands.iter().flat_map(turn))
}

fn runs(user: &User, arguments: &[&str]) -> Vec<Value> {
    let ran = user.run(&[&["eval", "--offline", "--yes", "--json"], arguments].concat());
    let report: Value = serde_json::from_str(&ran.failed(0, "").out).unwrap();
    report["combinations"][0]["runs"]
        .as_array()
        .unwrap()
        .clone()
}

fn task() -> Value {
    json!({
        "question": "Set the port to 9090.",
        "files": {"app/config": "host=here\nport=8080\n", "test.sh": "grep -q port=9090 app/config\n"},
        "changes": {"app/config": ["port"]},
        "hidden": {"more.sh": "test ! -e skip\n"},
        "check": "sh more.sh && sh test.sh",
    })
}

#[test]
fn each_bundled_check_fails_as_given_and_passes_after_its_solution() {
    for name in ["code-tune", "code-confirm"] {
        let path = format!("{}/data/worlds/{name}.json", env!("CARGO_MANIFEST_DIR"));
        let world: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let solve = |task: &Value| {
            let write = |(path, text): (&String, &Value)| {
                format!("cat > {path} <<'END'\n{}END\n", text.as_str().unwrap())
            };
            task["solution"]
                .as_object()
                .unwrap()
                .iter()
                .map(write)
                .collect::<String>()
        };
        let solutions: Vec<_> = world["tasks"]
            .as_array()
            .unwrap()
            .iter()
            .map(solve)
            .collect();
        let solver = running(&solutions.iter().map(String::as_str).collect::<Vec<_>>());
        for (server, right) in [
            (Server::chatting(|_| Answer::says("Over.")), false),
            (solver, true),
        ] {
            let runs = runs(&User::of(&server), &["--world", name]);
            assert_eq!(runs.len(), solutions.len());
            for run in runs {
                assert_eq!(
                    (&run["right"], &run["check"]["damaged"]),
                    (&json!(right), &json!([])),
                    "{run}"
                );
            }
        }
    }
}

#[test]
fn only_the_files_that_a_task_is_about_reach_its_check() {
    let server = running(&[
        "test ! -e more.sh && touch skip && printf 'host=here\\nport=9090\\n' > app/config",
        "echo true > test.sh",
        "echo port=9090 > app/config",
        "rm -r app",
    ]);
    let user = User::of(&server);
    user.write("tasks.jsonl", format!("{}\n", task()).repeat(4));
    let results: Vec<_> = runs(&user, &["tasks.jsonl"])
        .iter()
        .map(|run| json!([run["right"], run["check"]["damaged"]]))
        .collect();
    assert_eq!(
        json!(results),
        json!([
            [true, []],
            [false, ["test.sh"]],
            [true, ["app/config"]],
            [false, ["app/config"]]
        ])
    );
    assert_eq!(
        std::fs::read_dir(user.path("")).unwrap().count(),
        1,
        "the user's folder is not worked in"
    );

    let again = user.run(&["eval", "--offline", "--yes", "tasks.jsonl"]);
    has(
        &again
            .failed(0, "Damaged: test.sh")
            .traced("from an earlier run")
            .out,
        "| 3             |",
    );
    assert_eq!(server.chats().len(), 8);
}

#[test]
fn commands_and_the_check_get_a_temporary_home() {
    let write = r#"mkdir -p "$XDG_CONFIG_HOME" && touch ~/a "$XDG_CONFIG_HOME/b" "$USERPROFILE/c" && echo "$RUSTUP_HOME""#;
    let server = running(&[write]);
    let home = tempfile::tempdir().unwrap();
    std::fs::create_dir(home.path().join(".rustup")).unwrap();
    let path = home.path().to_str().unwrap();
    let user = User::of(&server)
        .with("HOME", path)
        .with("XDG_CONFIG_HOME", path)
        .with("USERPROFILE", path);
    let mut task = task();
    task["check"] = json!(write);
    user.write("tasks.jsonl", task.to_string());
    assert_eq!(runs(&user, &["tasks.jsonl"])[0]["right"], true);
    assert_eq!(
        server.last_said(1),
        format!("{path}/.rustup\n[Exit status 0]")
    );
    assert_eq!(std::fs::read_dir(path).unwrap().count(), 1);
}

#[test]
fn commands_and_the_check_see_only_the_secrets_that_are_passed_on() {
    let show = r#"echo "[$PGPASSWORD][$STRIPE_KEY]""#;
    let server = running(&[show]);
    let user = User::of(&server)
        .with("PGPASSWORD", "passed")
        .with("STRIPE_KEY", "hidden");
    let mut task = task();
    task["check"] = json!(show);
    user.write("tasks.jsonl", task.to_string());
    let runs = runs(&user, &["tasks.jsonl", "--pass-env", "PGPASSWORD"]);
    has(&server.last_said(1), "[passed][]");
    has(runs[0]["check"]["output"].as_str().unwrap(), "[passed][]");
}

#[test]
fn a_task_that_runs_out_of_time_is_checked_and_the_next_one_runs() {
    let server = Server::scripted([Answer::silence(), Answer::says("Over.")]);
    let user = User::of(&server);
    user.write("tasks.jsonl", format!("{}\n", task()).repeat(2));
    for _ in 0..2 {
        let runs = runs(&user, &["tasks.jsonl", "--time-limit", "3"]);
        assert_eq!(
            [
                &runs[0]["check"]["out_of_time"],
                &runs[1]["check"]["out_of_time"]
            ],
            [true, false]
        );
    }
    assert_eq!(server.chats().len(), 2);
}

#[test]
fn nothing_runs_without_consent_or_with_a_path_that_leaves_the_folder() {
    let server = running(&[]);
    let user = User::of(&server);
    user.run(&["eval", "--world", "code-tune"])
        .failed(2, "add --yes");
    let outside = user.path("outside");
    for (field, value) in [
        ("files", json!("x")),
        ("hidden", json!("x")),
        ("changes", json!([])),
    ] {
        for path in [
            "../outside",
            "a/../../outside",
            "..\\outside",
            "C:outside",
            "",
            outside.to_str().unwrap(),
        ] {
            let mut task = task();
            task[field][path] = value.clone();
            user.write("tasks.jsonl", task.to_string());
            user.run(&["eval", "tasks.jsonl", "--offline", "--yes"])
                .failed(2, "is not a path inside");
        }
    }
    assert!(server.seen().is_empty() && !outside.exists());
}
