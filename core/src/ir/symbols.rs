//! Symbols: ops such as functions, which are referred to by name and not through a value.

use super::{Context, Ir, Name, Op, Traits, Type};
use rustc_hash::FxHashMap;

/// Every symbol of a module and of the modules inside it.
pub(crate) struct SymbolTable {
    symbols: FxHashMap<(Op, Name), Op>,
}

impl SymbolTable {
    /// Of two symbols with one name, it keeps the first.
    pub fn new(ir: &Ir) -> SymbolTable {
        let (mut symbols, mut tables) = (FxHashMap::default(), vec![ir.module()]);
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

    /// The symbol that an op refers to, such as a call's callee.
    pub fn target(&self, ir: &Ir, user: Op) -> Option<Op> {
        let name = ir.used_symbol(user)?;
        self.get(ir.enclosing(user, Traits::SYMBOL_TABLE)?, name)
    }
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
        self.as_name(self.attr(user, self.def(user).symbol_use?.attr)?)
    }

    /// Whether nothing outside the module can refer to it. `main` is where the program starts, so it never is.
    pub fn is_private(&self, symbol: Op) -> bool {
        let visibility = self.attr(symbol, "sym_visibility").and_then(|attr| self.as_name(attr));
        visibility.is_some_and(|name| self.text(name) != "public") && self.symbol_text(symbol) != "main"
    }

    /// A function's input and result types.
    pub fn function_signature(&self, function: Op) -> (&[Type], &[Type]) {
        self.function_parts(self.required(function, "function_type", Context::as_type)).unwrap_or_default()
    }
}
