//! An intrinsic is a call of a function that LLVM knows, whose name says the types that it is used with.

use super::Writer;
use super::instructions::flags;
use super::syntax::{quoted, result_type, ty};
use crate::dialects::llvm;
use crate::interpret::{Cast, ScalarOp};
use crate::ir::{Ir, List, Op, Type, TypeKind};

impl Writer<'_> {
    pub(super) fn intrinsic(&mut self, op: Op, name: &str) -> String {
        let ir = self.ir;
        let kind = ir.info(op);
        let operands = if kind == &llvm::ASSUME { ir.segment(op, 0) } else { ir.operands(op) };
        let mut arguments: Vec<_> = operands.iter().map(|&it| (ty(ir, ir.ty(it)), self.names[&it].clone())).collect();
        // What MLIR has as attributes, LLVM has as constant arguments.
        let flag = ["is_zero_poison", "is_int_min_poison", "isVolatile"].into_iter().find_map(|name| ir.attr(op, name));
        arguments.extend(flag.map(|flag| ("i1".into(), ir.format_attr(flag))));
        if let Some(ScalarOp::Cast(Cast::FloatTruncate(rounding))) = ir.scalar_op(op) {
            let words = [format!("round.{}", llvm::ROUNDINGS[rounding as usize].0), "fpexcept.ignore".into()];
            arguments.extend(words.map(|word| ("metadata".into(), format!("!{}", quoted(&word)))));
        }
        if kind == &llvm::MASKED_LOAD && operands.len() == 2 {
            arguments.push((ty(ir, ir.result_type(op)), "poison".into()));
        }
        if let Some(bytes) = ir.attr(op, "alignment").and_then(|attr| ir.as_integer(attr)) {
            let address = &mut arguments[usize::from(kind == &llvm::MASKED_STORE)].1;
            *address = format!("align {bytes} {address}");
        }
        let suffix: String = overloaded_types(ir, op).into_iter().map(|ty| format!(".{}", mangled(ir, ty))).collect();
        let callee = format!("{} @llvm.{name}{suffix}", result_type(ir, &ir.types(&ir.results(op))));
        let (types, typed): (Vec<_>, Vec<_>) =
            arguments.iter().map(|(ty, value)| (ty.as_str(), format!("{ty} {value}"))).unzip();
        self.intrinsics.insert(format!("declare {callee}({})", types.join(", ")));
        let bundle = llvm::bundle_tag(ir, op)
            .map(|tag| format!(" [ {}({}) ]", ir.format_attr(tag), self.typed_list(ir.segment(op, 1))));
        format!("call{} {callee}({}){}", flags(ir, op), typed.join(", "), bundle.unwrap_or_default())
    }
}

fn overloaded_types(ir: &Ir, op: Op) -> List<Type> {
    let operands = ir.types(ir.operands(op));
    match ir.info(op) {
        kind if kind == &llvm::ASSUME => List::new(),
        kind if kind == &llvm::MEMCPY || kind == &llvm::POWI || kind == &llvm::STACK_RESTORE => operands,
        kind if kind == &llvm::MASKED_STORE => operands[..2].into(),
        kind if kind == &llvm::MASKED_LOAD || kind == &llvm::CONSTRAINED_FPTRUNC => {
            List::from_slice(&[ir.result_type(op), operands[0]])
        }
        _ => List::from_elem(llvm::reduction(ir, op).map_or(ir.result_type(op), |it| ir.ty(it.vector)), 1),
    }
}

/// `v4f32`, as in `llvm.sqrt.v4f32`.
fn mangled(ir: &Ir, ty: Type) -> String {
    match (ir.type_kind(ty), llvm::pointer_space(ir, ty)) {
        (TypeKind::Vector { shape, element }, _) => format!("v{}{}", shape[0], ir.format_type(*element)),
        (_, Some(space)) => format!("p{space}"),
        _ => ir.format_type(ty),
    }
}
