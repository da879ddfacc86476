//! The folder of installed tools, shared by all of a user's clones.
//!
//! Each version of a tool has a folder, which counts as installed only once a marker has been written into it.
//! Installing elsewhere and renaming would not do, as a conda environment records its own path.

use crate::process::announce;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, path};

const MARKER: &str = ".installed";

pub struct Cache {
    folder: PathBuf,
}

/// One way to fill an empty folder with a tool.
pub type Installer<'a> = &'a dyn Fn(&Path) -> Result<()>;

impl Cache {
    pub fn open() -> Result<Cache> {
        let chosen = env::var_os("TOYGROUND_TOOLS").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let folder = chosen
            .or_else(|| Some(dirs::cache_dir()?.join("toyground")))
            .context("this user has no cache folder; set TOYGROUND_TOOLS to a folder for the tools")?;
        fs::create_dir_all(&folder).with_context(|| {
            format!("could not create {}; set TOYGROUND_TOOLS to another folder for the tools", folder.display())
        })?;
        Ok(Cache { folder: path::absolute(folder)? })
    }

    pub fn installed(&self, name: &str, version: &str) -> Option<PathBuf> {
        Some(self.folder_of(name, version)).filter(|folder| folder.join(MARKER).exists())
    }

    /// The tool's folder. If the tool is missing, the installers are tried in turn.
    pub fn provide(&self, name: &str, version: &str, installers: &[Installer]) -> Result<PathBuf> {
        if let Some(folder) = self.installed(name, version) {
            return Ok(folder);
        }
        let lock = File::create(self.folder.join(format!("{name}-{version}.lock")))?;
        if lock.try_lock().is_err() {
            announce(format!("Waiting for another run to install {name}"));
            lock.lock()?;
        }
        if let Some(folder) = self.installed(name, version) {
            return Ok(folder);
        }

        let folder = self.folder_of(name, version);
        announce(format!("Installing {name} {version} into {}", folder.display()));
        let mut failures = String::new();
        for install in installers {
            if folder.exists() {
                fs::remove_dir_all(&folder).with_context(|| format!("could not clear {}", folder.display()))?;
            }
            match install(&folder) {
                Ok(()) => return Ok(fs::write(folder.join(MARKER), "").map(|()| folder)?),
                Err(error) => failures += &format!("\n  {error:#}"),
            }
        }
        anyhow::bail!("could not install {name} {version}:{failures}")
    }

    fn folder_of(&self, name: &str, version: &str) -> PathBuf {
        self.folder.join(format!("{name}-{version}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn succeeds(folder: &Path) -> Result<()> {
        fs::create_dir(folder)?;
        Ok(fs::write(folder.join("tool"), "")?)
    }

    fn breaks_off(folder: &Path) -> Result<()> {
        fs::create_dir(folder)?;
        fs::write(folder.join("half"), "")?;
        anyhow::bail!("the download broke off")
    }

    #[test]
    fn a_broken_install_does_not_count_and_is_cleared_away() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let cache = Cache { folder: scratch.path().into() };

        let error = cache.provide("tool", "1", &[&breaks_off]).unwrap_err();
        assert!(error.to_string().contains("the download broke off"));
        assert_eq!(cache.installed("tool", "1"), None);

        let folder = cache.provide("tool", "1", &[&breaks_off, &succeeds])?;
        assert!(folder.join("tool").exists() && !folder.join("half").exists());
        Ok(())
    }

    #[test]
    fn each_version_is_installed_once() -> Result<()> {
        let scratch = tempfile::tempdir()?;
        let cache = Cache { folder: scratch.path().into() };

        let folder = cache.provide("tool", "1", &[&succeeds])?;
        assert_eq!(cache.provide("tool", "1", &[&breaks_off])?, folder);
        assert_eq!(cache.installed("tool", "2"), None);
        Ok(())
    }
}
