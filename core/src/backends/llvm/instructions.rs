//! One op, one instruction.

use super::Writer;
use super::syntax::{alignment, result_type, symbol, ty, types};
use crate::dialects::llvm::{self, FUNCTION_TYPE, MASK, POSITION, VARARG, element_type, ellipsis, gep_indices};
use crate::interpret::ScalarOp;
use crate::ir::{Ir, Op, Type, TypeKind};

impl Writer<'_> {
    /// What follows `%result = `. An op's name, less `llvm.`, is that of its instruction.
    pub(super) fn instruction(&mut self, op: Op) -> String {
        let ir = self.ir;
        let name = &ir.op_name(op)["llvm.".len()..];
        let operands = ir.operands(op);
        let all = self.typed_list(operands);
        let result = result_type(ir, &ir.types(&ir.results(op)));
        if let Some(scalar_op) = ir.scalar_op(op) {
            return self.scalar_instruction(op, scalar_op, name);
        }

        let label = |way: usize| format!("label %{}", self.labels[&ir.successors(op)[way]]);
        match ir.info(op) {
            kind if kind == &llvm::RETURN && operands.is_empty() => "ret void".into(),
            kind if kind == &llvm::RETURN => format!("ret {all}"),
            kind if kind == &llvm::BR => format!("br {}", label(0)),
            kind if kind == &llvm::COND_BR => {
                let otherwise = self.detour(op).map_or_else(|| label(1), |detour| format!("label %{detour}"));
                format!("br {}, {}, {otherwise}", self.typed(operands[0]), label(0))
            }
            kind if kind == &llvm::CALL => {
                let callee = symbol(ir.used_symbol(op).map_or("", |name| ir.text(name)));
                format!("call {result}{} {callee}({all})", variadic_inputs(ir, op).unwrap_or_default())
            }
            kind if kind == &llvm::ALLOCA => {
                format!("alloca {}, {all}{}", ty(ir, element_type(ir, op)), alignment(ir, op))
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
        if let Some(intrinsic) = name.strip_prefix("intr.") {
            let callee = format!("{result} @llvm.{intrinsic}.{}", mangled(ir, ir.result_type(op)));
            self.intrinsics.insert(format!("declare {callee}({})", types(ir, &ir.types(operands))));
            return format!("call {callee}({all})");
        }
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

/// ` (ptr, ...)`, for a call of a variadic function.
fn variadic_inputs(ir: &Ir, call: Op) -> Option<String> {
    let (signature, _) = ir.dialect_parts(ir.as_type(ir.attr(call, VARARG)?)?, &FUNCTION_TYPE)?;
    let (inputs, _) = ir.function_parts(signature[0])?;
    Some(format!(" ({}{})", types(ir, inputs), ellipsis(inputs, true)))
}

/// An intrinsic has a name for each type: `llvm.sqrt.v4f32`.
fn mangled(ir: &Ir, ty: Type) -> String {
    match ir.type_kind(ty) {
        TypeKind::Vector { shape, element } => format!("v{}{}", shape[0], ir.format_type(*element)),
        _ => ir.format_type(ty),
    }
}
