//! Values that a correct program never looks at.

use crate::interpret::{Datum, Semantics};
use crate::ir::signature::{ANY, Constraint, defaulted, one};
use crate::ir::{Dialect, OpDef, Traits, element_count};
use crate::text::Syntax;

pub(crate) static DIALECT: Dialect = Dialect { ops: &[&POISON], types: &[] };

pub(crate) static POISON: OpDef = OpDef {
    name: "ub.poison",
    summary: "A value that stands for \"whatever\". It may be passed around, but not printed or branched on.",
    example: "%unused = ub.poison : f64",
    results: &[one("result", ANY)],
    attrs: &[defaulted(
        "value",
        Constraint::new("`#ub.poison`, as any other is unsupported", |cx, attr| cx.format_attr(attr) == "#ub.poison"),
        "#ub.poison",
    )],
    traits: Traits::CONSTANT,
    syntax: Syntax::Custom {
        parse: |p, new| {
            p.attrs(new)?;
            if p.eat("<") {
                new.attrs.push(("value", p.attr()?));
                p.expect(">")?;
            }
            p.format(new, " : {result}")
        },
        print: |p, op| _ = p.format(op, "{attrs} : {result}", &[]),
    },
    semantics: Semantics::Compute(|machine, op| {
        let ir = machine.ir;
        let ty = machine.ir.result_type(op);
        // Lanes are undefined one by one, so that they can be filled in one by one.
        let has_lanes = !ir.is_memref(ty) && ir.shape(ty).and_then(element_count).is_some();
        if has_lanes {
            machine.undefined(ir.shape(ty).unwrap_or_default()).map(Datum::from)
        } else {
            Ok(Datum::default())
        }
    }),
    ..OpDef::DEFAULT
};
