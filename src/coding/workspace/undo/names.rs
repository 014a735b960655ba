//! Paths as the log stores them. JSON holds only UTF-8, but a Unix path may have any bytes.
//! So each other byte is stored as a NUL, which no path has, and the character with that number.

use std::path::{Path, PathBuf};

use crate::text;

pub fn encode(path: &Path) -> String {
    let mut name = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        name += chunk.valid();
        for byte in chunk.invalid() {
            name.extend(['\0', char::from(*byte)]);
        }
    }
    name
}

pub fn decode(name: &str) -> PathBuf {
    let mut bytes = Vec::new();
    let mut chars = name.chars();
    while let Some(c) = chars.next() {
        match c {
            '\0' => bytes.extend(chars.next().map(|c| c as u8)),
            _ => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    #[cfg(unix)]
    return <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&bytes).into_owned().into();
}

/// The first few of `names`, for a message.
pub fn list(names: &[impl std::borrow::Borrow<str>]) -> String {
    text::shorten(&decode(&names.join(", ")).to_string_lossy(), 100)
}
