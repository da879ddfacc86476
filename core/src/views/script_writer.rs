//! Writes what `linalg-tile` and `linalg-vectorize` do as a transform script, which real MLIR runs too.

use super::views;
use crate::formats::PassEntry;
use crate::ir::dominance::{Visit, dominance_order};
use crate::ir::{Ir, Op, Traits};
use crate::passes::linalg_tile::{self, Tiling};
use crate::passes::{linalg_vectorize, transform};
use crate::session::{Session, StageRecord};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::ops::Range;

const HANDLE: &str = "!transform.any_op";
const LOOP: &str = "!transform.op<\"scf.for\">";
/// A script for more ops than this is no help to a reader, and is made after each key.
const MOST_OPS: usize = 50;

views! {
    /// The program with a script, and with `transform-interpreter` in place of the passes that it stands for.
    pub struct AsScript {
        /// Where the script goes in the source.
        pub offset: u32,
        pub script: String,
        pub passes: Vec<PassEntry>,
        /// The interpreter's place among the passes that are switched on.
        pub place: usize,
    }
}

pub(super) fn has_script(ir: &Ir) -> bool {
    ir.preorder(ir.module(), |op| ir.has(op, Traits::SYMBOL_TABLE)).any(|op| ir.has(op, Traits::SCRIPT))
}

fn runs(record: &StageRecord, pass: &'static crate::rewrite::Pass) -> bool {
    record.has_own_ir() && record.pass.as_ref().is_some_and(|configured| std::ptr::eq(configured.pass, pass))
}

/// For this stage, with the tilings just before it and after it, and a vectorization that follows them.
pub(super) fn as_script(session: &Session, stage: usize) -> Option<AsScript> {
    let is_tiling = |stage: &usize| runs(&session.stages[*stage], &linalg_tile::PASS);
    let is_vectorizing =
        |stage: usize| session.stages.get(stage).is_some_and(|record| runs(record, &linalg_vectorize::PASS));
    (is_tiling(&stage) || is_vectorizing(stage)).then_some(())?;
    let first = stage - (0..stage).rev().take_while(is_tiling).count();
    let end = stage + (stage..session.stages.len()).take_while(is_tiling).count();
    let stages = first..end + usize::from(is_vectorizing(end));
    let input = session.input();
    let op_count = session.stages[first - 1].ir.structured_ops().len();
    if has_script(input) || !(1..=MOST_OPS).contains(&op_count) || input.source.text.contains("// -----") {
        return None;
    }
    let mut passes = session.passes.clone();
    passes.splice(
        session.stages[first].entry?..=session.stages[stages.end - 1].entry?,
        [PassEntry::new(transform::INTERPRETER.name, "")],
    );
    // After a module that is written out, it would make that an inner one, whose `main` does not run.
    let module = input.span(input.module());
    let is_written =
        input.source.text.get(module.range()).is_some_and(|text| text.starts_with("module") && text.ends_with('}'));
    let offset = if is_written { module.end - 1 } else { input.source.text.len() as u32 };
    Some(AsScript { offset, script: script(session, stages), passes, place: first - session.input_stage - 1 })
}

/// Each op has lines of its own, as ops differ in depth and some are declined.
pub(super) fn script(session: &Session, stages: Range<usize>) -> String {
    let plan = |stage: usize| {
        let (before, record) = (&session.stages[stage - 1].ir, &session.stages[stage]);
        let is_vectorizing = runs(record, &linalg_vectorize::PASS);
        let plan = if is_vectorizing { linalg_vectorize::plan } else { linalg_tile::plan };
        (record.pass.as_ref().map(|pass| plan(before, pass)).unwrap_or_default(), is_vectorizing)
    };
    let plans: Vec<_> = stages.clone().map(plan).collect();
    let mut writer = Writer::default();
    writer.match_ops(
        &session.stages[stages.start - 1].ir,
        &plans.iter().flat_map(|(plan, _)| plan).map(|(op, _)| *op).collect(),
    );
    for (plan, is_vectorizing) in &plans {
        let peeled = plan.iter().filter(|(op, tiling)| writer.tile(*op, tiling, *is_vectorizing)).count();
        if *is_vectorizing {
            writer.vectorize(peeled > 0);
        }
    }
    let body: String = writer.lines.iter().map(|line| format!("    {line}\n")).collect();
    format!(
        "module attributes {{transform.with_named_sequence}} {{\n  \
         transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{\n{body}    transform.yield\n  }}\n}}\n"
    )
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    /// The handle that holds each op by now.
    handles: FxHashMap<Op, String>,
    uses_of_stem: FxHashMap<String, usize>,
}

impl Writer {
    fn name(&mut self, stem: &str) -> String {
        let uses = self.uses_of_stem.entry(stem.into()).or_default();
        *uses += 1;
        if *uses == 1 { format!("%{stem}") } else { format!("%{stem}_{uses}") }
    }

    /// The types go on a line of their own, where they are least in the way.
    fn line(&mut self, text: String, operand: &str, results: &[&str]) {
        let results = if let [only] = results { only.to_string() } else { format!("({})", results.join(", ")) };
        self.lines.extend([text, format!("  : ({operand}) -> {results}")]);
    }

    fn find(&mut self, stem: &str, op_name: &str) -> String {
        let handle = self.name(stem);
        self.line(format!("{handle} = transform.structured.match ops{{[\"{op_name}\"]}} in %root"), HANDLE, &[HANDLE]);
        handle
    }

    fn match_ops(&mut self, ir: &Ir, wanted: &FxHashSet<Op>) {
        // A match finds an op in another's block before that other.
        let mut by_name = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for visit in dominance_order(ir, ir.module()) {
            if let Visit::Leave(op) = visit
                && ir.is_structured(op)
            {
                by_name.entry(ir.op_name(op)).or_default().push(op);
            }
        }
        for (op_name, ops) in by_name.into_iter().filter(|(_, ops)| ops.iter().any(|op| wanted.contains(op))) {
            let stem = op_name.trim_start_matches("linalg.");
            if let [only] = ops[..] {
                let handle = self.find(stem, op_name);
                self.handles.insert(only, handle);
                continue;
            }
            let all = self.find(&format!("all_{stem}"), op_name);
            let each = self.name(stem);
            self.line(format!("{each}:{} = transform.split_handle {all}", ops.len()), HANDLE, &vec![HANDLE; ops.len()]);
            self.handles.extend(ops.into_iter().enumerate().map(|(number, op)| (op, format!("{each}#{number}"))));
        }
    }

    /// Returns whether it has peeled a loop, as a vector has no room for a partial tile.
    fn tile(&mut self, op: Op, tiling: &Tiling, is_for_vectors: bool) -> bool {
        let written = |numbers: Vec<i64>| numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        let sizes: Vec<_> = tiling
            .cuts
            .iter()
            .zip(&tiling.extents)
            .map(|(cut, extent)| cut.size().min(extent.unwrap_or(i64::MAX)))
            .collect();
        let is_partial =
            |dim: usize| sizes[dim] > 1 && tiling.extents[dim].is_none_or(|extent| extent % sizes[dim] != 0);
        let is_peeled = is_for_vectors && tiling.tiled_loops().last().is_some_and(is_partial);
        let depth = tiling.tiled_loops().count();
        let [tile, loops] = ["tile", "loops"].map(|stem| self.name(stem));
        let target = self.handles.insert(op, tile.clone()).unwrap_or_default();
        let mut text = format!(
            "{tile}, {loops}:{depth} = transform.structured.tile_using_for {target} tile_sizes [{}]",
            written(sizes)
        );
        if !tiling.order.is_sorted() {
            text += &format!(" interchange = [{}]", written(tiling.order.iter().map(|&dim| dim as i64).collect()));
        }
        self.line(text, HANDLE, &[&vec![HANDLE; depth][..], &[if is_peeled { LOOP } else { HANDLE }]].concat());
        if is_peeled {
            let [whole, rest] = ["whole", "rest"].map(|stem| self.name(stem));
            self.line(format!("{whole}, {rest} = transform.loop.peel {loops}#{}", depth - 1), LOOP, &[HANDLE; 2]);
        }
        is_peeled
    }

    fn vectorize(&mut self, has_peeled: bool) {
        let functions = self.find("functions", "func.func");
        if has_peeled {
            self.lines.push(
                "// This lets the types say which tiles are whole. A partial one of varying size stays a linalg op:"
                    .into(),
            );
            self.lines.push("// unlike linalg-vectorize, the next line uses no masks.".into());
            self.lines.push(format!(
                "transform.apply_patterns to {functions} {{ transform.apply_patterns.canonicalization }} : {HANDLE}"
            ));
        }
        self.lines.push(format!("transform.foreach {functions} : {HANDLE} {{"));
        self.lines.push(format!("^bb0(%function: {HANDLE}):"));
        self.lines.push("  %vectorized = transform.structured.vectorize_children_and_apply_patterns %function".into());
        self.lines.extend([format!("    : ({HANDLE}) -> {HANDLE}"), "}".into()]);
    }
}
