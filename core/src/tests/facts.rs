//! The facts that the page draws at each step of `sccp`, `liveness` and `mem2reg`.

use super::flow_programs::flow_program;
use super::stepping::check_stepping;
use super::{load, seeded};
use crate::analysis::dataflow::{Finding, Lattice, Point};
use crate::formats::{Program, parse_pipeline};
use crate::ir::frontier::Frontiers;
use crate::ir::{Block, Definition, Ir, Op, Value};
use crate::passes::built_in;
use crate::passes::facts::{Facts, Known, facts_after};
use crate::passes::mem2reg::{Reaching, SlotStep};
use crate::rewrite::{Step, StepLog, replay};
use crate::session::scene::Scene;
use crate::session::{Position, Session, StageStatus};
use crate::source::Language;
use proptest::prelude::*;
use std::collections::BTreeSet;
use std::rc::Rc;

fn steps_of(pass: &str, ir: &Ir) -> Vec<Step> {
    let mut log = StepLog::default();
    built_in(pass, &[]).run(&mut ir.clone(), Some(&mut log)).unwrap();
    log.steps
}

/// Summing up is linear, so only some steps are looked at. Each comes with the facts before it.
fn sampled<'a>(ir: &'a Ir, steps: &'a [Step]) -> impl Iterator<Item = [Facts<'a>; 2]> {
    let visits = steps.iter().take_while(|step| step.pattern.is_analysis).count();
    let facts = |count| facts_after(ir, &steps[..count]).unwrap();
    assert_eq!(facts(visits).worklist, []);
    (2..=visits).step_by(visits / 12 + 1).map(move |count| [facts(count - 1), facts(count)]).inspect(
        |[before, after]| {
            assert_eq!(after.visited, Some(before.worklist[0]));
            assert!(after.worklist.starts_with(&before.worklist[1..]));
        },
    )
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Start(Block),
    Before(Op),
    After(Op),
}

/// Where control may go from a place. It is written op by op, and shares nothing with the analysis.
fn next_places(ir: &Ir, place: Place) -> Vec<Place> {
    let start = |op, region: usize| Place::Start(ir.entry_block(ir.regions(op)[region]).unwrap());
    match place {
        Place::Start(block) => vec![Place::Before(ir.first_op(block).unwrap())],
        Place::Before(op) => match ir.op_name(op) {
            "scf.for" | "affine.for" => vec![start(op, 0), Place::After(op)],
            "scf.while" => vec![start(op, 0)],
            _ if ir.regions(op).is_empty() => vec![Place::After(op)],
            _ => (0..ir.regions(op).len()).map(|region| start(op, region)).collect(),
        },
        Place::After(op) => {
            let parent = ir.parent(op).unwrap();
            match (ir.next_op(op), ir.successors(op), ir.op_name(parent), ir.op_name(op)) {
                (Some(next), ..) => vec![Place::Before(next)],
                (_, blocks @ [_, ..], ..) => blocks.iter().copied().map(Place::Start).collect(),
                (.., "func.return") => Vec::new(),
                (.., "scf.condition") => vec![start(parent, 1), Place::After(parent)],
                (.., "scf.while", _) => vec![start(parent, 0)],
                (.., "scf.for" | "affine.for", _) => vec![start(parent, 0), Place::After(parent)],
                _ => vec![Place::After(parent)],
            }
        }
    }
}

/// The places of a function from which a path leads to a use, without passing the definition.
fn live_places(ir: &Ir, edges: &[(Place, Place)], value: Value) -> BTreeSet<Place> {
    let defines = |from, to| match ir.definition(value) {
        Definition::Result(op) => to == Place::After(op),
        definition => matches!(from, Place::Start(block) if definition == Definition::Argument(block)),
    };
    let mut live = BTreeSet::new();
    let mut pending: Vec<_> = ir.users(value).map(Place::Before).collect();
    while let Some(place) = pending.pop() {
        if live.insert(place) {
            pending.extend(edges.iter().filter(|&&(from, to)| to == place && !defines(from, to)).map(|edge| edge.0));
        }
    }
    live
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn a_value_is_live_where_a_path_leads_to_a_use(source in flow_program()) {
        let ir = load(&source, Language::Mlir);
        let steps = steps_of("liveness", &ir);
        for [before, after] in sampled(&ir, &steps) {
            let (Known::Liveness(old), Known::Liveness(new)) = (&before.known, &after.known) else { panic!() };
            let Some(Point::Block(block)) = after.visited else { panic!() };
            let gained = after.findings.iter().find_map(|it| if let Finding::LiveIn(set) = it { Some(set) } else { None });
            prop_assert!(new.live_in[block].without(&old.live_in[block]) == gained.cloned().unwrap_or_default());
        }
        let Known::Liveness(liveness) = facts_after(&ir, &steps).unwrap().known else { panic!() };
        for function in ir.children(ir.module()) {
            let all = ir.walk(function);
            let blocks: Vec<_> = all.iter().flat_map(|&op| ir.blocks_in(op)).collect();
            let beside_ops = all[1..].iter().flat_map(|&op| [Place::Before(op), Place::After(op)]);
            let places = beside_ops.chain(blocks.iter().copied().map(Place::Start));
            let edges: Vec<_> = places.flat_map(|from| next_places(&ir, from).into_iter().map(move |to| (from, to))).collect();
            for value in all.iter().flat_map(|&op| ir.owned_values(op)) {
                let live = live_places(&ir, &edges, value);
                let at = |&op: &Op| (op, live.contains(&Place::Before(op)), live.contains(&Place::After(op)));
                let expected: Vec<_> = all.iter().map(at).filter(|&(_, before, after)| before || after).collect();
                let found: Vec<_> = liveness.live_range(value).iter().map(|at| (at.op, at.before, at.after)).collect();
                prop_assert_eq!(found, expected);
                for &block in &blocks {
                    prop_assert_eq!(liveness.live_in[block].contains(value), live.contains(&Place::Start(block)));
                    let end = Place::After(ir.last_op(block).unwrap());
                    prop_assert_eq!(liveness.live_out[block].contains(value), live.contains(&end));
                }
            }
        }
    }

    #[test]
    fn values_only_sink_and_the_rewrites_follow_the_facts(source in flow_program()) {
        let ir = load(&source, Language::Mlir);
        let steps = steps_of("sccp", &ir);
        for [before, after] in sampled(&ir, &steps) {
            let (Known::Constants(old), Known::Constants(new)) = (&before.known, &after.known) else { panic!() };
            prop_assert!(ir.value_slots().all(|value| old.values[value].meet(new.values[value]) == new.values[value]));
            prop_assert!(new.running_edges.starts_with(&old.running_edges));
            let Some(Point::Op(op)) = after.visited else { panic!() };
            prop_assert!(old.running_blocks.contains(&ir.block_of(op).unwrap()));
        }
        let Known::Constants(facts) = facts_after(&ir, &steps).unwrap().known else { panic!() };
        prop_assert!(facts.running_edges.iter().all(|(from, to)| ir.next_blocks(*from).contains(to)));
        for step in steps.iter().filter(|step| !step.erased.is_empty()) {
            prop_assert!(ir.results(step.op).iter().all(|&result| matches!(facts.values[result], Lattice::Constant(_))));
        }
    }

    #[test]
    fn a_join_is_in_the_frontier_that_is_named_and_a_load_gets_what_reaches_it(source in flow_program()) {
        let start = Rc::new(load(&source, Language::Mlir));
        let steps = steps_of("mem2reg", &start);
        for at in (0..steps.len()).step_by(steps.len() / 16 + 1) {
            let [before, after] = replay(&built_in("mem2reg", &[]), &start, at..=at);
            let Known::Slots(facts) = facts_after(&after, &steps[..=at]).unwrap().known else { panic!() };
            let (slot, step) = facts.in_hand.unwrap();
            prop_assert!(facts.slots.iter().any(|found| found.alloca == slot.alloca));
            let region = start.region_of(start.block_of(slot.alloca).unwrap()).unwrap();
            let frontiers = Frontiers::new(&start, start.entry_block(region).unwrap());
            for (index, join) in slot.joins.iter().enumerate() {
                let cause = join.frontier_of;
                prop_assert!(frontiers.of(cause).contains(&join.block) && !slot.pruned.contains(&join.block));
                prop_assert!(slot.storing.contains(&cause) || slot.joins[..index].iter().any(|earlier| earlier.block == cause));
            }
            match step {
                SlotStep::Place(block) => {
                    prop_assert_eq!(facts.placed.last(), Some(&block));
                    prop_assert!(after.arguments(block).len() > before.arguments(block).len());
                }
                SlotStep::Rename { load, reaching, value } => {
                    prop_assert!(before.is_live(load) && !after.is_live(load) && facts.placed.len() == slot.joins.len());
                    match reaching {
                        Reaching::Store(store) => prop_assert_eq!(after.operand(store, 0), value),
                        Reaching::Argument(block) => prop_assert!(after.arguments(block).contains(&value)),
                        Reaching::Undefined => prop_assert!(!start.is_live(after.producer(value).unwrap())),
                    }
                }
                SlotStep::Find | SlotStep::Prepare | SlotStep::Remove => {
                    prop_assert_eq!(after.is_live(slot.alloca), !matches!(step, SlotStep::Remove));
                }
            }
        }
    }
}

#[test]
fn a_pass_that_only_looks_changes_nothing_and_keeps_its_steps() {
    let source = "func.func @f(%n: i32) -> i32 {\n%m = arith.addi %n, %n : i32\nreturn %m : i32\n}";
    let program = Program::new(source, Language::Mlir, parse_pipeline("sccp,liveness").unwrap());
    let Ok(session) = Session::compile(&program) else { panic!() };
    for (stage, record) in session.stages.iter().enumerate().skip(1) {
        assert_eq!(record.status, StageStatus::Unchanged);
        let position = session.nearest(&Position::new(stage, Some(1)));
        assert_eq!(position.step, Some(1));
        let scene = Scene::new(&session, position);
        assert!(facts_after(&scene.now.ir, &record.steps[..=1]).unwrap().visited.is_some());
    }
}

#[test]
fn a_block_with_many_slots_gets_its_arguments_in_one_step() {
    let lines = |line: fn(usize) -> String| (0..40).map(line).collect::<String>();
    let declare =
        lines(|n| format!("%x{n} = memref.alloca() : memref<i32>\nmemref.store %zero, %x{n}[] : memref<i32>\n"));
    let set = lines(|n| format!("%c{n} = arith.constant {n} : i32\nmemref.store %c{n}, %x{n}[] : memref<i32>\n"));
    let print = lines(|n| format!("%v{n} = memref.load %x{n}[] : memref<i32>\nvector.print %v{n} : i32\n"));
    let start = "%zero = arith.constant 0 : i32\n%yes = arith.constant true";
    let source = format!(
        "module {{ func.func @main() {{\n{start}\n{declare}cf.cond_br %yes, ^set, ^join\n^set:\n{set}cf.br ^join\n^join:\n{print}return\n}} }}"
    );
    let ir = load(&source, Language::Mlir);
    assert_eq!(steps_of("mem2reg", &ir).iter().filter(|step| step.pattern.name == "PlaceArgument").count(), 1);
    check_stepping(ir, &parse_pipeline("mem2reg").unwrap(), &lines(|n| format!("{n}\n")));
}
