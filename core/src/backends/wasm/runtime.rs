//! What a module carries besides the program: its allocator, and the function that it exports.
//!
//! Memory holds a few cells of state, then constant data, then buffers. Each buffer follows a header, and has room for
//! a power of two of bytes. A freed one waits in the list for its size, so a header is a header for good, and can always
//! say whether its buffer is the one that a memref was made for.

use super::builder::Builder;
use super::code::{Function, Instr, Kind, Local, LocalName, Operand};
use crate::limits;

pub(super) const ENTRY: &str = "runtime.start";
pub(super) const ALLOCATE: &str = "runtime.allocate";
pub(super) const FREE: &str = "runtime.free";
pub(super) const FREE_STACK: &str = "runtime.free_stack";

/// The bits of a number that was never written. As a float of either width, and in half as an `i1`, no op yields them.
pub(super) const UNDEFINED: i64 = 0x7FF5_A5A5_7FF5_A5A5;

/// A cache line, so that buffers start on one.
pub(super) const HEADER: u32 = 64;
/// The gap before a large buffer. Without it, the same element of two buffers would lie almost a multiple of 4 KiB apart,
/// and processors make a load wait for a store that does.
const STAGGER: u32 = 12 * HEADER;
/// The buffer of an undefined memref. Its header says that it was freed.
pub(super) const NOWHERE: i32 = HEADER as i32;
const HEAP_END: i32 = 64;
const ALLOCATIONS: i32 = 68;
pub(super) const CALL_DEPTH: i32 = 72;
/// For each power of two, the last buffer of that size to be freed.
const FREE_LISTS: u32 = 128;
pub(super) const DATA_START: u32 = 256;
pub(super) const PAGE: u32 = 1 << 16;

/// A word of a buffer's header.
#[derive(Clone, Copy)]
pub(super) enum Field {
    /// Which allocation made the buffer, or 0 once it is freed.
    Serial,
    Storage,
    Bytes,
    SizeClass,
    /// In a list of free buffers, or of a function's `alloca`s.
    Next,
}

impl Builder {
    pub fn field(&mut self, buffer: impl Into<Operand>, field: Field) -> (Operand, u32) {
        // It is not hoisted, as it would then take up a local for all of the buffer's life.
        let header = self.read(Instr::Plain(code![i32_sub]), Kind::I32, &[buffer.into(), (HEADER as i32).into()]);
        (header.into(), field as u32 * 4)
    }

    pub fn load_field(&mut self, buffer: impl Into<Operand>, field: Field) -> Local {
        let place = self.field(buffer, field);
        self.load(Kind::I32, place)
    }

    pub fn store_field(&mut self, buffer: impl Into<Operand>, field: Field, value: impl Into<Operand>) {
        let place = self.field(buffer, field);
        self.store(value, place);
    }

    /// Adds to a cell of state, and returns the sum.
    pub fn count(&mut self, cell: i32, amount: i32) -> Operand {
        let sum = wasm!(self, (i32_add {self.load(Kind::I32, (cell.into(), 0))} amount));
        self.store(sum, (cell.into(), 0));
        sum
    }

    pub fn word<T: Into<Operand> + Copy>(&mut self, operand: T, word: &str) -> T {
        self.name(operand, LocalName::Word(word.into()));
        operand
    }

    pub fn return_if(&mut self, condition: Operand, results: &[Operand]) {
        self.open(Instr::If, &[condition]);
        self.leave_function(results);
        self.close();
    }
}

/// A builder, and its parameters under these names.
pub(super) fn start<const N: usize>(parameters: [(&str, Kind); N]) -> (Builder, [Local; N]) {
    let (mut builder, locals) = Builder::new(&parameters.map(|(_, kind)| kind));
    let locals = std::array::from_fn(|at| builder.word(locals[at], parameters[at].0));
    (builder, locals)
}

/// Runs `main` on an empty heap, so that it can be called again and again. `cells` hold the buffers of globals.
pub(super) fn entry(main: &Function, printer: Option<&Function>, data_bytes: usize, cells: &[i32]) -> Function {
    let (mut b, []) = start([]);
    let fill = code![memory_fill];
    b.statement(Instr::Plain(fill), &[0.into(), 0.into(), (DATA_START as i32).into()]);
    b.store((DATA_START + data_bytes as u32).next_multiple_of(HEADER) as i32, (HEAP_END.into(), 0));
    cells.iter().for_each(|&cell| b.store(0, (cell.into(), 0)));
    let results = b.perform(Instr::Call(main.name.clone()), &[], &main.results);
    if let Some(printer) = printer {
        b.statement(Instr::Call(printer.name.clone()), &results.into_iter().map(Operand::from).collect::<Vec<_>>());
    }
    b.finish(ENTRY.into(), Vec::new(), None)
}

/// Returns a buffer of so many bytes, filled with the pattern; or 0 if there is no room.
pub(super) fn allocate() -> Function {
    let (mut b, [bytes, storage, pattern]) =
        start([("bytes", Kind::I64), ("storage", Kind::I32), ("pattern", Kind::I64)]);
    let limit = limits::WASM_MEMORY_BYTES as i32;
    let is_huge = wasm!(b, (i64_gt_u bytes {i64::from(limit)}));
    b.return_if(is_huge, &[0.into()]);
    let bytes = wasm!(b, (i32_wrap_i64 bytes));
    let last = wasm!(b, (i32_or (i32_sub bytes (i32_ne bytes 0)) {HEADER as i32 - 1}));
    let class = wasm!(b, (i32_sub 32 (i32_clz last)));
    let list = (wasm!(b, (i32_shl {b.word(class, "size_class")} 2)), FREE_LISTS);
    let buffer = b.local(Kind::I32);
    let reused = b.load(Kind::I32, list);
    b.word(buffer, "buffer");
    b.word(reused, "reused");

    b.open(Instr::If, &[reused.into()]);
    let next = b.load_field(reused, Field::Next);
    b.store(next, list);
    b.set(buffer, reused);
    b.statement(Instr::Else, &[]);
    let gap = wasm!(b, (select {(HEADER + STAGGER) as i32} {HEADER as i32} (i32_ge_u bytes {PAGE as i32})));
    let fresh = wasm!(b, (i32_add {b.load(Kind::I32, (HEAP_END.into(), 0))} gap));
    let end = wasm!(b, (i32_add fresh (i32_shl 1 class)));
    let is_full = wasm!(b, (i32_gt_u {b.word(end, "heap_end")} limit));
    b.return_if(is_full, &[0.into()]);
    let pages = b.read(Instr::Plain(code![memory_size]), Kind::I32, &[]);
    let missing = wasm!(b, (i32_sub (i32_div_u (i32_add end {PAGE as i32 - 1}) {PAGE as i32}) pages));
    let must_grow = wasm!(b, (i32_gt_s {b.word(missing, "missing_pages")} 0));
    b.open(Instr::If, &[must_grow]);
    let grow = code![memory_grow];
    let is_refused = wasm!(b, (i32_lt_s {b.perform(Instr::Plain(grow), &[missing], &[Kind::I32])[0]} 0));
    b.return_if(is_refused, &[0.into()]);
    b.close();
    b.store(end, (HEAP_END.into(), 0));
    b.set(buffer, fresh);
    b.close();

    // Serials are odd, so that none is 0 even after they wrap.
    let serial = wasm!(b, (i32_or {b.count(ALLOCATIONS, 2)} 1));
    for (field, value) in
        [(Field::Serial, serial), (Field::Storage, storage.into()), (Field::Bytes, bytes), (Field::SizeClass, class)]
    {
        b.store_field(buffer, field, value);
    }
    let at = b.local(Kind::I32);
    let again = b.label();
    b.word(at, "at");
    b.set(at, buffer);
    b.open(Instr::Loop(again), &[]);
    b.adopt(at);
    let filling = wasm!(b, (i64x2_splat pattern));
    (0..HEADER).step_by(16).for_each(|offset| b.store(filling, (at.into(), offset)));
    let next = wasm!(b, (i32_add at {HEADER as i32}));
    let has_more = wasm!(b, (i32_lt_u next (i32_add buffer bytes)));
    b.set(at, next);
    b.statement(Instr::BrIf(again), &[has_more]);
    b.close();
    b.leave_function(&[buffer.into()]);
    b.finish(ALLOCATE.into(), vec![Kind::I32], None)
}

pub(super) fn free() -> Function {
    let (mut b, [buffer]) = start([("buffer", Kind::I32)]);
    let list = (wasm!(b, (i32_shl {b.load_field(buffer, Field::SizeClass)} 2)), FREE_LISTS);
    let next = b.load(Kind::I32, list);
    b.store_field(buffer, Field::Next, next);
    b.store_field(buffer, Field::Serial, 0);
    b.store(buffer, list);
    b.finish(FREE.into(), Vec::new(), None)
}

/// Frees a list of buffers, up to one that is kept.
pub(super) fn free_stack() -> Function {
    let (mut b, [buffer, kept]) = start([("buffer", Kind::I32), ("kept", Kind::I32)]);
    let again = b.label();
    b.open(Instr::Loop(again), &[]);
    b.adopt(buffer);
    let is_done = wasm!(b, (i32_or (i32_eqz buffer) (i32_eq buffer kept)));
    b.return_if(is_done, &[]);
    let next = b.load_field(buffer, Field::Next);
    b.statement(Instr::Call(FREE.into()), &[buffer.into()]);
    b.set(buffer, next);
    b.statement(Instr::Br(again), &[]);
    b.close();
    b.finish(FREE_STACK.into(), Vec::new(), None)
}
