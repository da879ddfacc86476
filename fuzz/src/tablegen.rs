//! TableGen is refused with a message at a place, or else its ops and patterns can be used without a panic.

use crate::page;
use toyground_core::driver::{PrintOptions, Source, TableGen, TableGenFile, WasmChecks};
use toyground_core::playground::*;

/// As in `core/tests/tablegen/`, a line such as `// toy run apply-patterns` ends the TableGen and starts a program.
pub fn check_tablegen(text: &str) {
    let parts = [("\n// toy ", Language::Toy), ("\n// mlir ", Language::Mlir)];
    let split = parts.into_iter().find_map(|(mark, language)| Some((text.split_once(mark)?, language)));
    let ((td, rest), language) = split.unwrap_or(((text, ""), Language::Mlir));
    let (command, program) = rest.split_once('\n').unwrap_or_default();
    let passes = parse_pipeline(command.split_once(' ').map_or("", |(_, passes)| passes)).unwrap_or_default();

    assert!(highlight_tablegen(td).iter().all(|token| token.range.from <= token.range.to));
    let names = TableGenNames { library: &[], own_ops: &[] };
    let caret = (text.len() * 7 % (td.len() + 1)) as u32;
    names.complete(td, caret, true);
    names.explain(td, caret, None, &[]);

    let files = [TableGenFile { name: "input.td".into(), text: td.into() }];
    let mut source = Source::new("input", program, language);
    source.tablegen = TableGen { files: &files, ..TableGen::NONE };
    // The program may be the part that is wrong.
    if text.len().is_multiple_of(8) {
        _ = source.tablegen.check_patterns();
    }
    let mut module = match source.load() {
        Ok(module) => module,
        Err(report) => return assert!(report.to_string().starts_with("input"), "{report}"),
    };
    for pass in &passes {
        let mut next = module.clone();
        if next.apply(pass).is_ok() {
            module = next;
        }
    }
    module.print(PrintOptions::default());
    module.run();
    _ = module.to_wasm(WasmChecks::All);
    // A format may be ambiguous, but the generic form must read back.
    let mut generic = PrintOptions::default();
    generic.generic = true;
    let printed = module.print(generic);
    let mut reread = Source::new("printed", &printed, Language::Mlir);
    reread.tablegen = source.tablegen;
    match reread.load() {
        Ok(reread) => assert_eq!(reread.print(generic), printed),
        Err(report) => assert!(report.to_string().contains("limit"), "{report}"),
    }
    if text.len().is_multiple_of(3) {
        page::visit(Program { td: td.into(), ..Program::new(program, language, passes) }, Bookmark::default());
    }
}
