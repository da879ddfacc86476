//! Chromium and Firefox, for the browser tests.

use super::Node;
use crate::process::{announce, ask, command, run};
use anyhow::{Context, Result};
use std::env;
use std::path::PathBuf;

/// The shell comes first: it draws no window of its own for each test, which saves a third of the time.
const CHROMIUM_NAMES: [&str; 8] = [
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

const FIREFOX_NAMES: [&str; 4] = [
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
];

pub fn chromium(node: &Node) -> Result<PathBuf> {
    let find = || installed(&CHROMIUM_NAMES).or_else(|| downloaded_by_playwright("chromium"));
    if let Some(browser) = chosen("CHROMIUM")?.or_else(find) {
        return Ok(browser);
    }
    announce("Installing Chromium");
    // The system's package brings the libraries that the browser needs, which Playwright's download does not.
    if let Some(browser) = from_apt("chromium-headless-shell").and_then(|()| find()) {
        return Ok(browser);
    }
    let advice = "could not install Chromium: install it or Chrome yourself, and set CHROMIUM to its path";
    run(node.npm().args(["exec", "--", "playwright", "install", "--no-shell", "chromium"])).context(advice)?;
    find().context(advice)
}

/// A stock Firefox, or `None` for Playwright's own build, which is driven in another way.
pub fn firefox(node: &Node) -> Result<Option<PathBuf>> {
    let stock = chosen("FIREFOX")?.or_else(|| installed(&FIREFOX_NAMES));
    if stock.is_some() || downloaded_by_playwright("firefox").is_some() {
        return Ok(stock);
    }
    announce("Installing Firefox");
    if let Some(browser) = from_apt("firefox-esr").and_then(|()| installed(&FIREFOX_NAMES)) {
        return Ok(Some(browser));
    }
    run(node.npm().args(["exec", "--", "playwright", "install", "firefox"]))
        .context("could not install Firefox: install it yourself, and set FIREFOX to its path")?;
    Ok(None)
}

fn chosen(variable: &str) -> Result<Option<PathBuf>> {
    let Some(chosen) = env::var_os(variable).filter(|chosen| !chosen.is_empty()) else { return Ok(None) };
    which::which(&chosen).map(Some).with_context(|| format!("{variable} is {}, which is no program", chosen.display()))
}

fn installed(names: &[&str]) -> Option<PathBuf> {
    // Ubuntu's browsers may be stubs that only ask for a snap. On Windows, asking would open a window.
    let works = |browser: &PathBuf| cfg!(windows) || ask(command(browser).arg("--version")).is_some();
    names.iter().filter_map(|name| which::which(name).ok()).find(works)
}

fn downloaded_by_playwright(browser: &str) -> Option<PathBuf> {
    let path =
        ask(command("node").args(["--print", &format!("require('@playwright/test').{browser}.executablePath()")]))?;
    Some(PathBuf::from(path)).filter(|path| path.exists())
}

/// Only for root, as in a container: set-up never asks for a password.
fn from_apt(package: &str) -> Option<()> {
    let apt = which::which("apt-get").ok().filter(|_| ask(command("id").arg("-u")).as_deref() == Some("0"))?;
    run(command(&apt).arg("update")).ok()?;
    run(command(&apt).args(["install", "--yes", package]).env("DEBIAN_FRONTEND", "noninteractive")).ok()
}
