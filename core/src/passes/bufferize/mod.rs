//! `one-shot-bufferize`: gives each tensor a buffer, and copies only where it must.
//!
//! `analysis` goes through each function once, and decides for every tensor operand whether its op may work in that
//! tensor's own buffer. `decisions` writes that into the IR, with an `alloc_tensor` for each copy. From then on
//! everything is in place, so `rewrite` only has to swap each op for its counterpart on buffers.

mod analysis;
mod bridges;
mod buffers;
mod conflicts;
mod control;
mod decisions;
mod functions;
mod ops;
mod places;
mod reads;
mod reasons;
mod rewrite;
mod setting;
mod summary;

pub(crate) use functions::has_tensors;
pub(crate) use reasons::{CopyReason, Explanation};

use crate::diagnostic::Diagnostic;
use crate::ir::Ir;
use crate::rewrite::simplify::ERASE_UNREACHABLE_BLOCKS;
use crate::rewrite::{Observer, OptionKind, Options, Pass, PassOption, Rewriter, Unit};
use setting::{LAYOUTS, Setting};

const fn flag(name: &'static str, summary: &'static str) -> PassOption {
    PassOption { name, summary, kind: OptionKind::Flag, default: "false", least: 0 }
}

pub(crate) static PASS: Pass = Pass {
    name: "one-shot-bufferize",
    group: "Tensors",
    summary: "Gives each tensor a buffer. An op writes straight into the buffer of its destination, unless that would spoil a tensor that is still needed; then it gets a copy.",
    options: &[
        flag(
            "bufferize-function-boundaries",
            "Has functions take and return buffers. Without it they keep their tensors, and may not write to them.",
        ),
        PassOption {
            name: "function-boundary-type-conversion",
            summary: "The layout in signatures: `infer-layout-map`, `identity-layout-map` or `fully-dynamic-layout-map`.",
            kind: OptionKind::Names,
            default: "infer-layout-map",
            least: 0,
        },
        PassOption {
            name: "unknown-type-conversion",
            summary: "The layout of a buffer from outside: `fully-dynamic-layout-map` or `identity-layout-map`.",
            kind: OptionKind::Names,
            default: "fully-dynamic-layout-map",
            least: 0,
        },
        flag(
            "allow-return-allocs-from-loops",
            "Lets a loop yield another buffer than it was given. Toyground always does, but real MLIR only with this.",
        ),
        flag("allow-unknown-ops", "Leaves an op that has no form on buffers as it is."),
        flag("copy-before-write", "Skips the analysis, and copies for every write."),
        flag("test-analysis-only", "Stops after the analysis, with its decisions and its copies in the IR."),
        PassOption {
            name: "buffer-alignment",
            summary: "In bytes, for each new buffer.",
            kind: OptionKind::Integer,
            default: "64",
            least: 0,
        },
        flag("force", "Writes in place in spite of every conflict, to show what goes wrong."),
        PassOption {
            name: "force-lines",
            summary: "As `force`, for the conflicts whose writes stand on these lines of the source.",
            kind: OptionKind::IntegerList,
            default: "",
            least: 1,
        },
    ],
    check_options,
    unit: Unit::Module,
    run,
    why_idle: |_| "There is no tensor to bufferize. For Toy, `toy-to-linalg{tensors}` makes them.".into(),
    ..Pass::DEFAULT
};

fn check_options(options: &Options) -> Result<(), String> {
    for (name, allowed) in
        [("function-boundary-type-conversion", &LAYOUTS[..]), ("unknown-type-conversion", &LAYOUTS[1..])]
    {
        if !matches!(options.names(name), [only] if allowed.contains(&only.as_str())) {
            return Err(format!("the option `{name}` of `{}` takes `{}`", PASS.name, allowed.join("` or `")));
        }
    }
    match options.integer("buffer-alignment").count_ones() {
        0 | 1 => Ok(()),
        _ => Err(format!("the option `buffer-alignment` of `{}` takes a power of two", PASS.name)),
    }
}

fn run(rw: &mut Rewriter, options: &Options) -> Result<(), Diagnostic> {
    let has_tensors =
        |ir: &Ir, op| ir.owned_values(op).any(|value| ir.is_tensor(ir.ty(value))) || functions::has_tensors(ir, op);
    if !rw.targets().into_iter().any(|op| has_tensors(rw, op)) {
        return Ok(());
    }
    for op in rw.targets_where(|op| !rw.regions(op).is_empty()) {
        _ = rw.apply(&ERASE_UNREACHABLE_BLOCKS, op);
    }
    let setting = Setting::new(rw, options);
    rw.targets().into_iter().try_for_each(|op| setting.check(rw, op))?;
    let findings = analysis::analyze(rw, &setting);
    let mut explanation = Explanation { sharing: findings.sharing.clone(), ..Explanation::default() };
    decisions::apply(rw, &setting, &findings.decisions, &mut explanation)?;
    if !options.flag("test-analysis-only") {
        rewrite::rewrite(rw, &setting, &findings, &mut explanation)?;
    }
    rw.hand_in(Box::new(explanation));
    Ok(())
}

/// Whether the IR has tensors that are not just Toy's.
pub(crate) fn is_needed(ir: &Ir) -> bool {
    let is_beyond_toy =
        |op| !matches!(ir.info(op).dialect(), "toy" | "builtin") && !ir.info(op).is_own() && !ir.is_opaque(op);
    ir.preorder(ir.module(), |_| true).any(|op| ir.is_on_tensors(op) && is_beyond_toy(op))
}

/// Takes IR to buffers by the usual passes, for what cannot run tensors as they are. It must have no Toy op but `toy.print`.
pub(crate) fn to_buffers(ir: &mut Ir, observer: &mut dyn Observer) -> Result<(), Diagnostic> {
    super::FROM_TENSORS
        .into_iter()
        .try_for_each(|(name, flags)| super::built_in(name, flags).run(ir, Some(observer)).map(drop))
}
