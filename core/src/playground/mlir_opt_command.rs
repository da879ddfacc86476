//! A stage as a shell command for real `mlir-opt`: the IR before it, and the flag or transform script that does the same.

use super::StageStatus;
use super::session::Session;
use crate::analysis::dominance::{Visit, dominance_order};
use crate::ir::{Ir, Op};
use crate::passes::linalg_tile::{self, Tiling};
use crate::text::{self, Generic, Names, Style};
use rustc_hash::FxHashMap;

/// Real `mlir-opt` reads Toy's ops in generic form only.
pub(super) fn portable_text(ir: &Ir) -> String {
    let style = Style { generic: Generic::These(|def| def.dialect() == "toy"), ..Style::default() };
    text::print(ir, &Names::exact(ir, false), style).text
}

pub(super) fn command(session: &Session, stage: usize) -> String {
    let record = &session.stages[stage];
    let as_it_is = |comment: String| comment + &shell("", &portable_text(&record.ir));
    let has_run = matches!(record.status, StageStatus::Changed | StageStatus::Unchanged);
    let Some((configured, entry)) = record.pass.as_ref().zip(record.entry).filter(|_| has_run) else {
        return as_it_is(String::new());
    };
    let before = &session.stages[stage - 1].ir;
    // To real MLIR, Toy's ops are opaque. Only `toy.print` is left opaque by our passes too.
    let has_toy =
        before.all_ops().into_iter().any(|op| before.def(op).dialect() == "toy" && before.def(op).name != "toy.print");
    match configured.pass {
        pass if std::ptr::eq(pass, &linalg_tile::PASS) => {
            let script = transform_script(before, linalg_tile::plan(before, &configured.options));
            shell(" --transform-interpreter", &(portable_text(before) + &script))
        }
        pass if pass.is_in_mlir && !has_toy => shell(
            &format!(" --pass-pipeline='builtin.module({})'", session.passes[entry].spell()),
            &portable_text(before),
        ),
        pass => {
            as_it_is(format!("# Real mlir-opt cannot do what {} does here, so this is the IR after it.\n", pass.name))
        }
    }
}

/// No line of IR can be just `EOF`, and the quotes keep the shell from reading any of it.
fn shell(flags: &str, input: &str) -> String {
    format!("mlir-opt --allow-unregistered-dialect{flags} <<'EOF'\n{input}EOF\n")
}

/// Ops differ in depth, and some are declined, so each gets a line of its own.
fn transform_script(ir: &Ir, mut plan: Vec<(Op, Option<Tiling>)>) -> String {
    const HANDLE: &str = "!transform.any_op";
    let handles = |count| vec![HANDLE; count].join(", ");
    let joined = |numbers: Vec<String>| numbers.join(", ");
    // The script finds an op in another's block before that other.
    let left =
        dominance_order(ir, ir.module()).filter_map(|visit| if let Visit::Leave(op) = visit { Some(op) } else { None });
    let places: FxHashMap<_, _> = left.zip(0..).collect();
    plan.sort_by_key(|(op, _)| places[op]);
    let mut lines = Vec::new();
    if !plan.is_empty() {
        lines
            .push(format!("%all = transform.structured.match interface{{LinalgOp}} in %root : ({HANDLE}) -> {HANDLE}"));
        lines.push(format!(
            "%op:{} = transform.split_handle %all : ({HANDLE}) -> ({})",
            plan.len(),
            handles(plan.len())
        ));
    }
    for (number, (op, tiling)) in plan.iter().enumerate() {
        let Some(tiling) = tiling else { continue };
        let results = 1 + tiling.tiled_loops().count();
        let (sizes, order) = (
            joined(tiling.sizes.iter().map(i64::to_string).collect()),
            joined(tiling.order.iter().map(usize::to_string).collect()),
        );
        lines.push(format!("// {}", ir.def(*op).name));
        lines.push(format!(
            "%tiled{number}:{results} = transform.structured.tile_using_for %op#{number} tile_sizes [{sizes}] interchange = [{order}] \
             : ({HANDLE}) -> ({})",
            handles(results)
        ));
    }
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    format!(
        "module attributes {{transform.with_named_sequence}} {{\n  \
         transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{\n{body}    transform.yield\n  }}\n}}\n"
    )
}
