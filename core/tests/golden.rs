//! Runs each file under `golden/` and compares the result with the `.expected` file beside it.
//!
//! A file's first line is a comment with a verb and a pipeline, such as `// opt inline,cse`. The verbs are `ast`, `opt`,
//! `generic`, `locations`, `llvm`, `trace` and `run`. A line `// -----` or `# -----` starts another case.
//! `UPDATE_EXPECT=1 cargo test` rewrites the expectations.
//!
//! An expectation shows only that nothing changed. So every pipeline must also leave the output of `main` as it was,
//! every listing must read back, and real MLIR, where it is installed, must agree.

mod real_mlir;

use std::path::{Path, PathBuf};
use toyground_core::driver::{Module, PrintOptions, Report, Source};
use toyground_core::playground::{Language, parse_pipeline};

#[test]
fn every_golden_file_gives_what_is_expected() {
    let files = inputs(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden"));
    assert!(!files.is_empty());
    let failed: Vec<_> = files.iter().filter(|file| std::panic::catch_unwind(|| check_file(file)).is_err()).collect();
    assert!(failed.is_empty(), "these failed: {failed:#?}");
}

fn inputs(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { inputs(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|extension| extension != "expected")).collect()
}

fn check_file(path: &Path) {
    let text = std::fs::read_to_string(path).unwrap();
    let is_toy = path.extension().unwrap() == "toy";
    let (language, comment) = if is_toy { (Language::Toy, "# ") } else { (Language::Mlir, "// ") };
    let command = text.lines().next().unwrap().strip_prefix(comment).expect("the first line holds the command");
    let (verb, pipeline) = command.split_once(' ').unwrap_or((command, ""));
    let separator = format!("{comment}-----\n");
    let name = path.file_name().unwrap().to_str().unwrap();
    let check =
        |case| run_case(Source::new(name, case, language), verb, pipeline).unwrap_or_else(|report| report.to_string());
    let results: Vec<_> = text.split(&separator).map(check).collect();
    expect_test::expect_file![path.with_extension("expected")].assert_eq(&results.join(&separator));
}

fn run_case(source: Source, verb: &str, pipeline: &str) -> Result<String, Report> {
    if verb == "ast" {
        return source.dump_ast();
    }
    let is_plain_mlir = source.language == Language::Mlir && !source.text.contains("toy.");
    let mut module = source.load().inspect_err(|report| {
        let is_ours_alone = ["unsupported", "limit"].iter().any(|word| report.to_string().contains(word));
        if is_plain_mlir && !is_ours_alone {
            real_mlir::assert_rejects(source.text);
        }
    })?;
    if is_plain_mlir {
        real_mlir::assert_prints_alike(source.text, &print(&module, "opt"), &print(&module, "generic"));
    }
    let (original, mut text) = (module.clone(), String::new());
    for pass in parse_pipeline(pipeline).unwrap() {
        let remarks = if verb == "trace" { module.trace(&pass, &mut text)? } else { module.apply(&pass)? };
        text += &remarks.to_string();
        assert_reads_back(&module);
    }
    assert_reads_back(&module);
    let (output, trap) = module.run();
    if let (output_before, None) = original.run() {
        assert_eq!((&output, &trap), (&output_before, &None), "the passes changed what the program prints");
    }
    let listing = print(&module, "opt");
    match trap {
        None if !listing.contains("toy.") => real_mlir::assert_runs_alike(&listing, &output),
        _ => real_mlir::assert_accepts(&print(&module, "generic")),
    }
    if let (Ok(llvm_ir), None) = (module.to_llvm_ir(), &trap) {
        real_mlir::assert_lli_runs_alike(&llvm_ir, &output);
    }
    Ok(match verb {
        "llvm" => text + &module.to_llvm_ir()?,
        "trace" => text,
        "run" => text + &output + &trap.unwrap_or_default().to_string(),
        _ => text + &print(&module, verb),
    })
}

fn print(module: &Module, verb: &str) -> String {
    let mut options = PrintOptions::default();
    (options.generic, options.locations) = (verb == "generic", verb == "locations");
    module.print(options)
}

fn assert_reads_back(module: &Module) {
    for verb in ["opt", "generic", "locations"] {
        let text = print(module, verb);
        let reread =
            Source::new("reread.mlir", &text, Language::Mlir).load().unwrap_or_else(|report| panic!("{report}"));
        assert_eq!(print(&reread, "opt"), print(module, "opt"));
    }
}
