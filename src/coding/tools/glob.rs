//! `glob`: finds files by name.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use super::Workspace;
use super::page::Page;
use crate::coding::workspace::walk::Walk;
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type, text};

pub fn spec() -> Spec {
    Spec::new("glob", "Find files by name.")
        .required("pattern", Type::String, "such as *.py")
        .optional("path", Type::String, "the folder")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let target = workspace.resolve(args.text("path"))?;
    let pattern = Pattern::new(args.text("pattern"), workspace.root(), &target.real)?;
    let mut walk = Walk::new(workspace, &target)?;
    let mut page = Page::new(context.room);
    let mut found = 0;
    while let Some(entry) = walk.next(context.cancel)? {
        if !entry.is_folder && pattern.matches(&entry.path) {
            found += 1;
            page.push(&workspace.name(&entry.path));
        }
    }
    if found == 0 {
        page.note("No file matches. Try a wider pattern, or list_files.");
    } else if page.full {
        page.note(format!(
            "{} of {found} files. Narrow the pattern or the path to see the rest.",
            page.shown()
        ));
    }
    page.note_skipped(&walk);
    Ok(page.finish())
}

/// A glob. With no `/` it matches a name at any depth; with one, a path from either of two folders.
pub struct Pattern<'a> {
    /// One for each meaning of its brackets. A path must match any one of them.
    matchers: Vec<GlobMatcher>,
    /// The working folder and the one searched. Models write patterns from both.
    bases: [&'a Path; 2],
}

impl<'a> Pattern<'a> {
    pub fn new(pattern: &str, root: &'a Path, start: &'a Path) -> Result<Self, ToolError> {
        let inside = Path::new(pattern)
            .strip_prefix(root)
            .unwrap_or(Path::new(pattern));
        if inside.has_root() || inside.starts_with("~") || inside.iter().any(|part| part == "..") {
            return Err("The glob may lead outside the working folder. \
                Use a relative one, such as src/*.py."
                .into());
        }
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let glob = format!(
            "{depth}{}",
            inside.to_string_lossy().trim_start_matches("./")
        );
        let invalid = |why: String| {
            format!(
                "Invalid glob: {}. Write one like src/**/*.py.",
                text::shorten(&why, 60)
            )
        };
        // globset panics on a pattern that is too large or too deeply nested to compile.
        if glob.len() > 1000 || glob.matches('{').count() > 20 {
            return Err(invalid("it is too long".into()).into());
        }
        // Brackets are a choice of letters in `*.[ch]`, but a part of the name in
        // `app/[id]/page.tsx`.
        let (folders, name) = glob.split_at(glob.rfind('/').unwrap_or(0));
        let readings = [glob.clone(), literal(folders) + name, literal(&glob)];
        let [usual, others @ ..] =
            readings.map(|glob| GlobBuilder::new(&glob).literal_separator(true).build());
        let is_valid_as_literal = glob.contains(']') && others.iter().any(Result::is_ok);
        if !is_valid_as_literal && let Err(error) = &usual {
            return Err(invalid(error.kind().to_string()).into());
        }
        let matchers = others
            .into_iter()
            .chain([usual])
            .flatten()
            .map(|glob| glob.compile_matcher())
            .collect();
        Ok(Self {
            matchers,
            bases: [root, start],
        })
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.bases
            .iter()
            .filter_map(|base| path.strip_prefix(base).ok())
            .any(|path| self.matchers.iter().any(|matcher| matcher.is_match(path)))
    }
}

/// `glob` with its brackets standing for themselves.
fn literal(glob: &str) -> String {
    glob.chars()
        .map(|c| {
            if matches!(c, '[' | ']') {
                format!("[{c}]")
            } else {
                c.into()
            }
        })
        .collect()
}
