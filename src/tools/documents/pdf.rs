//! Gets the text of a PDF from the `pdftotext` program.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// The text, or the reason to skip the file. `path` must be absolute, so that it is no option.
pub fn read(path: &Path, max_bytes: usize) -> Result<String, &'static str> {
    const FAILED: &str = "a PDF that pdftotext could not read, so save it as text";
    let mut child = Command::new("pdftotext")
        .args(["-enc", "UTF-8", "-eol", "unix", "-nopgbrk"])
        .arg(path)
        .arg("-")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|_| "a PDF, which needs pdftotext (install poppler-utils or poppler)")?;
    let mut output = child
        .stdout
        .take()
        .ok_or(FAILED)?
        .take(max_bytes as u64 + 1);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(output.read_to_end(&mut bytes).map(|_| bytes))
    });
    let result = receiver.recv_timeout(TIME_LIMIT);
    if result.is_err() {
        child.kill().ok();
    }
    let succeeded = child.wait().is_ok_and(|status| status.success());
    match result {
        Ok(Ok(bytes)) if bytes.len() > max_bytes => Err(super::folder::TOO_LARGE),
        Ok(Ok(bytes)) if succeeded && !bytes.trim_ascii().is_empty() => {
            Ok(String::from_utf8_lossy(&bytes).into())
        }
        _ => Err(FAILED),
    }
}
