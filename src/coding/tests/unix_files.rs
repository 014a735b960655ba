use std::os::unix::fs::{PermissionsExt, symlink};

use super::*;

#[test]
fn a_link_works_only_while_it_stays_inside() {
    let project = Project::new(&[("../secret", "secret"), ("real", "a"), (".git/config", "")]);
    let links = [
        ("out", "../secret"),
        ("up", ".."),
        ("dangling", "../new"),
        ("in", "real"),
        ("later", "d/made"),
    ];
    for (link, target) in links.into_iter().chain([("loop", "loop"), ("git", ".git")]) {
        symlink(target, project.path(link)).unwrap();
    }
    for path in [
        "out",
        "up/secret",
        "up/new/file",
        "dangling",
        "missing/../out",
    ] {
        assert!(
            project.read(path).contains("outside") && project.write(path, "x").contains("outside"),
            "{path}"
        );
    }
    assert_eq!(fs::read_dir(project.outside.path()).unwrap().count(), 2);
    assert!(project.grep("secret").contains("No line matches"));
    assert!(
        project
            .call("glob", json!({"pattern": "secret"}))
            .contains("No file matches")
    );
    assert!(project.read("loop").contains("loop of links"));
    assert!(project.write("git/config", "x").contains("inside .git"));
    project.edit("in", "a", "b");
    project.write("later", "c");
    assert_eq!([project.get("real"), project.get("d/made")], ["b", "c"]);
    assert!(project.path("in").is_symlink() && project.path("later").is_symlink());
}

#[test]
fn a_link_does_not_reveal_a_file_of_secrets() {
    let project = Project::new(&[(".env", "hunter2"), ("values", "hunter3")]);
    for (link, target) in [
        ("notes.txt", ".env"),
        ("AGENTS.md", ".env"),
        (".env.local", "values"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    project.answer(|| Err("No.".into()));
    assert_eq!(
        [project.read("notes.txt"), project.read(".env.local")],
        ["Error: No."; 2]
    );
    assert!(!project.grep("hunter2").contains("hunter2"));
    assert_eq!(named_files(&project.workspace, "notes.txt"), []);
    assert!(!project.workspace.facts().describe(1000).contains("hunter2"));
    assert!(
        project
            .workspace
            .facts()
            .problem(1000)
            .unwrap()
            .contains("links to a secret")
    );
}

#[test]
fn hard_links_are_not_separated() {
    let project = Project::new(&[("one", "a")]);
    fs::hard_link(project.path("one"), project.path("two")).unwrap();
    assert!(project.edit("one", "a", "b").contains("hard links"));
    assert_eq!(project.get("one"), "a");
}

#[test]
fn a_fifo_is_never_opened() {
    let project = Project::new(&[("f", "hit")]);
    assert_eq!(
        project.call("bash", json!({"command": "mkfifo pipe .gitignore"})),
        "[Exit status 0]"
    );
    assert!(
        project.read("pipe").contains("is a pipe")
            && project.write("pipe", "x").contains("is a pipe")
    );
    assert_eq!(project.grep("hit"), "f:1:hit");
}

#[test]
fn modes_are_kept_and_obeyed() {
    let project = Project::new(&[("script", "a"), ("locked", "a"), ("usual", "")]);
    let mode = |name| {
        fs::metadata(project.path(name))
            .unwrap()
            .permissions()
            .mode()
            & 0o7777
    };
    fs::set_permissions(project.path("script"), fs::Permissions::from_mode(0o751)).unwrap();
    fs::set_permissions(project.path("locked"), fs::Permissions::from_mode(0o444)).unwrap();
    project.edit("script", "a", "b");
    project.write("new", "");
    assert_eq!(
        (project.get("script"), mode("script"), mode("new")),
        ("b".into(), 0o751, mode("usual"))
    );
    assert!(project.edit("locked", "a", "b").contains("read-only"));
    assert_eq!(
        project.call("list_files", json!({})),
        "locked\nnew\nscript\nusual"
    );
}
