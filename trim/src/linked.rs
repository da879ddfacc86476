//! A module as the linker leaves it with `--emit-relocs`: its functions and constants, and what each refers to.

use crate::sections::{Segment, bodies, function_names, payloads, segments};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use wasmparser::{ExternalKind, KnownCustom, Linking, Payload, RelocationType, SymbolInfo};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Function(u32),
    /// By its first address and its size. Several symbols may name one, and strings may overlap.
    Constant(u32, u32),
}

#[derive(Default)]
pub struct Linked<'a> {
    pub exports: Vec<Item>,
    pub names: BTreeMap<u32, String>,
    /// The bytes of each item that the module defines.
    pub contents: BTreeMap<Item, &'a [u8]>,
    pub references: BTreeMap<Item, Vec<Item>>,
}

impl Linked<'_> {
    pub fn read(module: &[u8]) -> Result<Linked<'_>> {
        let payloads = payloads(module)?;
        let segments = segments(&payloads)?;
        let symbols = symbols(&payloads, &segments)?;
        let mut linked = Linked { names: function_names(&payloads)?, ..Linked::default() };

        // Where in the file each item lies, by its start.
        let mut places = BTreeMap::new();
        let mut place = |item, start: usize, size: usize| {
            linked.contents.insert(item, &module[start..start + size]);
            if size > 0 {
                places.insert(start, item);
            }
        };
        for (index, body) in bodies(&payloads)? {
            place(Item::Function(index), body.start, body.len());
        }
        for &item in symbols.iter().flatten() {
            let Item::Constant(address, size) = item else { continue };
            if let Some(bytes) = segments.iter().find_map(|segment| segment.in_file(address, size)) {
                place(item, bytes.start, bytes.len());
            }
        }

        let sections: Vec<_> = payloads.iter().filter_map(Payload::as_section).collect();
        for payload in &payloads {
            if let Payload::ExportSection(exports) = payload {
                for export in exports.clone() {
                    let export = export?;
                    linked.exports.extend((export.kind == ExternalKind::Func).then_some(Item::Function(export.index)));
                }
            }
            let Payload::CustomSection(section) = payload else { continue };
            let (KnownCustom::Reloc(relocations), "reloc.CODE" | "reloc.DATA") = (section.as_known(), section.name())
            else {
                continue;
            };
            let section_start = sections[relocations.section_index() as usize].1.start as usize;
            for relocation in relocations.entries() {
                let relocation = relocation?;
                if relocation.ty == RelocationType::TypeIndexLeb {
                    continue;
                }
                let at = section_start + relocation.offset as usize;
                let is_around = |(start, item): &(&usize, &Item)| at < *start + linked.contents[item].len();
                let (_, &user) =
                    places.range(..=at).next_back().filter(is_around).context("a relocation lies in no symbol")?;
                linked.references.entry(user).or_default().extend(symbols[relocation.index as usize]);
            }
        }
        Ok(linked)
    }
}

/// In the order of the symbol table. Globals and the like are `None`.
fn symbols(payloads: &[Payload], segments: &[Segment]) -> Result<Vec<Option<Item>>> {
    let mut symbols = Vec::new();
    for payload in payloads {
        let Payload::CustomSection(section) = payload else { continue };
        let KnownCustom::Linking(linking) = section.as_known() else { continue };
        for subsection in linking.subsections() {
            let Linking::SymbolTable(table) = subsection? else { continue };
            for symbol in table {
                symbols.push(match symbol? {
                    SymbolInfo::Func { index, .. } => Some(Item::Function(index)),
                    // Memory that starts as zeros has no segment.
                    SymbolInfo::Data { symbol: Some(data), .. } => segments
                        .get(data.index as usize)
                        .map(|segment| Item::Constant(segment.address + data.offset, data.size)),
                    _ => None,
                });
            }
        }
    }
    ensure!(!symbols.is_empty(), "the module was linked without --emit-relocs");
    Ok(symbols)
}
