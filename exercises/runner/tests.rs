//! Drives the real `cargo learn`, through its aliases, in a copy of the checkout.

mod copy;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock};

const FIRST: &str = "01_request/exercise.rs";

/// The tests take turns with one copy, so that it is built once.
struct Checkout {
    root: &'static Path,
    _turn: MutexGuard<'static, ()>,
}

impl Checkout {
    fn fresh() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        static ROOT: OnceLock<PathBuf> = OnceLock::new();
        let _turn = TURN.lock().unwrap_or_else(|failed| failed.into_inner());
        let original = Path::new(env!("CARGO_MANIFEST_DIR"));
        let root = ROOT.get_or_init(|| {
            let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("我的 checkout");
            copy::package(original, &root.join("exercises")).unwrap();
            copy::package(&original.with_file_name(".cargo"), &root.join(".cargo")).unwrap();
            root
        });
        let checkout = Self { root, _turn };
        for name in ["01_request", "02_tool", "03_loop"] {
            copy::package(&original.join(name), &checkout.path(name)).unwrap();
            let _ = fs::remove_file(checkout.path(&format!("target/{name}.passed")));
        }
        checkout
    }

    fn path(&self, file: &str) -> PathBuf {
        self.root.join("exercises").join(file)
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(file), bytes).unwrap();
    }

    fn solve(&self, name: &str) {
        self.write(
            &format!("{name}/exercise.rs"),
            self.read(&format!("{name}/solution.rs")),
        );
    }

    /// Checks the exit status and some parts of the output, which it returns.
    fn learn_in(
        &self,
        folder: &str,
        locale: &str,
        args: &str,
        status: i32,
        parts: &[&str],
    ) -> String {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(self.root.join(folder))
            .arg("learn")
            .args(args.split_whitespace());
        let output = cargo
            .env("LC_ALL", locale)
            .env_remove("CARGO_TARGET_DIR")
            .output()
            .unwrap();
        let text =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace('\\', "/");
        assert_eq!(
            output.status.code(),
            Some(status),
            "cargo learn {args}\n{text}"
        );
        parts.iter().for_each(|part| {
            assert!(
                text.contains(part),
                "cargo learn {args}: no {part:?} in\n{text}"
            )
        });
        text
    }

    fn learn(&self, args: &str, status: i32, parts: &[&str]) -> String {
        self.learn_in("", "en_US.UTF-8", args, status, parts)
    }
}

#[test]
fn progress_follows_the_files() {
    let checkout = Checkout::fresh();
    checkout.learn(
        "",
        1,
        &[
            "0 of 18 done",
            "> 01_request",
            "Write `ask`",
            "Edit exercises/01_request/exercise.rs",
        ],
    );
    checkout.solve("01_request");
    checkout.learn(
        "",
        1,
        &["Every check passes.", "1 of 18 done", "== 02_tool"],
    );
    checkout.learn("", 1, &["✓ 01_request", "> 02_tool"]);
    checkout.learn("hint", 0, &["02_tool", "split_once"]);
    checkout.write(FIRST, checkout.read(FIRST).replace("false", "true"));
    checkout.learn(
        "",
        1,
        &[
            "0 of 18 done",
            "expected: false",
            "but got:  true",
            "in pieces",
        ],
    );
}

#[test]
fn a_solution_is_only_shown() {
    let checkout = Checkout::fresh();
    checkout.write(FIRST, "// mine");
    checkout.learn("solution", 0, &["history.push"]);
    checkout.learn("solution 3", 0, &["for _ in 0..MAX_STEPS {"]);
    assert_eq!(checkout.read(FIRST), "// mine");
}

#[test]
fn a_bad_exercise_is_explained_and_spoils_no_other() {
    let checkout = Checkout::fresh();
    let shipped = checkout.read(FIRST);
    checkout.solve("03_loop");
    for (body, explanation) in [
        (
            "loop { println!(\"again\") }",
            "still running after 5 seconds",
        ),
        (
            "let mut all = Vec::new(); loop { all.push(vec![1u8; 1 << 20]) }",
            "in the middle of a check",
        ),
        ("ask(server, history, question)", "in the middle of a check"),
        ("std::process::exit(0)", "in the middle of a check"),
        (
            "history[7].to_string()",
            "A panic at exercises/01_request/exercise.rs:",
        ),
        ("let x = ;", "does not compile"),
    ] {
        checkout.write(FIRST, shipped.replace("todo!()", body));
        assert!(checkout.learn("01", 1, &[explanation]).len() < 10_000);
    }
    checkout.learn("03_loop", 0, &["Every check passes."]);
    checkout.write(FIRST, shipped.replace("fn ask", "fn tell"));
    checkout.learn("01", 1, &["keep the names and signatures"]);
    fs::remove_file(checkout.path(FIRST)).unwrap();
    checkout.learn("", 2, &["git restore exercises/01_request/exercise.rs"]);
    checkout.learn("loop", 0, &["Every check passes."]);
}

#[test]
fn files_work_as_windows_saves_and_copies_them() {
    let checkout = Checkout::fresh();
    checkout.learn("01", 1, &["todo!()"]);
    for (from, to) in [
        ("01_request/solution.rs", FIRST),
        ("01_request/task.md", "01_request/task.md"),
    ] {
        checkout.write(
            to,
            format!(
                "\u{feff}{}",
                checkout
                    .read(from)
                    .replace("\r\n", "\n")
                    .replace('\n', "\r\n")
            ),
        );
    }
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30);
    fs::File::options()
        .write(true)
        .open(checkout.path(FIRST))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    checkout.learn(
        "01",
        0,
        &["Give the model a memory ==", "Every check passes."],
    );
    checkout.write(FIRST, b"// \xc4\xe3\xba\xc3\n");
    checkout.learn("01", 2, &["Save it again as UTF-8."]);
}

#[test]
fn it_speaks_chinese_by_locale_or_flag() {
    let checkout = Checkout::fresh();
    checkout.learn_in(
        "",
        "zh_CN.UTF-8",
        "",
        1,
        &["已完成 0/18", "请实现 `ask`", "✗ 1. 发出问题"],
    );
    checkout.learn_in(
        "",
        "zh_CN.UTF-8",
        "--lang=en 1",
        1,
        &["✗ 1. The question is sent"],
    );
    checkout.learn("hint --lang zh", 0, &["分四步"]);
}

#[test]
fn it_works_inside_the_exercises() {
    let checkout = Checkout::fresh();
    checkout.learn_in(
        "exercises",
        "C",
        "03_loop/",
        1,
        &["Edit 03_loop/exercise.rs"],
    );
    checkout.learn_in("exercises/03_loop", "C", "3", 1, &["Edit exercise.rs"]);
}

#[test]
fn wrong_usage_names_the_remedy() {
    let checkout = Checkout::fresh();
    checkout.learn("19", 2, &["There is no exercise \"19\"", "16_real_thing"]);
    checkout.learn("--lang fr", 2, &["en or zh"]);
    checkout.learn("hint 1 2", 2, &["cargo learn hint [NN]"]);
    checkout.learn("--help", 0, &["cargo learn solution [NN]"]);
}

#[test]
fn verify_refuses_an_exercise_that_ships_solved_or_a_wrong_solution() {
    let checkout = Checkout::fresh();
    let solution = checkout.read("01_request/solution.rs");
    checkout.write(
        "01_request/mistakes.txt",
        "check 1: it streams\n- false\n+ true\n",
    );
    checkout.write(
        "01_request/solution.rs",
        solution.replace("\"assistant\"", "\"user\""),
    );
    checkout.learn("verify", 2, &["01_request: The solution must pass"]);
    checkout.write(FIRST, solution);
    checkout.learn(
        "verify",
        2,
        &["01_request: As shipped it must compile and stop at a todo!()"],
    );
}

#[test]
fn watch_checks_again_on_each_save() {
    let checkout = Checkout::fresh();
    let mut watch = Command::new(env!("CARGO"))
        .current_dir(checkout.root)
        .args(["learn", "watch", "01", "--lang", "en"])
        .env_remove("CARGO_TARGET_DIR")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines();
    let mut next_report = || -> String {
        let lines = lines.by_ref().map(|line| line.unwrap());
        lines.take_while(|line| !line.contains("Waiting")).collect()
    };
    let mut reports = vec![next_report()];
    checkout.write(FIRST, b"\xff");
    reports.push(next_report());
    checkout.solve("01_request");
    reports.push(next_report());
    let _ = watch.kill();
    watch.wait().unwrap();
    for (report, part) in reports
        .iter()
        .zip(["todo!()", "UTF-8", "Every check passes."])
    {
        assert!(report.contains(part), "{report}");
    }
}
