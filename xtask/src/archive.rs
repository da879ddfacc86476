//! Packing the built site.

use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use zip::{ZipWriter, write::SimpleFileOptions};

/// Writes a zip archive with one folder, `top`, that holds the contents of `site` and the `extras`.
pub fn pack(site: &Path, extras: &[PathBuf], top: &str, archive: &Path) -> Result<()> {
    let file = File::create(archive).with_context(|| format!("could not create {}", archive.display()))?;
    let mut zip = ZipWriter::new(file);
    let extras = extras.iter().map(|path| (format!("{top}/{}", file_name(path)), path.clone()));
    for (name, path) in files(site, top)?.into_iter().chain(extras) {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(0o644))?;
        zip.write_all(&fs::read(&path).with_context(|| format!("could not read {}", path.display()))?)?;
    }
    zip.finish()?;
    Ok(())
}

pub fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// Every file below `folder`, sorted, with its name in an archive: forward slashes on every system.
pub fn files(folder: &Path, prefix: &str) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("could not list {}", folder.display()))? {
        let path = entry?.path();
        let name = format!("{prefix}/{}", file_name(&path));
        if path.is_dir() {
            found.extend(files(&path, &name)?);
        } else {
            found.push((name, path));
        }
    }
    found.sort();
    Ok(found)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_archive_holds_the_site_in_one_folder() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let [site, licence, archive] = ["dist", "LICENSE", "site.zip"].map(|name| scratch.path().join(name));
        fs::create_dir_all(site.join("fonts"))?;
        fs::write(site.join("index.html"), "page")?;
        fs::write(site.join("fonts").join("mono.woff2"), "font")?;
        fs::write(&licence, "terms")?;

        pack(&site, &[licence], "top", &archive)?;

        let mut zip = zip::ZipArchive::new(File::open(archive)?)?;
        assert_eq!(zip.len(), 3);
        for (name, text) in [("top/index.html", "page"), ("top/fonts/mono.woff2", "font"), ("top/LICENSE", "terms")] {
            assert_eq!(std::io::read_to_string(zip.by_name(name)?)?, text);
        }
        Ok(())
    }
}
