//! Work is counted here, in edits. `cargo xtask bench` times it.

use super::load;
use crate::ir::{Ir, Op};
use crate::passes;
use crate::rewrite::{Event, Observer, Pattern, Sentence};
use crate::source::Language;
use toyground_workloads::strained::SHAPES;

struct Edits(usize);

impl Observer for Edits {
    fn after_step(&mut self, _: &Ir, _: &Pattern, _: Op, _: &Sentence, events: &[Event]) {
        self.0 += events.len();
    }
}

#[test]
fn ten_times_the_input_takes_about_ten_times_the_edits() {
    for shape in SHAPES {
        let [small, large] = [10, 100].map(|size| {
            let (mut ir, mut edits) = (load(&(shape.text)(size), Language::Mlir), Edits(0));
            passes::configure(shape.pass, &[]).unwrap().run(&mut ir, Some(&mut edits)).unwrap();
            edits.0
        });
        assert!(large <= 12 * small, "{}: {small} and {large}", shape.name);
    }
}

#[test]
fn a_chain_of_dead_ops_goes_in_one_round() {
    let chain: String = (0..30).map(|n| format!("%v{} = arith.muli %v{n}, %v{n} : index\n", n + 1)).collect();
    let mut ir = load(&format!("func.func @f(%v0: index) {{\n{chain}return\n}}"), Language::Mlir);
    let one_round = [("max-iterations".into(), "1".into())];
    passes::configure("canonicalize", &one_round).unwrap().run(&mut ir, None).unwrap();
    assert_eq!(ir.all_ops().len(), 3);
}
