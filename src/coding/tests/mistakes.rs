//! The mistakes that a model makes when it edits.

use insta::assert_snapshot;
use proptest::prelude::*;

use super::*;

const CODE: &str = "def add(a, b):\n    if a:\n        return a - b\n    return b\n";

#[test]
fn a_file_is_replaced_only_when_all_of_it_was_seen_as_it_is() {
    let project = Project::new(&[("f", "a\nb\nc\n"), ("blank", "\n")]);
    let read = |start, end| {
        project.call(
            "read_file",
            json!({"path": "f", "start_line": start, "end_line": end}),
        )
    };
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
    assert_eq!(
        project.write("f", "x\n"),
        "f was replaced and now has 1 line. It had 3."
    );
    assert_eq!(
        project.write("f", "y\n"),
        "f was replaced and now has 1 line."
    );
    assert!(project.write("blank", "x").contains("was replaced"));
}

#[test]
fn a_line_that_was_cut_has_not_been_seen() {
    let project = Project::new(&[("f", &"long ".repeat(500))]);
    project.read("f");
    assert!(project.write("f", "x").contains("had not read all"));
}

#[test]
fn a_match_may_differ_in_indentation_and_trailing_spaces() {
    let fixed = CODE.replace('-', "+");
    let longer = CODE.replace("return a - b", "c = a + b\n        return c");
    for (old, new, after) in [
        ("if a:\n    return a - b", "if a:\n    return a + b", &fixed),
        ("return a - b  ", "return a + b", &fixed),
        (
            "\tif a:\n\t    return a - b\n",
            "\tif a:\n\t    c = a + b\n\t    return c\n",
            &longer,
        ),
        ("return b", "", &CODE.replace("    return b\n", "")),
    ] {
        for end in ["\n", "\r\n"] {
            let project = Project::new(&[("f", &CODE.replace('\n', end))]);
            let said = project.edit("f", old, new);
            assert_eq!(project.get("f"), after.replace('\n', end), "{old:?} {said}");
        }
    }
}

#[test]
fn a_match_that_could_mean_two_things_is_refused() {
    let code = "if a:\n    go()\nif b:\n\tgo()\n";
    let project = Project::new(&[("f", code)]);
    assert!(
        project
            .edit("f", "go() ", "stop()")
            .contains("2 times, at lines 2, 4")
    );
    assert!(
        project
            .edit("f", "if a:\ngo()", "if a:\ngo()\nstop()")
            .contains("The nearest text, from line 1")
    );
    assert_eq!(project.get("f"), code);
}

#[test]
fn a_comment_with_an_ellipsis_cannot_replace_code() {
    for comment in [
        "# ... rest unchanged ...",
        "// 其余代码不变……",
        "/* … le reste … */",
        "<!-- ... -->",
        "-- usw...",
        "{/* ... */}",
        "REM ...",
        "...",
        "pass  # as before ...",
    ] {
        let project = Project::new(&[("f", CODE)]);
        project.read("f");
        let body = CODE.split_once('\n').unwrap().1;
        for said in [
            project.write("f", &format!("def add(a, c):\n    {comment}\n")),
            project.edit("f", body, comment),
        ] {
            assert!(said.contains("Write out every line"), "{comment}: {said}");
        }
        assert_eq!(project.get("f"), CODE);

        // The remedy that the error gives.
        project.edit("f", body, "");
        project.call("append_file", json!({"path": "f", "content": comment}));
        assert_eq!(project.get("f"), format!("def add(a, b):\n{comment}\n"));
    }
}

#[test]
fn an_ellipsis_that_replaces_nothing_is_written() {
    for (old, new) in [
        ("    return b", "    # otherwise...\n    return b"),
        ("    return b", "    # wait...\n    raise Error"),
        (
            "    if a:\n        return a - b",
            "    print('# loading...', *rest)",
        ),
        ("    if a:\n        return a - b", "    ...rest,"),
    ] {
        let project = Project::new(&[("f", CODE)]);
        project.edit("f", old, new);
        assert_eq!(project.get("f"), CODE.replace(old, new));
    }
}

#[test]
fn an_edit_shows_the_lines_as_they_stand_and_is_not_made_twice() {
    let project = Project::new(&[(
        "f",
        &(1..=400).map(|n| format!("line {n}\n")).collect::<String>(),
    )]);
    assert_snapshot!(project.edit("f", "line 200", "line 200\nmore"), @r"
    f was edited at line 200.
    Lines 200-202 are now:
    ```
    line 200
    more
    line 201
    ```
    ");
    assert!(
        project
            .edit("f", "line 200", "line 200\nmore")
            .contains("already has `new`")
    );
    let all = project.call(
        "edit_file",
        json!({"path": "f", "old": "line", "new": "row", "all": true}),
    );
    assert!(
        all.starts_with("f was edited in 400 places.") && all.ends_with("are not shown.]"),
        "{all}"
    );
}

#[test]
fn lines_are_added_at_the_end_once() {
    let project = Project::new(&[("f", "a\r\nb")]);
    let append = || project.call("append_file", json!({"path": "f", "content": "c\nd"}));
    assert_eq!(
        append(),
        "f was added to.\nLines 1-4 are now:\n```\na\nb\nc\nd\n```"
    );
    assert_eq!(
        (append(), project.get("f")),
        (
            "f already ends with these lines.".into(),
            "a\r\nb\r\nc\r\nd\r\n".into()
        )
    );
}

#[test]
fn a_file_that_stops_parsing_is_reported_and_none_is_run() {
    for (name, checker, code) in [
        ("a.json", "", "[1, 2]"),
        ("a.toml", "", "a = [1, 2]"),
        ("a.py", "python3", "open(r'RAN', 'w')\na = [1, 2]\n"),
        (
            "a.js",
            "node",
            "require('fs').writeFileSync('RAN', '');\nlet a = [1, 2];\n",
        ),
        (
            "b.js",
            "node",
            "import x from './gone.js';\nlet a = [1, 2];\n",
        ),
        ("a.sh", "bash", "touch 'RAN'\nif [ 1, 2]; then :; fi\n"),
        (
            "a.rs",
            "rustfmt",
            "mod gone;\nconst A: [u8; 2 ] = [1, 2];\n",
        ),
    ] {
        // .ci/run makes sure that they are all there.
        if !checker.is_empty() && (cfg!(windows) || !is_installed(checker)) {
            continue;
        }
        let project = Project::new(&[]);
        project.put(
            name,
            code.replace("RAN", project.path("ran").to_str().unwrap()),
        );
        assert!(!project.edit(name, "1,", "3,").contains("Syntax"), "{name}");
        assert!(
            project.edit(name, "2]", "(2]").contains("[Syntax error"),
            "{name}"
        );
        assert!(
            project.edit(name, "3,", "4,").contains("[Syntax error"),
            "{name} is still broken"
        );
        assert_eq!(project.workspace.newly_broken(&project.cancel), [name]);
        assert!(
            !project.edit(name, "(2]", "2]").contains("Syntax"),
            "{name}"
        );
        assert!(!project.path("ran").exists());
    }
    let dialect = Project::new(&[("tsconfig.json", "// a comment\n[1]")]);
    assert!(!dialect.edit("tsconfig.json", "1", "2").contains("Syntax"));
}

#[test]
fn the_worked_examples_are_what_the_tools_really_say() {
    let project = Project::new(&[
        ("site.css", "p { color: grey; }\nh1 { color: black; }\n"),
        (
            "share.py",
            "def twice(n):\n    return n * 2\n\ndef half(n):\n    return n / 3\n",
        ),
        (
            "test_share.py",
            "from share import half\nassert half(6) == 3\n",
        ),
    ]);
    let profile = crate::Profile::small();
    let steps = profile
        .table(crate::profile::Job::Code)
        .examples
        .iter()
        .flat_map(|example| example.to_example().steps);
    for step in steps.filter(|step| step.call.tool != "bash" || is_installed(syntax::PYTHON)) {
        let tool = file_and_shell_tools(&project.workspace)
            .into_iter()
            .find(|tool| tool.spec().name == step.call.tool)
            .unwrap();
        let arguments = Args::bind(&tool.spec(), &step.call.input)
            .unwrap()
            .to_json();
        assert_eq!(project.call(&step.call.tool, arguments), step.observation);
    }
}

fn is_installed(program: &str) -> bool {
    std::process::Command::new(program)
        .arg("--version")
        .output()
        .is_ok_and(|output| output.status.success())
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn an_edit_touches_no_other_line(
        [middle, old, new] in prop::array::uniform3("(( |\t|\u{3000}){0,2}(a|好|) ?\n){1,3}"),
    ) {
        let project = Project::new(&[("f", &format!("1\n{middle}2"))]);
        project.workspace.recorder().store = None;
        let said = project.edit("f", &old, &new);
        let letters = |text: &str| text.matches(char::is_alphabetic).count();
        let now = project.get("f");
        prop_assert!(now.starts_with('1') && now.ends_with('2'));
        if said.starts_with("f was edited") {
            prop_assert_eq!(letters(&now) + letters(&old), letters(&middle) + letters(&new));
        }
    }
}
