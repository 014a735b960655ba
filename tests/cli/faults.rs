//! Faults of the server, a page and the machine, with the result and exit status of each. On Linux
//! memory and processor time are capped, so that a limit which does not hold fails the test.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::server::{Answer, Server, chunk};
use crate::user::{Ran, User, finish, has, wait_until};

const FINISH: &str = "Action: Finish[ok]";
const HALF: &str = "Thought: This is half of ";

#[cfg(target_os = "linux")]
fn capped(mut command: Command, file_size: libc::rlim_t) -> Command {
    let cap = move || {
        for (what, most) in [
            (libc::RLIMIT_DATA, 256 << 20),
            (libc::RLIMIT_CPU, 60),
            (libc::RLIMIT_FSIZE, file_size),
        ] {
            // SAFETY: the pointer is to a whole value, which is only read.
            if unsafe {
                libc::setrlimit(
                    what,
                    &libc::rlimit {
                        rlim_cur: most,
                        rlim_max: most,
                    },
                )
            } != 0
            {
                return Err(std::io::Error::last_os_error());
            }
        }
        // SAFETY: no handler is involved. Without its signal, a file's cap makes a write fail as on
        // a full disk.
        unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
        Ok(())
    };
    // SAFETY: `cap` neither allocates nor locks, so it may run between fork and exec.
    unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, cap) };
    command
}

#[cfg(not(target_os = "linux"))]
fn capped(command: Command, _: u64) -> Command {
    command
}

pub fn command(user: &User, arguments: &[&str]) -> Command {
    capped(user.command(arguments), 64 << 20)
}

/// Waits for the end, which must come by itself.
fn end(child: Child) -> Ran {
    let waiting = std::thread::spawn(move || finish(child));
    wait_until(|| waiting.is_finished());
    waiting.join().unwrap()
}

/// Puts `fault` between two sound turns. The third must find the first in the saved conversation.
fn between_turns(fault: Answer, suffer: impl FnOnce(&User, &Server)) {
    let server = Server::chatting(move |request| {
        let said = request.body["messages"].as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap();
        if said.starts_with("fault") {
            fault.clone()
        } else {
            Answer::says(FINISH)
        }
    });
    let user = User::of(&server);
    user.run(&["the first question"]).answered("ok");
    suffer(&user, &server);
    user.run(&["-c", "the last"]).answered("ok");
    let sent = server.chats().pop().unwrap()["messages"].to_string();
    has(sent.split_once("the first question").unwrap().1, FINISH);
}

fn model_fails(fault: Answer, timeout: &str, cause: &str) {
    let stalls = usize::from(fault.stalls);
    between_turns(fault, |user, server| {
        let ran = end(command(user, &["-c", "--timeout", timeout, "fault"])
            .spawn()
            .unwrap());
        assert_eq!((&*ran.failed(3, cause).out, server.chats().len()), ("", 2));
        wait_until(|| server.closed() == stalls);
    });
}

#[test]
fn the_model_server_dies_mid_reply() {
    let half = Answer::lines(&[chunk(HALF)]);
    model_fails(
        half.clone().header("content-length: 9999"),
        "60",
        "the connection broke",
    );
    model_fails(half, "60", "before it was complete");
}

#[test]
fn the_model_server_stalls() {
    model_fails(Answer::silence(), "2", "silent for 2 seconds");
    model_fails(
        Answer::lines(&[chunk(HALF)]).then_stalls(),
        "2",
        "silent for 2 seconds",
    );
}

#[test]
fn the_model_server_sends_only_empty_chunks() {
    model_fails(
        Answer::lines(&[chunk("")]).for_ever(Duration::from_millis(50)),
        "2",
        "silent for 2 seconds",
    );
}

#[test]
fn the_model_server_sends_garbage() {
    let noise = std::iter::successors(Some(1u8), |byte| {
        Some(byte.wrapping_mul(37).wrapping_add(11))
    })
    .take(9999);
    model_fails(
        Answer::bytes("image/png", noise.collect()),
        "60",
        "not a model's reply",
    );
    model_fails(
        Answer::raw(200, "<html>a router's page</html>"),
        "60",
        "not a model's reply",
    );
    model_fails(
        Answer::raw(200, "[".repeat(100_000)),
        "60",
        "not a model's reply",
    );
}

#[test]
fn the_model_server_never_ends() {
    let endless = |piece: String| Answer::raw(200, piece).for_ever(Duration::ZERO);
    model_fails(endless("x".repeat(1 << 16)), "60", "more than 4 MB");
    model_fails(
        endless(format!("{}\n", json!({"padding": "x".repeat(1 << 16)}))),
        "60",
        "more than 64 MB",
    );
    let call = json!({"message": {"tool_calls": [{"function": {"name": "Search"}}]}});
    model_fails(endless(format!("{call}\n")), "60", "more than 1,000 calls");
}

/// ReadWeb's exit status and observation.
fn read(page: Answer) -> (i32, String) {
    let site = Server::new(move |_| page.clone());
    let user = User::alone();
    let ran = end(command(
        &user,
        &["tool", "ReadWeb", &site.url, "--allow-host", &site.url[7..]],
    )
    .spawn()
    .unwrap());
    (ran.status, ran.out)
}

#[test]
fn a_page_drips() {
    let (status, said) = read(Answer::raw(200, "a").for_ever(Duration::from_millis(100)));
    assert_eq!(
        (status, &*said),
        (
            1,
            "Error: The page did not answer in time. Read another page, or use Search.\n"
        )
    );
}

#[test]
fn a_page_redirects_in_a_circle() {
    let (status, said) = read(Answer::raw(302, "").header("location: /again"));
    assert_eq!(
        (status, &*said),
        (
            1,
            "Error: The page redirects too often. Read another page, or use Search.\n"
        )
    );
}

#[test]
fn a_page_is_a_compression_bomb() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    gzip.write_all(&[b'a'; 1 << 20]).unwrap();
    let bomb = Answer::bytes("text/plain", gzip.finish().unwrap().repeat(4096))
        .header("content-encoding: gzip");
    let (status, said) = read(bomb);
    assert_eq!(status, 0, "{said}");
    has(&said, "too large");
}

#[test]
fn a_page_nests_100_000_deep() {
    let page = Answer::bytes(
        "text/html",
        ("<div>".repeat(100_000) + "The bottom.").into(),
    );
    assert_eq!(read(page), (0, "The bottom.\n".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn the_disk_is_full() {
    between_turns(Answer::says(FINISH), |user, _| {
        let run =
            |arguments: &[&str], most| end(capped(user.command(arguments), most).spawn().unwrap());
        let size = user.conversations()[0].metadata().unwrap().len();
        run(&["-c", "torn"], size + 20).failed(2, "Free some space");
        // Neither half a copy nor half a new conversation may take the place of the saved one.
        run(&["-c", "again"], 300).failed(2, "Free some space");
        run(&["new"], 20)
            .answered("ok")
            .traced("is not being saved");

        let full = std::fs::File::create("/dev/full").unwrap();
        end(command(user, &["-c", "Q"]).stdout(full).spawn().unwrap()).failed(2, "Free some space");
    });
}

#[test]
fn the_reader_closes_the_pipe() {
    let endless =
        Answer::lines(&[chunk("Thought: and so on ")]).for_ever(Duration::from_millis(20));
    between_turns(endless, |user, server| {
        let mut child = command(user, &["-c", "--json", "fault"]).spawn().unwrap();
        let mut pipe = child.stdout.take().unwrap();
        while server.chats().len() < 2 && pipe.read(&mut [0; 4096]).unwrap() > 0 {}
        drop(pipe);
        let ran = end(child);
        assert!(
            ran.status == 0 && !ran.trace.contains("Error") && !ran.trace.contains("panic"),
            "{ran:?}"
        );
    });
}

#[cfg(unix)]
fn interrupted(user: &User, arguments: &[&str], is_waiting: impl FnMut() -> bool) {
    let child = command(user, arguments).spawn().unwrap();
    wait_until(is_waiting);
    crate::user::interrupt(&child);
    end(child).failed(130, "Cancelled.");
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_a_tool() {
    let site = Server::new(|_| Answer::silence());
    between_turns(
        Answer::says(&format!("Action: ReadWeb[{}]", site.url)),
        |user, _| {
            interrupted(
                user,
                &["-c", "--allow-host", &site.url[7..], "fault"],
                || site.seen().len() == 1,
            );
            has(
                &std::fs::read_to_string(&user.conversations()[0]).unwrap(),
                "was not waited for",
            );
        },
    );

    // The command holds a pipe open, so the pipe's end shows that the command is gone.
    let server = Server::scripted([Answer::calls(&[(
        "bash",
        json!({"command": "sleep 600 >pipe"}),
    )])]);
    let user = User::of(&server);
    assert!(
        user.program("mkfifo", &["pipe"])
            .status()
            .unwrap()
            .success()
    );
    let path = user.path("pipe");
    let opened = std::thread::spawn(move || std::fs::File::open(path).unwrap());
    interrupted(&user, &["code", "-y", "go"], || opened.is_finished());
    let closed = std::thread::spawn(move || opened.join().unwrap().read(&mut [0]));
    wait_until(|| closed.is_finished());
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_a_retry_or_a_silence() {
    between_turns(
        Answer::raw(429, "slow down").header("retry-after: 100"),
        |user, _| {
            let retries = || {
                std::fs::read_to_string(&user.conversations()[0])
                    .unwrap()
                    .contains(r#""type":"retry""#)
            };
            interrupted(user, &["-c", "fault"], retries);
        },
    );
    between_turns(Answer::silence(), |user, server| {
        interrupted(user, &["-c", "fault"], || server.chats().len() == 2)
    });
}

#[test]
fn standard_input_is_100_mb() {
    between_turns(Answer::silence(), |user, _| {
        for arguments in [&["-c", "fault"][..], &["parse"], &["tool", "Calculator"]] {
            let mut child = command(user, arguments)
                .stdin(Stdio::piped())
                .spawn()
                .unwrap();
            let (mut pipe, megabyte) = (child.stdin.take().unwrap(), vec![b'a'; 1 << 20]);
            let taken = (0..100)
                .take_while(|_| pipe.write_all(&megabyte).is_ok())
                .count();
            drop(pipe);
            end(child).failed(2, "larger than 4 MB");
            assert!(taken < 6, "{taken}");
        }
    });
}
