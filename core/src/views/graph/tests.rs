mod dominance;

use crate::formats::{Bookmark, PrintOptions, Program};
use crate::playground::*;
use crate::session::Position;
use crate::source::Language;
use crate::views::{GraphNode, GraphView, NodeKey, NodeShape};
use expect_test::{Expect, expect};

const TRANSPOSES: &str = "
    def flip_twice(x) { return transpose(transpose(x)); }
    def main() { var a = [[1, 2, 3], [4, 5, 6]]; print(a * flip_twice(a)); }";

struct Page {
    playground: Playground,
    stages: Vec<Stage>,
    options: GraphOptions,
}

impl Page {
    fn open(source: &str, language: Language) -> Page {
        Page::with_passes(source, language, default_pipeline(language))
    }

    fn with_passes(source: &str, language: Language, passes: Vec<PassEntry>) -> Page {
        let program = Program::new(source, language, passes);
        let mut playground = Playground::default();
        match playground.answer(Request::Compile { program, bookmark: Bookmark::default() }) {
            Response::Compiled(Compiled { timeline: Some(timeline), .. }) => {
                Page { playground, stages: timeline.stages, options: GraphOptions::default() }
            }
            other => panic!("{other:?}"),
        }
    }

    fn graph(&mut self, position: Position, selection: Option<Selection>, folds: &[Fold]) -> GraphView {
        let request = Request::Graph {
            position,
            selection,
            options: GraphOptions { folds: folds.into(), ..self.options.clone() },
            print_options: PrintOptions::default(),
        };
        let Response::Graph(graph) = self.playground.answer(request) else { panic!("no graph") };
        graph
    }

    fn last_stage(&self) -> Position {
        Position::new(self.stages.len() - 1, None)
    }

    fn step(&mut self, name: &str) -> Position {
        let found = (0..self.stages.len()).find_map(|stage| {
            let request =
                Request::Steps { position: Position::new(stage, None), print_options: PrintOptions::default() };
            let Response::Steps(steps) = self.playground.answer(request) else {
                return None;
            };
            Some(Position::new(stage, Some(steps.steps.iter().position(|step| step.name == name)?)))
        });
        found.expect("the pattern fires")
    }
}

fn find<'a>(graph: &'a GraphView, title: &str) -> &'a GraphNode {
    graph.nodes.iter().find(|node| node.title.contains(title)).expect(title)
}

/// One line a node, with the numbers of the nodes that point at it.
fn check(graph: &GraphView, expected: Expect) {
    let sign = |mark| match mark {
        Mark::Same => "",
        Mark::New => "+",
        Mark::Erased => "-",
        Mark::Changed => "~",
    };
    let line = |(index, node): (usize, &GraphNode)| {
        let inputs = graph.edges.iter().filter(|edge| edge.to == index);
        let inputs: String = inputs.map(|edge| format!(" <{}{}", sign(edge.mark), edge.from)).collect();
        format!("{index} {}{:?} {} [{}]{inputs}\n", sign(node.mark), node.shape, node.title, node.detail)
    };
    expected.assert_eq(&graph.nodes.iter().enumerate().map(line).collect::<String>());
}

#[test]
fn an_empty_module_draws_nothing() {
    let mut page = Page::open("module {}", Language::Mlir);
    check(&page.graph(page.last_stage(), None, &[]), expect![""]);
}

#[test]
fn a_rewrite_shows_what_it_erased_and_rewired() {
    let mut page = Page::open(TRANSPOSES, Language::Toy);
    let position = page.step("SimplifyRedundantTranspose");
    check(
        &page.graph(position, None, &[]),
        expect![[r#"
        0 Open @flip_twice []
        1 Card %x [argument · unranked]
        2 Card toy.transpose [%0 · now unused] <1
        3 -Card toy.transpose [replaced by %x] <-2
        4 ~Card toy.return [%x] <+1 <-3
        5 Open @main []
        6 Card toy.constant [%a · 2×3]
        7 Card toy.generic_call [%0 · @flip_twice] <6
        8 Card toy.mul [%1 · unranked] <6 <7
        9 Card toy.print [%1] <8
        10 Card toy.return []
    "#]],
    );
}

#[test]
fn the_stores_of_a_literal_are_one_node_until_opened() {
    let mut page = Page::open(TRANSPOSES, Language::Toy);
    let folded = page.graph(page.last_stage(), None, &[]);
    check(
        &folded,
        expect![[r#"
            0 Open @main []
            1 Card memref.alloc [%alloc · 2×3]
            2 Card memref.alloc [%a · 2×3]
            3 Folded 6 × affine.store [into %a] <2
            4 Open affine.for [%i = 0 to 2]
            5 Chip %i [: index]
            6 Open affine.for [%j = 0 to 3]
            7 Chip %j [: index]
            8 Card affine.load [%4 · from %a] <2 <5 <7
            9 -Card affine.load [replaced by %4] <-2 <-5 <-7
            10 ~Card arith.mulf [%6 · f64] <8 <+8 <-9
            11 Card affine.store [into %alloc] <10 <1 <5 <7
            12 Card toy.print [%alloc] <1
            13 Card memref.dealloc [%a] <2
            14 Card memref.dealloc [%alloc] <1
            15 Card func.return []
        "#]],
    );

    let opened = page.graph(page.last_stage(), None, &[Fold { node: find(&folded, "6 ×").key, folded: false }]);
    assert_eq!(opened.nodes.iter().filter(|node| node.title == "affine.store").count(), 1 + 6);
    let picked = page.graph(page.last_stage(), find(&opened, "4.0").selects, &[]);
    assert_eq!(picked.nodes.len(), opened.nodes.len());
}

#[test]
fn blocks_are_boxes_joined_by_branches() {
    let source = "func.func @count(%n: index) -> index {
          %one = arith.constant 1 : index
          cf.br ^loop(%one : index)
        ^loop(%i: index):
          %next = arith.addi %i, %one : index
          %more = arith.cmpi slt, %next, %n : index
          cf.cond_br %more, ^loop(%next : index), ^done
        ^done:
          return %next : index
        }";
    let mut page = Page::open(source, Language::Mlir);
    let graph = page.graph(page.last_stage(), None, &[]);
    check(
        &graph,
        expect![[r#"
            0 Open @count []
            1 Open ^bb0 []
            2 Chip %n [: index]
            3 Card cf.br [to ^loop]
            4 Constant 1 []
            5 Open ^loop [] <1 <5
            6 Chip %i [: index]
            7 Card arith.addi [%next · index] <6
            8 Constant 1 []
            9 Card arith.cmpi [%more · i1] <7 <2
            10 Card cf.cond_br [to ^loop or ^done] <9 <7
            11 Open ^done [] <5
            12 Card func.return [%next] <7
        "#]],
    );
    assert!(graph.edges.iter().all(|edge| edge.route.len() >= 2));
}

#[test]
fn a_selection_shows_both_slices_and_lights_the_box_that_hides_it() {
    let mut page = Page::open(TRANSPOSES, Language::Toy);
    let input = || Position::new(1, None);
    let plain = page.graph(input(), None, &[]);
    let selection = find(&plain, "toy.transpose").selects;

    let graph = page.graph(input(), selection, &[]);
    let relations: Vec<Relation> = graph.nodes[1..6].iter().map(|node| node.relation).collect();
    use Relation::*;
    assert_eq!(relations, [Upstream, Subject, Downstream, Downstream, Unrelated]);

    let graph = page.graph(input(), selection, &[Fold { node: plain.nodes[0].key, folded: true }]);
    assert_eq!((graph.nodes[0].shape, graph.nodes[0].relation), (NodeShape::Folded, Related));
}

#[test]
fn cards_keep_their_order_from_step_to_step() {
    let mut page = Page::open(TRANSPOSES, Language::Toy);
    // Functions may stand side by side, so this starts once there is only one.
    let mut before: Vec<NodeKey> = Vec::new();
    for stage in 3..page.stages.len() {
        for step in 0..page.stages[stage].steps {
            let graph = page.graph(Position::new(stage, Some(step)), None, &[]);
            // Those with no operands sink to their first user, whichever that is now.
            let has_input = |&(index, node): &(usize, &GraphNode)| {
                node.shape == NodeShape::Card && graph.edges.iter().any(|edge| edge.to == index)
            };
            let mut cards: Vec<&GraphNode> =
                graph.nodes.iter().enumerate().filter(has_input).map(|(_, node)| node).collect();
            cards.sort_by_key(|card| (card.rect.y + card.rect.height / 2, card.rect.x));
            let places = cards.iter().filter_map(|card| before.iter().position(|&key| key == card.key));
            assert!(places.is_sorted(), "stage {stage}, step {step}");
            before = cards.iter().map(|card| card.key).collect();
        }
    }
}

#[test]
fn a_large_program_folds_and_then_shows_a_neighbourhood() {
    let chain = |length: usize| {
        let statements: String = (0..length).map(|at| format!("var v{} = v{at} + v{at};\n", at + 1)).collect();
        Page::open(&format!("def main() {{ var v0 = [1]; {statements} print(v{length}); }}"), Language::Toy)
    };
    let mut page = chain(80);
    let graph = page.graph(page.last_stage(), None, &[]);
    assert!(graph.nodes.len() <= 300 && graph.notes.iter().any(|note| note.contains("folded")));
    assert!(graph.nodes.iter().all(|node| node.shape != NodeShape::Gap));

    let mut page = chain(400);
    let start = page.graph(Position::new(1, None), None, &[]);
    check(
        &GraphView { nodes: vec![find(&start, "…").clone()], ..GraphView::default() },
        expect![[r#"
        0 Gap … 284 ops … []
    "#]],
    );
    let further = page.graph(Position::new(1, None), find(&start, "…").selects, &[]);
    assert!(further.nodes.len() < 130 && further.notes.iter().any(|note| note.contains("around")));
    assert_eq!(further.nodes.iter().filter(|node| node.shape == NodeShape::Gap).count(), 2);
    assert_eq!(further.nodes.iter().filter(|node| node.relation == Relation::Subject).count(), 1);
}

const GCD: &str = "func.func private @log(i32)
func.func @gcd(%a: i32, %b: i32) -> i32 {
  %r:2 = scf.while (%x = %a, %y = %b) : (i32, i32) -> (i32, i32) {
    %differ = arith.cmpi ne, %x, %y : i32
    scf.condition(%differ) %x, %y : i32, i32
  } do {
  ^bb0(%p: i32, %q: i32):
    %more = arith.cmpi sgt, %p, %q : i32
    %n:2 = scf.if %more -> (i32, i32) {
      %d = arith.subi %p, %q : i32
      scf.yield %d, %q : i32, i32
    } else {
      %e = arith.subi %q, %p : i32
      scf.yield %p, %e : i32, i32
    }
    scf.yield %n#0, %n#1 : i32, i32
  }
  affine.for %i = 0 to 2 {
    func.call @log(%r#0) : (i32) -> ()
  }
  return %r#0 : i32
}";

fn holds(outer: &Rect, inner: &Rect) -> bool {
    outer.x <= inner.x && inner.right() <= outer.right() && outer.y <= inner.y && inner.bottom() <= outer.bottom()
}

/// One line a branch, each with the number of loops round its start.
fn branches(graph: &GraphView) -> String {
    let line = |edge: &GraphEdge| {
        let from = &graph.nodes[edge.from];
        let depth = graph.nodes.iter().filter(|it| it.shape == NodeShape::Loop && holds(&it.rect, &from.rect)).count();
        format!("{depth} {} {}{}\n", from.title, edge.description, if edge.is_back { " BACK" } else { "" })
    };
    graph.edges.iter().map(line).collect()
}

#[test]
fn control_flow_has_the_same_loops_before_and_after_lowering() {
    let mut page = Page::with_passes(GCD, Language::Mlir, parse_pipeline("lower-affine,convert-scf-to-cf").unwrap());
    page.options.kind = GraphKind::ControlFlow;
    expect![[r#"
        0 entry(%a, %b) to test(%x, %y): (%a, %b)
        1 test(%x, %y) to body(%p, %q): if %differ (%x, %y)
        1 body(%p, %q) to then: if %more
        1 body(%p, %q) to else: else
        1 then to after scf.if: (%d, %q)
        1 else to after scf.if: (%p, %e)
        1 after scf.if to test(%x, %y): (%n#0, %n#1) BACK
        1 test(%x, %y) to header: else (%x, %y)
        1 header to body 2(%i): each %i
        1 body 2(%i) to header BACK
        1 header to after affine.for: done
    "#]]
    .assert_eq(&branches(&page.graph(Position::new(0, None), None, &[])));
    expect![[r#"
        0 ^bb0(%a, %b) to ^bb1(%x, %y): (%a, %b)
        1 ^bb1(%x, %y) to ^bb2(%p, %q): if %differ (%x, %y)
        1 ^bb1(%x, %y) to ^bb6: else
        1 ^bb2(%p, %q) to ^bb3: if %more
        1 ^bb2(%p, %q) to ^bb4: else
        1 ^bb3 to ^bb5(%n, %2): (%d, %q)
        1 ^bb4 to ^bb5(%n, %2): (%p, %e)
        1 ^bb5(%n, %2) to ^bb1(%x, %y): (%n, %2) BACK
        0 ^bb6 to ^bb7(%i): (%c0)
        1 ^bb7(%i) to ^bb8: if %0
        1 ^bb7(%i) to ^bb9: else
        1 ^bb8 to ^bb7(%i): (%1) BACK
    "#]]
    .assert_eq(&branches(&page.graph(page.last_stage(), None, &[])));
}

#[test]
fn a_wide_room_has_the_arms_of_a_conditional_side_by_side_and_declarations_last() {
    let mut page = Page::with_passes(GCD, Language::Mlir, parse_pipeline("lower-affine,convert-scf-to-cf").unwrap());
    page.options.room = [1420, 600];
    let graph = page.graph(page.last_stage(), None, &[]);
    assert_eq!(graph.nodes.last().unwrap().title, "@log");
    assert_eq!(find(&graph, "^bb3").rect.y, find(&graph, "^bb4").rect.y);
    assert!(graph.bounds.width <= 1420 && graph.bounds.width > graph.bounds.height, "{:?}", graph.bounds);
}

#[test]
fn every_step_has_a_heart_and_distinct_nodes_in_both_graphs() {
    let passes = parse_pipeline("canonicalize,lower-affine,convert-scf-to-cf,toy-to-llvm").unwrap();
    let pages = [Page::with_passes(GCD, Language::Mlir, passes), Page::open(TRANSPOSES, Language::Toy)];
    for mut page in pages {
        for (kind, room) in [(GraphKind::UseDef, [360, 600]), (GraphKind::ControlFlow, [1400, 400])] {
            page.options = GraphOptions { kind, room, ..GraphOptions::default() };
            for (stage, count) in page.stages.iter().map(|stage| stage.steps).enumerate().collect::<Vec<_>>() {
                for step in 0..count {
                    let graph = page.graph(Position::new(stage, Some(step)), None, &[]);
                    let keys: std::collections::HashSet<_> = graph.nodes.iter().map(|node| node.key).collect();
                    assert_eq!(keys.len(), graph.nodes.len(), "{kind:?}, stage {stage}, step {step}");
                    assert!(graph.change.is_some() || kind == GraphKind::ControlFlow, "stage {stage}, step {step}");
                    assert!(graph.nodes.iter().all(|node| holds(&graph.bounds, &node.rect)));
                }
            }
        }
    }
}

#[test]
fn a_cycle_with_two_entries_and_a_dead_block_are_drawn() {
    let source = "func.func @f(%c: i1) {
          cf.cond_br %c, ^a, ^b
        ^a:
          cf.cond_br %c, ^b, ^a
        ^b:
          cf.cond_br %c, ^a, ^end
        ^dead:
          cf.br ^dead
        ^end:
          return
        }";
    let mut page = Page::with_passes(source, Language::Mlir, Vec::new());
    page.options.kind = GraphKind::ControlFlow;
    expect![[r#"
        0 ^bb0(%c) to ^a: if %c
        0 ^bb0(%c) to ^b: else
        1 ^a to ^b: if %c
        1 ^a to ^a: else BACK
        1 ^b to ^a: if %c BACK
        1 ^b to ^end: else
        1 ^dead to ^dead BACK
    "#]]
    .assert_eq(&branches(&page.graph(page.last_stage(), None, &[])));
}
