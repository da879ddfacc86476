//! A lesson's listings: a few lines about one moment of a program, which need not be the one on show.

use super::goals::ops_named;
use crate::formats::{Bookmark, IrMode, PrintOptions};
use crate::ir::Op;
use crate::session::focus::Focus;
use crate::session::scene::Scene;
use crate::session::{Session, bookmark};
use crate::tablegen::check::check;
use crate::views::iterations::Recordings;
use crate::views::listing::other_stage;
use crate::views::listing::{first_line, ir_view};
use crate::views::{Change, Line, Playhead, StageTraffic, contents};
use rustc_hash::FxHashSet;

/// `docs/writing-lessons.md` lists the queries. There are no lines if the query cannot be read, or finds nothing.
pub(crate) fn excerpt(session: &Session, scene: &Scene, saved: &Bookmark, query: &str) -> Option<Vec<Line>> {
    let ir = &*scene.now.ir;
    let stage = scene.position.stage;
    let print_options = PrintOptions::default();
    let listed =
        |mode| ir_view(session, scene, mode, |stage| other_stage(session, stage), print_options).lines.into_iter();
    let with_insides = |ops: &[Op]| {
        let inside: FxHashSet<_> = ops.iter().flat_map(|&op| ir.walk(op)).collect();
        unindented(listed(IrMode::Plain).filter(|line| line.op.is_some_and(|op| inside.contains(&op.op()))).collect())
    };
    match query.split_whitespace().collect::<Vec<_>>()[..] {
        ["op", name, ref nth @ ..] => {
            let nth = nth.first().map_or(Some(0), |nth| nth.parse::<usize>().ok()?.checked_sub(1))?;
            Some(with_insides(&[ops_named(ir, name).nth(nth)?]))
        }
        ["selection"] => {
            let selection = bookmark::restore_selection(session, saved.selection.as_ref()?);
            Some(with_insides(&Focus::new(session, scene, selection)?.stand_ins))
        }
        ["ir"] => Some(unindented(listed(IrMode::Plain).collect())),
        ["ops", ref names @ ..] => {
            let wanted: Vec<_> = names.iter().flat_map(|name| ops_named(ir, name)).collect();
            let ops = ir.all_ops().into_iter().filter(|op| wanted.contains(op));
            plain(ops.map(|op| first_line(&scene.now, op, print_options)))
        }
        ["changes"] => Some(unindented(listed(IrMode::Changes).filter(|line| line.change != Change::Same).collect())),
        ["ast", ref kind @ ..] => {
            let root = kind.first().map_or(Some(0), |kind| session.ast.iter().rposition(|node| node.kind == *kind))?;
            let top = session.ast.get(root)?.depth;
            let size = 1 + session.ast[root + 1..].iter().take_while(|node| node.depth > top).count();
            plain(
                session.ast[root..root + size]
                    .iter()
                    .map(|node| format!("{}{} {}", "  ".repeat((node.depth - top) as usize), node.kind, node.detail)),
            )
        }
        ["output"] => plain(contents::run(session, stage, &Default::default()).output.lines().map(String::from)),
        ["verdict", name] => {
            let pattern = ir.registry.own_patterns.iter().find(|pattern| pattern.name == name)?;
            plain([format!("{name} {}", check(&ir.context(), pattern).sentence()).replace('`', "")].into_iter())
        }
        ["message"] => plain(session.stages[stage].message.clone().into_iter()),
        ["traffic"] => {
            let view = Recordings::default().view(session, scene, None, &Playhead::default(), print_options);
            let row = |(StageTraffic { traffic, .. }, when): (&StageTraffic, &str)| {
                format!("{when:6}{:>8}{:>8}{:>8}", traffic.loads, traffic.stores, traffic.misses)
            };
            let rows = view.traffic.get(..2)?.iter().zip(["before", "after"]).map(row);
            plain(["         loads  stores  misses".into()].into_iter().chain(rows))
        }
        _ => None,
    }
}

fn plain(lines: impl Iterator<Item = String>) -> Option<Vec<Line>> {
    Some(lines.map(|text| Line { text, ..Line::default() }).collect())
}

fn unindented(lines: Vec<Line>) -> Vec<Line> {
    let indent = lines.iter().map(|line| line.text.len() - line.text.trim_start_matches(' ').len()).min().unwrap_or(0);
    let cut =
        |line: Line| Line { text: line.text[indent..].into(), change: line.change, op: line.op, ..Line::default() };
    lines.into_iter().map(cut).collect()
}
