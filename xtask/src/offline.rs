//! Makes a built site work with no network: adds its service worker, and a copy of it as one file. Both take their list
//! of files from the site's folder.

use crate::archive::{files, gzip};
use crate::policy;
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use std::fs;
use std::path::Path;

const PAGE: &str = "index.html";
const SERVICE_WORKER: &str = "service-worker.js";
const SINGLE_FILE: &str = "toyground.html";
/// A teacher may replace what is in this folder, so the service worker knows no hashes of it.
const COURSE: &str = "course/";
const COMPILER: &str = "worker_bg.wasm";
const WORKER_BOOT: &str = "worker-boot.js";
const SINGLE_FILE_PAGE: &str = include_str!("../../frontend/single-file/page.html");
/// The page starts its service worker only if it has this, and the worker tells builds apart by it.
const MARK: &str = r#"<meta name="toyground-build" content=""#;
/// The page measures the compiler's download against this.
const COMPILER_SIZE: &str = r#"<meta name="toyground-compiler-bytes" content=""#;
const MARK_END: &str = r#"" />"#;

type Files = Vec<(String, Vec<u8>)>;

/// `scripts` holds the bundles of `frontend/offline` and `frontend/single-file`. A second run changes nothing.
pub fn add_to(site: &Path, scripts: &Path) -> Result<()> {
    let read = |path: &Path| fs::read(path).with_context(|| format!("could not read {}", path.display()));
    let text = |path: &Path| Ok::<_, anyhow::Error>(String::from_utf8(read(path)?)?);
    let mut others = Files::new();
    for (name, path) in files(site, "")? {
        let name = name.trim_start_matches('/');
        if ![PAGE, SERVICE_WORKER, SINGLE_FILE].contains(&name) {
            others.push((name.into(), read(&path)?));
        }
    }
    let mut page = text(&site.join(PAGE))?;
    for start in [MARK, COMPILER_SIZE, policy::START] {
        page = without(&page, start);
    }
    let compiler_size = read(&site.join(COMPILER))?.len();
    let page = page.replacen("</head>", &format!("{COMPILER_SIZE}{compiler_size}{MARK_END}</head>"), 1);
    let page = policy::add_to(&page, policy::OWN_HOST)?;
    let worker = text(&scripts.join(SERVICE_WORKER))?;

    let hashed = others.iter().filter(|(name, _)| !name.starts_with(COURSE));
    let hashes: Vec<_> = hashed.map(|(name, bytes)| format!(r#"{name:?}:"{}""#, integrity(bytes))).collect();
    let hashes = hashes.join(",");
    let digest = Sha256::digest([page.as_str(), &hashes, &worker].concat());
    let build: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    fs::write(
        site.join(SERVICE_WORKER),
        format!("const SITE = {{\"build\":\"{build}\",\"files\":{{{hashes}}}}};\n{worker}"),
    )?;
    let (head, rest) = page.split_once("</head>").context("the page has no head")?;
    fs::write(site.join(PAGE), format!("{head}{MARK}{build}{MARK_END}</head>{rest}"))?;

    others.extend([(PAGE.into(), page.into_bytes()), (WORKER_BOOT.into(), read(&scripts.join(WORKER_BOOT))?)]);
    Ok(fs::write(site.join(SINGLE_FILE), single_file(&others, &text(&scripts.join("boot.js"))?)?)?)
}

/// Takes out the element that an earlier run has added.
fn without(page: &str, start: &str) -> String {
    let around = page.split_once(start).and_then(|(before, rest)| Some([before, rest.split_once(MARK_END)?.1]));
    around.map_or_else(|| page.into(), |parts| parts.concat())
}

pub fn integrity(bytes: &[u8]) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(bytes)))
}

fn single_file(files: &Files, boot: &str) -> Result<String> {
    ensure!(!boot.contains("</script"), "the single file's script would end its own element");
    let mut elements = String::new();
    for (name, bytes) in files {
        let packed = BASE64_STANDARD.encode(gzip(bytes)?);
        elements += &format!("<script type=\"application/gzip\" data-file=\"{name}\">{packed}</script>\n");
    }
    policy::add_to(&SINGLE_FILE_PAGE.replacen("{files}", &elements, 1).replacen("{boot}", boot, 1), policy::OWN_MEMORY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_listed_and_any_change_makes_another_build() -> Result<()> {
        let (site, scripts) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let (site, scripts) = (site.path(), scripts.path());
        for name in [SERVICE_WORKER, WORKER_BOOT, "boot.js"] {
            fs::write(scripts.join(name), "script")?;
        }
        fs::write(site.join(COMPILER), "12345")?;
        fs::create_dir(site.join("lazy"))?;
        fs::write(site.join(PAGE), r#"<head><meta charset="utf-8" /></head>"#)?;
        let build = |lesson: &str| -> Result<[String; 3]> {
            fs::write(site.join("lazy").join("a.md"), lesson)?;
            add_to(site, scripts)?;
            Ok([PAGE, SERVICE_WORKER, SINGLE_FILE].map(|name| fs::read_to_string(site.join(name)).unwrap()))
        };

        let first = build("abc")?;
        assert!(first[1].contains(r#""lazy/a.md":"sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=""#));
        assert!(first[0].contains(r#"<meta name="toyground-compiler-bytes" content="5" />"#));
        assert!(first[2].contains(r#"data-file="lazy/a.md""#));
        assert_eq!(build("abc")?, first);
        let second = build("abd")?;
        assert_ne!(second[0], first[0]);
        assert_eq!(without(&second[0], MARK), without(&first[0], MARK));
        Ok(())
    }
}
