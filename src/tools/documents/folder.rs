//! Which files of a folder are documents, and what to tell the user of the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use url::Url;

use super::document::{Document, Kind};
use super::pdf;
use crate::text;
use crate::tools::html;
use crate::tools::secrets::holds_secrets;

const MAX_FILES: usize = 20_000;
const MAX_BYTES: u64 = 200 << 20;
const MAX_FILE_BYTES: usize = 2 << 20;
/// How many skipped files are named for each reason.
const NAMED: usize = 3;
pub const TOO_LARGE: &str = "larger than 2 MB, so split it";
const SECRET: &str = "may hold secrets";

/// A file that may be a document.
struct File {
    path: PathBuf,
    name: String,
    kind: Kind,
    size: u64,
}

/// The names of the files that the user is told of, by the words before and after the names.
#[derive(Default)]
struct Notices(BTreeMap<(&'static str, String), Vec<String>>);

/// The documents in `folders`, and a line for each reason that some files were left out.
pub fn read_all(folders: &[PathBuf]) -> Result<(Vec<Document>, Vec<String>), String> {
    let mut notices = Notices::default();
    let mut documents = Vec::new();
    let mut bytes = 0;
    for file in list(folders, &mut notices)? {
        match read(&file, &mut notices) {
            Ok(document) => {
                bytes += document.whole.text.len() as u64;
                documents.push(document);
            }
            Err(reason) => notices.skip(reason, file.name),
        }
        check_limits(documents.len(), bytes, &file.path)?;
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
        lines.extend(notices.lines());
        return Err(lines.join("\n"));
    }
    Ok((documents, notices.lines()))
}

/// The files to read, each once. Too many are refused before any is read.
fn list(folders: &[PathBuf], notices: &mut Notices) -> Result<Vec<File>, String> {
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
                    notices.skip("cannot be read", error.to_string());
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
                Err(reason) => notices.skip(reason, name),
            }
            check_limits(files.len(), bytes, folder)?;
        }
        for path in not_returned {
            if holds_secrets(&path) {
                notices.skip(SECRET, name_of(&path));
            } else if !path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .starts_with('.')
            {
                notices.skip("ignored by git", name_of(&path));
            }
        }
    }
    Ok(files)
}

fn check_limits(files: usize, bytes: u64, path: &Path) -> Result<(), String> {
    let limit = if bytes > MAX_BYTES {
        format!("{} MB", MAX_BYTES >> 20)
    } else if files > MAX_FILES {
        format!("{MAX_FILES} files")
    } else {
        return Ok(());
    };
    Err(format!(
        "With {}, the documents pass the limit of {limit}. \
        Give a smaller folder, or list some in its .gitignore.",
        path.display()
    ))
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
        None => Err("not Markdown, text or HTML"),
        Some(kind) if kind != Kind::Pdf && about.len() > MAX_FILE_BYTES as u64 => Err(TOO_LARGE),
        Some(kind) => Ok(File {
            path: entry.path().into(),
            name: name.into(),
            kind,
            // Most of a PDF is not text. Its text is counted when it has been read.
            size: if kind == Kind::Pdf { 0 } else { about.len() },
        }),
    }
}

fn read(file: &File, notices: &mut Notices) -> Result<Document, &'static str> {
    let source = match file.kind {
        Kind::Pdf => pdf::read(&file.path, MAX_FILE_BYTES)?,
        _ => read_text(file, notices)?,
    };
    let url = Url::from_file_path(&file.path).map_err(|()| "cannot be read")?;
    Ok(Document::new(file.name.clone(), url, file.kind, source))
}

fn read_text(file: &File, notices: &mut Notices) -> Result<String, &'static str> {
    let bytes = text::read_bytes(&file.path, MAX_FILE_BYTES).map_err(|_| "cannot be read")?;
    if file.kind == Kind::Html
        && let Some(encoding) = html::declared_encoding(&bytes, "")
    {
        return Ok(text::lf(&encoding.decode(&bytes).0));
    }
    let source = text::decode(&bytes)
        .filter(|text| !text.starts_with("%PDF-"))
        .ok_or("binary, not text")?;
    if let Some(encoding) = text::guessed(&bytes) {
        let remedy = format!("{encoding}. If the text looks wrong, save it as UTF-8");
        notices.add("Guessed the encoding of", remedy, file.name.clone());
    }
    Ok(source)
}

impl Notices {
    fn add(&mut self, before: &'static str, after: String, name: String) {
        self.0.entry((before, after)).or_default().push(name);
    }

    fn skip(&mut self, reason: &str, name: String) {
        self.add("Skipped", reason.into(), name);
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for ((before, after), names) in &self.0 {
            let mut list = names[..NAMED.min(names.len())].join(", ");
            if names.len() > NAMED {
                list += &format!(" and {} more", names.len() - NAMED);
            }
            lines.push(format!("{before} {list}: {after}."));
        }
        lines
    }
}
