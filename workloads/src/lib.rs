//! The programs that the benchmarks compile. The same size always gives the same text.

pub mod strained;

use fastrand::Rng;

/// A matrix product on tensors. `matmul/simd.rs` does the same in Rust.
pub const MATMUL: &str = include_str!("../matmul/payload.mlir");
/// The transform script that may follow it in a file.
pub const MATMUL_SCHEDULE: &str = include_str!("../matmul/schedule.mlir");

const OPS_OF_A_FUNCTION: usize = 100;
const OPS_OF_A_GROUP: usize = 10;
/// A group takes its input from one of so many groups before it.
const REACH: usize = 8;

/// So many MLIR ops, in functions of 100.
pub fn functions(ops: usize) -> String {
    let mut chance = Rng::with_seed(1);
    (0..ops / OPS_OF_A_FUNCTION).map(|n| function(&format!("f{n}"), OPS_OF_A_FUNCTION, &mut chance)).collect()
}

/// So many MLIR ops, in one function.
pub fn flat(ops: usize) -> String {
    function("f", ops, &mut Rng::with_seed(1))
}

/// So many ops on tensors, in functions of 100.
pub fn tensor_functions(ops: usize) -> String {
    let mut chance = Rng::with_seed(1);
    (0..ops / OPS_OF_A_FUNCTION).map(|n| on_tensors(&format!("f{n}"), OPS_OF_A_FUNCTION, &mut chance)).collect()
}

/// So many ops on tensors, in one function.
pub fn flat_tensors(ops: usize) -> String {
    on_tensors("f", ops, &mut Rng::with_seed(1))
}

/// Most writes can be in place, and some have a conflict.
fn on_tensors(name: &str, ops: usize, chance: &mut Rng) -> String {
    const WHOLE: &str = "tensor<64xf32>";
    const PART: &str = "tensor<8xf32>";
    let mut text = format!("func.func @{name}(%t0: {WHOLE}, %i: index, %n: index, %x0: f32) -> ({WHOLE}, f32) {{\n");
    let groups = ops / OPS_OF_A_GROUP;
    for n in 0..groups {
        let next = n + 1;
        let offset = chance.usize(0..56);
        let read = if chance.usize(0..4) == 0 { format!("%t{n}") } else { format!("%w{n}") };
        text += &format!(
            "  %s{n} = tensor.extract_slice %t{n}[{offset}] [8] [1] : {WHOLE} to {PART}
  %f{n} = linalg.fill ins(%x{n} : f32) outs(%s{n} : {PART}) -> {PART}
  %w{n} = tensor.insert_slice %f{n} into %t{n}[{offset}] [8] [1] : {PART} into {WHOLE}
  %e{n} = tensor.extract {read}[%i] : {WHOLE}
  %x{next} = arith.addf %e{n}, %x{n} : f32
  %u{n} = tensor.insert %x{next} into %w{n}[%i] : {WHOLE}
  %t{next} = scf.for %k = %i to %n step %n iter_args(%c = %u{n}) -> {WHOLE} {{
    %old = tensor.extract %c[%i] : {WHOLE}
    %new = tensor.insert %old into %c[%k] : {WHOLE}
    scf.yield %new : {WHOLE}
  }}\n"
        );
    }
    text + &format!("  return %t{groups}, %x{groups} : {WHOLE}, f32\n}}\n")
}

/// Each group of ops has one that folds, one that adds zero, a duplicate, a dead one, a load and a store.
fn function(name: &str, ops: usize, chance: &mut Rng) -> String {
    let mut text = format!("func.func @{name}(%m: memref<?xi64>, %i: index, %x: i64) -> i64 {{\n");
    text += "  %zero = arith.constant 0 : i64\n";
    let mut outputs = vec![String::from("%x")];
    for n in 0..ops / OPS_OF_A_GROUP {
        let number = chance.u32(2..50);
        let input = &outputs[chance.usize(outputs.len().saturating_sub(REACH)..outputs.len())];
        text += &format!(
            "  %a{n} = arith.constant {number} : i64
  %b{n} = arith.muli %a{n}, %a{n} : i64
  %c{n} = memref.load %m[%i] : memref<?xi64>
  %d{n} = arith.addi %c{n}, %zero : i64
  %e{n} = arith.muli %d{n}, {input} : i64
  %f{n} = arith.muli %d{n}, {input} : i64
  %g{n} = arith.subi %e{n}, %x : i64
  %h{n} = arith.addi %e{n}, %b{n} : i64
  %j{n} = arith.muli %h{n}, %f{n} : i64
  memref.store %j{n}, %m[%i] : memref<?xi64>\n"
        );
        outputs.push(format!("%j{n}"));
    }
    text + &format!("  return {} : i64\n}}\n", outputs[outputs.len() - 1])
}

/// So many lines of TableGen, or a few more: Toy ops, each with a meaning and a pattern. It ends in a number and a `;`.
pub fn tablegen(lines: usize) -> String {
    let group = |n: usize| {
        format!(
            r#"
def Plus{n}Op : Toy_Op<"plus{n}", [Pure]> {{
  let summary = "Adds one tensor twice to another";
  let arguments = (ins F64Tensor:$a, F64Tensor:$b);
  let results = (outs F64Tensor:$result);
  let assemblyFormat = [{{
    $a `,` $b attr-dict
    `:` functional-type(operands, results)
  }}];
  let description = [{{
    ```toy
    def meaning(a, b) {{ return a + b * 2; }}
    ```
  }}];
}}

// Lowers it to two sums.
def LowerPlus{n} : Pat<
  (Plus{n}Op $a, $b),
  (AddOp $a, (AddOp $b, $b))>;
"#
        )
    };
    let groups: String = (0..lines.div_ceil(group(0).lines().count())).map(group).collect();
    format!("include \"mlir/IR/PatternBase.td\"\ninclude \"toy/Ops.td\"\n{groups}\ndefvar last = 1;")
}

/// So many Toy statements. Each uses the one before, and every fourth is a call.
pub fn toy(statements: usize) -> String {
    let value = |n: usize| match n % 4 {
        0 => format!("v{n} + ones"),
        1 => format!("v{n} * ones"),
        2 => format!("turned_product(v{n}, ones)"),
        _ => format!("transpose(v{n})"),
    };
    let chain: String = (0..statements).map(|n| format!("  var v{} = {};\n", n + 1, value(n))).collect();
    format!(
        "def turned_product(a, b) {{
  return transpose(a) * transpose(b);
}}

def main() {{
  var ones = [[1, 1, 1], [1, 1, 1]];
  var v0<2, 3> = [1, 2, 3, 4, 5, 6];
{chain}  print(v{statements});
}}\n"
    )
}
