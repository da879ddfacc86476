//! A module imports only from those before it. `docs/architecture.md` has the reasons.

use std::collections::BTreeSet;
use std::path::Path;

const ORDER: [&str; 20] = [
    "limits",
    "sort",
    "source",
    "diagnostic",
    "ir",
    "text",
    "rewrite",
    "interpret",
    "dialects",
    "analysis",
    "toy",
    "tablegen",
    "load",
    "passes",
    "backends",
    "formats",
    "session",
    "views",
    "course",
    "playground",
];
/// The two facades stand side by side.
const OTHER_FACADE: &str = "driver";
/// An op's declaration names its syntax, its patterns and its semantics.
const DECLARATIONS: [&str; 2] = ["ir/op_def.rs", "ir/registry.rs"];
const NAMED_BY_DECLARATIONS: [&str; 3] = ["text", "rewrite", "interpret"];

struct File {
    path: String,
    module: String,
    /// Without comments and tests.
    code: String,
}

fn rank(module: &str) -> usize {
    let module = if module == OTHER_FACADE { "playground" } else { module };
    ORDER.iter().position(|&other| other == module).unwrap_or_else(|| panic!("`{module}` has no place in the order"))
}

fn files() -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut files, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(next) = pending.pop() {
        let path = next.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        if next.is_dir() && path != "tests" {
            pending.extend(next.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.ends_with(".rs") && path != "lib.rs" && !path.ends_with("tests.rs") {
            let text = std::fs::read_to_string(&next).unwrap();
            let lines =
                text.lines().take_while(|&line| line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
            let module = path.split(['/', '.']).next().unwrap().into();
            files.push(File { path, module, code: lines.collect::<Vec<_>>().join("\n") });
        }
    }
    files
}

fn word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
}

/// The word after each occurrence of `lead`.
fn words_after<'a>(code: &'a str, lead: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(lead).skip(1).map(word)
}

#[test]
fn imports_run_one_way() {
    let mut breaches = BTreeSet::new();
    for File { path, module, code } in &files() {
        let lists =
            code.split("crate::{").skip(1).flat_map(|rest| rest.split(';').next().unwrap().split(", ")).map(word);
        for used in words_after(code, "crate::").chain(lists).filter(|used| !used.is_empty() && used != module) {
            let is_declared = DECLARATIONS.contains(&&**path) && NAMED_BY_DECLARATIONS.contains(&used);
            if rank(used) >= rank(module) && !is_declared {
                breaches.insert(format!("{path} imports {used}"));
            }
        }
    }
    assert_eq!(breaches, BTreeSet::new());
}

/// A method needs no import, so one that a later module adds to `Ir` could hide a breach.
#[test]
fn no_module_calls_a_method_that_a_later_one_adds() {
    let (files, mut breaches) = (files(), BTreeSet::new());
    for owner in &files {
        let blocks = ["\nimpl Ir {", "\nimpl Context {", "\nimpl Mixed {", "\nimpl AppliedMap {", "\nimpl Window {"];
        let blocks = blocks.iter().flat_map(|head| owner.code.split(head).skip(1));
        for method in blocks.flat_map(|rest| words_after(rest.split("\n}").next().unwrap(), "pub fn ")) {
            let earlier = || files.iter().filter(|file| rank(&file.module) < rank(&owner.module));
            if earlier().all(|file| !file.code.contains(&format!("fn {method}("))) {
                let callers = earlier().filter(|file| file.code.contains(&format!(".{method}(")));
                breaches.extend(callers.map(|file| format!("{} calls {method} of {}", file.path, owner.path)));
            }
        }
    }
    assert_eq!(breaches, BTreeSet::new());
}
