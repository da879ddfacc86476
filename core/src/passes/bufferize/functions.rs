//! Functions take and return buffers. Each step changes a signature together with all its calls.

use super::bridges::unmark;
use super::control::common_type;
use super::decisions::step_kind;
use super::rewrite::Bufferizer;
use super::setting::{argument_attr, is_printer, plain_buffer};
use crate::ir::affine::AffineMap;
use crate::ir::{Attr, AttrKind, Ir, List, Name, Op, Traits, Type, WrittenLayout};
use crate::rewrite::{Pattern, Rewriter, Term, require};

const LAYOUT_OPTION: &str = "function-boundary-type-conversion";

static TAKE_BUFFERS: Pattern = step_kind("TakeBuffers", "Has a function take buffers in place of tensors.");
static RETURN_BUFFERS: Pattern = step_kind("ReturnBuffers", "Has a function return buffers in place of tensors.");

pub(crate) fn has_tensors(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::FUNCTION) && !ir.is_opaque(op) && {
        let (inputs, results) = ir.function_signature(op);
        inputs.iter().chain(results).any(|&ty| ir.is_tensor(ty))
    }
}

/// What `bufferization.buffer_layout` asks for.
pub(super) fn written_type(ir: &Ir, function: Op, argument: usize) -> Option<Type> {
    let tensor = ir.function_signature(function).0[argument];
    let shape = ir.shape(tensor).filter(|_| ir.is_tensor(tensor))?;
    let attr = argument_attr(ir, function, argument, "bufferization.buffer_layout")?;
    let map = ir.as_map(attr).filter(|map| map.dims == shape.len())?;
    let layout =
        if *map == AffineMap::identity(shape.len()) { WrittenLayout::Identity } else { WrittenLayout::Map(attr) };
    Some(ir.memref_like(tensor, shape, layout))
}

fn tensors_among(ir: &Ir, types: &[Type]) -> List<usize> {
    (0..types.len()).filter(|&at| ir.is_tensor(types[at])).collect()
}

impl Bufferizer<'_> {
    pub fn convert_arguments(&mut self, rw: &mut Rewriter, function: Op) {
        let Some(calls) = self.setting.calls.get(&function) else { return };
        _ = rw.step(&TAKE_BUFFERS, function, |rw| {
            let [mut inputs, results] = <[_; 2]>::from(rw.function_signature(function)).map(Vec::from);
            let tensors = tensors_among(rw, &inputs);
            require(!tensors.is_empty(), "it takes no tensor")?;
            for &argument in &tensors {
                inputs[argument] = match written_type(rw, function, argument) {
                    Some(ty) => ty,
                    None if is_printer(rw, function) => plain_buffer(rw, inputs[argument]),
                    None => self.setting.buffer_type(rw, inputs[argument], LAYOUT_OPTION),
                };
            }
            rw.set_attr(function, "function_type", rw.type_attr(rw.function_type(&inputs, &results)));
            drop_argument_attrs(rw, function);
            if let Some(arguments) = rw.body(function).map(|entry| rw.arguments(entry)) {
                tensors.iter().for_each(|&at| self.retype(rw, arguments[at], inputs[at]));
            }
            for &call in calls {
                rw.set_origin(call);
                tensors.iter().for_each(|&at| self.pass_buffer(rw, (call, at), inputs[at], false));
                unmark(rw, call);
            }
            rw.explain(
                "{} now takes {}, and so its calls pass those.",
                &[Term::Symbol(rw.name(rw.symbol_text(function))), Term::Count(tensors.len(), "buffer")],
            );
            Ok(())
        });
    }

    pub fn convert_results(&mut self, rw: &mut Rewriter, function: Op) {
        let Some(calls) = self.setting.calls.get(&function) else { return };
        _ = rw.step(&RETURN_BUFFERS, function, |rw| {
            let [inputs, mut results] = <[_; 2]>::from(rw.function_signature(function)).map(Vec::from);
            let tensors = tensors_among(rw, &results);
            require(!tensors.is_empty(), "it returns no tensor")?;
            let returns: Vec<_> = rw.children(function).filter(|&op| rw.has(op, Traits::RETURN)).collect();
            for &at in &tensors {
                let buffers: Vec<_> = returns.iter().map(|&op| self.buffer(rw, rw.operand(op, at))).collect();
                results[at] = match self.setting.infers_results() && !buffers.is_empty() {
                    true => common_type(rw, &rw.types(&buffers)),
                    false => self.setting.buffer_type(rw, results[at], LAYOUT_OPTION),
                };
                returns.iter().for_each(|&op| self.pass_buffer(rw, (op, at), results[at], false));
            }
            rw.set_attr(function, "function_type", rw.type_attr(rw.function_type(&inputs, &results)));
            for &call in calls {
                rw.set_origin(call);
                tensors.iter().for_each(|&at| self.retype(rw, rw.results(call)[at], results[at]));
            }
            returns.iter().chain(calls).for_each(|&op| unmark(rw, op));
            rw.explain(
                "{} now returns {}.",
                &[Term::Symbol(rw.name(rw.symbol_text(function))), Term::Count(tensors.len(), "buffer")],
            );
            Ok(())
        });
    }
}

/// They speak of tensors.
fn drop_argument_attrs(rw: &mut Rewriter, function: Op) {
    let Some(all) = rw.attr(function, "arg_attrs").and_then(|attr| rw.as_array(attr)) else { return };
    let stays =
        |(name, _): &(Name, Attr)| !matches!(rw.text(*name), "bufferization.writable" | "bufferization.buffer_layout");
    let kept: Vec<Vec<_>> = all
        .iter()
        .map(|&attrs| rw.as_dictionary(attrs).unwrap_or_default().iter().copied().filter(stays).collect())
        .collect();
    match kept.iter().all(Vec::is_empty) {
        true => rw.remove_attr(function, "arg_attrs"),
        false => rw.set_attr(
            function,
            "arg_attrs",
            rw.make_attr(AttrKind::Array(kept.into_iter().map(|attrs| rw.dictionary_attr(attrs)).collect())),
        ),
    }
}
