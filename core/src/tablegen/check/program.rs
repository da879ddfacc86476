//! A failing try in words, and as a program.

use super::compare::{self, Outcome};
use super::draft::{FUNCTION, new_function};
use super::instance::Instance;
use super::{Counterexample, inputs};
use crate::dialects::{arith, func, toy, vector};
use crate::interpret::Datum;
use crate::ir::print::Style;
use crate::ir::{Context, InsertionPoint, Ir, List, Loc, NewOp, Scalar, Type, TypeKind};
use crate::source::Span;
use crate::text::{self, Names};

pub(super) fn counterexample(instance: &Instance, inputs: &[Datum]) -> Counterexample {
    let ir = &instance.before;
    let names = Names::readable(ir);
    let arguments = ir.body(instance.function).map(|body| ir.arguments(body)).unwrap_or_default();
    let input = |(&argument, datum)| {
        let ty = ir.ty(argument);
        let suffix = if ir.is_scalar(ty) { format!(" : {}", ir.format_type(ty)) } else { String::new() };
        (names.format(ir, argument).replacen('%', "$", 1), format_datum(ir, datum, ty) + &suffix)
    };
    let attrs = instance.attrs.iter().map(|(name, attr)| (format!("${name}"), ir.format_attr(*attr)));
    let tell = |ir: &Ir| {
        told(ir, &compare::run(ir, instance.function, inputs, &mut 0), ir.function_signature(instance.function).1)
    };
    Counterexample {
        inputs: arguments.iter().zip(inputs).map(input).chain(attrs).collect(),
        before: if instance.after.is_ok() { tell(ir) } else { "is valid".into() },
        after: instance.after.as_ref().map_or_else(|why| format!("is not: {why}"), tell),
        program: program(instance, inputs),
    }
}

fn told(ir: &Ir, Outcome { output, results, .. }: &Outcome, types: &[Type]) -> String {
    let lines: Vec<_> = output.lines().map(|line| format!("`{}`", line.trim())).collect();
    let printed = format!("prints {}", lines.join(" over "));
    let results = match results {
        Ok(results) => results
            .iter()
            .zip(types)
            .map(|(datum, &ty)| format!("`{}`", format_datum(ir, datum, ty)))
            .collect::<Vec<_>>(),
        Err(trap) => return format!("fails: {trap}"),
    };
    match (output.is_empty(), results.is_empty()) {
        (true, true) => "prints nothing".into(),
        (false, true) => printed,
        (true, false) => format!("gives {}", results.join(" and ")),
        (false, false) => format!("{printed} and gives {}", results.join(" and ")),
    }
}

fn format_datum(cx: &Context, datum: &Datum, ty: Type) -> String {
    let number = |number: &Scalar| match (*number, cx.type_kind(cx.element(ty))) {
        (Scalar::Int(flag), TypeKind::Integer(1)) => (flag != 0).to_string(),
        (Scalar::Int(number), _) => number.to_string(),
        (Scalar::Float(number), TypeKind::F16 | TypeKind::BF16 | TypeKind::F32) => format!("{:?}", number as f32),
        (Scalar::Float(number), _) => format!("{number:?}"),
        (Scalar::Undefined, _) => "poison".into(),
    };
    let mut texts: Vec<_> = datum.elements().iter().map(number).collect();
    if let Datum::Array(array) = datum {
        for &size in array.shape.iter().rev() {
            texts = texts.chunks(size.max(1) as usize).map(|row| format!("[{}]", row.join(", "))).collect();
        }
    }
    texts.concat()
}

/// The inputs come by way of a call, or folding would get to the ops before the pattern.
fn program(instance: &Instance, inputs: &[Datum]) -> String {
    let mut ir = instance.before.clone();
    let cx = ir.context();
    let (region, block) = ir.create_body(&[], Loc::Unknown);
    let add = |ir: &mut Ir, block, new| {
        let op = ir.create_op(new, Loc::Unknown, Span::at(0));
        ir.insert(op, InsertionPoint::End(block));
        ir.results(op)
    };
    let mut arguments = List::new();
    for (datum, &ty) in inputs.iter().zip(instance.input_types()) {
        let constant = if toy::is_toy_tensor(&cx, ty) { &toy::CONSTANT } else { &arith::CONSTANT };
        arguments.extend(add(
            &mut ir,
            block,
            NewOp::new(constant).attr("value", inputs::as_attr(&cx, datum, ty)).result(ty),
        ));
    }
    let call = NewOp::new(&func::CALL).attr("callee", cx.symbol_attr(FUNCTION)).operands(&arguments);
    for result in add(&mut ir, block, call.results(instance.before.function_signature(instance.function).1)) {
        let ty = ir.ty(result);
        if toy::is_toy_tensor(&cx, ty) || cx.is_scalar(ty) || cx.is_vector(ty) {
            add(
                &mut ir,
                block,
                NewOp::new(if cx.is_tensor(ty) { &toy::PRINT } else { &vector::PRINT }).operands(&[result]),
            );
        }
    }
    add(&mut ir, block, NewOp::new(&func::RETURN));
    if let Some(top_level) = ir.body(ir.module()) {
        add(&mut ir, top_level, new_function(&cx, "main", &[], &[]).region(region));
    }
    text::print(&ir, &Names::readable(&ir), Style { compact: true, ..Style::default() }).text
}
