//! Which files of a folder are documents, and what to tell the user of the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use url::Url;

use super::document::{Document, Kind};
use crate::text;
use crate::tools::secrets::holds_secrets;

const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 200 << 20;
const LARGEST_FILE: usize = 2 << 20;
/// How many skipped files are named for each reason.
const NAMED: usize = 3;
const SECRET: &str = "may hold secrets";

/// A file that may be a document.
struct File {
    path: PathBuf,
    name: String,
    kind: Kind,
    size: u64,
}

/// The names of the files that were left out, by the reason.
#[derive(Default)]
struct Skipped(BTreeMap<&'static str, Vec<String>>);

/// The documents in `folders`, and a line for each reason that some files were left out.
pub fn read_all(folders: &[PathBuf]) -> Result<(Vec<Document>, Vec<String>), String> {
    let mut skipped = Skipped::default();
    let mut documents = Vec::new();
    for file in list(folders, &mut skipped)? {
        match read(&file) {
            Ok(document) => documents.push(document),
            Err(reason) => skipped.add(reason, file.name),
        }
    }
    if documents.is_empty() {
        let names: Vec<_> = folders
            .iter()
            .map(|folder| folder.display().to_string())
            .collect();
        let mut lines = vec![format!(
            "There is no document in {}. Give a folder with Markdown, text or HTML files that are not hidden or in .gitignore.",
            names.join(" or ")
        )];
        lines.extend(skipped.lines());
        return Err(lines.join("\n"));
    }
    Ok((documents, skipped.lines()))
}

/// The files to read, each once. Too many are refused before any is read.
fn list(folders: &[PathBuf], skipped: &mut Skipped) -> Result<Vec<File>, String> {
    let (mut files, mut seen, mut bytes) = (Vec::new(), BTreeSet::new(), 0);
    for folder in folders {
        let unreadable = |error| {
            format!(
                "Cannot read {}: {error}. Give the path of a folder.",
                folder.display()
            )
        };
        let root = folder.canonicalize().map_err(unreadable)?;
        let name_of = |path: &Path| name(folder, path.strip_prefix(&root).unwrap_or(path));
        // Whatever a folder holds and the walk does not return is hidden or ignored.
        let mut not_returned = BTreeSet::new();
        for found in walk(&root) {
            let entry = match found {
                Ok(entry) => entry,
                Err(error) => {
                    skipped.add("cannot be read", error.to_string());
                    continue;
                }
            };
            not_returned.remove(entry.path());
            if !seen.insert(entry.path().to_owned()) {
                continue;
            }
            if entry.file_type().is_some_and(|kind| kind.is_dir()) {
                not_returned.extend(
                    entry
                        .path()
                        .read_dir()
                        .into_iter()
                        .flatten()
                        .flatten()
                        .map(|child| child.path()),
                );
                continue;
            }
            let name = name_of(entry.path());
            match examine(&entry, &name) {
                Ok(file) => {
                    bytes += file.size;
                    files.push(file);
                }
                Err(reason) => skipped.add(reason, name),
            }
            if files.len() > MOST_FILES || bytes > MOST_BYTES {
                let limit = if bytes > MOST_BYTES {
                    format!("{} MB", MOST_BYTES >> 20)
                } else {
                    format!("{MOST_FILES} files")
                };
                return Err(format!(
                    "With {}, the documents pass the limit of {limit}. Give a smaller folder, or list some in its .gitignore.",
                    folder.display()
                ));
            }
        }
        for path in not_returned {
            if holds_secrets(&path) {
                skipped.add(SECRET, name_of(&path));
            } else if !path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .starts_with('.')
            {
                skipped.add("ignored by git", name_of(&path));
            }
        }
    }
    Ok(files)
}

/// All under `root` that is neither hidden nor ignored. Links are not followed.
fn walk(root: &Path) -> ignore::Walk {
    // Outside a repository, a `.gitignore` in the home folder must not hide everything.
    let in_repository = root.ancestors().any(|folder| folder.join(".git").exists());
    let mut walk = WalkBuilder::new(root);
    walk.parents(in_repository)
        .require_git(in_repository)
        .git_global(in_repository)
        .ignore(false);
    walk.sort_by_file_name(Ord::cmp).build()
}

/// A file's path as the user would write it.
fn name(folder: &Path, within: &Path) -> String {
    let parts = folder.components().chain(within.components());
    let path: PathBuf = parts
        .filter(|part| *part != std::path::Component::CurDir)
        .collect();
    text::escaped(&path.to_string_lossy()).replace('\n', " ")
}

fn examine(entry: &DirEntry, name: &str) -> Result<File, &'static str> {
    let about = entry.metadata().map_err(|_| "cannot be read")?;
    let extension = entry
        .path()
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    match Kind::of(&extension) {
        _ if !about.is_file() => Err("a link or a special file, which may lead out of the folder"),
        _ if holds_secrets(entry.path()) => Err(SECRET),
        None if extension == "pdf" => Err("a PDF, which must be saved as text first"),
        None => Err("not Markdown, text or HTML"),
        Some(_) if about.len() > LARGEST_FILE as u64 => Err("larger than 2 MB, so split it"),
        Some(kind) => Ok(File {
            path: entry.path().into(),
            name: name.into(),
            kind,
            size: about.len(),
        }),
    }
}

fn read(file: &File) -> Result<Document, &'static str> {
    let bytes = text::read_bytes(&file.path, LARGEST_FILE).map_err(|_| "cannot be read")?;
    let source = text::decode(&bytes)
        .filter(|text| !text.starts_with("%PDF-"))
        .ok_or("binary, not text")?;
    let url = Url::from_file_path(&file.path).map_err(|()| "cannot be read")?;
    Ok(Document::new(file.name.clone(), url, file.kind, source))
}

impl Skipped {
    fn add(&mut self, reason: &'static str, name: String) {
        self.0.entry(reason).or_default().push(name);
    }

    fn lines(&self) -> Vec<String> {
        let line = |(reason, names): (&&str, &Vec<String>)| {
            let (named, others) = names.split_at(NAMED.min(names.len()));
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            };
            format!("Skipped {}{more}: {reason}.", named.join(", "))
        };
        self.0.iter().map(line).collect()
    }
}
