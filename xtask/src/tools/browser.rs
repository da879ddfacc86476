//! A Chromium for the browser tests.

use super::Node;
use crate::process::{announce, ask, command, run};
use anyhow::{Context, Result};
use std::env;
use std::path::PathBuf;

const USUAL_NAMES: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

pub fn chromium(node: &Node) -> Result<PathBuf> {
    if let Some(chosen) = env::var_os("CHROMIUM").filter(|chosen| !chosen.is_empty()) {
        return which::which(&chosen).with_context(|| format!("CHROMIUM is {}, which is no program", chosen.display()));
    }
    if let Some(browser) = find() {
        return Ok(browser);
    }
    announce("Installing Chromium");
    // The system's package brings the libraries that the browser needs, which Playwright's download does not.
    if let Some(browser) = from_apt() {
        return Ok(browser);
    }
    let advice = "could not install Chromium: install it or Chrome yourself, and set CHROMIUM to its path";
    run(node.npm().args(["exec", "--", "playwright", "install", "--no-shell", "chromium"])).context(advice)?;
    find().context(advice)
}

fn find() -> Option<PathBuf> {
    // Ubuntu's `chromium-browser` may be a stub that only asks for a snap. On Windows, asking would open a window.
    let works = |browser: &PathBuf| cfg!(windows) || ask(command(browser).arg("--version")).is_some();
    USUAL_NAMES.iter().filter_map(|name| which::which(name).ok()).find(works).or_else(downloaded_by_playwright)
}

fn downloaded_by_playwright() -> Option<PathBuf> {
    let path = ask(command("node").args(["--print", "require('@playwright/test').chromium.executablePath()"]))?;
    Some(PathBuf::from(path)).filter(|path| path.exists())
}

/// Only for root, as in a container: set-up never asks for a password.
fn from_apt() -> Option<PathBuf> {
    let apt = which::which("apt-get").ok().filter(|_| ask(command("id").arg("-u")).as_deref() == Some("0"))?;
    run(command(&apt).arg("update")).ok()?;
    run(command(&apt).args(["install", "--yes", "chromium"]).env("DEBIAN_FRONTEND", "noninteractive")).ok()?;
    find()
}
