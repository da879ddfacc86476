//! A pass's steps as lines of JSON, which `docs/command.md` describes.

use crate::ir::{Ir, Op};
use crate::rewrite::Step;
use crate::text::Names;
use serde::Serialize;

#[derive(Serialize)]
struct StepLine<'a> {
    pass: &'a str,
    step: usize,
    pattern: &'a str,
    sentence: String,
    op: OpEntry,
    created: Vec<OpEntry>,
    erased: Vec<OpEntry>,
    modified: Vec<OpEntry>,
    moved: Vec<OpEntry>,
}

#[derive(Serialize)]
struct OpEntry {
    id: u32,
    name: String,
    line: u32,
}

/// `ir` is what the pass left, which still holds the records of the ops that it erased.
pub(super) fn write(ir: &Ir, pass: &str, steps: &[Step], out: &mut String) {
    let names = Names::readable(ir);
    let entry =
        |op: Op| OpEntry { id: op.as_u32(), name: ir.op_name(op).into(), line: ir.source.line(ir.span(op).start) };
    let entries = |ops: &[Op]| ops.iter().copied().map(entry).collect();
    for (step, number) in steps.iter().zip(1..) {
        let line = StepLine {
            pass,
            step: number,
            pattern: &step.pattern.name,
            sentence: step.sentence.format(ir, false, &|value| names.format(ir, value)),
            op: entry(step.op),
            created: entries(&step.created),
            erased: entries(&step.erased),
            modified: entries(&step.modified),
            moved: entries(&step.moved),
        };
        *out += &serde_json::to_string(&line).expect("strings and numbers always serialize");
        out.push('\n');
    }
}
