//! Node.js, which the user must bring, and the page's npm packages.

use crate::process::{announce, ask, command, root, run};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

const OLDEST_NODE: u32 = 20;

pub struct Node {
    npm: PathBuf,
}

impl Node {
    pub fn set_up() -> Result<Node> {
        let advice = format!("install Node.js {OLDEST_NODE} or later, with npm, from https://nodejs.org");
        let version = ask(command("node").arg("--version")).with_context(|| format!("`node` is missing: {advice}"))?;
        let major = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse().ok());
        ensure!(major >= Some(OLDEST_NODE), "Node.js {version} is too old: {advice}");
        // On Windows it is `npm.cmd`, which `Command` does not find by its bare name.
        let npm = which::which("npm").ok().with_context(|| format!("`npm` is missing: {advice}"))?;

        let node = Node { npm };
        node.install_packages()?;
        Ok(node)
    }

    pub fn npm(&self) -> Command {
        command(&self.npm)
    }

    /// A copy of the lock file, written last, tells whether `node_modules` is complete and current.
    fn install_packages(&self) -> Result<()> {
        let wanted = fs::read(root().join("package-lock.json")).context("could not read package-lock.json")?;
        let stamp = root().join("node_modules").join(".installed-lock.json");
        if fs::read(&stamp).is_ok_and(|installed| installed == wanted) {
            return Ok(());
        }
        announce("Installing the npm packages");
        run(self.npm().args(["ci", "--include=dev", "--no-audit", "--no-fund"]))?;
        Ok(fs::write(stamp, wanted)?)
    }
}
