//! Stores the bytes of files in a private git directory, each under its hash. Calls `git`.
//!
//! Git never sees a work tree or anyone's settings, so no hook, filter or attribute applies.

use std::io::{self, BufRead, Read, Seek, Write};
use std::path::Path;
use std::process::Command;

use super::names::decode;

pub const NO_GIT: &str = "Undo needs the git program, which was not found. Install git";

pub struct Objects<'a> {
    /// The folder that holds the git directory.
    pub store: &'a Path,
    /// The working folder.
    pub root: &'a Path,
}

impl Objects<'_> {
    /// Stores `bytes`, and returns their id.
    pub fn add(&self, bytes: &[u8]) -> io::Result<String> {
        let id = self.git(&["hash-object", "-w", "--no-filters", "--stdin"], bytes)?;
        Ok(String::from_utf8_lossy(&id).trim().into())
    }

    /// Stores files of the working folder, and returns their ids in the same order.
    pub fn add_files(&self, names: &[&str]) -> io::Result<Vec<String>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        // Git reads a path in quotes as C does, so any byte can be written in octal.
        let mut input = Vec::new();
        for name in names {
            input.push(b'"');
            for byte in decode(name).as_os_str().as_encoded_bytes() {
                write!(input, "\\{byte:03o}")?;
            }
            input.extend(b"\"\n");
        }
        let ids = self.git(
            &["hash-object", "-w", "--no-filters", "--stdin-paths"],
            &input,
        )?;
        ids.lines().collect()
    }

    /// The bytes of each of `ids`.
    pub fn read(&self, ids: &[&str]) -> io::Result<Vec<Vec<u8>>> {
        let output = self.git(
            &["cat-file", "--batch=%(objectsize)"],
            ids.join("\n").as_bytes(),
        )?;
        let mut rest = &output[..];
        let mut files = Vec::new();
        for _ in ids {
            let mut header = String::new();
            rest.read_line(&mut header)?;
            let size = header
                .trim()
                .parse()
                .map_err(|_| io::Error::other("A stored file is missing"))?;
            let mut bytes = vec![0; size];
            rest.read_exact(&mut bytes)?;
            rest.skip_until(b'\n')?;
            files.push(bytes);
        }
        Ok(files)
    }

    /// Deletes everything except `ids`.
    pub fn keep_only<'a>(&self, ids: impl Iterator<Item = &'a str>) -> io::Result<()> {
        let list: String = ids
            .enumerate()
            .map(|(number, id)| format!("100644 blob {id}\t{number}\n"))
            .collect();
        let tree = self.git(&["mktree"], list.as_bytes())?;
        self.git(&["prune", String::from_utf8_lossy(&tree).trim()], b"")?;
        Ok(())
    }

    fn git(&self, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
        if !self.store.join("git/objects").exists() {
            self.run(&["init", "--bare", "--template="], b"")?;
        }
        self.run(arguments, input)
    }

    fn run(&self, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
        // With a pipe for its input, git and this process could each wait for the other.
        let mut stdin = tempfile::tempfile_in(self.store)?;
        stdin.write_all(input)?;
        stdin.rewind()?;

        let mut git = Command::new("git");
        git.args(arguments)
            .current_dir(self.root)
            .stdin(stdin)
            .env_clear();
        git.envs(
            ["PATH", "SYSTEMROOT"]
                .into_iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        git.env("GIT_DIR", self.store.join("git"))
            .env("HOME", self.store)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        match git.output() {
            Ok(output) if output.status.success() => Ok(output.stdout),
            Ok(output) => Err(io::Error::other(format!(
                "git: {}",
                String::from_utf8_lossy(&output.stderr).trim()
            ))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(io::Error::other(NO_GIT)),
            Err(error) => Err(error),
        }
    }
}
