//! The REPL, on a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::process::CommandExt;
use std::process::Child;
use std::ptr::null_mut;
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks, wait_until};

pub struct Terminal {
    child: Child,
    keyboard: File,
    screen: Arc<Mutex<Vec<u8>>>,
}

impl Terminal {
    pub fn open(user: &User, arguments: &[&str]) -> Self {
        Self::open_until(user, arguments, ">>> ")
    }

    pub fn open_until(user: &User, arguments: &[&str], prompt: &str) -> Self {
        let (mut ours, mut theirs) = (0, 0);
        let mut command = user.command(arguments);
        // SAFETY: the two descriptors are new and ours alone, and the child calls only what is safe after a fork.
        let (keyboard, theirs) = unsafe {
            assert_eq!(
                libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()),
                0
            );
            command.pre_exec(|| {
                libc::setsid();
                libc::ioctl(0, libc::TIOCSCTTY as _, 0);
                Ok(())
            });
            (File::from_raw_fd(ours), File::from_raw_fd(theirs))
        };
        let end = || theirs.try_clone().unwrap();
        let child = command
            .env("TERM", "xterm")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let (screen, mut output) = (
            Arc::<Mutex<Vec<u8>>>::default(),
            keyboard.try_clone().unwrap(),
        );
        let shown = screen.clone();
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shown.lock().unwrap().extend(&bytes[..count]);
            }
        });
        let terminal = Self {
            child,
            keyboard,
            screen,
        };
        wait_until(|| terminal.screen().contains(prompt));
        terminal
    }

    pub fn screen(&self) -> String {
        String::from_utf8_lossy(&self.screen.lock().unwrap()).into()
    }

    fn press(&mut self, keys: &str) {
        self.screen.lock().unwrap().clear();
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Types `keys`, waits for `prompt` on a later line, and returns all that was shown.
    #[track_caller]
    pub fn until(&mut self, keys: &str, prompt: &str) -> String {
        self.press(keys);
        wait_until(|| {
            self.screen()
                .rsplit_once('\n')
                .is_some_and(|(_, last)| last.contains(prompt))
        });
        self.screen()
    }

    #[track_caller]
    pub fn enter(&mut self, line: &str) -> String {
        self.until(&format!("{line}\r"), ">>> ")
    }

    pub fn leave(mut self, keys: &str) {
        self.press(keys);
        assert!(self.child.wait().unwrap().success());
    }
}

const COLD: [&str; 2] = ["--without", "warm-up"];

#[test]
fn it_remembers_edits_chinese_and_survives_ctrl_c() {
    let finish = |text: &str| Answer::says(&format!("Action: Finish[{text}]"));
    let server = Server::scripted([finish("一"), Answer::silence(), finish("二"), finish("三")]);
    let user = User::of(&server);
    let mut terminal = Terminal::open(&user, &COLD);
    has(&terminal.enter("你好吗\x7f呀"), "\x1b[1m--- Step 1/10 ---");
    assert!(server.last_said(0).starts_with("你好呀"));

    terminal.press("slow\r");
    wait_until(|| server.chats().len() == 2 && terminal.screen().contains("waiting for the model"));
    has(&terminal.until("\x03", ">>> "), "Cancelled.");
    wait_until(|| server.closed() == 1);

    terminal.until("\"\"\"one\r", "... ");
    terminal.enter("two\"\"\"");
    assert_eq!(server.last_said(2), "one\ntwo");
    has(&server.chats()[2].to_string(), "Finish[一]");
    // Two lines that arrive at once, as from a terminal that does not mark a paste.
    terminal.press("/mode\r/help\r");
    wait_until(|| {
        terminal
            .screen()
            .split_once("/clear")
            .is_some_and(|(_, after)| after.contains(">>> "))
    });
    terminal.enter("/clear");
    terminal.leave("\x04");

    let mut terminal = Terminal::open(&user, &COLD);
    terminal.enter(&"\x1b[A".repeat(7));
    wait_until(|| server.chats().len() == 4);
    assert!(server.last_said(3).starts_with("你好呀"));
    terminal.leave("q\r");
}

#[test]
fn a_docstring_and_a_path_are_part_of_a_question() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[ok]"));
    let user = User::of(&server);
    let mut terminal = Terminal::open(&user, &COLD);
    let code = "def f():\n    \"\"\"\n    Doc.\n    \"\"\"\n    return 1";
    for line in ["\"\"\""].into_iter().chain(code.lines()) {
        terminal.until(&format!("{line}\r"), "... ");
    }
    terminal.enter("\"\"\"");
    terminal.enter("/tmp is full, why?");
    has(&terminal.enter("/modle other"), "/help lists them");
    assert_eq!(
        (server.last_said(0), server.last_said(1)),
        (code.into(), "/tmp is full, why?".into())
    );
    terminal.leave("\x04");
}

#[test]
fn the_prompt_is_read_while_the_user_types() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[ok]"));
    let user = User::of(&server);
    let mut terminal = Terminal::open(&user, &[]);
    wait_until(|| server.chats().len() == 1);
    terminal.enter("Hi");
    assert_eq!(server.chats()[0]["options"]["num_predict"], 1);
    assert_eq!(
        server.messages(1).split_last().unwrap().1,
        server.messages(0)
    );
    terminal.leave("/bye\r");
}

#[test]
fn changes_are_asked_about() {
    let write = |path: &str| ("write_file", json!({"path": path, "content": "new line\n"}));
    let calls = [
        write("no.txt"),
        write("yes.txt"),
        write("always.txt"),
        write("unasked.txt"),
        ("bash", json!({"command": "touch ran\u{1b}[2K"})),
    ];
    let server = Server::scripted([Answer::calls(&calls)]);
    let user = User::of(&server);
    let mut terminal = Terminal::open(&user, &["code", COLD[0], COLD[1]]);
    has(&terminal.until("go\r", "Allow?"), "\x1b[32m  +new line");
    has(&terminal.until("n\r", "Allow?"), "The user refused");
    terminal.until("y\r", "Allow?");
    has(&terminal.until("a\r", "for bash"), "touch ran\\u{1b}[2K");
    has(&terminal.until("\x03", ">>> "), "Cancelled.");
    let mut made: Vec<_> = std::fs::read_dir(user.path(""))
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    made.sort();
    assert_eq!(made, ["always.txt", "unasked.txt", "yes.txt"]);
    has(&terminal.enter("/diff"), "unasked.txt");
    terminal.leave("exit\r");
}

#[test]
fn a_key_pressed_before_the_question_does_not_answer_it() {
    let typed = Arc::new(std::sync::Barrier::new(2));
    let wait = typed.clone();
    let server = Server::chatting(move |_| {
        wait.wait();
        wait.wait();
        Answer::calls(&[(
            "write_file",
            json!({"path": "a.txt", "content": "row\n".repeat(300) + "the end"}),
        )])
    });
    let user = User::of(&server);
    let mut terminal = Terminal::open(&user, &["code", COLD[0], COLD[1]]);
    terminal.press("go\r");
    typed.wait();
    terminal.press("y\r");
    wait_until(|| terminal.screen().contains("y\r\n"));
    typed.wait();
    wait_until(|| terminal.screen().contains("Allow?"));
    lacks(&terminal.screen(), "+the end");
    terminal.press("v\r");
    wait_until(|| {
        terminal
            .screen()
            .split_once("+the end")
            .is_some_and(|(_, after)| after.contains("Allow?"))
    });
    terminal.until("\x03", ">>> ");
    assert!(!user.path("a.txt").exists());
    terminal.leave("exit\r");
}

#[test]
fn a_reply_that_falls_silent_shows_that_it_goes_on() {
    let server =
        Server::scripted(
            [Answer::lines(&[crate::server::chunk("I will write it.")]).then_stalls()],
        );
    let user = User::of(&server);
    let mut terminal = Terminal::open(&user, &["code", COLD[0], COLD[1]]);
    has(
        &terminal.until("go\r", "the model is still writing"),
        "I will write it.",
    );
    terminal.until("\x03", ">>> ");
    terminal.leave("exit\r");
}

#[test]
fn diff_and_undo_outlive_the_program() {
    let write = Answer::calls(&[(
        "write_file",
        json!({"path": "a.txt", "content": "new line\n"}),
    )]);
    let server = Server::scripted([write, Answer::says("ok")]);
    let user = User::of(&server);
    user.run(&["code", "-y", "go"]).answered("ok");
    let mut terminal = Terminal::open(&user, &["code", COLD[0], COLD[1]]);
    has(&terminal.enter("/diff"), "changed nothing");
    terminal.leave("exit\r");

    let mut terminal = Terminal::open(&user, &["code", "-c", COLD[0], COLD[1]]);
    has(&terminal.enter("/diff"), "+new line");
    has(&terminal.enter("/undo"), "Removed a.txt");
    has(&terminal.enter("/diff"), "changed nothing");
    terminal.leave("exit\r");
}

#[test]
fn the_slash_commands() {
    let long = format!("Action: Finish[{}]", "Very long. ".repeat(40));
    let server = Server::saying(&[&long, "Second.", "They talked.", "Action: Finish[Back.]"]);
    let user = User::of(&server).with("THINKLOOP_PRICES", "tiny=10,100");
    let mut terminal = Terminal::open(&user, &COLD);
    terminal.enter("first question");
    has(&terminal.enter("/sa\t 笔记"), "Saved.");
    has(&terminal.enter("/save ../out"), "cannot be a name");
    has(&terminal.enter("/model missing"), "ollama pull missing");
    terminal.enter("/model ot\t");
    terminal.enter("/mode calls");
    terminal.enter("second question");
    assert_eq!(
        (
            &server.chats()[1]["model"],
            server.chats()[1]["tools"].is_array()
        ),
        (&json!("other:latest"), true)
    );

    let tokens = terminal.enter("/tokens");
    has(&tokens, "tiny: 100 prompt + 10 generated tokens; $0.0020");
    has(
        &tokens,
        "other:latest: 100 prompt + 10 generated tokens; no price is set",
    );
    has(&terminal.enter("/compact"), "Summarised the old turns");
    has(&terminal.enter("/sessions"), "first question");
    has(&terminal.enter("/load 笔\t"), "conversation of 1 question");
    terminal.enter("third question");
    has(&server.chats()[3].to_string(), "Very long.");
    lacks(&server.chats()[3].to_string(), "second question");
    has(&terminal.enter("/nonsense"), "/help lists them");
    terminal.leave("quit\r");
}

#[test]
fn a_person_plays_the_model_at_the_terminal() {
    let user = User::alone();
    let mut terminal = Terminal::open(&user, &["--provider", "human", "--offline"]);
    has(&terminal.screen(), "The sample data can answer these");
    has(
        &terminal.until("Add 20 and 22\r", "model> "),
        "Finish[answer]",
    );
    // Several lines at once, as in a paste.
    terminal.press("\rThought: Add.\rAction: Calculator[20+22]\r\r");
    wait_until(|| {
        terminal
            .screen()
            .split_once("20 + 22 = 42")
            .is_some_and(|(_, after)| after.contains("model> "))
    });
    has(&terminal.until("\x03", ">>> "), "Cancelled.");
    terminal.leave("\x04");
}

#[test]
fn a_servers_tool_is_listed_asks_first_and_its_server_survives_ctrl_c() {
    use crate::mcp::script::{Script, asked};

    let server = Server::saying(&["Action: slow[]", "Action: go[]", "Action: Finish[done]"]);
    let user = User::of(&server);
    let mcp = Script::current(&["slow", "go"])
        .on("slow", ":")
        .save(&user, "s");
    let flags = [
        "--offline",
        "--mcp",
        &mcp,
        "--tools",
        "slow,go",
        "--allow-tool",
        "slow",
    ];
    let mut terminal = Terminal::open(&user, &[&COLD[..], &flags].concat());
    let listed = terminal.enter("/tools");
    ["slow ", "go ", "Does a thing.", "Describing 2 tools"]
        .iter()
        .for_each(|part| has(&listed, part));

    terminal.press("Wait.\r");
    wait_until(|| asked(&user, "s", "tools/call").len() == 1);
    terminal.until("\x03", ">>> ");
    wait_until(|| asked(&user, "s", "notifications/cancelled") == [json!({"requestId": 3})]);

    has(&terminal.until("Go.\r", "Allow?"), "go: {}");
    terminal.enter("y");
    has(&server.last_said(2), "Observation: done");
    assert_eq!(user.read("s.pids").lines().count(), 1);
    terminal.leave("\x04");
}

#[test]
fn words_at_the_permission_question_reach_the_model_and_a_path_is_completed() {
    let edit = (
        "edit_file",
        json!({"path": "settings.py", "old": "x = 1", "new": "x = 2"}),
    );
    let answers = Mutex::new(vec![Answer::says("As you wish."), Answer::calls(&[edit])]);
    let server =
        Server::chatting(
            move |request| match request.body["options"]["num_predict"].as_u64() {
                Some(1) => Answer::says(""),
                _ => answers.lock().unwrap().pop().unwrap(),
            },
        );
    let user = User::of(&server);
    user.write("settings.py", "x = 1\n");
    let mut terminal = Terminal::open(&user, &["code"]);
    has(
        &terminal.until("Raise x in @sett\t\r", "Allow?"),
        "Note (attachment)",
    );
    terminal.enter("No, use 3 instead");
    has(
        &server.last_said(server.chats().len() - 1),
        "said: No, use 3 instead",
    );
    assert_eq!(user.read("settings.py"), "x = 1\n");
}
