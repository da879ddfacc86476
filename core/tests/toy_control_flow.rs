//! Toy's branches and loops from outside: what they cost to run, their limits, their slots, and what
//! the page shows of them.

mod page;

use page::Page;
use toyground_core::driver::{Module, Source};
use toyground_core::playground::{Language, Position, TokenKind, highlight, parse_pipeline};

const TO_LOOPS: &str = "inline,canonicalize,toy-shape-inference,canonicalize,toy-to-affine,canonicalize,cse";

fn compiled(text: &str, has_slots: bool, pipeline: &str) -> Result<Module, String> {
    let mut source = Source::new("test.toy", text, Language::Toy);
    source.has_slots = has_slots;
    let mut module = source.load().map_err(|report| report.to_string())?;
    for pass in parse_pipeline(pipeline).unwrap() {
        module.apply(&pass).map_err(|report| report.to_string())?;
    }
    Ok(module)
}

#[test]
fn a_loop_allocates_nothing() {
    let heap = |count: usize, has_slots| {
        let text = format!(
            "def step(v) {{ var k = 2; if (sum(v) > 9) {{ return v / k; }} return v + [1, 2]; }}
             def main() {{ var v = [0, 0]; for i in range({count}) {{ v = step(v); }} print(v); }}"
        );
        let (_, heap, leaks) = compiled(&text, has_slots, TO_LOOPS).unwrap().measure_heap();
        assert_eq!(leaks.unwrap().to_string(), "");
        (heap.allocations, heap.peak_bytes)
    };
    assert_eq!(heap(2, false), heap(500, false));
    assert_eq!(heap(2, true), heap(500, true));
}

#[test]
fn an_endless_loop_that_does_nothing_is_not_dead_code() {
    let module = compiled("def main() { while (1 < 2) {} print(1); }", false, TO_LOOPS).unwrap();
    assert!(module.print(Default::default()).contains("scf.while"));
}

#[test]
fn bodies_nest_up_to_the_limit() {
    let nested = |depth: usize| {
        format!(
            "def main() {{ var a = 0; {} a = a + 1; {} print(a); }}",
            "if (a < 1) {".repeat(depth),
            "}".repeat(depth)
        )
    };
    let chained = format!("def main() {{ {} {{}} }}", "if (1 < 1) {} else ".repeat(5000));
    let guarded = format!("def main() {{ {} }}", "if (1 < 1) { return; } ".repeat(5000));
    let check = move || {
        assert_eq!(compiled(&nested(250), false, "").unwrap().run().0, "1.000000 ");
        for text in [nested(251), nested(5000), chained, guarded] {
            assert!(compiled(&text, false, "").err().unwrap().contains("nested past the limit"));
        }
    };
    // As much as the command's main thread has.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn the_words_are_coloured_only_where_they_are_keywords() {
    let keywords = |text: &'static str| {
        let tokens = highlight(text, Language::Toy).into_iter().filter(|token| token.kind == TokenKind::Keyword);
        tokens.map(|token| &text[token.range.from as usize..token.range.to as usize]).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(keywords("if (a < b) {} else if (if(a) > in) # else\n {} else {}"), "if else if else");
    assert_eq!(keywords("for in in range(2) { while (for < 1) {"), "for in while");
    assert_eq!(keywords("def while(for) { if(x); while(a) * b; for = for + 1; if else = {1}; }"), "def");
}

#[test]
fn with_slots_only_what_is_a_scalar_in_every_call_is_in_memory() {
    let text = "def twice(either) { return either + either; }
                def gcd(a, b) { while (a != b) { if (a > b) { a = a - b; } else { b = b - a; } } return a; }
                def main() { var v = twice([1, 2]); var n = gcd(twice(6), 18); print(n * v); }";
    let module = compiled(text, true, "").unwrap();
    assert_eq!(module.print(Default::default()).matches("memref.alloca").count(), 3);
    assert_eq!(module.run().0, "12.000000 24.000000 ");
}

const TWO_VARIABLES: &str = "def main() {
  var unused = 5;
  var total = 0;
  var other = [1, 2];
  for i in range(3) {
    unused = i;
    other = other * other;
    if (i > 0) { total = total + i; }
  }
  print(total);
  print(other);
}";

#[test]
fn the_selection_follows_a_variable_through_the_ops_that_carry_it() {
    let mut page = Page::open(TWO_VARIABLES, "");
    let lit = page.select("total = 0").inspection().ops;
    let lines = page.ir().lines.into_iter().filter(|line| line.op.is_some_and(|op| lit.contains(&op)));
    let heads: Vec<_> = lines.filter_map(|line| Some(line.text.trim().split_once(" = toy.")?.0.to_owned())).collect();
    assert_eq!(heads, ["%total", "%unused_2, %total_4, %other_3", "%total_3", "%total_2"]);
}

#[test]
fn a_carried_value_stays_selected_when_its_loop_is_rebuilt_and_lowered() {
    let mut page = Page::open(TWO_VARIABLES, "canonicalize,toy-shape-inference,toy-to-affine");
    page.select("total);");
    for (stage, op) in [(1, "toy.for"), (2, "toy.for"), (4, "memref.alloc")] {
        page.position = Position::new(stage, None);
        let subject = page.inspection().subject.unwrap();
        assert_eq!((&*subject.value_name, &*subject.op_name), ("%total_4", op));
    }
}

#[test]
fn mem2reg_leaves_no_scalar_in_memory() {
    let text = "def gcd(a, b) { while (a != b) { if (a > b) { a = a - b; } else { b = b - a; } } return a; }
                def main() { print(gcd(252, 105)); }";
    let pipeline = format!("{TO_LOOPS},lower-affine,convert-scf-to-cf,mem2reg");
    let module = compiled(text, true, &pipeline).unwrap();
    let listing = module.print(Default::default());
    // The one store is of what is printed.
    assert_eq!(["memref.alloca", "memref.load", "memref.store"].map(|op| listing.matches(op).count()), [0, 0, 1]);
    assert_eq!(module.run().0, "21.000000 ");
}
