//! Writes `dense<…>`.

use super::AttrPrinter;
use crate::ir::{Attr, AttrKind, Type, TypeKind, element_count};

/// MLIR prints more elements than this as one hex string.
const MOST_LISTED_ELEMENTS: usize = 100;
const MOST_UNFOLDED_ELEMENTS: usize = 6;

impl AttrPrinter<'_> {
    pub fn dense(&mut self, attr: Attr) {
        let AttrKind::Dense(bits, ty) = self.cx.attr_kind(attr) else { return self.attr(attr) };
        let shape = self.cx.shape(*ty).unwrap_or_default();
        let element = self.cx.element(*ty);
        self.put("dense<");
        match bits[..] {
            [] => {}
            [only] => self.number(only, element),
            _ if bits.len() > MOST_LISTED_ELEMENTS && !self.style.compact => self.hex_elements(bits, element),
            _ => self.nested_elements(bits, shape, element),
        }
        self.put('>');
    }

    fn nested_elements(&mut self, bits: &[u64], shape: &[i64], element: Type) {
        let row_sizes: Vec<_> =
            (0..shape.len()).map(|dim| element_count(&shape[dim..]).unwrap_or(1) as usize).collect();
        let rows_starting_at = |index: usize| row_sizes.iter().filter(|&&size| index.is_multiple_of(size)).count();
        let first_folded = MOST_UNFOLDED_ELEMENTS - 2;
        let mut fold_start = 0;
        for (index, &value) in bits.iter().enumerate() {
            self.put(if index == 0 { "" } else { ", " });
            if index == first_folded {
                fold_start = self.out.len();
            }
            self.put("[".repeat(rows_starting_at(index))).number(value, element);
            self.put("]".repeat(rows_starting_at(index + 1)));
        }
        if bits.len() > MOST_UNFOLDED_ELEMENTS {
            let still_open = shape.len() - rows_starting_at(first_folded);
            self.fold(fold_start..self.out.len() - still_open);
        }
    }

    fn hex_elements(&mut self, bits: &[u64], element: Type) {
        let pack_flags = |flags: &[u64]| flags.iter().rev().fold(0, |byte, &flag| byte << 1 | (flag & 1) as u8);
        let bytes: Vec<u8> = match self.cx.type_kind(element) {
            TypeKind::Integer(1) => bits.chunks(8).map(pack_flags).collect(),
            kind => {
                let encode = |&value: &u64| self.cx.scalar_from_bits(value, element).encode(kind).to_le_bytes();
                bits.iter().flat_map(|value| encode(value).into_iter().take(kind.bits().div_ceil(8) as usize)).collect()
            }
        };
        self.put("\"0x");
        bytes.iter().for_each(|byte| _ = self.put(format_args!("{byte:02X}")));
        self.put('"');
    }
}
