//! Every arithmetic op on awkward numbers, as scalars and in lanes.

use std::cmp::Ordering;

use proptest::prelude::*;

use super::assert_runs_alike;
use crate::interpret::{ScalarOp, Semantics};
use crate::source::Language;
use crate::tests::mlir_programs::joined;
use crate::tests::{load, seeded};
use crate::{dialects, passes};

const INTEGER_TYPES: [&str; 6] = ["i1", "i8", "i32", "i48", "i64", "index"];
const FLOAT_TYPES: [&str; 4] = ["f16", "bf16", "f32", "f64"];
const INTEGER_OPS: &str = "arith.addi arith.subi arith.muli arith.divsi arith.divui arith.remsi arith.remui \
    arith.ceildivsi arith.ceildivui arith.floordivsi arith.maxsi arith.minsi arith.maxui arith.minui arith.andi \
    arith.ori arith.xori arith.shli arith.shrsi arith.shrui math.ipowi";
const FLOAT_OPS: &str = "arith.addf arith.subf arith.mulf arith.divf arith.remf arith.maximumf arith.minimumf \
    arith.maxnumf arith.minnumf math.atan2 math.powf math.copysign";
const UNARY_INTEGER_OPS: &str = "math.absi math.ctlz math.cttz math.ctpop";
/// The host computes all other functions as it does `math.tan`.
const UNARY_FLOAT_OPS: &str =
    "arith.negf math.absf math.sqrt math.rsqrt math.floor math.ceil math.trunc math.roundeven math.tan";

fn awkward(ty: &str) -> [&'static str; 7] {
    match ty {
        "i1" => ["true", "false", "true", "true", "false", "false", "true"],
        // The last is half of the pattern for what is undefined.
        "i32" => ["-2147483648", "-1", "0", "7", "-3", "2147483647", "2146805157"],
        "i8" => ["-128", "-1", "0", "7", "-3", "127", "-91"],
        "i48" => ["-140737488355328", "-1", "0", "7", "-3", "140737488355327", "4294967297"],
        "f16" => ["0x7E00", "0x7C00", "-0.0", "0.0", "-1.5", "0.1", "60000.0"],
        "bf16" => ["0x7FC0", "0x7F80", "-0.0", "0.0", "-1.5", "0.1", "3.0e38"],
        "f32" => ["0x7FC00000", "0x7F800000", "-0.0", "0.0", "-1.5", "0.1", "2147483648.0"],
        "f64" => ["0x7FF5A5A57FF5A5A5", "0xFFF0000000000000", "-0.0", "0.0", "-1.5", "0.1", "-2147483648.5"],
        _ => ["-9223372036854775808", "-1", "0", "7", "-3", "9223372036854775807", "4294967297"],
    }
}

/// Each is an op on `%a`, `%b` and the mask `%c`, with `<T>` for a type of their shape; and its result's element type.
fn ops(ty: &'static str) -> Vec<(String, &'static str)> {
    let is_float = FLOAT_TYPES.contains(&ty);
    let (binary, compare, predicates) = match is_float {
        true => (FLOAT_OPS, "cmpf", "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"),
        false => (INTEGER_OPS, "cmpi", "eq ne slt sle sgt sge ult ule ugt uge"),
    };
    let mut ops: Vec<_> = binary.split(' ').map(|name| (format!("{name} %a, %b : <{ty}>"), ty)).collect();
    ops.extend(predicates.split(' ').map(|predicate| (format!("arith.{compare} {predicate}, %a, %b : <{ty}>"), "i1")));
    let unary = if is_float { UNARY_FLOAT_OPS } else { UNARY_INTEGER_OPS };
    ops.extend(unary.split(' ').map(|name| (format!("{name} %a : <{ty}>"), ty)));
    if is_float {
        ops.push((format!("math.fma %a, %b, %a : <{ty}>"), ty));
        ops.push((format!("math.fpowi %a, %c : <{ty}>, <i1>"), ty));
    }
    ops.push((format!("\"arith.select\"(%c, %a, %b) : (<i1>, <{ty}>, <{ty}>) -> <{ty}>"), ty));
    for to in INTEGER_TYPES.into_iter().chain(FLOAT_TYPES).filter(|&to| to != ty) {
        let bits = |ty: &str| ty.trim_start_matches(char::is_alphabetic).parse().unwrap_or(64);
        let has_index = [ty, to].contains(&"index");
        let mut names = match (is_float, FLOAT_TYPES.contains(&to), bits(ty).cmp(&bits(to))) {
            (false, false, _) if has_index => vec!["index_cast", "index_castui"],
            _ if has_index => continue,
            (true, true, Ordering::Less) => vec!["extf"],
            (true, true, Ordering::Greater) => vec!["truncf", "truncf toward_zero", "truncf upward"],
            (true, true, Ordering::Equal) => vec![],
            (true, false, _) => vec!["fptosi", "fptoui"],
            (false, true, _) => vec!["sitofp", "uitofp"],
            (.., Ordering::Less) => vec!["extsi", "extui"],
            _ => vec!["trunci"],
        };
        names.extend((bits(ty) == bits(to) && !has_index).then_some("bitcast"));
        let words = names.into_iter().map(|name| name.split_once(' ').unwrap_or((name, "")));
        ops.extend(words.map(|(name, rounding)| (format!("arith.{name} %a {rounding} : <{ty}> to <{to}>"), to)));
    }
    ops
}

/// `prefix` is a vector's shape, such as `2x3x`, or nothing for a scalar.
fn shaped(text: &str, prefix: &str) -> String {
    let show = |ty: &str| if prefix.is_empty() { ty.into() } else { format!("vector<{prefix}{ty}>") };
    INTEGER_TYPES.iter().chain(&FLOAT_TYPES).fold(text.into(), |text, ty| text.replace(&format!("<{ty}>"), &show(ty)))
}

/// Applies the op to each pair of awkward numbers, so many lanes at a time. They come from memory, so nothing folds.
fn program(ty: &str, op: &str, result: &str, lanes: usize) -> String {
    let numbers: Vec<_> = awkward(ty)
        .into_iter()
        .filter(|number| !op.contains("fpto") || number.len() < 5)
        .filter(|number| !op.contains("bitcast") || !number.contains("A5") && *number != "2146805157")
        .collect();
    let divisors = numbers.iter().map(|&number| match number {
        "0" | "false" if op.contains("div") && !op.contains("divf") || op.contains("rem") => numbers[0],
        _ => number,
    });
    let count = numbers.len();
    let read = |name: &str, ty: &str, at: &str| match lanes {
        0 => format!("%{name} = memref.load %{name}s[%{at}] : memref<{count}x{ty}>"),
        _ => format!(
            "%{name}_pad = memref.load %{name}s[%zero] : memref<{count}x{ty}>
             %{name} = vector.transfer_read %{name}s[%{at}], %{name}_pad : memref<{count}x{ty}>, <{ty}>"
        ),
    };
    let (mut globals, mut body) = (String::new(), String::new());
    let flags = joined(&awkward("i1")[..count], ", ");
    for (name, ty, list, at) in
        [("a", ty, joined(&numbers, ", "), "i"), ("b", ty, joined(divisors, ", "), "j"), ("c", "i1", flags, "j")]
    {
        globals += &format!("memref.global @{name} : memref<{count}x{ty}> = dense<[{list}]>\n");
        body += &format!("%{name}s = memref.get_global @{name} : memref<{count}x{ty}>\n{}\n", read(name, ty, at));
    }
    let text = format!(
        "{globals}func.func @main() {{
           %zero = arith.constant 0 : index
           affine.for %i = 0 to {count} {{ affine.for %j = 0 to {count} {{
             {body}%r = {op}
             vector.print %r : <{result}>
           }} }}
           return
         }}"
    );
    shaped(&text, &if lanes == 0 { String::new() } else { format!("{lanes}x") })
}

#[test]
fn each_op_on_each_type() {
    for ty in INTEGER_TYPES.into_iter().chain(FLOAT_TYPES) {
        // A comparison of a narrow number is that of the wider one that holds it, and takes most of the time.
        let is_plain =
            |op: &str| ["i8", "i48", "f16", "bf16"].contains(&ty) && op.contains("cmp") && !op.contains("lt,");
        for (op, result) in ops(ty).into_iter().filter(|(op, _)| !is_plain(op)) {
            assert_runs_alike(&load(&program(ty, &op, result, 5), Language::Mlir));
            let mut scalar = load(&program(ty, &op, result, 0), Language::Mlir);
            assert_runs_alike(&scalar);
            passes::configure("toy-to-llvm", &[]).unwrap().run(&mut scalar, None).unwrap();
            assert_runs_alike(&scalar);
        }
        let kinds = if FLOAT_TYPES.contains(&ty) {
            "add mul minimumf maximumf minnumf maxnumf"
        } else {
            "add mul minsi maxsi minui maxui and or xor"
        };
        for kind in kinds.split(' ') {
            let op = format!("vector.reduction <{kind}>, %a : <{ty}> into {ty}");
            let source = program(ty, &op, ty, 2).replace(&format!("%r : vector<2x{ty}>"), &format!("%r : {ty}"));
            assert_runs_alike(&load(&source, Language::Mlir));
        }
    }
}

#[test]
fn no_arithmetic_op_is_left_out() {
    let tested =
        joined(["i1", "i64", "f32", "f64"].into_iter().flat_map(ops).map(|(op, _)| op), " ") + "arith.constant";
    let registry = dialects::registry();
    let missing = registry
        .ops()
        .map(|(_, def)| def)
        .filter(|def| !matches!(def.semantics, Semantics::Scalar(ScalarOp::Math(_))))
        .filter(|def| ["arith", "math"].contains(&def.dialect()) && !tested.contains(&*def.name));
    assert_eq!(joined(missing.map(|def| &*def.name), " "), "");
}

/// One lane is undefined, in each operand in turn. The lanes beside it print, and then it traps.
#[test]
fn an_undefined_lane_spreads_to_its_own_result_alone() {
    for ty in ["i1", "i32", "index", "f32", "f64"] {
        // A power of integers is a loop, which stops at once at an undefined exponent.
        for (number, (op, result)) in ops(ty).into_iter().filter(|(op, _)| !op.contains("ipowi")).enumerate() {
            let (tainted, element) = if op.contains("select") { ("c", "i1") } else { (["a", "b"][number % 2], ty) };
            let constant = |name, ty| format!("%{name} = arith.constant dense<{}> : <{ty}>\n", awkward(ty)[3]);
            let whole = |name| if name == tainted { "whole" } else { name };
            let source = format!(
                "func.func @main() {{
                   {}%poison = ub.poison : {element}
                   %{tainted} = vector.insert %poison, %whole [1] : {element} into <{element}>
                   %r = {op}
                   {}return
                 }}",
                [constant(whole("a"), ty), constant(whole("b"), ty), constant(whole("c"), "i1")].concat(),
                joined([0, 4, 1].map(|lane| format!("%r{lane} = vector.extract %r[{lane}] : {result} from <{result}>\nvector.print %r{lane} : {result}\n")), "")
            );
            assert_runs_alike(&load(&shaped(&source, "5x"), Language::Mlir));
        }
    }
}

/// Floats with few bits set, near both ends of the range and near 1: there ties, cancellation and underflow are common.
fn float_bits(exponent_bits: u32, fraction_bits: u32) -> impl Strategy<Value = u64> {
    let top = (1_u64 << exponent_bits) - 1;
    let exponent = prop_oneof![0..3_u64, top / 2 - 2..top / 2 + 3, top / 4 - 30..top / 4 + 3, top - 2..=top, 0..top];
    let sparse = (0..fraction_bits, 0..fraction_bits).prop_map(|(a, b)| 1_u64 << a | 1 << b);
    let fraction = prop_oneof![Just(0), sparse.clone(), sparse.prop_map(|bits| !bits), any::<u64>()];
    (0..2_u64, exponent, fraction).prop_map(move |(sign, exponent, fraction)| {
        (sign << exponent_bits | exponent) << fraction_bits | fraction & ((1 << fraction_bits) - 1)
    })
}

/// Prints whether the fused result is exactly the one given; and the result, which tells the zeros apart.
fn assert_fuses(ty: &str, rows: Vec<[u64; 4]>) {
    let count = rows.len();
    let digits = if ty == "f32" { 8 } else { 16 };
    let constant = |(column, name)| {
        let lanes = joined(rows.iter().map(|row: &[u64; 4]| format!("0x{:0digits$X}", row[column])), ", ");
        format!("%{name} = arith.constant dense<[{lanes}]> : <{ty}>\n")
    };
    let source = format!(
        "func.func @main() {{
           {}%r = vector.fma %a, %b, %c : <{ty}>
           %same = arith.cmpf oeq, %r, %wanted : <{ty}>
           vector.print %same : <i1>
           vector.print %r : <{ty}>
           return
         }}",
        joined(["a", "b", "c", "wanted"].into_iter().enumerate().map(constant), "")
    );
    assert_runs_alike(&load(&shaped(&source, &format!("{count}x")), Language::Mlir));
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn fma_rounds_once(
        doubles in prop::collection::vec((prop::array::uniform3(float_bits(11, 52)), any::<bool>()), 200),
        singles in prop::collection::vec((prop::array::uniform3(float_bits(8, 23)), any::<bool>()), 50),
    ) {
        assert_fuses("f64", doubles.into_iter().map(|(bits, cancels)| {
            let [a, b, c] = bits.map(f64::from_bits);
            let c = if cancels { -a * b } else { c };
            [a, b, c, a.mul_add(b, c)].map(f64::to_bits)
        }).collect());
        assert_fuses("f32", singles.into_iter().map(|(bits, cancels)| {
            let [a, b, c] = bits.map(|bits| f32::from_bits(bits as u32));
            let c = if cancels { -a * b } else { c };
            [a, b, c, a.mul_add(b, c)].map(|float| float.to_bits().into())
        }).collect());
    }
}
