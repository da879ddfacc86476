//! Taking functions out of a module, by name.

use anyhow::{Result, ensure};
use std::collections::HashSet;
use wasm_encoder::{CodeSection, Function, Module, RawSection};
use wasmparser::{KnownCustom, Name, Parser, Payload, TypeRef};

/// The linker keeps one of several equal functions, under any of their names, and short ones are often equal.
const SHORTEST_CUT: usize = 40;

/// The module with a trap for the body of each function whose path is chosen. wasm-opt then drops what only those called.
pub fn cut(module: &[u8], is_chosen: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
    let payloads = Parser::new(0).parse_all(module).collect::<Result<Vec<_>, _>>()?;
    let chosen = chosen_functions(&payloads, is_chosen)?;
    ensure!(!chosen.is_empty(), "no function has a name to be cut; the module may have been stripped");

    let mut trap = Function::new([]);
    trap.instructions().unreachable().end();
    let mut code = CodeSection::new();
    let bodies =
        payloads.iter().filter_map(|it| if let Payload::CodeSectionEntry(body) = it { Some(body) } else { None });
    for (index, body) in (imported_functions(&payloads)?..).zip(bodies) {
        if chosen.contains(&index) && body.as_bytes().len() >= SHORTEST_CUT {
            code.function(&trap)
        } else {
            code.raw(body.as_bytes())
        };
    }

    let mut result = Module::new();
    for payload in &payloads {
        if let Payload::CodeSectionStart { .. } = payload {
            result.section(&code);
        } else if let Some((id, range)) = payload.as_section() {
            result.section(&RawSection { id, data: &module[range.start as usize..range.end as usize] });
        }
    }
    Ok(result.finish())
}

fn chosen_functions(payloads: &[Payload], is_chosen: impl Fn(&str) -> bool) -> Result<HashSet<u32>> {
    let mut chosen = HashSet::new();
    for payload in payloads {
        let Payload::CustomSection(section) = payload else { continue };
        let KnownCustom::Name(names) = section.as_known() else { continue };
        for names in names {
            let Name::Function(functions) = names? else { continue };
            for function in functions {
                let function = function?;
                chosen.extend(is_chosen(&path_of(function.name)).then_some(function.index));
            }
        }
    }
    Ok(chosen)
}

/// Drops the `<` that a method's name starts with, and the hash after its crate.
fn path_of(name: &str) -> String {
    let name = name.trim_start_matches('<');
    let around_hash = name.split_once('[').and_then(|(start, rest)| Some([start, rest.split_once(']')?.1]));
    around_hash.map_or_else(|| name.into(), |parts| parts.concat())
}

/// They take the first indices.
fn imported_functions(payloads: &[Payload]) -> Result<u32> {
    let mut count = 0;
    for payload in payloads {
        let Payload::ImportSection(imports) = payload else { continue };
        for import in imports.clone().into_imports() {
            count += u32::from(matches!(import?.ty, TypeRef::Func(_)));
        }
    }
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(body: &str) -> Vec<u8> {
        let text = format!(
            r#"(module (import "page" "f" (func $imported)) (import "page" "g" (global i32))
                 (func $kept call $chosen) (func $chosen (@name "<core[5e]::Chosen>::f") {body}) (func $last call $imported))"#
        );
        wat::parse_str(text).unwrap()
    }

    #[test]
    fn only_the_chosen_body_becomes_a_trap() {
        let cut = |body: &str| cut(&module(body), |path| path.starts_with("core::Chosen")).unwrap();
        assert_eq!(cut(&"call $last ".repeat(SHORTEST_CUT)), module("unreachable"));
        assert_eq!(cut("call $last"), module("call $last"));
    }

    #[test]
    fn cutting_nothing_is_an_error() {
        assert!(cut(&module("nop"), |name| name == "renamed").is_err());
    }
}
