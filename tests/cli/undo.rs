//! `thinkloop code --undo`.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has};

fn edit(path: &str, old: &str, new: &str) -> (&'static str, Value) {
    ("edit_file", json!({"path": path, "old": old, "new": new}))
}

fn write(path: &str) -> (&'static str, Value) {
    ("write_file", json!({"path": path, "content": "new\n"}))
}

#[test]
fn the_last_turn_is_put_back_byte_for_byte_after_a_restart() {
    let second =
        [edit("old", "two", "three"), edit("old", "three", "four"), write("d/e/a"), write("d/z"), write("mine")];
    let server = Server::scripted([
        Answer::calls(&[edit("old", "one", "two")]),
        Answer::says("ok"),
        Answer::calls(&second),
        Answer::says("ok"),
        Answer::says("An answer."),
    ]);
    let user = User::of(&server);
    user.write("old", b"// \xc4\xe3\xba\xc3\r\none\nend");
    user.run(&["code", "-y", "first"]).answered("ok");
    user.run(&["code", "-y", "-c", "second"]).answered("ok");
    user.run(&["code", "a question"]).answered("An answer.");
    user.write("mine", "the user's");

    insta::assert_snapshot!(user.run(&["code", "--undo"]).out, @r"
    Removed d/e/a, which was new.
    Removed d/z, which was new.
    Left mine alone: it has changed since.
    Restored old.
    Commands are not undone.
    ");
    assert_eq!(std::fs::read(user.path("old")).unwrap(), b"// \xc4\xe3\xba\xc3\r\ntwo\nend");
    assert!(!user.path("d").exists() && user.read("mine") == "the user's");

    user.write("mine", "new\n");
    user.run(&["code", "--undo"]).answered("Removed mine, which was new.\nCommands are not undone.");
    user.run(&["code", "--undo"]).answered("There is nothing to undo.\nCommands are not undone.");
}

#[cfg(unix)]
#[test]
fn what_a_command_changed_in_mid_turn_is_kept() {
    let calls = [edit("f", "a", "b"), ("bash", json!({"command": "echo more >> f"})), edit("f", "b", "c")];
    let server = Server::scripted([Answer::calls(&calls), Answer::says("ok")]);
    let user = User::of(&server);
    user.write("f", "a\n");
    user.run(&["code", "-y", "go"]).answered("ok");
    has(&user.run(&["code", "--undo"]).out, "back to where a command or you changed it");
    assert_eq!(user.read("f"), "b\nmore\n");
}

#[test]
fn a_record_that_cannot_be_written_or_read_is_named() {
    let server = Server::scripted(
        [write("a"), write("b")].into_iter().flat_map(|call| [Answer::calls(&[call]), Answer::says("ok")]),
    );
    let user = User::of(&server);
    user.run(&["code", "-y", "go"]).answered("ok");
    let store = std::fs::read_dir(user.home().join("changes")).unwrap().next().unwrap().unwrap().path();
    std::fs::write(store.join("last-turn.json"), "{").unwrap();
    user.run(&["code", "--undo"]).failed(2, "Cannot read the record of changes");

    std::fs::remove_dir_all(&store).unwrap();
    std::fs::write(&store, "").unwrap();
    user.run(&["code", "-y", "go"]).answered("ok").traced("cannot be undone after thinkloop ends");
}
