//! `scf-forall-to-for`: the iterations of an `scf.forall` are taken one by one.

use crate::dialects::mixed::IndexConstants;
use crate::dialects::{scf, tensor};
use crate::ir::{Ir, List, Op, Window};
use crate::rewrite::{Pass, Pattern, Term, apply_each};

pub(super) static PASS: Pass = Pass {
    name: "scf-forall-to-for",
    group: "Tensors",
    summary: "Turns each `scf.forall` into a nest of `scf.for` loops, which carry its shared outputs.",
    run: |rw, _| apply_each(rw, pattern_for),
    patterns_for: |ir, op| Vec::from_iter(pattern_for(ir, op)),
    why_idle: |_| "There is no `scf.forall`.".into(),
    ..Pass::DEFAULT
};

fn pattern_for(ir: &Ir, op: Op) -> Option<&'static Pattern> {
    ir.is(op, &scf::FORALL).then_some(&LOWER_FORALL)
}

pub(crate) static LOWER_FORALL: Pattern =
    Pattern::new("LowerForall", "Turns an `scf.forall` into a nest of `scf.for` loops.", |rw, op| {
        let (body, end) = rw.body(op).and_then(|body| Some((body, rw.last_op(body)?))).ok_or("it has no body")?;
        let mut constants = IndexConstants::default();
        let lists = scf::forall_bounds(rw, op);
        let bounds: List<_> =
            (0..lists[0].len()).map(|dim| lists.each_ref().map(|list| constants.value(rw, list[dim]))).collect();
        let mut nest = scf::Nest::carrying(rw.outputs(op));
        let mut arguments: List<_> = bounds.into_iter().map(|bounds| nest.open(rw, bounds)).collect();
        let depth = arguments.len();
        arguments.iter().zip(rw.induction_variables(op)).for_each(|(&new, old)| rw.inherit_name(new, old));
        arguments.extend_from_slice(&nest.carried);
        let shared = scf::shared_outputs(rw, op);
        let output_of =
            |insertion| Some((insertion, shared.iter().position(|&output| output == rw.operand(insertion, 1))?));
        let insertions: List<_> = scf::insertions(rw, op).into_iter().filter_map(output_of).collect();
        rw.inline_block(body, &arguments);
        let mut next = nest.carried.clone();
        for (insertion, output) in insertions {
            next[output] = tensor::insert_slice(rw, rw.operand(insertion, 0), next[output], &Window::of(rw, insertion));
        }
        rw.erase_op(end);
        let results = nest.close(rw, &next);
        rw.explain(
            "The iterations of this {} could run all at once. A nest of {} now takes them one by one.",
            &[op.into(), Term::Count(depth, "loop")],
        );
        rw.replace_op(op, &results);
        Ok(())
    });
