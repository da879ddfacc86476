use super::*;
use crate::formats::{Program, parse_pipeline};
use crate::source::Language;

fn describe(source: &str, language: Language, pipeline: &str) -> (ScheduleView, MemoryUse) {
    let program = Program::new(source, language, parse_pipeline(pipeline).unwrap());
    let Ok(session) = Session::compile(&program) else { panic!("it does not compile") };
    (view(&session, session.last()), memory_use(session.last(), [32 << 10, 64, 8].try_into().unwrap()))
}

fn product(size: u32) -> String {
    let ty = format!("tensor<{size}x{size}xf32>");
    format!(
        "func.func private @product(%a: {ty}, %c: {ty}) -> {ty} {{
          %r = linalg.matmul ins(%a, %a : {ty}, {ty}) outs(%c : {ty}) -> {ty}
          return %r : {ty}
        }}
        func.func @main() {{
          %one = arith.constant 1.0 : f32
          %zero = arith.constant 0 : index
          %e = tensor.empty() : {ty}
          %a = linalg.fill ins(%one : f32) outs(%e : {ty}) -> {ty}
          %r = call @product(%a, %a) : ({ty}, {ty}) -> {ty}
          %x = tensor.extract %r[%zero, %zero] : {ty}
          vector.print %x : f32
          return
        }}"
    )
}

#[test]
fn a_product_too_long_to_interpret_has_operations_and_bytes_but_no_misses() {
    let (view, memory) = describe(&product(256), Language::Mlir, "linalg-tile{tile-sizes=32,64}");
    assert_eq!(view.float_operations, Some(2 << 24));
    assert_eq!(view.loops[..3], ["for 0 to 256 step 32", "  for 0 to 256 step 64", "    linalg.matmul 32×64×256"]);
    let (_, small) = describe(&product(32), Language::Mlir, "linalg-tile{tile-sizes=8,16}");
    assert!(small.traffic.unwrap().misses > 0 && small.allocated_bytes >= Some(2 * 32 * 32 * 4));
    assert_eq!(
        memory,
        MemoryUse { traffic: None, allocated_bytes: small.allocated_bytes.map(|bytes| bytes * 64), is_too_large: true }
    );
}

#[test]
fn toy_is_counted_before_its_passes() {
    let source = "def main() { var a = range(8, 8); print(a @ a); }";
    let vectorized = "toy-shape-inference,toy-to-linalg,linalg-tile{tile-sizes=3,3,3},linalg-vectorize";
    for pipeline in ["", vectorized] {
        let (view, memory) = describe(source, Language::Toy, pipeline);
        assert_eq!((view.float_operations, memory.allocated_bytes), (Some(2 * 8 * 8 * 8), Some(2 * 8 * 8 * 8)));
        assert_eq!(view.loops.iter().any(|line| line.contains("vector<")), pipeline == vectorized);
    }
}

#[test]
fn what_the_bounds_do_not_tell_is_counted_in_a_run() {
    let triangle = "func.func @main() {
      %x = arith.constant dense<1.0> : vector<4xf32>
      affine.for %i = 0 to 5 {
        affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
          %y = vector.fma %x, %x, %x : vector<4xf32>
          %z = vector.reduction <add>, %y : vector<4xf32> into f32
        }
      }
      return
    }";
    let (view, _) = describe(triangle, Language::Mlir, "");
    assert_eq!(view.float_operations, Some(10 * (8 + 3)));
    assert_eq!(view.loops, ["for 0 to 5", "  for 0 to ?: vector<4xf32>"]);
}
