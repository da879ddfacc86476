//! One op, one instruction.

use super::Writer;
use super::syntax::{address_space, alignment, result_type, symbol, ty, types};
use crate::dialects::llvm::{self, FUNCTION_TYPE, MASK, POSITION, VARARG, element_type, ellipsis, gep_indices};
use crate::dialects::{arith, cf};
use crate::interpret::ScalarOp;
use crate::ir::signature::IS_EXACT;
use crate::ir::{Ir, Op};

impl Writer<'_> {
    /// What follows `%result = `. An op's name, less `llvm.`, is that of its instruction.
    pub(super) fn instruction(&mut self, op: Op) -> String {
        let ir = self.ir;
        let name = &ir.op_name(op)["llvm.".len()..];
        let operands = ir.operands(op);
        let all = self.typed_list(operands);
        let result = result_type(ir, &ir.types(&ir.results(op)));
        if let Some(intrinsic) = name.strip_prefix("intr.") {
            return self.intrinsic(op, intrinsic);
        }
        if let Some(scalar_op) = ir.scalar_op(op) {
            return self.scalar_instruction(op, scalar_op, name);
        }

        let detours = self.detours(op);
        let label =
            |way: usize| format!("label %{}", detours[way].as_ref().unwrap_or(&self.labels[&ir.successors(op)[way]]));
        match ir.info(op) {
            kind if kind == &llvm::RETURN && operands.is_empty() => "ret void".into(),
            kind if kind == &llvm::RETURN => format!("ret {all}"),
            kind if kind == &llvm::BR => format!("br {}", label(0)),
            kind if kind == &llvm::COND_BR => format!("br {}, {}, {}", self.typed(operands[0]), label(0), label(1)),
            kind if kind == &llvm::UNREACHABLE => name.into(),
            kind if kind == &llvm::SWITCH => {
                let flag = ty(ir, ir.ty(operands[0]));
                let case = |(case, value)| format!(" {flag} {value}, {}", label(case + 1));
                let cases: String = cf::case_values(ir, op).into_iter().enumerate().map(case).collect();
                format!("switch {}, {} [{cases} ]", self.typed(operands[0]), label(0))
            }
            kind if kind == &llvm::CALL => {
                let callee = symbol(ir.used_symbol(op).map_or("", |name| ir.text(name)));
                format!("call {result}{} {callee}({all})", variadic_inputs(ir, op).unwrap_or_default())
            }
            kind if kind == &llvm::ALLOCA => {
                let space = llvm::pointer_space(ir, ir.result_type(op)).filter(|&space| space != 0);
                let space = space.map_or(String::new(), |space| format!(",{}", address_space(space)));
                format!("alloca {}, {all}{}{space}", ty(ir, element_type(ir, op)), alignment(ir, op))
            }
            kind if kind == &llvm::LOAD => format!("load {result}, {all}{}", alignment(ir, op)),
            kind if kind == &llvm::STORE => format!("store {all}{}", alignment(ir, op)),
            kind if kind == &llvm::GEP => {
                let indices = gep_indices(ir, op).into_iter().map(|index| match index.as_value() {
                    Some(value) => format!(", {}", self.typed(value)),
                    None => format!(", i32 {}", index.number()),
                });
                format!(
                    "{name} {}, {}{}",
                    ty(ir, element_type(ir, op)),
                    self.typed(operands[0]),
                    indices.collect::<String>()
                )
            }
            kind if kind == &llvm::EXTRACT_VALUE || kind == &llvm::INSERT_VALUE => {
                ir.integers(op, POSITION).iter().fold(format!("{name} {all}"), |text, index| format!("{text}, {index}"))
            }
            kind if kind == &llvm::SHUFFLE => {
                let lane = |&lane: &i64| if lane < 0 { "i32 poison".into() } else { format!("i32 {lane}") };
                let mask: Vec<_> = ir.integers(op, MASK).iter().map(lane).collect();
                format!("{name} {all}, <{} x i32> <{}>", mask.len(), mask.join(", "))
            }
            _ => format!("{name} {all}"),
        }
    }

    fn scalar_instruction(&mut self, op: Op, scalar_op: ScalarOp, name: &str) -> String {
        let ir = self.ir;
        let operands = ir.operands(op);
        let all = self.typed_list(operands);
        let result = ty(ir, ir.result_type(op));
        let name = format!("{name}{}", flags(ir, op));
        let pair = || format!("{}, {}", self.typed(operands[0]), self.names[&operands[1]]);
        match scalar_op {
            ScalarOp::CmpI(predicate) => format!("{name} {} {}", predicate.word(), pair()),
            ScalarOp::CmpF(predicate) => format!("{name} {} {}", predicate.word(), pair()),
            ScalarOp::Cast(_) => format!("{name} {all} to {result}"),
            ScalarOp::Select | ScalarOp::NegF => format!("{name} {all}"),
            _ => format!("{name} {}", pair()),
        }
    }
}

/// ` nsw nuw`, ` exact` or ` fast`.
pub(super) fn flags(ir: &Ir, op: Op) -> String {
    let promises = ir.attr(op, llvm::OVERFLOW_NAME).and_then(|attr| ir.as_integer(attr)).unwrap_or(0);
    let is_exact = ir.attr(op, IS_EXACT).is_some();
    let words = [("nuw", promises & 2 != 0), ("nsw", promises & 1 != 0), ("exact", is_exact)];
    let of_integers = words.into_iter().filter(|&(_, is_set)| is_set).map(|(word, _)| word);
    // LLVM allows them only where there are floats.
    let has_floats = ir.operands(op).iter().any(|&operand| ir.is_float(ir.element(ir.ty(operand))));
    of_integers.chain(arith::flags_of(ir, op).filter(|_| has_floats)).map(|word| format!(" {word}")).collect()
}

/// ` (ptr, ...)`, for a call of a variadic function.
fn variadic_inputs(ir: &Ir, call: Op) -> Option<String> {
    let (signature, _) = ir.dialect_parts(ir.as_type(ir.attr(call, VARARG)?)?, &FUNCTION_TYPE)?;
    let (inputs, _) = ir.function_parts(signature[0])?;
    Some(format!(" ({}{})", types(ir, inputs), ellipsis(inputs, true)))
}
