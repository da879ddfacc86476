//! Whether two memrefs may look at the same buffer. A module is the whole program, so its calls tell about arguments.

use crate::dialects::builtin;
use crate::ir::symbols::SymbolTable;
use crate::ir::{DYNAMIC, Definition, Effect, Ir, List, Mixed, Op, Traits, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;

/// It stays right for as long as no call is added and no memref is replaced by another.
pub(crate) struct Aliases {
    pub symbols: SymbolTable,
    calls: FxHashMap<Op, Vec<Op>>,
    origins: RefCell<FxHashMap<Value, Option<Rc<Origins>>>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// An allocation or a global.
    Buffer(Op),
    /// The arguments of a function that nobody calls count as distinct.
    Argument(Value),
}

/// Where a memref's buffer may come from.
#[derive(Default)]
pub(crate) struct Origins {
    pub roots: List<Root>,
    /// Whether two of its subscripts may mean one element, as with a stride of 0.
    pub may_overlap_itself: bool,
}

impl Aliases {
    pub fn new(ir: &Ir) -> Aliases {
        let (symbols, mut calls) = (SymbolTable::new(ir), FxHashMap::<Op, Vec<Op>>::default());
        for call in ir.all_ops().into_iter().filter(|&op| ir.has(op, Traits::CALL)) {
            symbols.target(ir, call).inspect(|&callee| calls.entry(callee).or_default().push(call));
        }
        Aliases { symbols, calls, origins: RefCell::default() }
    }

    /// Two arguments of one function are compared call by call, so `f(a, b)` and `f(b, a)` leave them distinct.
    pub fn may_alias(&self, ir: &Ir, a: Value, b: Value) -> bool {
        let (mut pending, mut seen) = (vec![[a, b]], FxHashSet::default());
        while let Some(pair) = pending.pop() {
            let pair = pair.map(|memref| ir.views(memref).last().map_or(memref, |view| ir.operand(view, 0)));
            let shares_a_root = match pair.map(|memref| self.origins(ir, memref)) {
                [Some(a), Some(b)] => a.roots.iter().any(|root| b.roots.contains(root)),
                _ => true,
            };
            if !shares_a_root || !seen.insert(pair) {
                continue;
            }
            match pair.map(|memref| parameter(ir, memref)) {
                [Some((function, a)), Some((other, b))] if function == other && a != b => {
                    pending.extend(self.calls(function).iter().map(|&call| [a, b].map(|at| ir.operand(call, at))));
                }
                _ => return true,
            }
        }
        false
    }

    /// `None` if the buffer could be any.
    pub fn origins(&self, ir: &Ir, memref: Value) -> Option<Rc<Origins>> {
        self.origins.borrow_mut().entry(memref).or_insert_with(|| self.trace(ir, memref).map(Rc::new)).clone()
    }

    /// Whether two subscripts of the memref may mean one element.
    pub fn may_overlap_itself(&self, ir: &Ir, memref: Value) -> bool {
        match self.origins(ir, memref) {
            _ if matches!(ir.type_kind(ir.ty(memref)), TypeKind::MemRef { layout: None, .. }) => false,
            Some(origins) => origins.may_overlap_itself,
            None => ir.layout(ir.ty(memref)).strides.contains(&DYNAMIC) || has_overlapping_layout(ir, ir.ty(memref)),
        }
    }

    /// The global that this memref names.
    pub fn global(&self, ir: &Ir, memref: Value) -> Option<Op> {
        self.symbols.target(ir, ir.producer(memref)?).filter(|&symbol| ir.regions(symbol).is_empty())
    }

    /// For a function's argument: what each call passes for it.
    pub fn passed_for(&self, ir: &Ir, argument: Value) -> Option<List<Value>> {
        let (function, index) = parameter(ir, argument)?;
        Some(self.calls(function).iter().map(|&call| ir.operand(call, index)).collect())
    }

    /// In order of creation.
    pub fn called_functions(&self) -> Vec<Op> {
        let mut functions: Vec<_> = self.calls.keys().copied().collect();
        functions.sort_unstable();
        functions
    }

    fn calls(&self, function: Op) -> &[Op] {
        self.calls.get(&function).map_or(&[], Vec::as_slice)
    }

    fn trace(&self, ir: &Ir, memref: Value) -> Option<Origins> {
        let (mut origins, mut seen, mut pending) = (Origins::default(), FxHashSet::default(), vec![memref]);
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            // A view overlaps itself only if its source does, or by a stride of 0; its own type would often not tell.
            let overlaps = || has_overlapping_layout(ir, ir.ty(value));
            if let Some(passed) = self.passed_for(ir, value) {
                origins.may_overlap_itself |= passed.is_empty() && overlaps();
                origins.roots.extend(passed.is_empty().then_some(Root::Argument(value)));
                pending.extend(passed);
                continue;
            }
            let op = ir.producer(value)?;
            let buffers: List<_> = ir.operands(op).iter().copied().filter(|&it| ir.is_memref(ir.ty(it))).collect();
            match ir.effects(op)[..] {
                _ if !ir.regions(op).is_empty() => return None,
                [Effect::Allocate] => {
                    origins.may_overlap_itself |= overlaps() || !ir.segment(op, 1).is_empty();
                    origins.roots.push(Root::Buffer(op));
                }
                // An op with no effect can only hand on a buffer that it was given, or one that it names.
                [] if !buffers.is_empty() => {
                    let may_be_zero = |stride: &Mixed| matches!(stride.folded(ir).number(), 0 | DYNAMIC);
                    origins.may_overlap_itself |=
                        ir.slice(op).is_some_and(|slice| slice.window.strides.iter().any(may_be_zero));
                    origins.may_overlap_itself |= ir.is(op, &builtin::UNREALIZED_CAST) && overlaps();
                    pending.extend(buffers);
                }
                [] => origins.roots.push(Root::Buffer(self.symbols.target(ir, op)?)),
                _ => return None,
            }
        }
        // Only a function that nobody but itself calls leaves none.
        origins.roots.extend(origins.roots.is_empty().then_some(Root::Argument(memref)));
        Some(origins)
    }
}

/// The function whose argument this is, and its place among them.
fn parameter(ir: &Ir, value: Value) -> Option<(Op, usize)> {
    let Definition::Argument(block) = ir.definition(value) else { return None };
    let function = ir.block_owner(block).filter(|&op| ir.has(op, Traits::FUNCTION) && ir.body(op) == Some(block))?;
    Some((function, ir.arguments(block).iter().position(|&argument| argument == value)?))
}

/// As far as its type tells: each stride must step over all that the smaller ones reach.
fn has_overlapping_layout(ir: &Ir, memref: Type) -> bool {
    let dims = ir.layout(memref).strides.into_iter().zip(ir.shape(memref).unwrap_or_default().iter().copied());
    let mut dims: List<_> = dims.filter(|&(stride, size)| stride != DYNAMIC && !(0..=1).contains(&size)).collect();
    dims.sort_by_key(|(stride, _)| stride.unsigned_abs());
    let mut reach = 0_u64;
    dims.into_iter().any(|(stride, size)| {
        let overlaps = stride.unsigned_abs() <= reach;
        let steps = if size == DYNAMIC { u64::MAX } else { size.unsigned_abs() - 1 };
        reach = reach.saturating_add(stride.unsigned_abs().saturating_mul(steps));
        overlaps
    })
}
