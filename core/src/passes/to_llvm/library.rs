//! What lowered code needs from C: functions, and strings for them.

use crate::dialects::llvm::{self, build};
use crate::interpret::FloatPredicate;
use crate::ir::symbols::{SymbolTable, users_by_symbol};
use crate::ir::{AttrKind, Context, InsertionPoint, Ir, NewOp, Op, Scalar, Traits, Type, TypeKind, Value};
use crate::rewrite::{Match, Pattern, Rewriter, Term};

pub(crate) struct Function {
    name: &'static str,
    ty: fn(&Context) -> Type,
}

pub(crate) static MALLOC: Function = Function {
    name: "malloc",
    ty: |cx| llvm::function_type(cx, &[cx.integer_type(64)], Some(llvm::pointer_type(cx)), false),
};
pub(crate) static FREE: Function =
    Function { name: "free", ty: |cx| llvm::function_type(cx, &[llvm::pointer_type(cx)], None, false) };
pub(crate) static PRINTF: Function = Function {
    name: "printf",
    ty: |cx| llvm::function_type(cx, &[llvm::pointer_type(cx)], Some(cx.integer_type(32)), true),
};
pub(super) static PUTS: Function = Function { name: "puts", ty: FREE.ty };
pub(super) static ABORT: Function = Function { name: "abort", ty: |cx| llvm::function_type(cx, &[], None, false) };
pub(super) static MEMREF_COPY: Function = Function {
    name: "memrefCopy",
    ty: |cx| {
        llvm::function_type(cx, &[cx.integer_type(64), llvm::pointer_type(cx), llvm::pointer_type(cx)], None, false)
    },
};

impl Function {
    /// The module's declaration, if it has one; or why it cannot have one.
    pub fn find(&self, rw: &mut Rewriter, user: Op) -> Result<Option<Op>, String> {
        find(rw, user, self.name, (self.ty)(rw))
    }

    pub fn declare(&self, rw: &mut Rewriter, user: Op) -> Result<Op, String> {
        declare(rw, user, self.name, (self.ty)(rw))
    }
}

fn find(rw: &mut Rewriter, user: Op, name: &str, ty: Type) -> Result<Option<Op>, String> {
    match rw.symbol(module_of(rw, user), rw.name(name)) {
        Some(op) if !rw.is(op, &llvm::FUNC) || rw.body(op).is_some() || llvm::type_of_function(rw, op) != ty => {
            Err(format!("it needs C's `{name}`, so the program's own `@{name}` must get another name"))
        }
        found => Ok(found),
    }
}

pub(super) fn declare(rw: &mut Rewriter, user: Op, name: &str, ty: Type) -> Result<Op, String> {
    Ok(find(rw, user, name, ty)?.unwrap_or_else(|| {
        let new = NewOp::new(&llvm::FUNC).attr("sym_name", rw.string_attr(name));
        add_symbol(rw, user, new.attr("function_type", rw.type_attr(ty)))
    }))
}

/// Renames the functions and globals that the program defines under the names of C's.
pub(crate) fn free_names(rw: &mut Rewriter) {
    let is_in_the_way = |&op: &Op| {
        let is_named_so = [&MALLOC, &FREE, &PRINTF].iter().any(|function| function.name == rw.symbol_text(op));
        is_named_so && !llvm::is_llvm(rw, op) && (rw.body(op).is_some() || !rw.has(op, Traits::FUNCTION))
    };
    let symbols = rw.targets_where(|op| rw.has(op, Traits::SYMBOL) && is_in_the_way(&op));
    if symbols.is_empty() {
        return;
    }
    let table = SymbolTable::new(rw);
    let users = users_by_symbol(rw);
    for symbol in symbols {
        let users = users.get(&symbol).map_or(&[][..], Vec::as_slice);
        _ = rw.step(&RENAME_SYMBOL, symbol, |rw| rename(rw, &table, symbol, users));
    }
}

static RENAME_SYMBOL: Pattern =
    Pattern::new("RenameSymbol", "Renames a function or a global whose name C's library has too.", |rw, symbol| {
        rename(rw, &SymbolTable::new(rw), symbol, &users_by_symbol(rw).remove(&symbol).unwrap_or_default())
    });

fn rename(rw: &mut Rewriter, table: &SymbolTable, symbol: Op, users: &[Op]) -> Match {
    let old = rw.name(rw.symbol_text(symbol));
    let mut name = format!("own_{}", rw.symbol_text(symbol));
    while table.get(module_of(rw, symbol), rw.name(&name)).is_some() {
        name.push('_');
    }
    rw.set_attr(symbol, "sym_name", rw.string_attr(&name));
    for &user in users {
        if let Some(symbol_use) = rw.interfaces(user).symbol_use {
            rw.set_attr(user, symbol_use.attr, rw.symbol_attr(&name));
        }
    }
    rw.explain(
        "Lowered code may need C's {}, so the program's own is now called {}.",
        &[Term::Symbol(old), Term::Symbol(rw.name(&name))],
    );
    Ok(())
}

pub(crate) fn module_of(ir: &Ir, op: Op) -> Op {
    ir.enclosing(op, Traits::SYMBOL_TABLE).unwrap_or(ir.module())
}

/// Puts a function or a global with an empty region at the start of the user's module.
pub(crate) fn add_symbol(rw: &mut Rewriter, user: Op, new: NewOp) -> Op {
    let start = rw.body(module_of(rw, user)).map_or(rw.insertion_point(), InsertionPoint::Start);
    let region = rw.create_empty_region();
    rw.at(start, |rw| rw.create(new.region(region)))
}

/// A pointer to a global that holds this text. All uses of one text share it.
pub(crate) fn string(rw: &mut Rewriter, user: Op, name: Option<&str>, text: &str) -> Value {
    // A name that follows from the text finds its global without a search.
    let checksum = text.bytes().fold(0x811c_9dc5_u32, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let mut name = name.map_or_else(|| format!("text_{:06x}", checksum >> 8), str::to_owned);
    let value = rw.string_attr(&format!("{text}\0"));
    let global = loop {
        match rw.symbol(module_of(rw, user), rw.name(&name)) {
            Some(op)
                if rw.is(op, &llvm::GLOBAL)
                    && rw.attr(op, "value") == Some(value)
                    && rw.attr(op, "constant").is_some() =>
            {
                break op;
            }
            Some(_) => name.push('_'),
            None => {
                let ty = llvm::array_type(rw, &[text.len() as i64 + 1], rw.integer_type(8));
                let new = llvm::describe_global(rw, &name, "internal", ty, Some(value));
                break add_symbol(rw, user, new.attr("constant", rw.make_attr(AttrKind::Unit)));
            }
        }
    };
    build::address_of(rw, global)
}

/// A number as `printf` takes it: an `f64` or an `i64`. C would print the sign of a NaN, which differs between processors.
pub(crate) fn printable(rw: &mut Rewriter, number: Value) -> Value {
    let f64 = rw.f64_type();
    let i64 = rw.integer_type(64);
    let float = match rw.type_kind(rw.ty(number)) {
        TypeKind::F64 => number,
        TypeKind::F16 | TypeKind::BF16 | TypeKind::F32 => build::cast(rw, &llvm::FPEXT, number, f64),
        TypeKind::Integer(64) => return number,
        TypeKind::Integer(1) => return build::cast(rw, &llvm::ZEXT, number, i64),
        _ => return build::cast(rw, &llvm::SEXT, number, i64),
    };
    let is_nan = build::compare_floats(rw, FloatPredicate::Uno, float, float);
    let plain_nan = build::constant(rw, Scalar::Float(f64::from_bits(0x7FF8 << 48)), f64);
    build::select(rw, is_nan, plain_nan, float)
}
