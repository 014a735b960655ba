//! Imports point one way, from the command down to `text`. `docs/architecture.md` has the diagram.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Regex;

/// The modules of `src/`, lowest first. A module may import the modules of earlier rows.
const LAYERS: [&[&str]; 11] = [
    &["text"],
    &["types"],
    &["http", "tool"],
    &["model", "profile", "tools"],
    &["protocol"],
    &["guards"],
    &["agent"],
    &["coding", "run"],
    &["eval"],
    &["cli"],
    &["properties"],
];

/// These modules build with no Cargo feature, so they cannot import the bundled tools or `http`.
const CORE: [&str; 4] = ["profile", "protocol", "guards", "agent"];

fn may_import(module: &str, imported: &str) -> bool {
    let layer = |name| LAYERS.iter().position(|layer| layer.contains(&name));
    let is_optional = matches!(imported, "tools" | "http");
    if CORE.contains(&module) && is_optional {
        return false;
    }
    let own_layer = layer(module).expect("every module of src/ is in LAYERS");
    module == imported || layer(imported).is_some_and(|layer| layer < own_layer)
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a fixed pattern")
}

/// The module behind each name that `lib.rs` re-exports: `Agent` is in `agent`.
fn reexports(lib: &str) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    for line in pattern(r"pub use (\w+)::([^;]+);").captures_iter(lib) {
        for name in pattern(r"\b[A-Z]\w*").find_iter(&line[2]) {
            modules.insert(name.as_str().to_string(), line[1].to_string());
        }
    }
    modules
}

/// The first name after each `crate::` in `source`. Comments, tests and re-exports do not count.
fn imported_names(source: &str) -> Vec<String> {
    let ignored = pattern(r"(?m)^\s*//.*|^pub use [^;]+;|^#\[cfg\(test\)\]\nmod \w+ \{(?s:.*)");
    let code = ignored.replace_all(source, "");
    let mut names = Vec::new();
    for path in pattern(r"\bcrate::(?:\{([^;]+)\};|(\w+))").captures_iter(&code) {
        let list = path.get(1).or(path.get(2)).map_or("", |list| list.as_str());
        let first_names = pattern(r"(\w+)(?:::\{[^}]*\}|::\w+)*");
        names.extend(first_names.captures_iter(list).map(|name| name[1].into()));
    }
    names
}

#[test]
fn every_import_points_down() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let read = |path: &Path| std::fs::read_to_string(path).unwrap().replace('\r', "");
    let reexports = reexports(&read(&src.join("lib.rs")));
    assert_eq!(reexports["Agent"], "agent");

    let mut upward = Vec::new();
    for entry in ignore::Walk::new(&src) {
        let path = entry.unwrap().into_path();
        let file = path.strip_prefix(&src).unwrap().to_string_lossy();
        let Some((module, rest)) = file.split_once(['/', '\\']) else {
            continue;
        };
        if !rest.ends_with(".rs") || rest.contains("tests") {
            continue;
        }
        for name in imported_names(&read(&path)) {
            let imported = reexports.get(&name).unwrap_or(&name);
            if !may_import(module, imported) {
                upward.push(format!("{file} imports {name}"));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn each_form_of_import_is_seen() {
    let source = "use crate::cli::Settings;\nuse crate::{\n    Agent, run::{self, A},\n    text,\n};\n\
        // crate::eval\npub use crate::coding::coding;\nfn f() { crate::http::get() }";
    assert_eq!(
        imported_names(source),
        ["cli", "Agent", "run", "text", "http"]
    );
    assert!(may_import("agent", "guards") && !may_import("guards", "agent"));
    assert!(!may_import("tools", "model") && !may_import("agent", "tools"));
}
