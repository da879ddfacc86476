//! Lowers constants: a small one to one store an element, as the tutorial does, and a large one to a global.

use super::{allocate_result, buffer_type, require_shapes};
use crate::dialects::{affine, arith, memref};
use crate::interpret::{Array, next_index};
use crate::ir::affine::AppliedMap;
use crate::ir::symbols::SymbolTable;
use crate::ir::{Attr, InsertionPoint, Ir, List, NewOp, Op, Traits, Value, element_count};
use crate::rewrite::conversion::replace_converted;
use crate::rewrite::{Match, Pattern, Rewriter, Term};

const MOST_STORES: i64 = 256;

fn is_large(ir: &Ir, constant: Op) -> bool {
    ir.shape(ir.result_type(constant)).and_then(element_count).is_some_and(|count| count > MOST_STORES)
}

/// Such a constant is filled by a kernel.
pub(super) fn is_large_splat(ir: &Ir, constant: Op) -> bool {
    is_large(ir, constant) && ir.constant(ir.result(constant)).and_then(|value| ir.as_splat(value)).is_some()
}

pub(super) static LOWER_CONSTANT: Pattern =
    Pattern::new("LowerConstant", "Turns a constant tensor into a buffer that holds its elements.", lower_constant);

fn lower_constant(rw: &mut Rewriter, constant: Op) -> Match {
    require_shapes(rw, constant)?;
    let value = rw.required(constant, "value", |_, attr| Some(attr));
    let buffer = if is_large(rw, constant) { as_global(rw, constant, value) } else { as_stores(rw, constant, value) };
    replace_converted(rw, constant, &[buffer]);
    Ok(())
}

fn as_stores(rw: &mut Rewriter, constant: Op, value: Attr) -> Value {
    let shape = rw.shape(rw.result_type(constant)).unwrap_or_default();
    let Array { shape, elements } = Array::cycling(shape, &rw.as_dense(value).unwrap_or_default());
    let buffer = allocate_result(rw, constant);
    let longest = if elements.is_empty() { 0 } else { shape.iter().copied().max().unwrap_or(1) };
    let numbers: Vec<_> = (0..longest).map(|number| arith::index(rw, number)).collect();
    let mut index = vec![0; shape.len()];
    for &element in &elements {
        let element = arith::constant(rw, element, rw.f64_type());
        let subscripts: List<_> = index.iter().map(|&i| numbers[i as usize]).collect();
        affine::store(rw, element, buffer, AppliedMap::identity(&subscripts));
        next_index(&mut index, &shape);
    }
    let terms = [rw.result(constant).into(), Term::Count(elements.len(), "store")];
    rw.explain("The constant {} becomes a buffer, filled by {}.", &terms);
    buffer
}

fn as_global(rw: &mut Rewriter, constant: Op, value: Attr) -> Value {
    let symbols = SymbolTable::new(rw);
    let ty = buffer_type(rw, rw.result_type(constant));
    let function = rw.enclosing(constant, Traits::FUNCTION).expect("the op stands in a function");
    let is_free = |name: &String| rw.parent(function).and_then(|module| symbols.get(module, rw.name(name))).is_none();
    let name = (0..).map(|number| format!("constant_{number}")).find(is_free).unwrap_or_default();
    let global = memref::constant_global(rw, rw.name(&name), ty, value);
    rw.at(InsertionPoint::Before(function), |rw| rw.create(global));
    let terms = [rw.result(constant).into(), Term::Symbol(rw.name(&name))];
    rw.explain("The constant {} is too large for one store an element, so it becomes the global {}.", &terms);
    rw.value(NewOp::new(&memref::GET_GLOBAL).attr("name", rw.symbol_attr(&name)).result(ty))
}
