//! A count is of all there is, however short the list beside it.

mod page;

use page::Page;
use toyground_core::playground::*;

fn uses(page: &mut Page, text: &str) -> [usize; 3] {
    let subject = page.select(text).inspection().subject.unwrap();
    [subject.use_count, subject.user_count, subject.users.len()]
}

#[test]
fn each_operand_is_a_use() {
    assert_eq!(uses(&mut Page::open("def main() { var a = [1, 2]; print(a * a); }", ""), "[1, 2]"), [2, 1, 1]);
    let source = format!("func.func @f(%x: f64) {{ {} return }}", "vector.print %x : f64\n".repeat(150));
    assert_eq!(uses(&mut Page::open(&source, ""), "%x"), [150, 150, 30]);
}

#[test]
fn a_long_history_says_how_much_it_leaves_out() {
    let duplicates = "print(a * a);".repeat(100);
    let mut page = Page::open(&format!("def main() {{ var a = [1, 2]; {duplicates} }}"), "cse");
    let inspection = page.select(" * a").inspection();
    // It is made, and then takes in 99 duplicates.
    assert_eq!((inspection.history.len(), inspection.later_history), (61, 39));
}

#[test]
fn a_list_of_remarks_that_reaches_the_limit_says_so() {
    let short_loops = "affine.for %i = 0 to 2 { vector.print %i : index }\n".repeat(60);
    let problems = Page::open(&format!("func.func @main() {{ {short_loops} return }}"), "affine-loop-unroll").problems;
    let severities: Vec<_> = problems.iter().map(|problem| problem.severity).collect();
    assert_eq!(severities, [vec![Severity::Remark; 50], vec![Severity::Note]].concat());
}
