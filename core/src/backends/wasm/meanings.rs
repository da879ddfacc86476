//! Turns each of the learner's ops into a call of its meaning, so that the rest of the back end need not know of them.

use crate::diagnostic::Diagnostic;
use crate::dialects::{arith, func, toy};
use crate::ir::{InsertionPoint, Ir, List, NewOp, Op};
use crate::source::Language;
use crate::tablegen::ods::meaning::{self, Input, Suited};
use rustc_hash::FxHashMap;

/// Adds each op that it makes to `origins`.
pub(super) fn expand(ir: &mut Ir, origins: &mut FxHashMap<Op, Op>) -> Result<(), Diagnostic> {
    let mut imported = FxHashMap::default();
    // A meaning may use earlier ops of the learner's.
    while let Some(ops) =
        Some(ir.preorder(ir.module(), |_| true).filter(|&op| ir.info(op).is_own()).collect::<Vec<_>>())
            .filter(|ops| !ops.is_empty())
    {
        for op in ops {
            let suited = meaning::suited(ir, op).map_err(|why| Diagnostic::error(ir.span(op), why))?;
            let first_new = ir.op_slots();
            let key = (ir.kind(op), suited.function, suited.module.attr(suited.function, "function_type"));
            let prefix = format!("{}.{}.", ir.op_name(op), imported.len());
            let prefix = imported.entry(key).or_insert_with(|| {
                ir.import_functions(&suited.module, &prefix, ir.span(op));
                prefix
            });
            replace_by_call(ir, op, &suited, &format!("{prefix}{}", meaning::NAME));
            let origin = origins.get(&op).copied().unwrap_or(op);
            origins.extend((first_new..ir.op_slots()).map(|index| (Op::from_u32(index as u32), origin)));
        }
    }
    Ok(())
}

fn replace_by_call(ir: &mut Ir, op: Op, Suited { inputs, language, module, function }: &Suited, callee: &str) {
    let add = |ir: &mut Ir, new: NewOp| {
        let made = ir.create_op(new, ir.loc(op), ir.span(op));
        ir.insert(made, InsertionPoint::Before(op));
        ir.results(made)
    };
    let constant = if *language == Language::Toy { &toy::CONSTANT } else { &arith::CONSTANT };
    let mut operands = List::new();
    for &input in inputs {
        match input {
            Input::Operand(value) => operands.push(value),
            Input::Attr(attr) => operands
                .extend(add(ir, NewOp::new(constant).attr("value", attr).results(ir.attr_type(attr).as_slice()))),
        }
    }
    let call = if module.is(*function, &toy::FUNC) { &toy::GENERIC_CALL } else { &func::CALL };
    let results = ir.results(op);
    let call = NewOp::new(call).attr("callee", ir.symbol_attr(callee)).operands(&operands).results(&ir.types(&results));
    for (old, new) in results.into_iter().zip(add(ir, call)) {
        ir.replace_all_uses(old, new, |_| ());
    }
    ir.take_out(op);
    ir.retire(op);
}
