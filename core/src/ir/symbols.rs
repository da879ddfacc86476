//! Symbols: ops such as functions, which are referred to by name and not through a value.

use super::components::strongly_connected;
use super::{Context, Ir, Name, Op, Traits, Type, TypeKind};
use rustc_hash::FxHashMap;

/// Every symbol of a module and of the modules inside it.
pub(crate) struct SymbolTable {
    symbols: FxHashMap<(Op, Name), Op>,
}

impl SymbolTable {
    /// Of two symbols with one name, it keeps the first.
    pub fn new(ir: &Ir) -> SymbolTable {
        let mut symbols = FxHashMap::default();
        let mut tables = vec![ir.module()];
        while let Some(table) = tables.pop() {
            for op in ir.children(table) {
                if let Some(name) = ir.symbol_name(op) {
                    symbols.entry((table, name)).or_insert(op);
                }
                if ir.has(op, Traits::SYMBOL_TABLE) {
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
        let name = ir.used_symbol(user)?;
        self.get(ir.enclosing(user, Traits::SYMBOL_TABLE)?, name)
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
        self.has(op, Traits::SYMBOL).then(|| self.as_name(self.attr(op, "sym_name")?))?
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
        self.is_declared_private(symbol) && self.symbol_text(symbol) != "main"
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
