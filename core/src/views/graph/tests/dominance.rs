use super::*;

const LOOP: &str = "func.func @f(%c: i1, %a: i32) {
  cf.br ^head
^head:
  cf.cond_br %c, ^body, ^exit
^body:
  %x = arith.addi %a, %a : i32
  cf.cond_br %c, ^then, ^latch
^then:
  cf.br ^latch
^latch:
  cf.br ^head
^dead:
  cf.br ^exit
^exit:
  return
}";

fn open(source: &str, kind: GraphKind) -> Page {
    let mut page = Page::with_passes(source, Language::Mlir, parse_pipeline("canonicalize").unwrap());
    page.options.kind = kind;
    page
}

/// With the node selected whose title starts so.
fn selecting(page: &mut Page, title: &str) -> GraphView {
    let graph = page.graph(Position::default(), None, &[]);
    let selection = graph.nodes.iter().find(|node| node.title.starts_with(title)).unwrap().selects;
    page.graph(Position::default(), selection, &[])
}

fn tints(graph: &GraphView) -> String {
    let tinted = graph.nodes.iter().filter(|node| node.tint != Tint::None);
    let lines = tinted.map(|node| format!("{:?}: {} {}", node.tint, node.title, node.tag).trim().to_owned());
    lines.chain(graph.notes.iter().cloned()).map(|line| line + "\n").collect()
}

#[test]
fn the_tree_has_each_block_below_its_immediate_dominator() {
    let graph = open(LOOP, GraphKind::Dominators).graph(Position::default(), None, &[]);
    assert!(graph.edges.iter().all(|edge| graph.nodes[edge.from].rect.bottom() < graph.nodes[edge.to].rect.y));
    let cards = graph.nodes.iter().filter(|node| node.shape == NodeShape::Card).map(|node| &node.description);
    let lines = cards.chain(graph.edges.iter().map(|edge| &edge.description));
    expect![[r#"
        ^bb0(%c, %a), no frontier
        ^head, frontier: ^head
        ^body, frontier: ^head
        ^exit, no frontier
        ^then, frontier: ^latch
        ^latch, frontier: ^head
        ^dead, never reached
        ^bb0 is the immediate dominator of ^head
        ^head is the immediate dominator of ^body
        ^head is the immediate dominator of ^exit
        ^body is the immediate dominator of ^then
        ^body is the immediate dominator of ^latch
    "#]]
    .assert_eq(&lines.map(|line| format!("{line}\n")).collect::<String>());
}

#[test]
fn a_selection_shows_what_it_dominates_and_its_frontier() {
    let mut page = open(LOOP, GraphKind::ControlFlow);
    expect![[r#"
        Frontier: ^head
        Dominated: ^body
        Dominated: ^then
        Dominated: ^latch
        Dominated: ^exit
        Besides itself, ^head dominates ^body, ^then, ^latch and ^exit. Its frontier is ^head.

        Frontier: ^head
        Dominated: ^body
        Dominated: ^then
        Dominated: ^latch
        %x dominates the rest of ^body, and all of ^then and ^latch. Its frontier is ^head.

        Dominated: ^then
        Frontier: ^latch
        ^then dominates only itself. Its frontier is ^latch.

        No path leads to ^dead, so it has no place in the dominator tree.
    "#]]
    .assert_eq(&["^head", "%x", "^then", "^dead"].map(|it| tints(&selecting(&mut page, it))).join("\n"));
}

#[test]
fn a_value_dominates_nothing_outside_its_region() {
    let mut page = open(GCD, GraphKind::ControlFlow);
    expect![[r#"
        Dominated: test(%x, %y)
        Frontier: if %differ (%x, %y)
        Frontier: else (%x, %y)
        Frontier: body(%p, %q)
        Frontier: header
        %differ dominates only the rest of test. Its frontier is body and header.

        Frontier: test(%x, %y)
        Dominated: after scf.if
        Frontier: (%n#0, %n#1)
        %n#0 dominates only the rest of after scf.if. Its frontier is test.

        Dominated: then
        Frontier: (%d, %q)
        Frontier: after scf.if
        %d dominates only the rest of then. Its frontier is after scf.if.
    "#]]
    .assert_eq(&["%differ", "%n:2", "%d ="].map(|it| tints(&selecting(&mut page, it))).join("\n"));
}

#[test]
fn an_error_of_dominance_is_drawn_and_nothing_runs() {
    let mut page = open(&LOOP.replace("return", "vector.print %x : i32\nreturn"), GraphKind::UseDef);
    expect![[r#"
        Faulty: ^bb0(%c, %a)
        Faulty: + ?
        Faulty: ^head
        Proposed: + an argument: i32
        Faulty: else
        Proposed: %x = arith.addi %a, %a defines
        Proposed: + %x
        Faulty: ^exit
        Faulty: vector.print %x uses
        The red path reaches the use of %x without its definition. What is marked + would mend it; ? is a value of your choice.
    "#]].assert_eq(&tints(&page.graph(Position::default(), None, &[])));
    assert_eq!(page.stages[1].status, StageStatus::NotReached);
    assert_eq!(page.playground.answer(Request::Run { stage: 0 }), Response::Nothing);
    assert!(page.playground.stage(0).is_none());
}
