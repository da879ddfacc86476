//! The rules that no text can break, since the parser refuses it first. A faulty pass could.

use super::load;
use crate::ir::verify::verify;
use crate::source::Language;

#[test]
fn a_function_may_not_use_a_value_from_outside() {
    let source = "%outer = arith.constant 1 : index\nfunc.func @f(%n: index) -> index { return %n : index }";
    let mut ir = load(source, Language::Mlir);
    let [_, constant, _, user] = ir.all_ops()[..] else { panic!() };
    ir.set_operands(user, &[ir.result(constant)]);
    assert!(verify(&ir).unwrap_err().message.contains("`%outer` where its definition does not dominate"));
}
