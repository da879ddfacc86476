//! The chain that turns Rust into a site: the wasm target, Trunk, wasm-bindgen and wasm-opt.

use super::{Cache, Node};
use crate::process::{announce, ask, cargo, command, root, run};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";
/// conda-forge has the target only for some releases of Rust, and it must match the compiler exactly.
const CONDA_RUST: &str = "1.96.0";
const TRUNK: &str = "0.21.14";
const BINARYEN: u32 = 121;

/// The folder with another Rust's programs, if the user's own cannot build for the browser.
pub fn rust_for_wasm(cache: &Cache) -> Result<Option<PathBuf>> {
    let libraries = ask(command("rustc").args(["--print", "target-libdir", "--target", TARGET]));
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(None);
    }
    if cache.installed("rust", CONDA_RUST).is_some() || which::which("micromamba").is_ok() {
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
        match cache.provide("rust", CONDA_RUST, &[&|folder| from_conda(folder, &packages)]) {
            Ok(folder) => return Ok(program_in(&folder, "cargo")?.parent().map(PathBuf::from)),
            Err(error) => eprintln!("warning: {error}"),
        }
    }
    announce(format!("Adding the {TARGET} target"));
    run(command("rustup").args(["target", "add", TARGET])).with_context(|| {
        format!(
            "found no way to get Rust's {TARGET} target: add it the way you installed Rust, \
             or put micromamba on PATH to get a second Rust from conda-forge"
        )
    })?;
    Ok(None)
}

pub fn trunk(cache: &Cache) -> Result<PathBuf> {
    if let Some(program) = on_path("trunk", |version| version == TRUNK) {
        return Ok(program);
    }
    let prebuilt = |folder: &Path| from_conda(folder, &[format!("trunk={TRUNK}")]);
    let compiled = |folder: &Path| from_source(folder, &["trunk", "--version", TRUNK]);
    program_in(&cache.provide("trunk", TRUNK, &[&prebuilt, &compiled])?, "trunk")
}

/// The command reads only what the very same version of the crate wrote.
pub fn wasm_bindgen(cache: &Cache) -> Result<PathBuf> {
    let lock_file = fs::read_to_string(root().join("Cargo.lock")).context("could not read Cargo.lock")?;
    let wanted = locked_version(&lock_file, "wasm-bindgen").context("Cargo.lock does not list wasm-bindgen")?;
    if let Some(program) = on_path("wasm-bindgen", |version| version == wanted) {
        return Ok(program);
    }
    let package = ["wasm-bindgen-cli", "--version", wanted, "--bin", "wasm-bindgen", "--no-default-features"];
    program_in(&cache.provide("wasm-bindgen", wanted, &[&|folder| from_source(folder, &package)])?, "wasm-bindgen")
}

pub fn wasm_opt(cache: &Cache, node: &Node) -> Result<PathBuf> {
    if let Some(program) = on_path("wasm-opt", |version| version.parse().is_ok_and(|number: u32| number >= BINARYEN)) {
        return Ok(program);
    }
    let native = |folder: &Path| from_conda(folder, &[format!("binaryen={BINARYEN}")]);
    let on_node = |folder: &Path| {
        let package = format!("binaryen@{BINARYEN}.0.0");
        run(node.npm().args(["install", "--no-audit", "--no-fund", &package, "--prefix"]).arg(folder))
    };
    program_in(&cache.provide("binaryen", &BINARYEN.to_string(), &[&native, &on_node])?, "wasm-opt")
}

fn from_conda(folder: &Path, packages: &[String]) -> Result<()> {
    let micromamba = which::which("micromamba").ok().context("micromamba, which is optional, is not on PATH")?;
    let create = ["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
    run(command(micromamba).args(create).arg(folder).args(packages))
}

fn from_source(folder: &Path, package: &[&str]) -> Result<()> {
    eprintln!("It is built from source, once. That takes minutes: up to a quarter of an hour on one core.");
    let install = |flags: &[&str]| run(cargo().arg("install").args(package).args(flags).arg("--root").arg(folder));
    install(&["--locked"]).or_else(|_| {
        eprintln!("Trying again without --locked, as the registry may lack a version that the tool's lock file names.");
        install(&[])
    })
}

/// Cargo, conda, conda on Windows and npm each have their own place for programs.
fn program_in(folder: &Path, name: &str) -> Result<PathBuf> {
    let places = env::join_paths(["bin", "Library/bin", "node_modules/.bin"].map(|place| folder.join(place)))?;
    which::which_in(name, Some(places), folder)
        .with_context(|| format!("{name} is missing from {}; delete that folder to reinstall it", folder.display()))
}

fn on_path(name: &str, fits: impl Fn(&str) -> bool) -> Option<PathBuf> {
    let program = which::which(name).ok()?;
    let banner = ask(command(&program).arg("--version"))?;
    let version = banner.split_whitespace().find(|word| word.starts_with(|first: char| first.is_ascii_digit()))?;
    fits(version).then_some(program)
}

fn locked_version<'a>(lock_file: &'a str, package: &str) -> Option<&'a str> {
    let heading = format!("name = \"{package}\"");
    let line = lock_file.lines().skip_while(|line| *line != heading).nth(1)?;
    line.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::locked_version;

    #[test]
    fn the_locked_version_is_that_of_the_exact_name() {
        let lock_file = "name = \"a-macro\"\r\nversion = \"2.0.0\"\r\n\r\nname = \"a\"\r\nversion = \"1.2.3\"\r\n";
        assert_eq!(locked_version(lock_file, "a"), Some("1.2.3"));
        assert_eq!(locked_version(lock_file, "b"), None);
    }
}
