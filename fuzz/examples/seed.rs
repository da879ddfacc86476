//! Fills `fuzz/corpus/` from the examples and the golden files, and writes a dictionary beside each target's folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};
use toyground_core::playground::{Playground, Request, Response};

const LINKS: [&str; 3] = [
    "#source=def%20main()%7Bprint(1+2);%7D&language=toy&passes=inline,canonicalize%7Bmax-iterations=2%7D",
    r#"{"source":"def main(){print([1,2]*3);}","passes":"toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=2}",
        "off":[[1,"cse"]],"position":{"stage":"pass","index":1,"step":{"pattern":"LowerPrint","occurrence":0}},
        "selection":{"span":{"from":17,"to":24},"op":"toy.mul","ordinal":0,"value":0},"layout":{"splits":[0.5]}}"#,
    r#"{"source":"","deck":{"toyground_slides":1,"title":"T","slides":[
        {"source":"module {}","language":"mlir","title":"A","notes":"*a*","ask":true,"position":{"stage":"end"}}]}}"#,
];

fn main() -> io::Result<()> {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = [files_in(&fuzz.join("../frontend/examples"))?, files_in(&fuzz.join("../core/tests/golden"))?].concat();
    let Response::Catalog(catalog) = Playground::default().answer(Request::Catalog) else { unreachable!() };
    let passes = catalog.passes.iter().map(|pass| format!("{} ", pass.name)).collect::<String>();
    let ops = catalog.ops.iter().map(|op| format!("{} ", op.example)).collect::<String>();
    for (target, comment, words) in [("toy", "#", ""), ("mlir", "//", &ops[..])] {
        let mut cases = Vec::new();
        for file in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == target)) {
            let text = fs::read_to_string(file)?;
            let (command, rest) = text.split_once('\n').unwrap_or_default();
            cases.extend(rest.split(&format!("{comment} -----\n")).map(|case| format!("{command}\n{case}")));
        }
        write_corpus(&fuzz.join("corpus").join(target), &cases, &format!("{passes}{words}"))?;
    }
    let tests = fuzz.join("../core/tests/tablegen");

    let mut cases = Vec::new();
    for file in files_in(&tests)?.iter().filter(|file| file.extension().is_some_and(|extension| extension == "td")) {
        let mut text = fs::read_to_string(file)?;
        for name in ["stitches.td", "gram.td", "knit.td"] {
            text =
                text.replace(&format!("include \"{name}\""), &fs::read_to_string(tests.join("included").join(name))?);
        }
        cases.extend(text.split("// -----\n").map(String::from));
    }
    let names: String = catalog.tablegen.iter().map(|doc| format!("{} ", doc.name)).collect();
    write_corpus(&fuzz.join("corpus/tablegen"), &cases, &names)?;
    let logs = files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "log"));
    write_corpus(&fuzz.join("corpus/log"), &logs.map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?, &ops)?;
    write_corpus(&fuzz.join("corpus/link"), &LINKS.map(String::from), &passes)
}

fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_in(&path)? } else { vec![path] });
    }
    Ok(files)
}

/// The dictionary has the words of the cases, apart from their comments, and those given.
fn write_corpus(folder: &Path, cases: &[String], more_words: &str) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    cases.iter().enumerate().try_for_each(|(number, case)| fs::write(folder.join(format!("seed-{number}")), case))?;
    let code = cases.iter().flat_map(|case| case.lines()).filter(|line| !line.contains("// ") && !line.contains("# "));
    let is_gap = |c: char| !c.is_ascii_alphanumeric() && !"._-!%".contains(c);
    let is_keyword = |word: &&str| (2..40).contains(&word.len()) && word.starts_with(|c: char| c.is_ascii_alphabetic());
    let words: BTreeSet<_> = code.chain([more_words]).flat_map(|line| line.split(is_gap)).filter(is_keyword).collect();
    fs::write(folder.with_extension("dict"), words.iter().map(|word| format!("\"{word}\"\n")).collect::<String>())
}
