//! One op, one instruction.

use super::Writer;
use super::syntax::{alignment, result_type, symbol, ty, types};
use crate::dialects::arith;
use crate::dialects::llvm::MASK;
use crate::dialects::llvm::POSITION;
use crate::dialects::llvm::VARARG;
use crate::dialects::llvm::gep_indices;
use crate::dialects::llvm::{FUNCTION_TYPE, element_type, ellipsis};
use crate::ir::{Ir, Op, Type, TypeKind};

impl Writer<'_> {
    /// What follows `%result = `. An op's name, less `llvm.`, is that of its instruction.
    pub(super) fn instruction(&mut self, op: Op) -> String {
        let ir = self.ir;
        let (name, operands, results) = (&ir.def(op).name["llvm.".len()..], ir.operands(op), ir.types(&ir.results(op)));
        let (all, result) = (self.typed_list(operands), result_type(ir, &results));
        let pair = || format!("{}, {}", self.typed(operands[0]), self.names[&operands[1]]);
        let label = |way: usize| format!("label %{}", self.labels[&ir.successors(op)[way]]);
        match name {
            "return" if operands.is_empty() => "ret void".into(),
            "return" => format!("ret {all}"),
            "br" => format!("br {}", label(0)),
            "cond_br" => {
                let otherwise = self.detour(op).map_or_else(|| label(1), |detour| format!("label %{detour}"));
                format!("br {}, {}, {otherwise}", self.typed(operands[0]), label(0))
            }
            "call" => {
                let callee = symbol(ir.used_symbol(op).map_or("", |name| ir.text(name)));
                format!("call {result}{} {callee}({all})", variadic_inputs(ir, op).unwrap_or_default())
            }
            "icmp" | "fcmp" => format!("{name} {} {}", arith::predicate(ir, op), pair()),
            "sext" | "zext" | "trunc" | "sitofp" | "fptosi" | "fpext" | "ptrtoint" => {
                format!("{name} {all} to {result}")
            }
            "alloca" => format!("alloca {}, {all}{}", ty(ir, element_type(ir, op)), alignment(ir, op)),
            "load" => format!("load {result}, {all}{}", alignment(ir, op)),
            "store" => format!("store {all}{}", alignment(ir, op)),
            "getelementptr" => {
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
            "extractvalue" | "insertvalue" => {
                ir.integers(op, POSITION).iter().fold(format!("{name} {all}"), |text, index| format!("{text}, {index}"))
            }
            "shufflevector" => {
                let lane = |&lane: &i64| if lane < 0 { "i32 poison".into() } else { format!("i32 {lane}") };
                let mask: Vec<_> = ir.integers(op, MASK).iter().map(lane).collect();
                format!("{name} {all}, <{} x i32> <{}>", mask.len(), mask.join(", "))
            }
            "select" | "fneg" | "extractelement" | "insertelement" => format!("{name} {all}"),
            _ => match name.strip_prefix("intr.") {
                Some(intrinsic) => {
                    let callee = format!("{result} @llvm.{intrinsic}.{}", mangled(ir, results[0]));
                    self.intrinsics.insert(format!("declare {callee}({})", types(ir, &ir.types(operands))));
                    format!("call {callee}({all})")
                }
                None => format!("{name} {}", pair()),
            },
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
