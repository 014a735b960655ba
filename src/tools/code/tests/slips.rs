//! The slips of a small model.

use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;

const CODE: &str = "def add(a, b):\n    if a:\n        return a - b\n    return b\n";

#[test]
fn a_file_is_replaced_only_when_all_of_it_was_seen_as_it_is() {
    let project = Project::new(&[("f", "a\nb\nc\n"), ("blank", "\n")]);
    let read = |start, end| project.call("read_file", json!({"path": "f", "start_line": start, "end_line": end}));
    let refused = || project.write("f", "x\n").contains("had not read all");
    assert!(refused());
    read(1, 1);
    read(3, 3);
    assert!(refused());
    read(2, 2);
    project.put("f", "a\nb\nC\n");
    assert!(refused());
    project.edit("f", "a", "A");
    assert!(refused(), "an edit does not show the rest");

    *project.turn.lock().unwrap() = Some(7);
    project.read("f");
    assert!(refused(), "the read was in the same reply");
    *project.turn.lock().unwrap() = None;
    project.edit("f", "b", "B");
    assert_eq!(project.write("f", "x\n"), "f was replaced and now has 1 line. It had 3.");
    assert_eq!(project.write("f", "y\n"), "f was replaced and now has 1 line.");
    assert!(project.write("blank", "x").contains("was replaced"));
}

#[test]
fn a_line_that_was_cut_has_not_been_seen() {
    let project = Project::new(&[("f", &"long ".repeat(500))]);
    project.read("f");
    assert!(project.write("f", "x").contains("had not read all"));
}

#[test]
fn indentation_and_line_numbers_are_forgiven() {
    let mended = CODE.replace('-', "+");
    let longer = CODE.replace("return a - b", "c = a + b\n        return c");
    for (old, new, after) in [
        ("if a:\n    return a - b", "if a:\n    return a + b", &mended),
        ("if a:\nreturn a - b", "if a:\nreturn a + b", &mended),
        ("\tif a:\n\t\treturn a - b\n", "\tif a:\n\t\treturn a + b", &mended),
        ("return a - b  ", "        return a + b", &mended),
        ("3:         return a - b", "3:         return a + b", &mended),
        ("     3\t        return a - b", "        return a + b", &mended),
        ("f:3:        return a - b", "return a + b", &mended),
        ("2 | if a:\n3 |     return a - b", "2 | if a:\n3 |     c = a + b\n4 |     return c", &longer),
        ("if a:\n  return a - b", "if a:\n  c = a + b\n  return c", &longer),
        (
            "1:def add(a, b):\n2:    if a:\n3:        return a - b",
            "def add(a, b):\n    if a:\n        c = a + b\n        return c",
            &longer,
        ),
        ("    return a - b", "    c = a + b\n    return c", &longer),
        ("return a - b", "        return a + b", &mended),
        ("return b", "", &CODE.replace("    return b\n", "")),
    ] {
        for end in ["\n", "\r\n"] {
            let project = Project::new(&[("f", &CODE.replace('\n', end))]);
            let said = project.edit("f", old, new);
            assert_eq!(project.get("f"), after.replace('\n', end), "{old:?} {said}");
        }
    }
    let project = Project::new(&[("f", "if a {\n\tb()\n}")]);
    project.edit("f", "    b()\n}", "    if c {\n        b()\n    }\n}");
    assert_eq!(project.get("f"), "if a {\n\tif c {\n\t\tb()\n\t}\n}");
}

#[test]
fn a_loose_edit_that_could_mean_two_things_is_refused() {
    let code = "if a:\n    go()\nif b:\n\tgo()\n7: seven\n";
    let project = Project::new(&[("f", code)]);
    assert!(project.edit("f", "go() ", "stop()").contains("2 times, at lines 2, 4"));
    assert!(project.edit("f", "if a:\ngo()", "if a:\ngo()\nstop()").starts_with("Error"));
    assert!(project.edit("f", "8: seven", "8: eight").starts_with("Error"));
    assert_eq!(project.get("f"), code);
}

#[test]
fn an_edit_shows_the_lines_as_they_stand_and_is_not_made_twice() {
    let project = Project::new(&[("f", &(1..=400).map(|n| format!("line {n}\n")).collect::<String>())]);
    assert_snapshot!(project.edit("f", "line 200", "line 200\nmore"), @r"
    f was edited at line 200.
    Lines 200-202 are now:
    ```
    line 200
    more
    line 201
    ```
    ");
    assert!(project.edit("f", "line 200", "line 200\nmore").contains("already has `new`"));
    let all = project.call("edit_file", json!({"path": "f", "old": "line", "new": "row", "all": true}));
    assert!(all.starts_with("f was edited in 400 places.") && all.ends_with("are not shown.]"), "{all}");
}

#[test]
fn lines_are_added_at_the_end_once() {
    let project = Project::new(&[("f", "a\r\nb")]);
    let append = || project.call("append_file", json!({"path": "f", "content": "c\nd"}));
    assert_eq!(append(), "f was added to.\nLines 1-4 are now:\n```\na\nb\nc\nd\n```");
    assert_eq!(
        (append(), project.get("f")),
        ("f already ends with these lines.".into(), "a\r\nb\r\nc\r\nd\r\n".into())
    );
}

#[test]
fn a_backslash_n_is_pointed_out_where_a_line_break_belongs() {
    let project = Project::new(&[("a.ini", "a=1\nb=2\n")]);
    for said in [
        project.write("a.py", r#"def greet():\n    print(\"hi\")\n\ngreet()\n"#),
        project.write("notes", r"it's one\ntwo"),
        project.edit("a.ini", "a=1", r"a=1\nc=3"),
        project.edit("a.ini", r"a=1\nb=2", "a=2"),
    ] {
        assert!(said.contains("a backslash and an n"), "{said}");
    }
    assert_eq!(project.get("a.ini"), "a=1\nb=2\n");
    for meant in [r#"print("a\nb", 'c\n')"#, "sed s/,/\\n/\n", r"C:\\new"] {
        assert_eq!(Project::new(&[]).write("f", meant), "f was created with 1 line.");
    }
}

#[test]
fn our_own_words_are_not_written_into_a_file() {
    let project = Project::new(&[("f", "a\nb\n"), ("m.md", "```\ncode\n```\n")]);
    let page = project.call("read_file", json!({"path": "f", "end_line": 1}));
    for copied in [page.lines().next().unwrap(), page.lines().last().unwrap(), "```python\nx\n```"] {
        assert!(project.edit("f", "b", copied).contains("no part of a file's text"), "{copied}");
    }
    assert_eq!(project.read("m.md"), "m.md has 3 lines:\n````\n```\ncode\n```\n````");
    assert!(project.write("m.md", "```\nother\n```\n").contains("was replaced"));
}

#[test]
fn a_file_that_stops_parsing_is_reported_and_none_is_run() {
    for (name, checker, code) in [
        ("a.json", "", "[1, 2]"),
        ("a.toml", "", "a = [1, 2]"),
        ("a.py", "python3", "open(r'RAN', 'w')\na = [1, 2]\n"),
        ("a.js", "node", "require('fs').writeFileSync('RAN', '');\nlet a = [1, 2];\n"),
        ("b.js", "node", "import x from './gone.js';\nlet a = [1, 2];\n"),
        ("a.sh", "bash", "touch 'RAN'\nif [ 1, 2]; then :; fi\n"),
        ("a.rs", "rustfmt", "mod gone;\nconst A: [u8; 2 ] = [1, 2];\n"),
    ] {
        // .ci/run makes sure that they are all there.
        if !checker.is_empty() && (cfg!(windows) || !is_installed(checker)) {
            continue;
        }
        let project = Project::new(&[]);
        project.put(name, code.replace("RAN", project.path("ran").to_str().unwrap()));
        assert!(!project.edit(name, "1,", "3,").contains("Syntax"), "{name}");
        assert!(project.edit(name, "2]", "(2]").contains("[Syntax error"), "{name}");
        assert!(project.edit(name, "3,", "4,").contains("[Syntax error"), "{name} is still broken");
        assert_eq!(project.workspace.broken(&project.cancel), [name]);
        assert!(!project.edit(name, "(2]", "2]").contains("Syntax"), "{name}");
        assert!(!project.path("ran").exists());
    }
    let dialect = Project::new(&[("tsconfig.json", "// a comment\n[1]")]);
    assert!(!dialect.edit("tsconfig.json", "1", "2").contains("Syntax"));
}

#[test]
fn an_exact_match_gets_its_indentation_if_only_that_parses() {
    let project = Project::new(&[("a.py", CODE)]);
    project.edit("a.py", "return a - b", "c = a + b\nreturn c");
    if is_installed("python3") {
        assert_eq!(project.get("a.py"), CODE.replace("return a - b", "c = a + b\n        return c"));
    }
}

#[test]
fn lines_that_were_sent_as_one_keep_their_breaks() {
    let code = "def f(a):\n    return a\n";
    for (old, new, expected) in [
        ("def f(a): return a", "def g(a): return a", "def g(a):\n    return a\n"),
        ("def f(a): return a", "def f(a): return 2 * b", "def f(a):\n    return 2 * b\n"),
        ("def f(a): return a", "def f(b): return b", code),
        ("def f(a): return a", "", code),
    ] {
        let project = Project::new(&[("once.txt", code), ("twice.txt", &code.repeat(2))]);
        project.edit("once.txt", old, new);
        project.edit("twice.txt", old, new);
        assert_eq!((project.get("once.txt"), project.get("twice.txt")), (expected.into(), code.repeat(2)));
    }
}

#[test]
fn a_name_that_is_gone_but_still_used_is_pointed_out() {
    let project = Project::new(&[("a.go", "func calc() {}\n"), ("b.go", "recalc()\ncalc()\n"), ("c.md", "calc")]);
    assert!(
        project
            .edit("a.go", "calc", "total")
            .ends_with("[`calc` is no longer defined here, but is still named at b.go:2.]")
    );
    assert!(project.edit("a.go", "total", "sum").ends_with("```"));
}

#[test]
fn the_worked_examples_are_what_the_tools_really_say() {
    let project = Project::new(&[
        ("site.css", "p { color: grey; }\nh1 { color: black; }\n"),
        ("share.py", "def twice(n):\n    return n * 2\n\ndef half(n):\n    return n / 3\n"),
        ("test_share.py", "from share import half\nassert half(6) == 3\n"),
    ]);
    let profile = crate::Profile::small();
    let steps = profile.table(crate::profile::Job::Code).examples.iter().flat_map(|example| example.to_example().steps);
    for step in steps.filter(|step| step.call.tool != "bash" || is_installed(parses::PYTHON)) {
        let tool = tools(&project.workspace).into_iter().find(|tool| tool.spec().name == step.call.tool).unwrap();
        let arguments = Args::bind(&tool.spec(), &step.call.input).unwrap().to_json();
        assert_eq!(project.call(&step.call.tool, arguments), step.observation);
    }
}

fn is_installed(program: &str) -> bool {
    std::process::Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success())
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn a_loose_edit_touches_no_other_line(
        [middle, old, new] in prop::array::uniform3("(( |\t|\u{3000}|1: |2\\|){0,2}(a|好|) ?\n){1,3}"),
    ) {
        let text = format!("first\n{middle}last");
        if let loose::Found::One(edit) = loose::find(&text, &old, &new) {
            prop_assert!(text[..edit.place.start].ends_with('\n') && text[edit.place.end..].ends_with("last"));
            let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
            prop_assert_eq!((letters(&text[edit.place]), letters(&edit.new)), (letters(&old), letters(&new)));
        }
    }
}
