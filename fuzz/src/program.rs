//! A program is refused with a message, or else it reads back and prints the same after every pass.

use crate::page;
use toyground_core::driver::{Module, PrintOptions, Source, WasmChecks};
use toyground_core::playground::{Bookmark, Language, PassEntry, Program, highlight, parse_pipeline};

const TOY_SHAPES: &str = "inline,canonicalize,toy-shape-inference";

/// What follows a program's own passes. Its length picks one.
const PIPELINES: [&str; 7] = [
    "canonicalize,cse,toy-to-affine,inline,symbol-dce",
    "toy-to-affine,convert-linalg-to-affine-loops,affine-loop-fusion,affine-scalrep,loop-invariant-code-motion",
    "toy-to-affine,affine-loop-interchange,affine-loop-tile{tile-size=2},affine-loop-unroll{unroll-factor=2},canonicalize",
    "toy-to-affine,affine-super-vectorize,convert-vector-to-scf,lower-affine,canonicalize",
    "toy-to-linalg,linalg-tile{tile-sizes=2,3},canonicalize,linalg-vectorize,lower-vector-transfers",
    "toy-to-linalg,linalg-generalize-named-ops,convert-linalg-to-loops,toy-to-llvm,canonicalize",
    "toy-to-affine,convert-linalg-to-loops,toy-to-llvm,llvm-optimize{max-ops=200},cse",
];

/// As in a golden file, the first line may name passes after a verb: `// opt inline,cse`.
pub fn check_program(text: &str, language: Language) {
    assert!(highlight(text, language).iter().all(|token| token.range.from <= token.range.to));
    let source = lenient("input", text, language);
    if language == Language::Toy {
        _ = source.dump_ast();
    }
    let mut module = match source.load() {
        Ok(module) => module,
        Err(report) => return assert!(report.to_string().starts_with("input:"), "{report}"),
    };
    assert_reads_back(&module);
    let passes = passes_for(text, language);
    let mut expected = output_of(&module);
    for pass in &passes {
        let mut next = module.clone();
        match next.apply(pass).map(|remarks| remarks.to_string()) {
            // Both a forced pass and one that reorders a sum say that the output may change.
            Ok(remarks) if remarks.contains("warning: ") || remarks.contains("rounding") => expected = None,
            Ok(_) => {}
            Err(report) => {
                assert!(!report.to_string().contains(&format!("after `{}`", pass.name)), "{report}");
                continue;
            }
        }
        module = next;
        if let Some(expected) = &expected {
            match module.run() {
                (output, None) => assert_eq!(&output, expected, "after {}", pass.name),
                (_, Some(trap)) => assert!(trap.to_string().contains("limit"), "after {}: {trap}", pass.name),
            }
        }
    }
    assert_reads_back(&module);
    _ = module.to_llvm_ir();
    _ = module.to_wasm(WasmChecks::All).map(|module| module.text());
    if text.len().is_multiple_of(4) {
        page::visit(Program::new(text, language, passes), Bookmark::default());
    }
}

/// As the page reads it.
fn lenient<'a>(name: &'a str, text: &'a str, language: Language) -> Source<'a> {
    let mut source = Source::new(name, text, language);
    source.keeps_unknown = true;
    source
}

fn passes_for(text: &str, language: Language) -> Vec<PassEntry> {
    let named = text.lines().next().and_then(|line| line.splitn(3, ' ').nth(2)).unwrap_or_default();
    let shapes = if language == Language::Toy { TOY_SHAPES } else { "" };
    let pipelines = [named, shapes, PIPELINES[text.len() % PIPELINES.len()]];
    pipelines.into_iter().flat_map(|pipeline| parse_pipeline(pipeline).unwrap_or_default()).collect()
}

/// A program that traps may do anything after a pass.
fn output_of(module: &Module) -> Option<String> {
    let (output, trap) = module.run();
    trap.is_none().then_some(output)
}

fn assert_reads_back(module: &Module) {
    let plain = module.print(PrintOptions::default());
    let has_opaque_ops = module.graph_json().contains("\"opaque\":true");
    for (generic, locations) in [(false, false), (true, true)] {
        let mut options = PrintOptions::default();
        options.generic = generic;
        options.locations = locations;
        let text = module.print(options);
        match lenient("printed", &text, Language::Mlir).load() {
            // Printing tidies an opaque op's text, after which its parts may be inferred otherwise.
            Ok(_) if has_opaque_ops => {}
            Ok(reread) => assert_eq!(reread.print(PrintOptions::default()), plain),
            Err(report) => assert!(report.to_string().contains("limit"), "{report}"),
        }
    }
}
