//! Whether two memrefs may look at the same buffer. A module is the whole program, so its calls tell about arguments.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialects::{builtin, memref};
use crate::ir::components::strongly_connected;
use crate::ir::symbols::{SymbolTable, escaping_symbols};
use crate::ir::{DYNAMIC, Definition, Ir, List, Mixed, Name, Op, Traits, Type, Value};
use crate::sort::SharedSort;

/// Each answer is worked out once. It stays right for as long as no call is added and no memref is replaced by another.
pub(crate) struct Aliases {
    pub symbols: SymbolTable,
    calls: FxHashMap<Op, Vec<Op>>,
    /// An opaque op may call the functions of these names with any buffers.
    escaping: FxHashSet<Name>,
    bases: RefCell<FxHashMap<Value, Value>>,
    origins: RefCell<FxHashMap<Value, Option<Rc<Origins>>>>,
    verdicts: RefCell<FxHashMap<[Value; 2], bool>>,
}

/// A memref that may be more buffers than this counts as any. Otherwise a chain of choices would cost its square.
const MOST_ROOTS: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// An allocation, a call that returns one, or a global.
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

impl Origins {
    fn add(&mut self, other: &Origins) {
        let known = self.roots.len();
        for root in &other.roots {
            if !self.roots[..known].contains(root) {
                self.roots.push(*root);
            }
        }
        self.may_overlap_itself |= other.may_overlap_itself;
    }
}

impl Aliases {
    pub fn new(ir: &Ir) -> Aliases {
        let symbols = SymbolTable::new(ir);
        let mut calls = FxHashMap::<Op, Vec<Op>>::default();
        for call in ir.all_ops().into_iter().filter(|&op| ir.has(op, Traits::CALL)) {
            if let Some(callee) = symbols.target(ir, call) {
                calls.entry(callee).or_default().push(call);
            }
        }
        Aliases {
            symbols,
            calls,
            escaping: escaping_symbols(ir),
            bases: RefCell::default(),
            origins: RefCell::default(),
            verdicts: RefCell::default(),
        }
    }

    /// Two arguments of one function are compared call by call, so `f(a, b)` and `f(b, a)` leave them distinct.
    pub fn may_alias(&self, ir: &Ir, a: Value, b: Value) -> bool {
        let bases = |pair: [Value; 2]| pair.map(|memref| self.base(ir, memref));
        let pair = bases([a, b]);
        let mut verdicts = self.verdicts.borrow_mut();
        // Either the answer for a pair, or the pairs that calls pass for it.
        let examine = |pair: [Value; 2]| -> Result<bool, Vec<[Value; 2]>> {
            if let [Some(a), Some(b)] = pair.map(|memref| self.origins(ir, memref))
                && !a.roots.iter().any(|root| b.roots.contains(root))
            {
                return Ok(false);
            }
            match pair.map(|memref| self.parameter(ir, memref)) {
                [Some((function, a)), Some((other, b))] if function == other && a != b => {
                    Err(self.calls(function).iter().map(|&call| bases([a, b].map(|at| ir.operand(call, at)))).collect())
                }
                _ => Ok(true),
            }
        };
        if let Some(&known) = verdicts.get(&pair) {
            return known;
        }
        let passed =
            |pair| if verdicts.contains_key(&pair) { Vec::new() } else { examine(pair).err().unwrap_or_default() };
        for group in strongly_connected(&[pair], passed) {
            if !verdicts.contains_key(&group[0]) {
                let any_aliases = |passed: Vec<_>| passed.iter().any(|pair| verdicts.get(pair) == Some(&true));
                let verdict = group.iter().any(|&pair| examine(pair).unwrap_or_else(any_aliases));
                verdicts.extend(group.into_iter().map(|pair| (pair, verdict)));
            }
        }
        verdicts[&pair]
    }

    /// The memref behind all views of this one.
    fn base(&self, ir: &Ir, memref: Value) -> Value {
        let mut bases = self.bases.borrow_mut();
        let new: Vec<_> = ir.views(memref).take_while(|&view| !bases.contains_key(&ir.result(view))).collect();
        let reached = new.last().map_or(memref, |&view| ir.operand(view, 0));
        let base = bases.get(&reached).copied().unwrap_or(reached);
        bases.extend(new.into_iter().map(|view| (ir.result(view), base)));
        base
    }

    /// `None` if the buffer could be any.
    pub fn origins(&self, ir: &Ir, memref: Value) -> Option<Rc<Origins>> {
        let mut known = self.origins.borrow_mut();
        if let Some(origins) = known.get(&memref) {
            return origins.clone();
        }
        let sources = |value| match self.own_origins(ir, value).filter(|_| !known.contains_key(&value)) {
            Some((_, sources)) => sources.into_vec(),
            None => Vec::new(),
        };
        // Recursive calls may pass a buffer round in a ring.
        for group in strongly_connected(&[memref], sources) {
            if !known.contains_key(&group[0]) {
                let origins = self.join_origins(ir, &group, &known).map(Rc::new);
                known.extend(group.into_iter().map(|value| (value, origins.clone())));
            }
        }
        known[&memref].clone()
    }

    /// Whether two subscripts of the memref may mean one element.
    pub fn may_overlap_itself(&self, ir: &Ir, memref: Value) -> bool {
        match self.origins(ir, memref) {
            _ if ir.has_identity_layout(ir.ty(memref)) => false,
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
        let (function, index) = self.parameter(ir, argument)?;
        Some(self.calls(function).iter().map(|&call| ir.operand(call, index)).collect())
    }

    /// In order of creation.
    pub fn called_functions(&self) -> Vec<Op> {
        let mut functions: Vec<_> = self.calls.keys().copied().collect();
        functions.shared_sort();
        functions
    }

    /// The function whose argument this is, and its place among them, if all calls of it are known.
    fn parameter(&self, ir: &Ir, value: Value) -> Option<(Op, usize)> {
        let Definition::Argument(block) = ir.definition(value) else { return None };
        let function =
            ir.block_owner(block).filter(|&op| ir.has(op, Traits::FUNCTION) && ir.body(op) == Some(block))?;
        ir.symbol_name(function).filter(|name| !self.escaping.contains(name))?;
        Some((function, ir.arguments(block).iter().position(|&argument| argument == value)?))
    }

    fn calls(&self, function: Op) -> &[Op] {
        self.calls.get(&function).map_or(&[], Vec::as_slice)
    }

    /// Of values that come from one another, and from those that are known.
    fn join_origins(&self, ir: &Ir, group: &[Value], known: &FxHashMap<Value, Option<Rc<Origins>>>) -> Option<Origins> {
        let mut joined = Origins::default();
        for &value in group {
            let (own, sources) = self.own_origins(ir, value)?;
            joined.add(&own);
            for origins in sources.iter().filter_map(|source| known.get(source)) {
                joined.add(origins.as_ref().filter(|_| joined.roots.len() <= MOST_ROOTS)?);
            }
        }
        // Only a function that nobody but itself calls leaves none.
        if joined.roots.is_empty() {
            joined.roots.push(Root::Argument(group[0]));
        }
        Some(joined)
    }

    /// Whether the function allocates this result anew in each call.
    fn returns_fresh_buffer(&self, ir: &Ir, call: Op, result: Value) -> bool {
        let Some(callee) =
            self.symbols.target(ir, call).filter(|&callee| !ir.is_opaque(callee) && ir.body(callee).is_some())
        else {
            return false;
        };
        let place = (result.as_u32() - ir.result(call).as_u32()) as usize;
        let is_fresh = |memref: Value| {
            let is_plain_cast = |view: Op| ir.is(view, &memref::CAST);
            let maker = ir.producer(self.base(ir, memref)).filter(|_| ir.views(memref).all(is_plain_cast));
            maker.is_some_and(|op| ir.is(op, &memref::ALLOC) && ir.has_identity_layout(ir.result_type(op)))
        };
        let mut exits =
            ir.blocks_in(callee).filter_map(|block| ir.last_op(block)).filter(|&end| ir.successors(end).is_empty());
        exits.all(|end| ir.has(end, Traits::RETURN) && is_fresh(ir.operand(end, place)))
    }

    /// What the value's definition tells by itself, and the memrefs that it hands on.
    fn own_origins(&self, ir: &Ir, value: Value) -> Option<(Origins, List<Value>)> {
        // A view overlaps itself only if its source does, or by a stride of 0; its own type would often not tell.
        let overlaps = || has_overlapping_layout(ir, ir.ty(value));
        let root =
            |root, may_overlap_itself| (Origins { roots: List::from_slice(&[root]), may_overlap_itself }, List::new());
        if let Some(passed) = self.passed_for(ir, value) {
            return Some(if passed.is_empty() {
                root(Root::Argument(value), overlaps())
            } else {
                (Origins::default(), passed)
            });
        }
        let op = ir.producer(value)?;
        if ir.is_allocation(op) {
            return Some(root(Root::Buffer(op), overlaps() || !ir.segment(op, 1).is_empty()));
        }
        if ir.has(op, Traits::CALL) {
            return self.returns_fresh_buffer(ir, op, value).then(|| root(Root::Buffer(op), false));
        }
        if !ir.is_pure(op) {
            return None;
        }
        // An op with no effect can only hand on a buffer that it was given, or one that it names.
        let given: List<_> = ir.operands(op).iter().copied().filter(|&it| ir.is_any_memref(ir.ty(it))).collect();
        if given.is_empty() {
            return Some(root(Root::Buffer(self.symbols.target(ir, op)?), false));
        }
        let may_be_zero = |stride: &Mixed| matches!(stride.folded(ir).number(), 0 | DYNAMIC);
        let may_overlap_itself = ir.slice(op).is_some_and(|slice| slice.window.strides.iter().any(may_be_zero))
            || ir.is(op, &builtin::UNREALIZED_CAST) && overlaps()
            || ir.is(op, &memref::REINTERPRET_CAST)
                && (overlaps() || ir.layout(ir.ty(value)).strides.contains(&DYNAMIC));
        Some((Origins { roots: List::new(), may_overlap_itself }, given))
    }
}

/// As far as its type tells: each stride must step over all that the smaller ones reach.
fn has_overlapping_layout(ir: &Ir, memref: Type) -> bool {
    let dims = ir.layout(memref).strides.into_iter().zip(ir.shape(memref).unwrap_or_default().iter().copied());
    let mut dims: List<_> = dims.filter(|&(stride, size)| stride != DYNAMIC && !(0..=1).contains(&size)).collect();
    dims.shared_sort_by_key(|(stride, _)| stride.unsigned_abs());
    let mut reach = 0_u64;
    dims.into_iter().any(|(stride, size)| {
        let overlaps = stride.unsigned_abs() <= reach;
        let steps = if size == DYNAMIC { u64::MAX } else { size.unsigned_abs() - 1 };
        reach = reach.saturating_add(stride.unsigned_abs().saturating_mul(steps));
        overlaps
    })
}
