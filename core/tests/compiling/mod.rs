//! A playground that holds a program.

use toyground_core::playground::*;

pub fn compiled(source: &str, passes: &str) -> Playground {
    let language = if source.starts_with("def") { Language::Toy } else { Language::Mlir };
    let program = Program::new(source, language, parse_pipeline(passes).unwrap());
    let mut playground = Playground::default();
    let compiled = playground.answer(Request::Compile { program, bookmark: Bookmark::default() });
    assert!(matches!(compiled, Response::Compiled(Compiled { timeline: Some(_), .. })), "{compiled:?}");
    playground
}
