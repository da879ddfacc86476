//! `transform-interpreter`: carries out a transform script, line by line.
//!
//! `interpreter` follows the script, and `handles` keeps what its values hold. `queries`, `tiling`, `loops` and `cleanup`
//! say what each kind of line does, mostly by calling the code of the passes. Each line ends with a step of its own, which `report` words.

mod cleanup;
mod handles;
mod interpreter;
mod line;
mod loops;
mod queries;
mod report;
mod tiling;

pub(crate) use handles::{Binding, Consumption, Handles, describe};

use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::*;
use crate::rewrite::{OptionKind, Options, Pass, PassOption, Pattern, Rewriter, Unit};

pub(crate) const MAIN: &str = "__transform_main";

const fn name_option(name: &'static str, summary: &'static str, default: &'static str) -> PassOption {
    PassOption { name, summary, kind: OptionKind::Names, default, least: 0 }
}

pub(crate) static INTERPRETER: Pass = Pass {
    name: "transform-interpreter",
    group: "Schedules",
    summary: "Carries out the transform script that follows the program, line by line.",
    options: &[
        name_option("entry-point", "The named sequence to start at.", MAIN),
        name_option(
            "debug-payload-root-tag",
            "Starts with a handle to the op whose `transform.target_tag` is this, in place of the module.",
            "",
        ),
        PassOption {
            name: "disable-expensive-checks",
            summary: "In MLIR this lets a consumed handle go unnoticed. Toyground always checks.",
            kind: OptionKind::Flag,
            default: "false",
            least: 0,
        },
    ],
    check_options: |options| {
        let is_word = |name: &String| name.chars().all(|c| c.is_ascii_alphanumeric() || "_.$-".contains(c));
        match ["entry-point", "debug-payload-root-tag"]
            .into_iter()
            .find(|option| !options.names(option).iter().all(is_word))
        {
            Some(option) => {
                Err(format!("the option `{option}` of `transform-interpreter` takes one word, with no `@`"))
            }
            None => Ok(()),
        }
    },
    unit: Unit::Symbols,
    run: |rw, options| rw.roots().into_iter().try_for_each(|module| run(rw, module, options)),
    why_idle: |_| "The script has no lines.".into(),
    ..Pass::DEFAULT
};

pub(crate) static ERASE_SCHEDULE: Pass = Pass {
    name: "test-transform-dialect-erase-schedule",
    group: "Schedules",
    summary: "Removes the transform script, which no lowering takes.",
    unit: Unit::Symbols,
    run: |rw, _| {
        // One sequence may call another, so all go in one step.
        for module in rw.targets_where(|op| rw.has(op, Traits::SYMBOL_TABLE)) {
            _ = rw.apply(&ERASE_SCRIPT, module);
        }
        Ok(())
    },
    why_idle: |_| "There is no transform script.".into(),
    ..Pass::DEFAULT
};

static ERASE_SCRIPT: Pattern = Pattern::new("EraseScript", "Removes the named sequences of a module.", |rw, module| {
    let sequences: Vec<_> = rw.children(module).filter(|&op| rw.has(op, Traits::SCRIPT)).collect();
    crate::rewrite::require(!sequences.is_empty(), "it holds no script")?;
    rw.explain("The script is no part of the program, so it goes.", &[]);
    sequences.into_iter().for_each(|sequence| rw.erase_op(sequence));
    Ok(())
});

fn run(rw: &mut Rewriter, module: Op, options: &Options) -> Result<(), Diagnostic> {
    let entry = find_entry(rw, module, &options.names("entry-point").join(","))?;
    let tag = options.names("debug-payload-root-tag").join(",");
    let is_tagged = |&op: &Op| crate::dialects::transform::text(rw, op, "transform.target_tag") == Some(&tag);
    let root = if tag.is_empty() { Some(module) } else { rw.payload(module).find(is_tagged) };
    let root = root.ok_or_else(|| {
        Diagnostic::error(rw.span(entry), format!("no op has the attribute `transform.target_tag = \"{tag}\"`"))
    })?;
    interpreter::run(rw, entry, root)
}

fn find_entry(ir: &Ir, module: Op, name: &str) -> Result<Op, Diagnostic> {
    let is_sequence = |&op: &Op| ir.op_name(op) == crate::dialects::transform::NAMED_SEQUENCE.name;
    let sequences: Vec<_> = ir.preorder(module, |op| ir.has(op, Traits::SYMBOL_TABLE)).filter(is_sequence).collect();
    match (sequences.iter().find(|&&op| ir.symbol_text(op) == name), sequences.first()) {
        (Some(&entry), _) => Ok(entry),
        (None, Some(&other)) => {
            let advice = did_you_mean(name, sequences.iter().map(|&op| ir.symbol_text(op)));
            Err(Diagnostic::error(ir.span(other), format!("the script has no sequence `@{name}` to start at{advice}")))
        }
        (None, None) => Err(Diagnostic::error(
            ir.span(module),
            format!(
                "there is no script to run: the program must be followed by a `module attributes {{transform.with_named_sequence}}` with a `transform.named_sequence @{name}`"
            ),
        )),
    }
}
