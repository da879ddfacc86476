//! `printMemrefF32` and its kin.

use super::Emitter;
use super::unranked::Ranked;
use super::values::{Lanes, MemRef};
use crate::backends::wasm::code::Instr;
use crate::backends::wasm::host::Import;
use crate::backends::wasm::linear::Linear;
use crate::dialects::library::memrefs::{MemRefPrinter, separator};
use crate::ir::Type;

impl Emitter<'_> {
    pub(super) fn print_memref(&mut self, printer: &MemRefPrinter) {
        self.for_each_rank(printer.argument, printer.element, |e, ranked| {
            let MemRef { offset, sizes, strides, .. } = &ranked.memref;
            e.print_text(&format!("{}{}", printer.opening, sizes.len()));
            e.print_list(" offset = ", std::slice::from_ref(offset));
            e.print_list(" sizes = [", sizes);
            e.print_list("] strides = [", strides);
            e.print_text("]");
            if printer.has_data {
                e.print_text(if sizes.is_empty() { " data = \n[" } else { " data = \n" });
                e.print_rows(&ranked, printer.element, &[]);
                e.print_text(if sizes.is_empty() { "]" } else { "" });
            }
            e.print_text("\n");
        });
    }

    fn print_list(&mut self, lead: &str, numbers: &[Linear]) {
        self.print_text(lead);
        for (at, number) in numbers.iter().enumerate() {
            self.print_text(if at == 0 { "" } else { ", " });
            let number = self.value(number);
            self.call_host(Import::PrintSigned, number);
        }
    }

    fn print_rows(&mut self, ranked: &Ranked, element: Type, index: &[Linear]) {
        let sizes = &ranked.memref.sizes;
        let Some(size) = sizes.get(index.len()) else {
            let loaded = self.element_of(ranked, index);
            let Lanes { lanes, is_doubtful } = self.as_lanes(&loaded);
            let number = self.printable(lanes[0], is_doubtful);
            if element != self.ir.integer_type(8) {
                return self.print_number(number, element);
            }
            let shown = wasm!(self, (select {i32::from(b'?')} number (i32_lt_s number 0)));
            return self.call_host(Import::PrintByte, shown);
        };
        self.print_text("[");
        let counted = self.open_loop(&0.into(), size, &1.into(), false);
        let is_later = wasm!(self, (i64_ne {counted.iv} 0_i64));
        self.open(Instr::If, &[is_later]);
        self.print_text(&separator(index.len(), sizes.len()));
        self.close();
        self.print_rows(ranked, element, &[index, &[counted.iv.into()]].concat());
        self.close_loop(counted);
        self.print_text("]");
    }
}
