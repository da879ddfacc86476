//! The pass's options, fitted to one module: which functions change their signatures, and which ops are converted.

use crate::diagnostic::Diagnostic;
use crate::dialects::{arith, bufferization, func, library, memref, toy};
use crate::ir::symbols::{SymbolTable, escaping_symbols, users_by_symbol};
use crate::ir::{Attr, Context, Ir, Op, Traits, Type, TypeKind};
use crate::rewrite::{Options, Rewriter};
use rustc_hash::FxHashMap;

pub(super) const LAYOUTS: [&str; 3] = ["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"];

pub(super) struct Setting<'a> {
    pub options: &'a Options,
    /// The isolated ops to work on. Functions that call one another form a group, which follows those that it calls.
    pub groups: Vec<Vec<Op>>,
    /// For each function that will take and return buffers, its calls.
    pub calls: FxHashMap<Op, Vec<Op>>,
    /// Whether the program can print a buffer's offset and strides.
    pub prints_layouts: bool,
    symbols: SymbolTable,
}

impl<'a> Setting<'a> {
    pub fn new(rw: &Rewriter, options: &'a Options) -> Setting<'a> {
        let scopes = rw.targets_where(|op| rw.has(op, Traits::ISOLATED) && !rw.is_opaque(op));
        let symbols = SymbolTable::new(rw);
        let mut groups = symbols.used_first(rw, &scopes);
        groups.iter_mut().for_each(|group| group.retain(|&op| rw.has(op, Traits::ISOLATED)));
        let mut users = users_by_symbol(rw);
        let escaping = escaping_symbols(rw);
        // No text of an opaque op may turn false.
        let may_change = |(function, calls): &(Op, Vec<Op>)| {
            rw.symbol_name(*function).is_some_and(|name| !escaping.contains(&name))
                && calls.iter().all(|&call| rw.enclosing(call, Traits::OPAQUE).is_none())
        };
        let functions =
            scopes.iter().filter(|&&op| rw.is(op, &func::FUNC) && options.flag("bufferize-function-boundaries"));
        let calls: FxHashMap<_, _> = functions
            .map(|&function| (function, users.remove(&function).unwrap_or_default()))
            .filter(may_change)
            .collect();
        let prints_layouts = calls.keys().any(|&function| is_printer(rw, function));
        Setting { options, groups, calls, prints_layouts, symbols }
    }

    /// The function of a call, if that will take buffers.
    pub fn converted_callee(&self, ir: &Ir, op: Op) -> Option<Op> {
        self.symbols.target(ir, op).filter(|callee| ir.has(op, Traits::CALL) && self.calls.contains_key(callee))
    }

    /// Whether the op will work on buffers. If not, it keeps its tensors, which it can only read.
    pub fn converts(&self, ir: &Ir, op: Op) -> bool {
        let passes_on = |op| ir.interfaces(op).region_branch.is_some();
        let has_form = match ir.parent(op) {
            Some(function) if ir.has(op, Traits::RETURN) => self.calls.contains_key(&function),
            Some(parent) if ir.has(op, Traits::TERMINATOR) => passes_on(parent) || !ir.successors(op).is_empty(),
            _ if ir.is(op, &arith::SELECT) => ir.is_scalar(ir.operand_type(op, 0)),
            _ if ir.is(op, &toy::PRINT) => !ir.is_unranked(ir.operand_type(op, 0)),
            _ => ir.interfaces(op).bufferizable.is_some() || passes_on(op) || self.converted_callee(ir, op).is_some(),
        };
        has_form && !ir.is_opaque(op) && (!ir.registry.has_opaque_ops() || ir.enclosing(op, Traits::OPAQUE).is_none())
    }

    /// Refuses an op that would be left half way.
    pub fn check(&self, ir: &Ir, op: Op) -> Result<(), Diagnostic> {
        let refuse = |why: &str| {
            Err(Diagnostic::error(ir.span(op), format!("`{}` cannot be bufferized: {why}", ir.op_name(op))))
        };
        let is_boundary = ir.is_opaque(op)
            || ir.has(op, Traits::CALL) && ir.info(op).dialect() != "toy"
            || ir.has(op, Traits::RETURN);
        if ir.is_on_tensors(op) && !is_boundary && !self.converts(ir, op) && !self.options.flag("allow-unknown-ops") {
            return refuse(match ir.info(op).dialect() {
                _ if ir.info(op).is_own() => {
                    "it is your own op, so a pattern of yours must lower it first, in `apply-patterns`"
                }
                "toy" => "`toy-to-linalg{tensors}` must run first",
                _ if ir.scalar_op(op).is_some() => {
                    "it has no destination to write into; `convert-elementwise-to-linalg` must run first"
                }
                _ => "it has no form on buffers; `allow-unknown-ops` would leave it as it is",
            });
        }
        let demanded = match self.calls.contains_key(&op) {
            true => (0..ir.function_signature(op).0.len())
                .filter_map(|argument| super::functions::written_type(ir, op, argument))
                .collect(),
            false => Vec::from_iter(ir.is(op, &bufferization::TO_BUFFER).then(|| ir.result_type(op))),
        };
        match demanded
            .into_iter()
            .find(|&ty| ir.is_memref(ty) && (!ir.is_strided(ty) || memref::allocated_type(ir, ty).is_none()))
        {
            Some(ty) => refuse(&format!("the layout of `{}` is unsupported", ir.format_type(ty))),
            None => Ok(()),
        }
    }

    /// The buffer for a tensor of this type, with the layout that an option names.
    pub fn buffer_type(&self, cx: &Context, tensor: Type, option: &str) -> Type {
        let plain = plain_buffer(cx, tensor);
        if self.options.names(option) == [LAYOUTS[1]] { plain } else { memref::fully_dynamic(cx, plain) }
    }

    pub fn infers_results(&self) -> bool {
        self.options.names("function-boundary-type-conversion") == [LAYOUTS[0]]
    }

    pub fn forces(&self, ir: &Ir, write: Op) -> bool {
        self.options.flag("force")
            || self.options.list("force-lines").contains(&ir.source.line(ir.span(write).start).into())
    }
}

pub(super) fn plain_buffer(cx: &Context, tensor: Type) -> Type {
    match cx.shape(tensor) {
        Some(shape) => cx.memref_type(shape, cx.element(tensor)),
        None => cx.make_type(TypeKind::UnrankedMemRef { element: cx.element(tensor), space: None }),
    }
}

pub(super) fn is_printer(ir: &Ir, function: Op) -> bool {
    ir.body(function).is_none() && library::memrefs::is_printer(ir.symbol_text(function))
}

/// The attribute of one of a function's arguments.
pub(super) fn argument_attr(ir: &Ir, function: Op, argument: usize, name: &str) -> Option<Attr> {
    let attrs = ir.as_dictionary(*ir.as_array(ir.attr(function, "arg_attrs")?)?.get(argument)?)?;
    attrs.iter().find(|&&(key, _)| ir.text(key) == name).map(|&(_, attr)| attr)
}
