//! A stage as a shell command for real `mlir-opt`: the IR before it, and the flag or transform script that does the same.

use super::script_writer;
use crate::dialects::vector::{self, Transfer};
use std::collections::BTreeSet;

use crate::dialects::{builtin, func};
use crate::formats::PassEntry;
use crate::formats::pipeline::{anchored_pipeline, command_line};
use crate::ir::Ir;
use crate::ir::print::{Generic, Style};
use crate::passes::affine_loops::tile;
use crate::passes::linalg_tile::{self};
use crate::passes::road::Plan;
use crate::rewrite::{Anchor, ConfiguredPass, Unit};
use crate::session::{Session, StageStatus};
use crate::text::{self, Names};

const FORCE: &str = "force";

/// Real `mlir-opt` reads Toy's ops and the learner's in generic form only.
pub(crate) fn portable_text(ir: &Ir) -> String {
    let style = Style { generic: Generic::These(|def| def.dialect() == "toy" || def.is_own()), ..Style::default() };
    text::print(ir, &Names::exact(ir, false), style).text
}

pub(crate) fn command(session: &Session, stage: usize) -> String {
    let record = &session.stages[stage];
    let without_pass = |why: &str| comment(why) + &shell(None, &portable_text(&record.ir));
    let configured = match (&record.pass, record.status) {
        (_, StageStatus::NotReached) => {
            return without_pass("This pass has no input, as an earlier one failed. This is the IR before that one.");
        }
        (None, StageStatus::Failed) => {
            return without_pass("The name or an option of this pass is wrong, so this is the IR before it.");
        }
        (None, _) if session.is_of_dumps => return without_pass("This is the IR after the pass, as the log has it."),
        (None, _) => return without_pass("No pass has run yet, so this only reads and prints the IR."),
        (Some(configured), _) => configured,
    };
    let before = &session.stages[stage - 1].ir;
    if std::ptr::eq(configured.pass, &linalg_tile::PASS) && !script_writer::has_script(before) {
        let script = script_writer::script(session, stage..stage + 1);
        return shell(Some("--transform-interpreter"), &(portable_text(before) + &script));
    }
    let Some(pipeline) = real_passes(before, configured).map(|passes| anchored_pipeline(&passes)) else {
        let name = configured.pass.name;
        let when = if record.status == StageStatus::Failed { "before" } else { "after" };
        return without_pass(&format!("Real mlir-opt cannot do what {name} does here, so this is the IR {when} it."));
    };
    let command = shell(Some(&format!("--pass-pipeline={pipeline}")), &portable_text(before));
    if configured.options.flag(FORCE) || !configured.options.list("force-lines").is_empty() {
        comment("Real mlir-opt has no force option, so it decides for itself what is legal.") + &command
    } else if record.message.is_some() && record.status != StageStatus::Failed {
        comment("Toyground has a remark on this pass. Real mlir-opt decides for itself, and may differ.") + &command
    } else {
        command
    }
}

/// The passes up to the end, and then `rest`, which finishes the lowering. It starts at the earliest stage from which
/// real MLIR is sure to get there too. `None` if it cannot lower the last stage.
pub(super) fn lowering_command(session: &Session, rest: &[PassEntry]) -> Option<String> {
    let rest: Vec<_> =
        rest.iter().map(|pass| real_passes(session.last(), &pass.configure().ok()?)).collect::<Option<_>>()?;
    let mut passes = rest.concat();
    let mut best = (session.last(), passes.clone());
    for pair in session.stages[session.input_stage..].windows(2).rev() {
        let (before, after) = (&*pair[0].ir, &pair[1]);
        let Some(real) =
            after.pass.as_ref().filter(|_| after.message.is_none()).and_then(|pass| real_passes(before, pass))
        else {
            break;
        };
        passes.splice(..0, real);
        let plan = Plan::of(before);
        let mut names = passes.iter().map(|pass| &pass.name);
        if !plan.is_blocked() && plan.passes().into_iter().all(|needed| names.any(|name| name == needed)) {
            best = (before, passes.clone());
        }
    }
    let (ir, passes) = best;
    let is_plain_access = |op| {
        [&vector::LOAD, &vector::STORE, &vector::MASKED_LOAD, &vector::MASKED_STORE].iter().any(|def| ir.is(op, def))
    };
    let has_rows = ir.all_ops().into_iter().any(|op| is_plain_access(op) && Transfer::of(ir, op).axes.len() > 1);
    let caveat = has_rows
        .then(|| comment("Real mlir-opt has no pass for a plain load or store of several rows. Use a transfer."));
    let command = shell(Some(&format!("--pass-pipeline={}", anchored_pipeline(&passes))), &portable_text(ir));
    (!passes.is_empty()).then(|| caveat.unwrap_or_default() + &command)
}

/// `None` if real MLIR has no such pass for this IR.
fn real_passes(ir: &Ir, configured: &ConfiguredPass) -> Option<Vec<PassEntry>> {
    // To real MLIR, Toy's ops are opaque. Only `toy.print` is left opaque by our passes too.
    let has_toy = ir.all_ops().into_iter().any(|op| ir.info(op).dialect() == "toy" && ir.op_name(op) != "toy.print");
    if has_toy || !configured.pass.is_in_mlir {
        return None;
    }
    let pass = PassEntry::new(configured.pass.name, &real_options(configured)?);
    let anchors = match configured.pass.unit {
        Unit::Function => function_anchors(ir, &configured.anchor),
        _ => vec![configured.anchor.0.clone()],
    };
    Some(anchors.into_iter().map(|anchor| PassEntry { anchor, ..pass.clone() }).collect())
}

/// From the checked numbers, never from the user's text. Defaults are written too, as some of ours are not MLIR's.
fn real_options(ConfiguredPass { pass, options, .. }: &ConfiguredPass) -> Option<String> {
    let print = |name: &str| {
        let numbers: Vec<_> = options.list(name).iter().map(i64::to_string).collect();
        // Names have been checked to be plain words.
        format!("{name}={}{}", numbers.join(","), options.names(name).join(","))
    };
    if std::ptr::eq(*pass, &tile::PASS) {
        return match options.list("tile-sizes") {
            _ if options.integer("tile-size") > 0 => Some(print("tile-size")),
            [] => Some(format!("tile-size={}", tile::USUAL_SIZE)),
            // MLIR cannot leave a loop untiled.
            sizes => (!sizes.contains(&0)).then(|| print("tile-sizes")),
        };
    }
    let names = pass.options.iter().map(|option| option.name).filter(|name| !name.starts_with(FORCE));
    Some(names.map(print).filter(|option| !option.ends_with('=')).collect::<Vec<_>>().join(" "))
}

/// One anchor for each depth of modules at which the pass meets a `func.func`.
fn function_anchors(ir: &Ir, anchor: &Anchor) -> Vec<Vec<String>> {
    let ops = anchor.roots(ir).into_iter().flat_map(|root| ir.walk(root));
    let depths: BTreeSet<_> = ops.filter(|&op| ir.is(op, &func::FUNC)).map(|op| ir.ancestors(op).count() - 1).collect();
    let nested = |depth| [vec![builtin::MODULE.name.into(); depth], vec![func::FUNC.name.into()]].concat();
    depths.into_iter().map(nested).collect()
}

fn comment(sentence: &str) -> String {
    format!("# {sentence}\n")
}

/// No line of IR can be just `EOF`, and the quotes keep the shell from reading any of it.
fn shell(flag: Option<&str>, input: &str) -> String {
    let words = ["mlir-opt", "--allow-unregistered-dialect"].into_iter().chain(flag);
    format!("{} <<'EOF'\n{input}EOF\n", command_line(words))
}
