//! Simplifying structured ops.

use super::verify::verify_sizes;
use crate::dialects::{shaped, tensor};
use crate::ir::{List, Value};
use crate::rewrite::Pattern;

pub(super) static BYPASS_CAST: Pattern = Pattern::new(
    "BypassCast",
    "Lets a linalg op use an operand as it was before a cast hid its sizes or its layout.",
    |rw, op| {
        let bypass = |operand: usize| {
            let mut operands = List::from_slice(rw.operands(op));
            let source = Some(shaped::uncast(rw, operands[operand])).filter(|&source| source != operands[operand])?;
            operands[operand] = source;
            verify_sizes(rw, &operands, &rw.structure(op)?).ok().map(|()| (operand, source))
        };
        let (operand, source) =
            (0..rw.operands(op).len()).find_map(bypass).ok_or("no cast hides anything about an operand")?;
        tensor::use_uncast(rw, op, operand, source);
        Ok(())
    },
);

pub(super) static ERASE_IDENTITY: Pattern = Pattern::new(
    "EraseIdentityOp",
    "Removes a linalg op that only hands on the elements of its operands, each in its place.",
    |rw, op| {
        let (structure, body) = rw.structure(op).zip(rw.body(op)).ok_or("it is no structured op")?;
        let end = rw.first_op(body).filter(|&only| rw.next_op(only).is_none()).ok_or("its block computes something")?;
        let source = |(output, yielded): (usize, &Value)| {
            let operand = rw.arguments(body).iter().position(|argument| argument == yielded)?;
            let [from, to] = [operand, output].map(|at| rw.operand(op, at));
            let is_in_place =
                structure.maps[operand] == structure.maps[output] && structure.maps[output].is_permutation();
            (is_in_place && (from == to || rw.is_tensor(rw.ty(from)) && tensor::may_cast(rw, rw.ty(from), rw.ty(to))))
                .then_some(from)
        };
        let sources: List<_> =
            rw.output_range(op).zip(rw.operands(end)).map(source).collect::<Option<_>>().ok_or("it moves elements")?;
        let results: List<_> = sources
            .into_iter()
            .zip(rw.results(op))
            .map(|(source, result)| tensor::cast(rw, source, rw.ty(result)))
            .collect();
        rw.explain("This {} leaves every element where it is, so it goes.", &[op.into()]);
        rw.replace_op(op, &results);
        Ok(())
    },
);
