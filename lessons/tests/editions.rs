//! The Chinese pages keep step with the English ones, and have one term for each thing.

use std::path::PathBuf;

use regex::Regex;

use crate::{read, root};

const CHINESE: &str = ".zh-CN.md";

fn chinese_pages() -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(root()).require_git(false).build();
    let paths = walk.flatten().map(|entry| entry.into_path());
    let pages: Vec<_> = paths
        .filter(|path| path.to_string_lossy().ends_with(CHINESE))
        .collect();
    assert!(pages.len() >= 30, "the walk missed the lessons");
    pages
}

/// What a translation leaves as it is: the code blocks, the set of code spans, and how many
/// headings and rows there are.
fn skeleton(page: &str) -> Vec<String> {
    let block = Regex::new(r"(?ms)^```.*?^```").unwrap();
    let blocks = block
        .find_iter(page)
        .map(|found| found.as_str().to_string());
    let prose = block.replace_all(page, "");
    let count = |start: &str| {
        format!(
            "{start}: {}",
            prose.lines().filter(|line| line.starts_with(start)).count()
        )
    };
    let mut spans: Vec<_> = prose
        .split('`')
        .skip(1)
        .step_by(2)
        .map(|span| span.replace('\n', " "))
        .collect();
    spans.sort();
    spans.dedup();
    blocks
        .chain(["#", "|", "- "].map(count))
        .chain(spans)
        .collect()
}

/// pages.rs holds the lessons' own pages, and tests/cli/gallery.rs holds the English gallery to its
/// runs.
#[test]
fn both_editions_show_the_same() {
    let names = [
        "docs/setup",
        "docs/playground",
        "docs/x-ray",
        "docs/gallery",
        "lessons/project",
        "lessons/teaching",
        "lessons/production",
    ];
    for name in names.into_iter().chain(["lessons/references"]) {
        let [english, chinese] =
            [".md", CHINESE].map(|end| skeleton(&read(&root().join(format!("{name}{end}")))));
        let [english, chinese] = [english, chinese].map(|parts| parts.join("\n") + "\n");
        let diff = similar::TextDiff::from_lines(&english, &chinese);
        assert!(
            english == chinese,
            "{name}{CHINESE} is out of step:\n{}",
            diff.unified_diff()
        );
    }
}

#[test]
fn both_glossaries_have_the_same_terms() {
    let terms = |name: &str| -> Vec<Vec<String>> {
        let page = read(&root().join(name)).replace('`', "");
        let rows = page.lines().filter(|line| line.starts_with("| ")).skip(1);
        rows.map(|row| row.split('|').take(3).map(String::from).collect())
            .collect()
    };
    assert!(!terms("lessons/glossary.md").is_empty());
    assert_eq!(
        terms("lessons/glossary.md"),
        terms("lessons/glossary.zh-CN.md")
    );
}

#[test]
fn a_chinese_page_links_to_chinese_pages() {
    let link = Regex::new(r"\[([^\]]*)\]\(([^):#]+)\.md[#)]").unwrap();
    let mut faults = String::new();
    for page in chinese_pages() {
        for found in link.captures_iter(&read(&page)) {
            if &found[1] != "English"
                && page
                    .with_file_name(format!("{}{CHINESE}", &found[2]))
                    .exists()
            {
                faults += &format!(
                    "{}: {}.md has a Chinese edition\n",
                    page.display(),
                    &found[2]
                );
            }
        }
    }
    assert!(faults.is_empty(), "\n{faults}");
}

/// Each word that we do not use, and the glossary's.
const RETIRED: [(&str, &str); 7] = [
    (r"(?-u:\b)Agents?(?-u:\b)|智能代理|子代理", "智能体"),
    ("X ?光|X ?射线", "透视"),
    ("翻车|画廊", "失败案例集"),
    ("防护|守卫|防线", "护栏"),
    ("录像", "录制"),
    ("重放", "回放"),
    ("词元|令牌", "token"),
];

fn retired_terms(page: &str) -> Vec<String> {
    // Code and the titles of English works keep their own words.
    let kept =
        Regex::new(r"(?ms)^```.*?^```|`[^`\n]*`|\[[ -~]*?\]\(https[^)]*\)|Agent Skills").unwrap();
    let prose = kept.replace_all(page, "");
    let fault = |(retired, term)| {
        Some(format!(
            "{} is now {term}",
            Regex::new(retired).unwrap().find(&prose)?.as_str()
        ))
    };
    RETIRED.into_iter().filter_map(fault).collect()
}

#[test]
fn each_thing_has_one_chinese_term() {
    assert_eq!(
        retired_terms("子Agent的 X 光"),
        ["Agent is now 智能体", "X 光 is now 透视"]
    );
    assert!(retired_terms("智能体用 `Agent::new` 创建").is_empty());
    let mut faults = String::new();
    for page in chinese_pages() {
        for fault in retired_terms(&read(&page)) {
            faults += &format!("{}: {fault}\n", page.display());
        }
    }
    assert!(faults.is_empty(), "\n{faults}");
}
