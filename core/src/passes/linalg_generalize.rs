//! `linalg-generalize-named-ops`: shows the maps and the block that a named op stands for.

use crate::dialects::linalg;
use crate::ir::{List, Op};
use crate::rewrite::{Match, Pass, Pattern, Rewriter, Term, require};

pub(super) static PASS: Pass = Pass {
    name: "linalg-generalize-named-ops",
    group: "Linalg",
    summary: "Turns each named linalg op into the `linalg.generic` that it stands for, with its maps and its block written out.",
    run: |rw, _| {
        rw.structured_targets().into_iter().for_each(|op| _ = rw.apply(&GENERALIZE, op));
        Ok(())
    },
    patterns_for: |ir, op| Vec::from_iter(ir.interfaces(op).structured.map(|_| &GENERALIZE)),
    why_idle: |_| "There is no named linalg op, such as `linalg.matmul`.".into(),
    ..Pass::DEFAULT
};

pub(super) static GENERALIZE: Pattern =
    Pattern::new("GeneralizeNamedOp", "Writes a named linalg op as a `linalg.generic`.", generalize);

fn generalize(rw: &mut Rewriter, op: Op) -> Match {
    require(!rw.is(op, &linalg::GENERIC), "it is generic already")?;
    let structure = rw.structure(op).ok_or("it is no structured op")?;
    let [inputs, outputs] = [0, 1].map(|slot| List::from_slice(rw.segment(op, slot)));
    let body = rw.take_region(op, 0);
    let generic = rw.create(linalg::generic(rw, &structure, &inputs, &outputs, body));
    rw.explain(
        "This {} is written out as a `linalg.generic` of {}, with a map for each operand.",
        &[op.into(), Term::Count(structure.depth(), "loop")],
    );
    rw.replace_op(op, &rw.results(generic));
    Ok(())
}
