//! Symbols: ops such as functions, which are referred to by name and not through a value.

use rustc_hash::{FxHashMap, FxHashSet};

use super::components::strongly_connected;
use super::opaque::{KEPT, Piece};
use super::{Attr, AttrKind, Block, Context, Ir, List, Name, Op, Traits, Type, TypeKind};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The attribute that allows a module to hold named sequences.
pub(crate) const HOLDS_SCRIPTS: &str = "transform.with_named_sequence";

/// Every symbol of a module and of the modules inside it.
pub(crate) struct SymbolTable {
    symbols: FxHashMap<(Op, Name), Op>,
}

impl SymbolTable {
    /// Of two symbols with one name, it keeps the first.
    pub fn new(ir: &Ir) -> SymbolTable {
        SymbolTable::of_module(ir, ir.module())
    }

    pub fn of_module(ir: &Ir, module: Op) -> SymbolTable {
        let mut symbols = FxHashMap::default();
        let mut tables = vec![module];
        while let Some(table) = tables.pop() {
            for op in ir.children(table) {
                if let Some(name) = ir.symbol_name(op) {
                    // What looks like a definition in an opaque op may be a use.
                    let is_better = |first: &Op| ir.is_opaque(*first) && ir.body(*first).is_none();
                    if symbols.get(&(table, name)).is_none_or(is_better) {
                        symbols.insert((table, name), op);
                    }
                }
                if ir.has(op, Traits::SYMBOL_TABLE) || ir.is_opaque(op) {
                    tables.push(op);
                }
            }
        }
        SymbolTable { symbols }
    }

    pub fn get(&self, table: Op, name: Name) -> Option<Op> {
        self.symbols.get(&(table, name)).copied()
    }

    /// Adds a symbol that was made after the table, in place of any of the same name.
    pub fn insert(&mut self, ir: &Ir, symbol: Op) {
        self.symbols.extend(ir.parent(symbol).zip(ir.symbol_name(symbol)).map(|key| (key, symbol)));
    }

    /// The symbol that an op refers to, such as a call's callee.
    pub fn target(&self, ir: &Ir, user: Op) -> Option<Op> {
        self.look_up(ir, user, ir.used_symbol(user)?)
    }

    /// In the nearest symbol table around an op, or in an opaque op on the way there, which may be one.
    pub fn look_up(&self, ir: &Ir, from: Op, name: Name) -> Option<Op> {
        let decides = |&op: &Op| ir.has(op, Traits::SYMBOL_TABLE) || ir.is_opaque(op) && self.get(op, name).is_some();
        self.get(ir.ancestors(from).find(decides)?, name)
    }

    /// The symbols that an op and the ops inside it refer to, in order, leaving nested modules aside.
    pub fn used_by(&self, ir: &Ir, root: Op) -> Vec<Op> {
        let ops = ir.preorder(root, |op| !ir.has(op, Traits::SYMBOL_TABLE));
        ops.filter_map(|op| self.target(ir, op)).collect()
    }

    /// The roots and all symbols that they lead to, each after those that it uses. Symbols that use one another, as
    /// recursive functions do, form one group.
    pub fn used_first(&self, ir: &Ir, roots: &[Op]) -> Vec<Vec<Op>> {
        strongly_connected(roots, |symbol| self.used_by(ir, symbol))
    }
}

/// The names that are mentioned in some way that no op declares: in opaque text, or in a discardable attribute.
/// Anything may be done with those symbols.
pub(crate) fn escaping_symbols(ir: &Ir) -> FxHashSet<Name> {
    let mut seen = FxHashSet::default();
    ir.preorder(ir.module(), |_| true).flat_map(|op| ir.mentions_not_in(op, &mut seen)).collect()
}

/// For each symbol, the ops that refer to it.
pub(crate) fn users_by_symbol(ir: &Ir) -> FxHashMap<Op, Vec<Op>> {
    let symbols = SymbolTable::new(ir);
    let mut users = FxHashMap::<_, Vec<_>>::default();
    for op in ir.preorder(ir.module(), |_| true) {
        if let Some(symbol) = symbols.target(ir, op) {
            users.entry(symbol).or_default().push(op);
        }
    }
    users
}

impl Ir {
    pub fn symbol_name(&self, op: Op) -> Option<Name> {
        let property = || {
            let properties = self.as_dictionary(self.attr(op, KEPT)?)?;
            properties.iter().find(|&&(name, _)| self.text(name) == "sym_name").map(|&(_, value)| value)
        };
        self.has(op, Traits::SYMBOL).then(|| self.as_name(self.attr(op, "sym_name").or_else(property)?))?
    }

    /// The symbols that the op's text and attributes name, besides the use that it declares.
    pub fn mentioned_symbols(&self, op: Op) -> Vec<Name> {
        self.mentions_not_in(op, &mut FxHashSet::default())
    }

    /// Aliases let one attribute stand in countless places, so `seen` keeps it from being searched twice.
    fn mentions_not_in(&self, op: Op, seen: &mut FxHashSet<Attr>) -> Vec<Name> {
        let declared = self.interfaces(op).symbol_use.map(|it| it.attr);
        let others = self.attrs(op).iter().filter(|&&(name, _)| Some(self.text(name)) != declared);
        let mut pending: List<Attr> = others.map(|&(_, attr)| attr).collect();
        let mut names = Vec::new();
        while let Some(attr) = pending.pop() {
            match self.attr_kind(attr) {
                AttrKind::Symbol(name) => names.push(*name),
                AttrKind::Array(elements) if seen.insert(attr) => pending.extend_from_slice(elements),
                AttrKind::Dictionary(entries) if seen.insert(attr) => pending.extend(entries.iter().map(|it| it.1)),
                AttrKind::Opaque(pieces) if seen.insert(attr) => {
                    for &piece in pieces {
                        match piece {
                            Piece::Symbol(name) => names.push(name),
                            Piece::Attr(inner) => pending.push(inner),
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
        names
    }

    /// The symbol's name without its `@`, for messages.
    pub fn symbol_text(&self, op: Op) -> &str {
        self.symbol_name(op).map_or("", |name| self.text(name))
    }

    pub fn used_symbol(&self, user: Op) -> Option<Name> {
        self.as_name(self.attr(user, self.interfaces(user).symbol_use?.attr)?)
    }

    /// Whether nothing outside the module can refer to it. `main` is where the program starts, so it never is.
    pub fn is_private(&self, symbol: Op) -> bool {
        self.is_declared_private(symbol) && self.symbol_text(symbol) != self.entry_name()
    }

    pub fn entry_name(&self) -> &str {
        self.entry_point.map_or("main", |name| self.text(name))
    }

    /// The function at which a run starts.
    pub fn entry_function(&self) -> Option<Op> {
        self.children(self.module())
            .find(|&op| self.has(op, Traits::FUNCTION) && self.symbol_text(op) == self.entry_name())
    }

    /// As [`Ir::entry_function`], if a run can start there.
    pub fn runnable_entry(&self) -> Result<(Op, Block), Diagnostic> {
        let name = self.entry_name();
        let missing = || Diagnostic::error(Span::at(0), format!("there is no `{name}` function to run"));
        let function = self.entry_function().ok_or_else(missing)?;
        match self.body(function) {
            Some(entry) if self.arguments(entry).is_empty() => Ok((function, entry)),
            _ => {
                Err(Diagnostic::error(self.span(function), format!("`{name}` must have a body and take no arguments")))
            }
        }
    }

    pub fn is_declared_private(&self, symbol: Op) -> bool {
        let visibility = self.attr(symbol, "sym_visibility").and_then(|attr| self.as_name(attr));
        visibility.is_some_and(|name| self.text(name) != "public")
    }

    /// A function's input and result types.
    pub fn function_signature(&self, function: Op) -> (&[Type], &[Type]) {
        let ty = self.required(function, "function_type", Context::as_type);
        // A dialect's own function type has the builtin one for its parameter.
        let ty = if let TypeKind::Dialect { parameters, .. } = self.type_kind(ty) { parameters[0] } else { ty };
        self.function_parts(ty).unwrap_or_default()
    }
}

impl Ir {
    /// A named sequence, or a module that holds only those.
    pub fn is_script(&self, op: Op) -> bool {
        let is_library =
            || self.attr(op, HOLDS_SCRIPTS).is_some() && self.children(op).all(|inner| self.has(inner, Traits::SCRIPT));
        self.has(op, Traits::SCRIPT) || self.has(op, Traits::SYMBOL_TABLE) && op != self.module() && is_library()
    }

    /// Readable views leave out a script that has a program to work on: it never changes, and the source shows it.
    pub fn stands_apart(&self, op: Op) -> bool {
        self.is_script(op) && self.payload(self.module()).nth(1).is_some()
    }

    /// The op and all inside it, but for scripts, in the order of the text.
    pub fn payload(&self, root: Op) -> impl Iterator<Item = Op> {
        self.preorder(root, |op| !self.is_script(op)).filter(|&op| !self.is_script(op))
    }
}
