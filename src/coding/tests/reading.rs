use insta::assert_snapshot;

use super::*;

#[test]
fn a_long_file_is_read_whole_by_following_the_notes() {
    let all: Vec<_> = (1..=300).map(|n| format!("line {n} 好")).collect();
    let (project, mut seen) = (Project::new(&[("f", &all.join("\r\n"))]), Vec::new());
    while seen.len() < all.len() {
        let page = project.call(
            "read_file",
            json!({"path": "f", "start_line": seen.len() + 1}),
        );
        seen.extend(
            page.lines()
                .filter(|line| line.starts_with("line"))
                .map(String::from),
        );
        assert!(
            seen.len() == 300 || page.ends_with(&format!("start_line {}.]", seen.len() + 1)),
            "{page}"
        );
    }
    assert_eq!(seen, all);
    let range = |start, end| {
        project.call(
            "read_file",
            json!({"path": "f", "start_line": start, "end_line": end}),
        )
    };
    assert_snapshot!(range(2, 3), @r"
    f has 300 lines. Lines 2-3 are:
    ```
    line 2 好
    line 3 好
    ```
    [Read on with start_line 4.]
    ");
    assert_snapshot!(range(301, -1), @"Error: f ends at line 300. Use a smaller start_line.");
    assert!(range(3, 2).starts_with("Error") && range(-5, 2).starts_with("Error"));
}

#[test]
fn what_is_not_a_text_file_is_named() {
    let project = Project::new(&[("empty", ""), ("d/image", "\u{89}PNG\0\0\0\rIHDR\0\0")]);
    assert_snapshot!(["empty", "d", "d/image", "gone"].map(|path| project.read(path)).join("\n"), @r"
    empty is empty.
    Error: d is a folder. The files are: d/image, empty
    Error: d/image is binary. Inspect it with a bash command.
    Error: gone does not exist. The files are: d/image, empty
    ");
}

#[test]
fn an_endless_line_is_cut_and_the_next_one_can_be_reached() {
    let project = Project::new(&[("f", &format!("{0}needle{0}\nlast\n", "x".repeat(5 << 20)))]);
    assert!(project.read("f").contains("x…\n```\n[This line is cut."));
    assert_eq!(
        project.call("read_file", json!({"path": "f", "start_line": 2})),
        "f has 2 lines. Lines 2-2 are:\n```\nlast\n```"
    );
    assert!(project.grep("needle").contains("searched only in part"));
    assert!(project.edit("f", "last", "x").contains("over 8 MiB"));
    project.put("f", format!("{0}needle{0}", "x".repeat(5000)));
    assert!(
        project
            .grep("needle")
            .starts_with("f:1:…xxxxxxxxxxxxxxxxxxxxxneedle")
    );
}

#[test]
fn other_encodings_are_shown_decoded() {
    let (project, chinese) = (Project::new(&[]), "今天北京的天气怎么样？");
    project.put(
        "gbk",
        encoding_rs::GBK
            .encode(&format!("{}{chinese}", "ascii\n".repeat(200)))
            .0,
    );
    project.put("latin", b"Le caf\xe9 est ferm\xe9\n");
    project.put(
        "wide",
        "\u{feff}a\r\n天气\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        project.read("wide"),
        "wide has 2 lines:\n```\na\n天气\n```\n[Decoded as UTF-16LE.]"
    );
    assert_snapshot!(project.grep("天气|café"), @r"
    gbk:201:今天北京的天气怎么样？
    latin:1:Le café est fermé
    wide:2:天气
    ");
}

#[test]
fn a_walk_obeys_gitignore_with_or_without_a_repository() {
    let project = Project::new(&[
        ("../.gitignore", "*"),
        (".gitignore", "*.log\n/build/"),
        ("build/out.py", "hit"),
        ("src/.gitignore", "!keep.log"),
        ("src/a.py", "miss\nhit"),
        ("src/binary", "hit\0\0\0\0"),
        ("src/drop.log", "hit"),
        ("src/keep.log", "hit"),
        ("tests/keep.log", "hit"),
    ]);
    for _ in 0..2 {
        let listed = ".gitignore\nsrc/\nsrc/.gitignore\nsrc/a.py\nsrc/binary\nsrc/keep.log\ntests/";
        assert_eq!(project.call("list_files", json!({})), listed);
        assert_eq!(project.grep("hit"), "src/a.py:2:hit\nsrc/keep.log:1:hit");
        assert_eq!(
            project.call("glob", json!({"pattern": "*.log", "path": "src"})),
            "src/keep.log"
        );
        assert_eq!(
            project.call("grep", json!({"pattern": "hit", "path": "build"})),
            "build/out.py:1:hit"
        );
        project.put(".git/config", "hit");
    }
    for pattern in ["*.py", "**/*.py", "./src/*.py", "src/?.{py,js}"] {
        assert_eq!(
            project.call("glob", json!({"pattern": pattern})),
            "src/a.py"
        );
        assert_eq!(
            project.call("grep", json!({"pattern": "hit", "glob": pattern})),
            "src/a.py:2:hit"
        );
    }
    assert!(
        project
            .call("list_files", json!({"path": "tests"}))
            .contains(".gitignore names was skipped")
    );
}

#[test]
fn a_file_of_secrets_is_shown_only_with_permission() {
    let project = Project::new(&[
        (".env", "A=hunter2\nB=1\n"),
        (".env.example", "A=changeme\n"),
    ]);
    assert_eq!(
        project.edit(".env", "B=1", "B=2"),
        ".env was edited at line 2."
    );
    project.answer(|| Err("No.".into()));
    assert_eq!(project.read(".env"), "Error: No.");
    assert!(project.read(".env.example").contains("changeme"));
    assert!(!project.edit(".env", "A=hunter", "").contains("hunter2"));
    assert!(!project.edit(".env", "A=hunting", "").contains("hunter2"));
    assert_snapshot!(project.grep("A="), @r"
    .env.example:1:A=changeme
    [Left out, as they may hold secrets: .env. read_file asks the user.]
    ");
    project.answer(|| Ok(()));
    assert!(project.read(".env").contains("hunter2"));
}

#[test]
fn a_private_key_is_a_secret_under_any_name() {
    let key = "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n";
    let project = Project::new(&[
        ("github.txt", key),
        ("ca.txt", "-----BEGIN CERTIFICATE-----\n"),
    ]);
    project.answer(|| Err("No.".into()));
    assert_eq!(project.read("github.txt"), "Error: No.");
    assert!(!project.grep("hunter").contains("hunter2"));
    assert_eq!(named_files(&project.workspace, "github.txt"), []);
    assert!(project.read("ca.txt").contains("CERTIFICATE"));
}

#[test]
fn a_secret_or_ignored_file_is_not_attached_because_it_was_named() {
    let files = ["a.py", "secrets.json", "local.cfg", "out/data.txt"].map(|name| (name, "text"));
    let project = Project::new(&files);
    project.put(".gitignore", "*.cfg\nout/\n");
    let attached = named_files(
        &project.workspace,
        "See a.py, secrets.json, local.cfg and out/data.txt.",
    );
    assert_eq!(attached, [("a.py".into(), "text".into())]);
}

#[test]
fn a_cut_or_failed_search_says_what_to_do() {
    let project = Project::new(&[]);
    (0..100).for_each(|n| project.put(&format!("d/{n}.txt"), "hit"));
    let said = [
        project.call("list_files", json!({})),
        project.call("list_files", json!({"path": "d"})),
        project.call("glob", json!({"pattern": "*"})),
        project.call("glob", json!({"pattern": "["})),
        project.grep("hit"),
        project.grep("main("),
    ];
    assert_snapshot!(said.each_ref().map(|said| said.lines().last().unwrap()).join("\n"), @r"
    [Only the top level is shown. Give a folder as path to see inside it.]
    [More files are not shown. Find them with glob.]
    [17 of 100 files. Narrow the pattern or the path to see the rest.]
    Error: Invalid glob: unclosed character class; missing ']'. Write one like src/**/*.py.
    [More lines match. Narrow the pattern, path or glob to see them.]
    Error: Invalid regular expression: unclosed group. Put \ before each of ( ) [ { * + ? that is plain text.
    ");
    project.cancel.cancel();
    assert!(project.grep("hit").contains("interrupted"));
}

#[test]
fn brackets_may_be_a_part_of_a_name() {
    let project = Project::new(&[
        ("app/[id]/a.tsx", "hit"),
        ("app/[user-id]/b.jsx", ""),
        ("app/[[...all]].ts", ""),
    ]);
    for (pattern, found) in [
        ("app/[id]/*.tsx", "app/[id]/a.tsx"),
        ("app/[user-id]/*.[jt]sx", "app/[user-id]/b.jsx"),
        ("[[...all]].ts", "app/[[...all]].ts"),
        ("*.[t]sx", "app/[id]/a.tsx"),
    ] {
        assert_eq!(project.call("glob", json!({"pattern": pattern})), found);
    }
    assert_eq!(
        project.call("grep", json!({"pattern": "hit", "glob": "app/[id]/*"})),
        "app/[id]/a.tsx:1:hit"
    );
}

#[test]
fn what_git_tracks_is_searched_even_if_it_is_ignored() {
    let files =
        ["a.log", "b.log", "dist/deep/a", "dist/deep/b", "dist-old/b"].map(|name| (name, "hit"));
    let project = Project::new(&files);
    project.put(".gitignore", "*.log\n/dist*/");
    for arguments in [&["init", "-q"][..], &["add", "-f", "a.log", "dist/deep/a"]] {
        let status = std::process::Command::new("git")
            .args(arguments)
            .current_dir(project.path(""))
            .status();
        assert!(status.unwrap().success());
    }
    assert_eq!(project.grep("hit"), "a.log:1:hit\ndist/deep/a:1:hit");
}
