use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;

#[test]
fn changes_are_asked_for_reported_and_summed_up() {
    let project = Project::new(&[("old", "a\r\nb\r\n")]);
    assert_eq!(
        project.write("d/new", "one\n"),
        "d/new was created with 1 line."
    );
    assert!(
        project
            .edit("old", "b", "c")
            .starts_with("old was edited at line 2.")
    );
    assert_snapshot!(project.asked(), @r"
    write_file d/new
    --- /dev/null
    +++ b/d/new
    @@ -0,0 +1 @@
    +one
    edit_file old
    --- a/old
    +++ b/old
    @@ -1,2 +1,2 @@
     a
    -b
    +c
    ");
    assert!(
        matches!(&project.events.lock().unwrap()[..], [_, Event::Diff { path, .. }] if path == "old")
    );
    project.edit("old", "c", "b");
    project.edit("d/new", "one", "two");
    assert_eq!(
        project.workspace.diffs().unwrap().concat(),
        "--- /dev/null\n+++ b/d/new\n@@ -0,0 +1 @@\n+two\n"
    );
}

#[test]
fn an_edit_that_is_not_certain_changes_nothing() {
    let code = "aaa\ndef add(x, y):\n    return x + y\n";
    let project = Project::new(&[("f", code), (".git/config", "")]);
    let said = [
        project.edit("f", "aa", "b"),
        project.edit("f", "def add(x,y):", "b"),
        project.edit("f", "", "b"),
        project.edit("f", "aaa", "aaa"),
        project.edit("gone", "a", "b"),
        project.write(".git/config", "x"),
        project.write("folder/", "x"),
    ];
    assert_snapshot!(said.join("\n"), @r"
    Error: `old` matches 2 times, at lines 1, 1. Add the lines around it to `old`, or set `all` to true.
    Error: `old` is not in the file, so nothing was changed. Copy it exactly. The nearest text, from line 2:
    ```
    def add(x, y):
        return x + y
    ```
    Error: f exists, so `old` cannot be empty. To replace all of it, use write_file.
    Error: `old` and `new` are the same. Put the changed text in `new`.
    Error: gone does not exist. The files are: f
    Error: .git/config is inside .git, which is never written to. Use a git command.
    Error: The path has no file name. Give one, such as src/main.py.
    ");
    assert_eq!(
        (project.get("f"), project.asked()),
        (code.into(), String::new())
    );
    let all = json!({"path": "f", "old": "x", "new": "xx", "all": true});
    assert!(
        project
            .call("edit_file", all)
            .starts_with("f was edited in 2 places.")
    );
    assert_eq!(project.get("f"), code.replace('x', "xx"));
    assert_eq!(project.edit("gone", "", "b"), "gone was created.");
}

#[test]
fn new_lines_end_like_those_they_replace() {
    for (before, old, new, after) in [
        ("a\r\nb\nc\r\n", "a\nb\nc", "x\ny\nz", "x\r\ny\nz\r\n"),
        ("a\r\nb\nc\r\n", "b", "x\ny", "a\r\nx\ny\nc\r\n"),
        (
            "a\r\nb\nc\r\n",
            "a\nb\nc",
            "n\na\nb\nc",
            "n\r\na\r\nb\nc\r\n",
        ),
        ("a\r\nb\nc\r\n", "a\nb\nc\n", "a\nc\n", "a\r\nc\r\n"),
        ("a\r\nb\n", "a\r\n", "a\r\nx\r\n", "a\r\nx\r\nb\n"),
        ("\u{feff}a\r\nb", "b", "b\nc", "\u{feff}a\r\nb\r\nc"),
        ("a\rb\r", "a\nb", "b\na", "b\ra\r"),
    ] {
        let project = Project::new(&[("f", before)]);
        project.edit("f", old, new);
        assert_eq!(project.get("f"), after, "{before:?} {old:?} {new:?}");
    }
    let project = Project::new(&[("f", "x\r\nb\nc\r\nx\n")]);
    let all = json!({"path": "f", "old": "x", "new": "y\nz", "all": true});
    project.call("edit_file", all);
    assert_eq!(project.get("f"), "y\r\nz\r\nb\nc\r\ny\nz\n");

    let project = Project::new(&[("f", "\u{feff}a\r\n")]);
    project.read("f");
    project.write("f", "x\ny\n");
    assert_eq!(project.get("f"), "\u{feff}x\r\ny\r\n");
}

#[test]
fn another_encoding_is_kept_or_the_file_is_left_alone() {
    let (project, gbk) = (Project::new(&[]), |text| {
        encoding_rs::GBK.encode(text).0.into_owned()
    });
    let stray = ["é é é a".as_bytes(), b"\xff"].concat();
    for (before, old, new, after) in [
        (
            &gbk("今天北京的天气怎么样？")[..],
            "北京",
            "上海",
            &gbk("今天北京的天气怎么样？")[..],
        ),
        (&gbk("// 你好\nx"), "x", "中文", &gbk("// 你好\nx")),
        (&gbk("// 你好\nx"), "x", "y", &gbk("// 你好\ny")),
        (
            b"Le caf\xe9 est ferm\xe9",
            "café",
            "thé",
            b"Le th\xe9 est ferm\xe9",
        ),
        (
            b"Le caf\xe9 est ferm\xe9",
            "café",
            "茶",
            b"Le caf\xe9 est ferm\xe9",
        ),
        (b"\xff\xfea\0\0\xd8", "a", "b", b"\xff\xfea\0\0\xd8"),
        (&stray, "a", "b", &["é é é b".as_bytes(), b"\xff"].concat()),
    ] {
        project.put("f", before);
        assert_eq!(
            project.edit("f", old, new).starts_with("Error"),
            before == after
        );
        assert_eq!(fs::read(project.path("f")).unwrap(), after);
    }
}

#[test]
fn a_refusal_or_a_change_while_asking_writes_nothing() {
    let project = Project::new(&[("f", "a")]);
    project.read("f");
    project.answer(|| Err("No.".into()));
    assert_eq!(
        [project.write("d/new", "x"), project.edit("f", "a", "b")],
        ["Error: No."; 2]
    );
    assert!(!project.path("d").exists() && project.get("f") == "a");
    for name in ["f", "new"] {
        let path = project.path(name);
        project.answer(move || {
            fs::write(&path, "the user's").map_err(|error| error.to_string().into())
        });
        assert!(project.write(name, "the model's").contains("changed while"));
        assert_eq!(project.get(name), "the user's");
    }
    assert!(
        project.events.lock().unwrap().is_empty()
            && project.workspace.diffs().unwrap().concat().is_empty()
    );
}

#[test]
fn two_workspaces_never_both_report_an_edit_that_was_lost() {
    for _ in 0..10 {
        let first = Project::new(&[("f", "a=0\nb=0\n")]);
        let mut second = Project::new(&[]);
        second.workspace =
            Arc::new(Workspace::new(first.workspace.root(), second.user.clone()).unwrap());
        first.workspace.recorder().store = None;
        // Both have loaded the file before either may write.
        let both = Arc::new(std::sync::Barrier::new(2));
        for project in [&first, &second] {
            let both = both.clone();
            project.answer(move || {
                both.wait();
                Ok(())
            });
        }
        let said = std::thread::scope(|scope| {
            let other = scope.spawn(|| second.edit("f", "b=0", "b=1"));
            [first.edit("f", "a=0", "a=1"), other.join().unwrap()]
        });
        let made = ["a=1", "b=1"].map(|edit| first.get("f").contains(edit));
        assert_eq!(said.map(|said| said.starts_with("f was edited")), made);
        assert!(made.contains(&true));
    }
}

#[test]
fn a_conversation_undoes_only_its_own_turns() {
    let project = Project::new(&[]);
    let undo = |scope| {
        project
            .workspace
            .reverse_turn(Direction::Undo, scope)
            .unwrap()
    };
    for name in ["first", "second"] {
        project.workspace.begin_conversation(false);
        project.workspace.begin_turn();
        project.write(name, "x");
        assert_eq!(project.workspace.end_turn(), None);
    }
    assert_eq!(undo(Scope::Conversation).unwrap(), "Removed second.");
    assert_eq!(undo(Scope::Conversation), None);
    assert_eq!(undo(Scope::Folder).unwrap(), "Removed first.");
}

#[test]
fn a_large_file_can_be_reordered() {
    let lines = |step: usize| {
        (0..50_000)
            .map(|n| format!("{}\n", n * step % 50_000))
            .collect::<String>()
    };
    let project = Project::new(&[]);
    project.write("f", &lines(1));
    assert_eq!(
        project.write("f", &lines(7919)),
        "f was replaced and now has 50000 lines."
    );
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn an_edit_keeps_every_other_byte(
        [before, old, after] in prop::array::uniform3("(a|é|好|😀| |\n|\r\n|\r){0,12}"),
        new in "[xé\n]{0,6}",
        form in 0..4,
    ) {
        let bytes = |text: &str| -> Vec<u8> {
            match form {
                0 | 1 => text.into(),
                2 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            }
        };
        let (before, old) = (if form > 0 { format!("\u{feff}{before}") } else { before }, format!("<{old}>"));
        let (project, new) = (Project::new(&[]), format!("[{new}]"));
        project.workspace.recorder().store = None;
        project.put("f", bytes(&format!("{before}{old}{after}")));
        let said = project.edit("f", &text::lf(&old), &new);
        let now = fs::read(project.path("f")).unwrap();
        let middle = now.strip_prefix(&bytes(&before)[..]).and_then(|rest| rest.strip_suffix(&bytes(&after)[..]));
        prop_assert!(said.contains("was edited") && middle.is_some(), "{said}");
        let middle = [encoding_rs::UTF_8, encoding_rs::UTF_8, encoding_rs::UTF_16LE, encoding_rs::UTF_16BE]
            [form as usize].decode(middle.unwrap()).0;
        prop_assert_eq!(middle.replace(['\r', '\n'], ""), new.replace('\n', ""));
    }
}
