//! Partial against full conversion.

use super::load;
use crate::dialects::{arith, toy};
use crate::ir::{Ir, Op};
use crate::rewrite::conversion::{Conversion, Legality};
use crate::rewrite::{Pattern, Rewriter};
use crate::source::Language;

static NEGATE_BY_SUBTRACTING: Pattern = Pattern::new("NegateBySubtracting", "", |rw, op| {
    let zero = arith::constant(rw, crate::ir::Scalar::Float(-0.0), rw.result_type(op));
    let difference = arith::apply(rw, &arith::SUBF, &[zero, rw.operand(op, 0)]);
    rw.explain("It subtracts.", &[]);
    rw.replace_op(op, &[difference]);
    Ok(())
});

#[test]
fn only_a_full_conversion_minds_ops_that_it_knows_nothing_of() {
    let source = "func.func @f(%x: f64, %t: tensor<f64>) -> f64 {
        toy.print %t : tensor<f64>
        %y = arith.negf %x : f64
        return %y : f64
    }";
    let legality = |ir: &Ir, op: Op| match ir.info(op) {
        def if def == &arith::NEGF => Legality::Illegal,
        def if def == &toy::PRINT => Legality::Unknown,
        _ => Legality::Legal,
    };
    let patterns_for = |ir: &Ir, op| Vec::from_iter(ir.is(op, &arith::NEGF).then_some(&NEGATE_BY_SUBTRACTING));
    let conversion = Conversion { legality: &legality, patterns_for: &|ir, op| patterns_for(ir, op) };
    let mut ir = load(source, Language::Mlir);
    conversion.apply_partial(&mut Rewriter::new(&mut ir, None)).unwrap();
    assert!(!ir.all_ops().into_iter().any(|op| ir.is(op, &arith::NEGF)));
    let refusal = conversion.apply_full(&mut Rewriter::new(&mut ir, None)).unwrap_err();
    assert_eq!(refusal.message, "`toy.print` cannot be lowered: this pass has no pattern for it");
}
