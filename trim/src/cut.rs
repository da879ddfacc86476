//! Taking what is unused out of a module.

use crate::sections::{bodies, function_names, payloads, segments};
use crate::unused::Unused;
use anyhow::{Context, Result, bail, ensure};
use std::collections::BTreeSet;
use wasm_encoder::{CodeSection, Function, Module, RawSection};
use wasmparser::Payload;

/// The module with traps for its unused functions and zeros for its unused constants. wasm-opt then drops both.
pub fn cut(module: &[u8], unused: &Unused) -> Result<Vec<u8>> {
    let payloads = payloads(module)?;
    let names = function_names(&payloads)?;
    ensure!(!unused.chosen.is_empty(), "no function has a name to be cut; the module may have been stripped");
    let present: BTreeSet<_> = names.values().collect();
    if let Some(name) = unused.chosen.iter().find(|name| !present.contains(name)) {
        bail!("`{name}` is not in the module, or would run without its constants under another name");
    }

    let mut trap = Function::new([]);
    trap.instructions().unreachable().end();
    let mut code = CodeSection::new();
    for (index, body) in bodies(&payloads)? {
        if names.get(&index).is_some_and(|name| unused.functions.contains(name)) {
            code.function(&trap)
        } else {
            code.raw(&module[body])
        };
    }

    let (mut blanked, segments) = (module.to_vec(), segments(&payloads)?);
    for &address in &unused.addresses {
        let place = segments.iter().find_map(|segment| segment.in_file(address, 1));
        blanked[place.context("a constant has moved")?].fill(0);
    }

    let mut result = Module::new();
    for payload in &payloads {
        match (payload, payload.as_section()) {
            (Payload::CodeSectionStart { .. }, _) => result.section(&code),
            (Payload::CustomSection(section), _) if is_for_linker(section.name()) => continue,
            (_, Some((id, place))) => {
                result.section(&RawSection { id, data: &blanked[place.start as usize..place.end as usize] })
            }
            _ => continue,
        };
    }
    Ok(result.finish())
}

fn is_for_linker(section: &str) -> bool {
    section == "linking" || section.starts_with("reloc.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn module(body: &str, data: &str) -> Vec<u8> {
        let text = format!(
            r#"(module (import "page" "f" (func $imported)) (import "page" "g" (global i32)) (memory 1)
                 (func $kept call $chosen) (func $chosen {body}) (func $last call $imported)
                 (data (i32.const 100) "{data}"))"#
        );
        wat::parse_str(text).unwrap()
    }

    fn without(name: &str) -> Unused {
        Unused { chosen: [name.into()].into(), functions: [name.into()].into(), addresses: [101].into() }
    }

    #[test]
    fn only_what_is_unused_goes() {
        assert_eq!(cut(&module("call $last", "abc"), &without("chosen")).unwrap(), module("unreachable", r"a\00c"));
    }

    #[test]
    fn cutting_nothing_or_what_is_not_there_is_an_error() {
        assert!(cut(&module("nop", "abc"), &Unused::default()).is_err());
        assert!(cut(&module("nop", "abc"), &without("renamed")).is_err());
    }
}
