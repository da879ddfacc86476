//! Where the parts of a module lie in its file.

use anyhow::{Result, bail};
use std::collections::BTreeMap;
use std::ops::Range;
use wasmparser::{DataKind, KnownCustom, Name, Operator, Parser, Payload, TypeRef};

pub fn payloads(module: &[u8]) -> Result<Vec<Payload<'_>>> {
    Ok(Parser::new(0).parse_all(module).collect::<Result<_, _>>()?)
}

/// Each function's index, and the place of its body.
pub fn bodies(payloads: &[Payload]) -> Result<Vec<(u32, Range<usize>)>> {
    let (mut index, mut bodies) = (0, Vec::new());
    for payload in payloads {
        if let Payload::ImportSection(imports) = payload {
            for import in imports.clone().into_imports() {
                index += u32::from(matches!(import?.ty, TypeRef::Func(_)));
            }
        } else if let Payload::CodeSectionEntry(body) = payload {
            bodies.push((index, body.range().start as usize..body.range().end as usize));
            index += 1;
        }
    }
    Ok(bodies)
}

/// Demangled, as wasm-bindgen leaves them.
pub fn function_names(payloads: &[Payload]) -> Result<BTreeMap<u32, String>> {
    let mut found = BTreeMap::new();
    for payload in payloads {
        let Payload::CustomSection(section) = payload else { continue };
        let KnownCustom::Name(names) = section.as_known() else { continue };
        for names in names {
            let Name::Function(functions) = names? else { continue };
            for function in functions {
                let function = function?;
                found.insert(function.index, rustc_demangle::demangle(function.name).to_string());
            }
        }
    }
    Ok(found)
}

/// Bytes that memory starts with.
pub struct Segment {
    pub address: u32,
    place: Range<usize>,
}

impl Segment {
    /// The place of the bytes at an address, if this segment has them all.
    pub fn in_file(&self, address: u32, size: u32) -> Option<Range<usize>> {
        let start = self.place.start + address.checked_sub(self.address)? as usize;
        Some(start..start + size as usize).filter(|place| place.end <= self.place.end)
    }
}

pub fn segments(payloads: &[Payload]) -> Result<Vec<Segment>> {
    let mut segments = Vec::new();
    for payload in payloads {
        let Payload::DataSection(section) = payload else { continue };
        for data in section.clone() {
            let data = data?;
            let DataKind::Active { offset_expr, .. } = data.kind else { bail!("a segment is passive") };
            let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
                bail!("a segment has no fixed address")
            };
            let end = data.range.end as usize;
            segments.push(Segment { address: value as u32, place: end - data.data.len()..end });
        }
    }
    Ok(segments)
}
