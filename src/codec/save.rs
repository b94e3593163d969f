//! Writing a file without ever leaving half of one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

/// Writes `bytes` to a new file beside `path`, and then renames that. If anything fails, an earlier
/// file at `path` stays whole.
///
/// # Errors
/// The file system refuses.
pub fn save_file(path: impl AsRef<Path>, bytes: &[u8]) -> io::Result<()> {
    static SAVES: AtomicU32 = AtomicU32::new(0);

    // A rename would replace a link or a device, where the caller means what lies behind it.
    let path = fs::canonicalize(&path).unwrap_or_else(|_| path.as_ref().into());
    let earlier = fs::metadata(&path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        return fs::write(path, bytes);
    }
    let unique =
        std::format!(".lockframe-{}-{}", std::process::id(), SAVES.fetch_add(1, Ordering::Relaxed));
    let draft = path.with_file_name(unique);
    let mut file = File::create_new(&draft)?;
    let saved = earlier
        .map_or(Ok(()), |earlier| file.set_permissions(earlier.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, path));
    saved.inspect_err(|_| drop(fs::remove_file(&draft)))
}
