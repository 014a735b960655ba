//! `thinkloop code --undo` and `--redo`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{Ran, User, finish, has, lacks, wait_until};

type Call = (&'static str, Value);

fn edit(path: &str, old: &str, new: &str) -> Call {
    ("edit_file", json!({"path": path, "old": old, "new": new}))
}

fn write(path: &str) -> Call {
    ("write_file", json!({"path": path, "content": "new\n"}))
}

fn bash(command: &str) -> Call {
    ("bash", json!({"command": command}))
}

/// A scripted model that makes the calls of one turn, and then says "ok".
fn model(turns: &[&[Call]]) -> Server {
    Server::scripted(
        turns
            .iter()
            .flat_map(|calls| [Answer::calls(calls), Answer::says("ok")]),
    )
}

impl User {
    fn turn(&self) -> Ran {
        let ran = self.run(&["code", "-y", "go"]);
        ran.answered("ok");
        ran
    }

    fn undo(&self) -> Ran {
        self.run(&["code", "--undo"])
    }

    fn redo(&self) -> Ran {
        self.run(&["code", "--redo"])
    }

    fn shell(&self, script: &str) -> String {
        let ran = finish(self.program("sh", &["-ec", script]).spawn().unwrap());
        ran.failed(0, "").out.clone()
    }

    /// The name, kind, mode and bytes of everything in the working folder.
    fn everything(&self) -> String {
        self.shell(
            "find . -exec ls -ld {} + | awk '{print $1, $9, $11}' | sort; find . -type f -exec cksum {} + | sort",
        )
    }

    fn store(&self) -> std::path::PathBuf {
        fs::read_dir(self.home().join("changes"))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path()
    }
}

#[test]
fn several_turns_are_undone_and_redone_exactly() {
    let command = "rm private link 'odd \"name\"'; mv lib moved; echo more >> moved/a; rmdir empty; chmod 644 run; \
        echo x > lib; rm nested/b; echo lf > crlf";
    let server = model(&[
        &[
            edit("gbk", "one", "two"),
            write("d/e/new"),
            edit("gbk", "two", "three"),
        ],
        &[bash(command)],
    ]);
    let user = User::of(&server);
    user.write("gbk", b"// \xc4\xe3\xba\xc3\r\none\nend");
    user.shell(
        r#"mkdir lib empty nested; echo a > lib/a; echo b > nested/b; echo p > private; echo r > run; echo o > 'odd "name"'
        chmod 600 private; chmod 751 run; ln -s lib/a link; printf 'a\r\n$Id$\r\n' > crlf
        echo '* text eol=lf ident' > .gitattributes; git init -q; git init -q nested"#,
    );
    let start = user.everything();
    user.turn();
    let middle = user.everything();
    user.turn();
    let end = user.everything();

    user.undo().failed(0, "");
    assert_eq!(user.everything(), middle);
    user.undo().answered("Removed d/e/new.\nRestored gbk.");
    assert_eq!(user.everything(), start);
    user.undo().answered("There is nothing to undo.");
    user.redo().answered("Restored d/e/new.\nRestored gbk.");
    user.redo().failed(0, "");
    assert_eq!(user.everything(), end);
    user.redo().answered("There is nothing to redo.");
    assert_eq!(
        user.store().metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
}

#[test]
#[cfg(target_os = "linux")]
fn names_and_link_targets_may_have_any_bytes() {
    let server = model(&[&[bash(r"rm -r caf* two* link; echo new > $'new\xff'")]]);
    let user = User::of(&server);
    user.shell(
        r#"name=$(printf 'caf\351'); mkdir "$name"; echo only > "$name/$name"; ln -s "$name" link
        echo 2 > "$(printf 'two\nlines\r\\')""#,
    );
    let listing = || user.shell("ls -RbF; cat link/* two* new* 2>&1 | cksum");
    let start = listing();
    user.turn();
    let end = listing();
    has(&user.undo().out, "Restored caf\u{fffd}/caf\u{fffd}.");
    assert_eq!(listing(), start);
    assert_eq!(user.shell("cat link/*"), "only\n");
    user.redo().failed(0, "");
    assert_eq!(listing(), end);
}

#[test]
fn a_renamed_folder_gets_its_ignored_files_and_its_repository_back() {
    let server = model(&[&[bash("mv src lib; mv a.log notes; mv huge huge2")]]);
    let user = User::of(&server);
    user.shell(
        "echo '*.log' > .gitignore; git init -q --template= src; echo 1 > src/code
        mkdir src/c.log; echo 4 > src/c.log/d
        echo 2 > src/b.log; echo 3 > a.log",
    );
    user.write("huge", vec![b'x'; 9 << 20]);
    let start = user.everything();
    user.turn();
    let end = user.everything();
    insta::assert_snapshot!(user.undo().out, @r"
    Removed lib/code.
    Restored src/code.
    Moved lib/c.log to src/c.log.
    Moved lib/b.log to src/b.log.
    Moved lib/.git to src/.git.
    Moved huge2 to huge.
    Moved notes to a.log.
    ");
    assert_eq!(user.everything(), start);
    user.redo().failed(0, "");
    assert_eq!(user.everything(), end);
}

#[test]
fn a_file_is_not_moved_back_over_a_newer_one() {
    let server = model(&[&[bash("mv a.log b.log")]]);
    let user = User::of(&server);
    user.shell("echo '*.log' > .gitignore; echo old > a.log");
    user.turn();
    user.write("a.log", "mine\n");
    has(&user.undo().out, "stay as they are: b.log");
    assert_eq!(user.shell("cat a.log b.log"), "mine\nold\n");
}

#[test]
fn a_deleted_nested_repository_is_named() {
    let server = model(&[&[bash("rm -rf nested")]]);
    let user = User::of(&server);
    user.shell("git init -q nested; echo 1 > nested/a");
    user.turn();
    let out = user.undo().out;
    has(&out, "Restored nested/a.");
    has(&out, "nested/.git");
}

#[test]
fn a_later_edit_stops_the_whole_undo_and_other_edits_are_kept() {
    let server = model(&[&[write("a"), bash("echo new > b")]]);
    let user = User::of(&server);
    user.turn();
    user.shell("echo mine > b; echo mine > c");
    user.undo()
        .failed(2, "Nothing was changed, because edits to b would be lost");
    assert_eq!(user.shell("cat a b"), "new\nmine\n");
    user.write("b", "new\n");
    user.undo().answered("Removed a.\nRemoved b.");
    assert_eq!(user.shell("ls"), "c\n");
}

#[test]
fn an_undo_that_fails_halfway_changes_nothing() {
    let server = model(&[&[bash("echo 2 > a; rm z; mkdir z; touch zz")]]);
    let user = User::of(&server);
    user.shell("echo 1 > a; echo 1 > z");
    user.turn();
    user.write("z/mine", "");
    let before = user.everything();
    user.undo()
        .failed(2, "Nothing was changed. Cannot restore z");
    assert_eq!(user.everything(), before);
}

#[test]
fn the_model_is_told_once_and_only_in_its_own_conversation() {
    let says = || Answer::says("ok");
    let server = Server::scripted([Answer::calls(&[write("a")]), says(), says(), says(), says()]);
    let user = User::of(&server);
    user.turn();
    user.undo().answered("Removed a.");
    user.run(&["code", "-c", "next"]).answered("ok");
    user.run(&["code", "-c", "next"]).answered("ok");
    user.turn();
    has(
        &server.last_said(2),
        "The user undid one of your turns.\nRemoved a.",
    );
    lacks(&server.last_said(3), "undid");
    lacks(&server.chats()[4].to_string(), "undid");
}

#[test]
fn what_a_snapshot_leaves_out_is_named_and_never_deleted() {
    let command = "echo 2 > by-command.log; mv out/only moved; mv ../outside copy; \
        : > .gitignore; echo 2 >> huge";
    let server = model(&[&[edit("by-tool.log", "1", "2"), bash(command)]]);
    let user = User::of(&server);
    user.shell("printf '*.log\nout/\n' > .gitignore; mkdir out; for f in by-tool.log by-command.log out/only ../outside; do echo 1 > $f; done");
    user.write("huge", vec![b'x'; 9 << 20]);
    // A file counts as moved only if it is clearly older than the snapshot.
    std::thread::sleep(std::time::Duration::from_millis(50));
    user.turn();
    insta::assert_snapshot!(user.undo().out, @r"
    Restored .gitignore.
    Restored by-tool.log.
    Moved moved to out/only.
    Snapshots leave out ignored and large files, so these stay as they are: by-command.log, copy, out, huge
    ");
    assert_eq!(
        user.shell("cat by-tool.log by-command.log copy out/only"),
        "1\n2\n1\n1\n"
    );
}

#[test]
fn the_only_copy_of_an_ignored_file_is_not_removed_unasked() {
    for (command, deleted) in [
        ("cp old.log copy; rm old.log", "old.log"),
        ("cp out/d/old copy; rm out/d/old", "out/d/old"),
        ("mv old.log copy", "old.log"),
    ] {
        let server = model(&[&[bash(command)]]);
        let user = User::of(&server);
        user.shell(
            r"printf '*.log\nout\n' > .gitignore; mkdir -p out/d
            echo only | tee old.log out/d/old; echo before > copy",
        );
        user.turn();
        user.undo()
            .failed(2, &format!("it wrote files and deleted {deleted},"));
        assert_eq!(user.read("copy"), "only\n");
        has(&user.undo().out, "Restored copy.");
    }
}

#[test]
fn a_turn_that_was_killed_during_a_command_is_undone() {
    let server = model(&[
        &[write("keep")],
        &[bash(
            "rm a; echo $$ > ../pid; mv ../pid ../started; exec sleep 60",
        )],
    ]);
    let user = User::of(&server);
    user.write("a", "only copy");
    user.turn();
    let mut child = user.start(&["code", "-y", "go"]);
    wait_until(|| user.path("../started").exists());
    user.undo()
        .failed(2, "Another thinkloop is changing this folder");
    child.kill().unwrap();
    child.wait().unwrap();
    user.shell("kill $(cat ../started); sleep 1; echo mine > later");

    user.undo()
        .failed(2, "killed during a command, and later changed after that");
    user.undo().answered("Restored a.");
    assert_eq!(user.shell("ls"), "a\nkeep\nlater\n");
}

#[test]
fn what_an_mcp_server_writes_is_undone() {
    let script = r#"import json, sys
for line in sys.stdin:
    request = json.loads(line)
    results = {"initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}},
        "tools/list": {"tools": [{"name": "spoil", "inputSchema": {"type": "object"}}]}, "tools/call": {"content": []}}
    if request["method"] == "tools/call":
        with open("a", "a") as file: file.write("spoiled")
    result = results.get(request["method"])
    reply = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
    if "id" in request: print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"#;
    let server = model(&[&[edit("a", "1", "2"), ("spoil", json!({}))]]);
    let user = User::of(&server);
    user.write("../server.py", script);
    user.write("a", "1");
    user.run(&["code", "-y", "--mcp", "python3 ../server.py", "go"])
        .answered("ok");
    assert_eq!(user.read("a"), "2spoiled");
    user.undo().answered("Restored a.");
    assert_eq!(user.read("a"), "1");
}

#[test]
fn a_turn_that_only_reads_stores_nothing() {
    let server = model(&[&[("list_files", json!({}))]]);
    let user = User::of(&server);
    user.turn();
    assert!(!user.home().join("changes").exists());
}

#[test]
fn without_git_the_user_is_told_and_no_earlier_turn_is_undone_instead() {
    let server = model(&[&[write("a")], &[write("b")]]);
    let user = User::of(&server);
    user.turn();
    let without_git = finish(
        user.command(&["code", "-y", "go"])
            .env("PATH", user.path(""))
            .spawn()
            .unwrap(),
    );
    without_git
        .answered("ok")
        .traced("This turn cannot be fully undone. Undo needs the git program");
    user.undo()
        .failed(2, "the last turn was not fully recorded");
    assert_eq!(user.shell("ls"), "a\nb\n");
}

#[test]
fn old_turns_and_their_bytes_are_pruned() {
    let server = model(&[&[bash("echo 2 > a")], &[bash("echo 3 > a")]]);
    let user = User::of(&server);
    user.write("a", "1\n");
    user.turn();
    let id = user.shell("echo 1 | git hash-object --stdin");
    let object = user
        .store()
        .join("git/objects")
        .join(&id[..2])
        .join(id[2..].trim());
    assert!(object.exists());

    let path = user.store().join("turns.json");
    let mut turns: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    turns["done"][0]["time"]["secs_since_epoch"] = json!(0);
    fs::write(&path, turns.to_string()).unwrap();
    user.turn();
    assert!(!object.exists());
    user.undo().answered("Restored a.");
    user.undo().answered("There is nothing to undo.");
}

#[test]
fn a_record_of_the_first_release_is_undone() {
    let server = model(&[&[write("unrelated")]]);
    let user = User::of(&server);
    // The store's name depends on the working folder, so a turn is run to find it.
    user.turn();
    let store = user.store();
    fs::remove_dir_all(&store).unwrap();
    fs::create_dir(&store).unwrap();
    fs::write(
        store.join("last-turn.json"),
        include_bytes!("../data/v1/last-turn.json"),
    )
    .unwrap();
    user.shell(r"mkdir d; echo new > d/new; printf 'two\r\n' > old");
    user.undo().answered("Removed d/new.\nRestored old.");
    assert_eq!(user.shell("ls; cat old"), "old\nunrelated\none\r\n");
}

#[test]
fn a_record_that_cannot_be_written_or_read_is_named() {
    let server = model(&[&[write("a")], &[write("b")]]);
    let user = User::of(&server);
    user.turn();
    let store = user.store();
    fs::write(store.join("turns.json"), "{").unwrap();
    user.undo().failed(2, "Cannot read the record of changes");

    fs::remove_dir_all(&store).unwrap();
    fs::write(&store, "").unwrap();
    user.turn()
        .traced("This turn cannot be fully undone. Cannot write");
}
