//! How `-emit=mlir-affine -opt` grows with the program. `docs/loops.md` has the figures and the method.

mod timing;

use timing::{median, timed};
use toyground_core::driver::Source;
use toyground_core::playground::Language;

fn main() {
    println!("Lowering with -opt, from text to text");
    let [small, large] = [100, 1000].map(|statements| {
        let program = chain(statements);
        let seconds = median(|| timed(|| lower(&program)));
        let loops = lower(&program).matches("affine.for").count();
        println!("{statements:>6} statements: {:>7.2} ms, {loops} loops left", seconds * 1e3);
        seconds
    });
    println!("Ten times the statements take {:.1} times as long.\n", large / small);
}

/// Each statement uses the one before, and every fourth is a call.
fn chain(statements: usize) -> String {
    let statement = |n: usize| match n % 4 {
        0 => format!("v{n} + ones"),
        1 => format!("v{n} * ones"),
        2 => format!("flipped_product(v{n}, ones)"),
        _ => format!("transpose(v{n})"),
    };
    let body: String = (0..statements).map(|n| format!("  var v{} = {};\n", n + 1, statement(n))).collect();
    format!(
        "def flipped_product(a, b) {{ return transpose(a) * transpose(b); }}
         def main() {{ var ones = [[1, 1, 1], [1, 1, 1]]; var v0<2, 3> = [1, 2, 3, 4, 5, 6];\n{body} print(v{statements}); }}"
    )
}

fn lower(program: &str) -> String {
    let source = Source::new("bench.toy", program, Language::Toy);
    let mut module = source.load().unwrap();
    for pass in [source.lowering_passes(), source.loop_passes()].concat() {
        module.apply(&pass).unwrap();
    }
    module.print(Default::default())
}
