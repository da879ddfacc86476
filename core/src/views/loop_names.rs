//! What the controls of a pass call the loops that its options speak of.

use crate::analysis::nests;
use crate::dialects::loop_syntax::iv_name;
use crate::dialects::{affine, scf};
use crate::formats::PrintOptions;
use crate::ir::{Ir, List, Op};
use crate::passes::{affine_loops, linalg_tile};
use crate::session::Session;
use crate::session::scene::Scene;

/// The options of an affine pass serve all nests at once. The names are those of `nest`, which is the one on show.
pub(crate) fn of_pass(
    session: &Session,
    scene: &Scene,
    nest: impl FnOnce() -> Option<Op>,
    print_options: PrintOptions,
) -> Vec<String> {
    let stage = scene.position.stage;
    let input = &*session.stages[stage.saturating_sub(1)].ir;
    let starts = match &session.stages[stage].name {
        pass if pass == linalg_tile::PASS.name => return of_structured_op(session, scene, input, print_options),
        pass if pass == affine_loops::tile::PASS.name => input.outermost_affine_loops(),
        pass if pass == affine_loops::interchange::PASS.name => input.affine_loops(),
        _ => return Vec::new(),
    };
    let bands: Vec<_> = starts.into_iter().map(|start| nests::band(input, start)).collect();
    let Some(deepest) = bands.iter().rev().max_by_key(|band| band.len()) else { return Vec::new() };

    // The nest on show may be one that the pass has made, with the old loops inside it.
    let inside = nest().map(|nest| if scene.now.ir.is_live(nest) { scene.now.ir.walk(nest) } else { vec![nest] });
    let is_on_show = |band: &&List<Op>| band.first().zip(inside.as_ref()).is_some_and(|(op, ops)| ops.contains(op));
    let shown = bands.iter().rev().filter(is_on_show).max_by_key(|band| band.len()).unwrap_or(deepest);

    let names_of = |band: &[Op]| -> Vec<String> {
        let name = |&op| {
            scene.name_on_show(affine::induction_variable(input, op), print_options).map(plain).unwrap_or_default()
        };
        band.iter().map(name).collect()
    };
    let mut names = names_of(shown);
    let deepest = names_of(deepest);
    if deepest.starts_with(&names) {
        return deepest;
    }
    names.extend((names.len()..deepest.len()).map(|depth| format!("loop {}", depth + 1)));
    names
}

/// The loops of the deepest op go by the names of the loops over their tiles.
fn of_structured_op(session: &Session, scene: &Scene, input: &Ir, print_options: PrintOptions) -> Vec<String> {
    let depths = input.structured_ops().into_iter().filter_map(|op| Some((op, input.structure(op)?.depth())));
    let Some((op, depth)) = depths.rev().max_by_key(|&(_, depth)| depth) else { return Vec::new() };
    if !print_options.exact {
        return (0..depth).map(iv_name).collect();
    }
    let ir = &*scene.now.ir;
    let tiling = session.stages[scene.position.stage].steps.iter().find(|step| step.op == op);
    let created = tiling.into_iter().flat_map(|step| &step.created);
    let tile_loops = created.filter(|&&op| ir.is_live(op) && ir.is(op, &scf::FOR));
    let variables: Vec<_> = tile_loops.filter_map(|&op| ir.arguments(ir.body(op)?).first().copied()).collect();
    let name = |dim: usize| {
        let is_its_own = |&&variable: &&_| ir.source_name(variable) == Some(ir.name(&iv_name(dim)));
        let variable = variables.iter().find(is_its_own);
        variable.map_or_else(|| dimension_name(dim), |&variable| plain(scene.now.format(variable, print_options)))
    };
    (0..depth).map(name).collect()
}

/// What the maps of a structured op call one of its loops.
pub(crate) fn dimension_name(dim: usize) -> String {
    format!("d{dim}")
}

/// Without its `%`, unless the name is a number.
pub(crate) fn plain(name: String) -> String {
    name.strip_prefix('%').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(&name).into()
}
