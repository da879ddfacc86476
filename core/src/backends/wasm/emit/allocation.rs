//! The start and the end of a buffer's life.

use super::super::code::{Instr, Kind, Operand};
use super::super::linear::Linear;
use super::super::runtime::{ALLOCATE, DATA_START, FREE, Field, UNDEFINED};
use super::Emitter;
use super::traps::{index_holes, shape_holes};
use super::values::{MemRef, Repr};
use crate::dialects::memref;
use crate::interpret::{FREES_SUBVIEW, Storage};
use crate::ir::{List, Mixed, Op, Scalar, Type, element_count};
use crate::limits;

impl Emitter<'_> {
    pub(super) fn alloc(&mut self, op: Op, storage: Storage) -> Repr {
        let ir = self.ir;
        let ty = self.ir.result_type(op);
        let sizes = self.mixed(&Mixed::join(self.shape(ty), ir.segment(op, 0)));
        let layout = memref::allocated_layout(ir, op).unwrap_or_else(|why| {
            self.trap_if(Operand::TRUE, &why, &[]);
            None
        });
        let layout = layout.map(|numbers| self.mixed(&numbers));
        Repr::MemRef(self.allocate(ir.element(ty), sizes, layout, storage).into())
    }

    /// `layout` is the offset and then the strides, unless the buffer is contiguous.
    pub(super) fn allocate(
        &mut self,
        element: Type,
        sizes: List<Linear>,
        layout: Option<List<Linear>>,
        storage: Storage,
    ) -> MemRef {
        self.check_sizes(&sizes);
        let mut memref = self.contiguous(element, sizes);
        let mut count = self.float_product(&memref.sizes);
        if let Some(layout) = layout {
            memref.offset = layout[0].clone();
            memref.strides = layout[1..].into();
            count = self.span_of(&memref, count);
        }
        let bytes = wasm!(self, (i64_trunc_sat_f64_s (f64_mul count {self.element_bytes(&memref) as f64})));
        memref.buffer = self.reserve(bytes, &memref.sizes, storage, UNDEFINED);
        memref.serial = self.load_field(memref.buffer, Field::Serial).into();
        self.word(memref.serial, "serial");
        self.begin_life(&mut memref, storage);
        memref
    }

    pub(super) fn check_sizes(&mut self, sizes: &[Linear]) {
        let signs: List<_> = sizes.iter().map(|size| self.less(size, &0.into())).collect();
        let is_negative = self.any(signs);
        let holes = index_holes(sizes.len());
        self.trap_if(is_negative, &format!("a buffer cannot have the negative size in {holes}"), &[sizes]);
    }

    /// Counting in floats cannot wrap, and is exact for all that fits in memory.
    pub(super) fn float_product(&mut self, sizes: &[Linear]) -> Operand {
        sizes.iter().fold(1.0.into(), |count: Operand, size| wasm!(self, (f64_mul count {self.float(size)})))
    }

    pub(super) fn begin_life(&mut self, memref: &mut MemRef, storage: Storage) {
        memref.lives_until = match storage {
            Storage::Stack => (!self.program.restores_stack).then_some(u32::MAX),
            _ => Some(self.epoch),
        };
        if let Some(stack) = self.stack.filter(|_| storage == Storage::Stack) {
            self.store_field(memref.buffer, Field::Next, stack);
            self.set(stack, memref.buffer);
        }
    }

    pub(super) fn float(&mut self, number: &Linear) -> Operand {
        wasm!(self, (f64_convert_i64_s {self.value(number)}))
    }

    /// A row-major memref that has no buffer yet.
    fn contiguous(&mut self, element: Type, sizes: List<Linear>) -> MemRef {
        let mut strides = List::from_elem(Linear::from(1), sizes.len());
        for dim in (1..sizes.len()).rev() {
            strides[dim - 1] = self.product(&strides[dim], &sizes[dim]);
        }
        MemRef { buffer: 0.into(), serial: 0.into(), offset: 0.into(), sizes, strides, element, lives_until: None }
    }

    /// The positions of the first and the last element that a memref looks at, as floats.
    pub(super) fn reach(&mut self, memref: &MemRef) -> [Operand; 2] {
        let [mut first, mut last] = [self.float(&memref.offset); 2];
        for (size, stride) in memref.sizes.iter().zip(&memref.strides) {
            let reach = wasm!(self, (f64_mul {self.float(&size.shifted(-1))} {self.float(stride)}));
            first = wasm!(self, (f64_add first (select reach 0.0 (f64_lt reach 0.0))));
            last = wasm!(self, (f64_add last (select 0.0 reach (f64_lt reach 0.0))));
        }
        [first, last]
    }

    /// A buffer with gaps reaches as far as its last element.
    fn span_of(&mut self, memref: &MemRef, count: Operand) -> Operand {
        let [first, last] = self.reach(memref);
        let has_elements = wasm!(self, (f64_lt 0.0 count));
        let is_before_start = wasm!(self, (i32_and has_elements (f64_lt first 0.0)));
        self.trap_if(is_before_start, "this layout puts elements out of bounds, before the start of their buffer", &[]);
        wasm!(self, (select (f64_add last 1.0) 0.0 has_elements))
    }

    pub(super) fn reserve(&mut self, bytes: Operand, sizes: &[Linear], storage: Storage, pattern: i64) -> Operand {
        let buffer = self.call_helper(ALLOCATE, &[bytes, (storage as i32).into(), pattern.into()], &[Kind::I32])[0];
        let shape = shape_holes(sizes.len());
        let limit = limits::WASM_MEMORY_BYTES;
        let has_failed = wasm!(self, (i32_eqz buffer));
        self.trap_if(
            has_failed,
            &format!("{shape} more elements take the program past its memory limit of {limit} bytes"),
            &[sizes],
        );

        buffer.into()
    }

    pub(super) fn dealloc(&mut self, op: Op) {
        let memref = self.memref(self.ir.operand(op, 0));
        if self.program.marks_subviews {
            let is_subview = wasm!(self, (i32_eqz (i32_and {memref.serial} 1)));
            self.trap_if(is_subview, FREES_SUBVIEW, &[]);
        }
        self.check_freeable(&memref, "only a buffer from `memref.alloc` may be freed");
        self.end_life(&memref);
    }

    pub(super) fn end_life(&mut self, memref: &MemRef) {
        self.call_helper(FREE, &[memref.buffer], &[]);
        match memref.lives_until {
            Some(_) => _ = self.freed.insert(memref.buffer),
            None => self.epoch += 1,
        }
    }

    pub(super) fn may_be_gone(&self, memref: &MemRef) -> bool {
        memref.lives_until.is_none_or(|last| last < self.epoch) || self.freed.contains(&memref.buffer)
    }

    /// The complaint is about a buffer that is not on the heap.
    pub(super) fn check_freeable(&mut self, memref: &MemRef, complaint: &str) {
        if self.may_be_gone(memref) {
            let serial = self.load_field(memref.buffer, Field::Serial);
            let is_gone = if self.checks_all() {
                wasm!(self, (i32_ne serial {memref.serial}))
            } else {
                wasm!(self, (i32_eqz serial))
            };
            self.trap_if(is_gone, "this buffer was freed already", &[]);
        }
        if memref.lives_until.is_none_or(|last| last == u32::MAX) {
            let is_foreign =
                wasm!(self, (i32_ne {self.load_field(memref.buffer, Field::Storage)} {Storage::Heap as i32}));
            self.trap_if(is_foreign, complaint, &[]);
        }
    }

    /// Adds to the module's data, and returns the address.
    pub(super) fn add_data(&mut self, bytes: impl Iterator<Item = u8>) -> i32 {
        let start = self.parts.data.len().next_multiple_of(8);
        self.parts.data.resize(start, 0);
        self.parts.data.extend(bytes);
        DATA_START as i32 + start as i32
    }

    pub(super) fn get_global(&mut self, op: Op) -> Option<Repr> {
        let ir = self.ir;
        let ty = self.ir.result_type(op);
        let global = self.program.symbols.target(ir, op)?;
        let initial = ir.attr(global, "initial_value");
        self.trap_if(i32::from(initial.is_none()).into(), "this global is only declared, so it has no buffer", &[]);
        let bytes = self.initial_bytes(&initial.and_then(|attr| ir.as_dense(attr)).unwrap_or_default(), ty);
        let mut memref = self.contiguous(ir.element(ty), self.shape(ty).iter().map(|&size| size.into()).collect());
        let size = self.shape(ty).iter().fold(self.element_bytes(&memref), |bytes, &size| bytes.saturating_mul(size));
        memref.buffer = self.global_buffer(global, size, &memref.sizes, &bytes);
        memref.serial = self.load_field(memref.buffer, Field::Serial).into();
        Some(Repr::MemRef(memref.into()))
    }

    /// One element stands for all.
    fn initial_bytes(&self, elements: &[Scalar], ty: Type) -> Vec<u8> {
        let number = self.number(ty);
        let mut words: Vec<_> = elements.iter().filter_map(|&element| number.constant(element).bits()).collect();
        // Repeated to fill the buffer, a single integer is its own tag. That is wrong for just one.
        if self.is_tagged(number) && (words.len() > 1 || words == [UNDEFINED]) {
            let count = element_count(self.shape(ty)).unwrap_or(0) as usize;
            words = words.iter().cycle().take(count).flat_map(|&word| [word, 0]).collect();
        }
        words.into_iter().flat_map(|word| word.to_le_bytes().into_iter().take(number.kind.bytes())).collect()
    }

    /// A global gets its buffer when it is first asked for. Contents of up to 8 bytes repeat to fill it.
    pub(super) fn global_buffer(&mut self, global: Op, size: i64, shape: &[Linear], contents: &[u8]) -> Operand {
        let is_pattern = 8_usize.is_multiple_of(contents.len().max(1));
        let (cell, data) = self.parts.globals.get(&global).copied().unwrap_or_else(|| {
            (self.add_data([0; 4].into_iter()), self.add_data(contents.iter().copied().filter(|_| !is_pattern)))
        });
        self.parts.globals.insert(global, (cell, data));
        let is_new = wasm!(self, (i32_eqz {self.load(Kind::I32, (cell.into(), 0))}));
        self.open(Instr::If, &[is_new]);
        let storage = if self.ir.attr(global, "constant").is_some() { Storage::Constant } else { Storage::Global };
        let pattern = match contents.len() {
            0 => UNDEFINED,
            length => i64::from_le_bytes(std::array::from_fn(|at| contents[at % length])),
        };
        let buffer = self.reserve(size.into(), shape, storage, pattern);
        if !is_pattern {
            let copy = code![memory_copy];
            self.statement(Instr::Plain(copy), &[buffer, data.into(), (contents.len() as i32).into()]);
        }
        self.store(buffer, (cell.into(), 0));
        self.close();
        self.load(Kind::I32, (cell.into(), 0)).into()
    }
}
