//! The lines that run a whole pass on their target.

use super::line::{Failure, Line, Outcome};
use crate::dialects::transform::*;
use crate::ir::opaque::why_opaque;
use crate::ir::*;
use crate::passes::{self, bufferize};
use crate::rewrite::simplify::{ERASE_DEAD_OP, erase_circular_dead_code};
use crate::rewrite::{Rewriter, Unit, greedy};

pub(super) fn cse(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    run_pass(rw, line, "cse", &[]).map(|_| Vec::new())
}

pub(super) fn dce(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    line.within_each(rw, |rw, _| {
        for op in rw.targets().into_iter().skip(1).rev() {
            if rw.is_live(op) {
                _ = rw.apply(&ERASE_DEAD_OP, op);
            }
        }
        Ok(())
    })?;
    Ok(Vec::new())
}

pub(super) fn patterns(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    if let Some(unknown) = rw.children(line.op).find(|&op| rw.is_opaque(op)) {
        return Err(line
            .fail(rw, format!("{}, so the script stops here", why_opaque(rw, rw.op_name(unknown))))
            .error
            .into());
    }
    let rounds = number(rw, line.op, "max_iterations")
        .filter(|&rounds| rounds >= 0)
        .unwrap_or(passes::canonicalize::DEFAULT_ROUNDS as i64);
    loop {
        if rw.children(line.op).next().is_some() {
            run_pass(rw, line, "canonicalize", &[("max-iterations".into(), rounds.to_string())])?;
        } else {
            line.within_each(rw, |rw, _| {
                rw.scopes()
                    .into_iter()
                    .for_each(|scope| greedy::simplify_with(rw, scope, rounds as usize, |_, _| None));
                Ok(())
            })?;
        }
        let steps_before = rw.step_count();
        if is_set(rw, line.op, "apply_cse") {
            cse(rw, line)?;
        }
        if rw.step_count() == steps_before {
            return Ok(Vec::new());
        }
    }
}

pub(super) fn registered_pass(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let name = text(rw, line.op, "pass_name").unwrap_or_default().to_owned();
    let options = rw.attr(line.op, "options").and_then(|options| rw.as_dictionary(options)).unwrap_or_default();
    let options: Vec<_> = options.iter().map(|&(name, value)| (rw.text(name).into(), option_text(rw, value))).collect();
    line.aliases.take();
    run_pass(rw, line, &name, &options)
}

fn option_text(ir: &Ir, value: Attr) -> String {
    match (ir.as_array(value), ir.as_name(value), ir.as_integer(value)) {
        (Some(elements), ..) => elements.iter().map(|&element| option_text(ir, element)).collect::<Vec<_>>().join(","),
        (_, Some(name), _) => ir.text(name).into(),
        (.., Some(number)) if ir.attr_type(value) != Some(ir.integer_type(1)) => number.to_string(),
        _ => ir.format_attr(value),
    }
}

pub(super) fn bufferize(rw: &mut Rewriter, line: &mut Line) -> Outcome {
    let flags =
        ["allow_return_allocs_from_loops", "allow_unknown_ops", "bufferize_function_boundaries", "test_analysis_only"];
    let mut options: Vec<_> =
        flags.into_iter().map(|flag| (flag.replace('_', "-"), is_set(rw, line.op, flag).to_string())).collect();
    options.push(("function-boundary-type-conversion".into(), boundary_layout(rw, line.op).into()));
    let needs_module = is_set(rw, line.op, "bufferize_function_boundaries");
    for &target in line.targets() {
        if !rw.has(target, Traits::SYMBOL_TABLE) && (needs_module || !rw.has(target, Traits::FUNCTION)) {
            let why =
                if needs_module { "changing signatures takes the whole module" } else { "it is no function or module" };
            return Err(line.cannot(rw, "bufferize", target, why));
        }
        let pass = passes::configure(bufferize::PASS.name, &options).map_err(|why| line.fail(rw, why))?;
        rw.within(target, |rw| (pass.pass.run)(rw, &pass.options))?;
    }
    line.aliases.take();
    Ok(line.operands.clone())
}

/// Yields the targets.
fn run_pass(rw: &mut Rewriter, line: &mut Line, name: &str, options: &[(String, String)]) -> Outcome {
    let pass = passes::configure(name, options).map_err(|why| Failure::from(line.fail(rw, why).error))?;
    line.within_each(rw, |rw, target| {
        let needs_module = matches!(pass.pass.unit, Unit::Module | Unit::Symbols);
        if needs_module && !rw.has(target, Traits::SYMBOL_TABLE) {
            return Err(line.cannot(
                rw,
                &format!("run `{name}` on"),
                target,
                "that pass works on a whole module. Put it in the pipeline, after this one",
            ));
        }
        if rw.is(line.op, &APPLY_REGISTERED_PASS) && !rw.has(target, Traits::ISOLATED) {
            return Err(line.cannot(rw, &format!("run `{name}` on"), target, "a pass takes a function or a module"));
        }
        erase_circular_dead_code(rw);
        Ok((pass.pass.run)(rw, &pass.options)?)
    })?;
    Ok(line.operands.clone())
}
