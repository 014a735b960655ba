//! Replaces a file in one step, so that a kill or a full disk leaves the old file whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// Keeps other thinkloop processes from writing in `folder` until the result is dropped.
pub fn lock(folder: &Path) -> io::Result<File> {
    // Windows cannot lock a folder.
    let file = if cfg!(windows) {
        let name = format!(
            "thinkloop-{}.lock",
            crate::text::fingerprint(&folder.to_string_lossy())
        );
        File::create(std::env::temp_dir().join(name))?
    } else {
        File::open(folder)?
    };
    for _ in 0..3000 {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
            // Some network file systems have no locks.
            _ => return Ok(file),
        }
    }
    Err(io::ErrorKind::ResourceBusy.into())
}

/// Writes a new file outside the project, in `store` or the temporary folder, and renames it to
/// `path`. Without a `mode`, the file keeps the permissions that it has.
pub fn write(path: &Path, bytes: &[u8], mode: Option<u32>, store: Option<&Path>) -> io::Result<()> {
    let write_through = |draft: &Path| {
        let result = create(draft, path, bytes, mode).and_then(|()| fs::rename(draft, path));
        _ = fs::remove_file(draft);
        result
    };
    for outside in store.into_iter().chain([&*std::env::temp_dir()]) {
        #[cfg_attr(not(unix), allow(unused_mut))]
        let mut private = tempfile::Builder::new();
        #[cfg(unix)]
        private.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        if private
            .tempdir_in(outside)
            .and_then(|folder| write_through(&folder.path().join("new")))
            .is_ok()
        {
            return Ok(());
        }
    }
    // A rename cannot cross file systems. This name is fixed, so the next write removes a leftover.
    let draft = path.with_file_name(".thinkloop-new");
    _ = fs::remove_file(&draft);
    write_through(&draft)
}

/// Creates the file `draft`, which is to replace `path`.
fn create(draft: &Path, path: &Path, bytes: &[u8], mode: Option<u32>) -> io::Result<()> {
    let fill = |mut file: &File, name: &Path| {
        if let Ok(old) = path.metadata() {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may change an owner, so these may fail.
                _ = fchown(file, None, Some(old.gid()));
                _ = fchown(file, Some(old.uid()), None);
            }
            file.set_permissions(old.permissions())?;
        }
        set_mode(name, mode)?;
        file.write_all(bytes)?;
        file.sync_all()
    };
    // On Linux the file has no name until it is complete, so a kill leaves nothing behind.
    #[cfg(target_os = "linux")]
    if let Ok((file, name)) = linux::unnamed_file_beside(path) {
        fill(&file, &name)?;
        linux::copy_attributes(path, &name)?;
        return linux::link(&name, draft);
    }
    fill(&File::create_new(draft)?, draft)
}

#[cfg_attr(not(unix), allow(unused_variables))]
pub fn set_mode(path: &Path, mode: Option<u32>) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(mode) = mode {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::CString;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::PathBuf;

    use libc::{AT_FDCWD, AT_SYMLINK_FOLLOW};

    use super::*;

    /// The file, and a path in `/proc` that leads to it.
    pub fn unnamed_file_beside(path: &Path) -> io::Result<(File, PathBuf)> {
        let file = File::options()
            .write(true)
            .custom_flags(libc::O_TMPFILE)
            .open(path.with_file_name(""))?;
        let name = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        name.metadata()?;
        Ok((file, name))
    }

    pub fn link(from: &Path, to: &Path) -> io::Result<()> {
        let from = c_string(from)?;
        let to = c_string(to)?;
        // SAFETY: both pointers are valid C strings.
        let status = unsafe {
            libc::linkat(
                AT_FDCWD,
                from.as_ptr(),
                AT_FDCWD,
                to.as_ptr(),
                AT_SYMLINK_FOLLOW,
            )
        };
        if status < 0 {
            Err(io::Error::last_os_error())
        } else {
            Ok(())
        }
    }

    /// Copies the extended attributes, such as access lists, as far as the user may.
    pub fn copy_attributes(from: &Path, to: &Path) -> io::Result<()> {
        let from = c_string(from)?;
        let to = c_string(to)?;
        let mut names = vec![0_u8; 1 << 16];
        let mut value = vec![0_u8; 1 << 16];
        // SAFETY: the paths and each name end with a NUL, and each buffer is passed with its
        // length.
        unsafe {
            let length = libc::listxattr(from.as_ptr(), names.as_mut_ptr().cast(), names.len());
            for name in names[..length.max(0) as usize].split_inclusive(|byte| *byte == 0) {
                let size = libc::getxattr(
                    from.as_ptr(),
                    name.as_ptr().cast(),
                    value.as_mut_ptr().cast(),
                    value.len(),
                );
                if size >= 0 {
                    libc::setxattr(
                        to.as_ptr(),
                        name.as_ptr().cast(),
                        value.as_ptr().cast(),
                        size as usize,
                        0,
                    );
                }
            }
        }
        Ok(())
    }

    fn c_string(path: &Path) -> io::Result<CString> {
        Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
    }
}
