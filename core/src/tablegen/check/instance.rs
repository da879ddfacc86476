//! A function that a pattern matches, before the rewrite and after it.

use super::draft::Draft;
use super::inputs;
use crate::ir::verify::verify;
use crate::ir::{Attr, Ir, Op, Type, TypeKind};
use crate::rewrite::{Pattern, Rewriter, Term};
use crate::tablegen::drr::Rule;
use crate::tablegen::ods::meaning;

/// One that the pattern matches.
pub(super) struct Instance {
    pub before: Ir,
    /// The error says why the rewritten IR is not valid.
    pub after: Result<Ir, String>,
    pub function: Op,
    /// What the pattern's names for attributes stand for.
    pub attrs: Vec<(String, Attr)>,
    /// An op has a flag such as `nsw`, which the pattern only passes on.
    pub has_unasked_flags: bool,
}

impl Instance {
    pub fn new(Draft { ir: before, function, root, has_unasked_flags }: Draft, pattern: &Pattern) -> Instance {
        let bindings = Rule::of(pattern).map(|rule| rule.bindings(&before, root)).unwrap_or_default();
        let attr = |(name, terms): (&str, Vec<Term>)| {
            if let [Term::Attr(attr)] = terms[..] { Some((name.into(), attr)) } else { None }
        };
        let attrs = bindings.into_iter().filter_map(attr).collect();
        let mut after = before.clone();
        _ = Rewriter::new(&mut after, None).apply(pattern, root);
        let returned =
            |ir: &Ir| ir.children(function).last().map(|last| ir.types(ir.operands(last))).unwrap_or_default();
        let after = match returned(&before).into_iter().zip(returned(&after)).find(|(old, new)| old != new) {
            Some((old, new)) => {
                Err(format!("the type `{}` stands where `{}` was", before.format_type(new), before.format_type(old)))
            }
            None => verify(&after).map(|()| after).map_err(|error| error.message),
        };
        Instance { before, after, function, attrs, has_unasked_flags }
    }

    pub fn input_types(&self) -> &[Type] {
        self.before.function_signature(self.function).0
    }

    pub fn why_it_cannot_run(&self) -> Option<String> {
        [Some(&self.before), self.after.as_ref().ok()].into_iter().flatten().find_map(|ir| {
            let op = ir.all_ops().into_iter().find(|&op| ir.info(op).is_own() && meaning::suited(ir, op).is_err())?;
            Some(format!("`{}` has no `meaning` to run", ir.op_name(op)))
        })
    }

    /// How hard it is to read. Floats and `i32` come first, and small shapes and constants.
    pub fn cost(&self) -> usize {
        let ir = &self.before;
        let of_type = |ty: Type| match ir.type_kind(ty) {
            TypeKind::Integer(32) | TypeKind::F32 => 0,
            TypeKind::Integer(1) => 40,
            TypeKind::F16 | TypeKind::BF16 | TypeKind::Integer(8 | 16) => 20,
            _ => 1 + ir.rank(ty),
        };
        let ops = ir.walk(self.function);
        let types: usize = ops.iter().flat_map(|&op| ir.owned_values(op)).map(|value| of_type(ir.ty(value))).sum();
        let constants: Vec<_> =
            self.attrs.iter().map(|&(_, attr)| crate::interpret::Datum::from_attr(ir, attr)).collect();
        types + inputs::cost(&constants)
    }
}
