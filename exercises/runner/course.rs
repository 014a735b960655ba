//! The exercises on disk, and which of them have passed.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use kit::tr;

use crate::Result;

/// A folder such as `03_loop`.
pub struct Exercise {
    pub root: PathBuf,
    pub name: String,
}

/// The parts of a `task.md`.
pub struct Task {
    pub title: String,
    pub statement: String,
    pub hint: String,
}

pub fn list(root: &Path) -> Result<Vec<Exercise>> {
    let entries = fs::read_dir(root).map_err(|error| format!("{}: {error}", root.display()))?;
    // Only what the manifest names, so that a learner's backup of a folder is no exercise.
    let manifest = fs::read_to_string(root.join("Cargo.toml"))
        .map_err(|error| format!("Cargo.toml: {error}"))?;
    let mut names: Vec<_> = entries
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    names.retain(|name| manifest.contains(&format!("\"{name}/checks.rs\"")));
    names.sort();
    Ok(names
        .into_iter()
        .map(|name| Exercise {
            root: root.into(),
            name,
        })
        .collect())
}

/// Takes `03_loop`, `03`, `3`, `loop`, or a path that the shell completed.
pub fn find<'a>(all: &'a [Exercise], given: &str) -> Result<&'a Exercise> {
    let is_named = |exercise: &&Exercise| {
        let word = exercise.name.split_once('_').map(|(_, word)| word);
        given.split(['/', '\\']).any(|part| part == exercise.name)
            || format!("{given:0>2}") == exercise.number()
            || word == Some(given)
    };
    all.iter().find(is_named).ok_or_else(|| {
        let names: String = all.iter().map(|exercise| format!("\n  {}", exercise.name)).collect();
        tr!(
            "There is no exercise {given:?}. These exist:{names}\nFor the commands: cargo learn help",
            "没有 {given:?} 这道题。现有的题目：{names}\n查看命令：cargo learn help",
        )
    })
}

impl Exercise {
    pub fn number(&self) -> &str {
        self.name.split('_').next().unwrap_or_default()
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(&self.name).join(file)
    }

    /// A file's path from the current folder, or else in full.
    pub fn shown(&self, file: &str) -> String {
        let (path, here) = (self.path(file), std::env::current_dir().unwrap_or_default());
        path.strip_prefix(here)
            .unwrap_or(&path)
            .display()
            .to_string()
    }

    /// A file's text, with no BOM and with plain line ends.
    pub fn read(&self, file: &str) -> Result<String> {
        let shown = self.shown(file);
        let bytes = fs::read(self.path(file)).map_err(|error| {
            tr!(
                "Cannot read {shown}: {error}\nTo get the original back: git restore {shown}",
                "读不了 {shown}：{error}\n恢复原始文件：git restore {shown}",
            )
        })?;
        let text = String::from_utf8(bytes).map_err(|_| {
            tr!(
                "{shown} is not in UTF-8, the only encoding that Rust reads.\nSave it again as UTF-8.",
                "{shown} 不是 UTF-8 编码（可能是 GBK 或 UTF-16），而 Rust 只认 UTF-8。\n请另存为 UTF-8。",
            )
        })?;
        Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
    }

    pub fn task(&self) -> Result<Task> {
        self.task_in(&tr!("task.md", "task.zh-CN.md"))
    }

    pub fn task_in(&self, file: &str) -> Result<Task> {
        let text = self.read(file)?;
        let parse = || {
            let (title, rest) = text.strip_prefix("# ")?.split_once('\n')?;
            let (statement, rest) = rest.split_once("\n## ")?;
            let hint = rest.split_once('\n')?.1;
            Some(Task {
                title: title.into(),
                statement: statement.trim().into(),
                hint: hint.trim().into(),
            })
        };
        let shown = self.shown(file);
        parse().ok_or_else(|| {
            tr!(
                "{shown} needs a `# title`, the task, and a `## Hint`.",
                "{shown} 应当依次包含 `# 标题`、题目和 `## 提示`。",
            )
        })
    }

    /// Changes whenever the learner's code or its checks do.
    pub fn stamp(&self) -> Result<String> {
        let mut hasher = DefaultHasher::new();
        (self.read("exercise.rs")?, self.read("checks.rs")?).hash(&mut hasher);
        Ok(hasher.finish().to_string())
    }

    pub fn was_tried(&self) -> bool {
        self.note().exists()
    }

    pub fn has_passed(&self) -> bool {
        fs::read_to_string(self.note()).is_ok_and(|note| self.stamp() == Ok(note))
    }

    pub fn note(&self) -> PathBuf {
        self.root
            .join("target")
            .join(format!("{}.passed", self.name))
    }
}
