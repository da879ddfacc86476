//! What one of the learner's ops does: a function named `meaning`, in a fence in its description.
//!
//! It is compiled before the op is registered, so it can use only earlier ops, and no op can run into itself.

use super::OwnOp;
use super::signature::{Argument, Signature};
use crate::diagnostic::{Diagnostic, counted};
use crate::dialects::toy::is_toy_tensor;
use crate::interpret::{Array, Datum, Machine, Semantics, Trap};
use crate::ir::signature::Arity;
use crate::ir::symbols::SymbolTable;
use crate::ir::verify::verify;
use crate::ir::{Attr, Context, Detached, Ir, List, Op, Traits, Type, Value, format_shape};
use crate::source::{Language, Span};
use crate::tablegen::Checked;
use crate::tablegen::record::{Record, Text};
use crate::toy::{self, Chapter};
use crate::{limits, text};
use std::rc::Rc;

pub(crate) const NAME: &str = "meaning";

pub(super) struct Meaning {
    module: Detached,
    function: Op,
    language: Language,
    /// Both count the meanings that it uses too.
    depth: usize,
    size: usize,
}

/// A meaning that suits one op.
pub(crate) struct Suited {
    pub module: Ir,
    pub function: Op,
    pub language: Language,
    pub inputs: List<Input>,
}

#[derive(Clone, Copy)]
pub(crate) enum Input {
    Operand(Value),
    /// A number or `dense<…>`. For Toy, a tensor of f64.
    Attr(Attr),
}

pub(super) fn read_all(cx: &Rc<Context>, def: &Record, signature: &Signature) -> Checked<Vec<Meaning>> {
    let Some(description) = def.text("description") else { return Ok(Vec::new()) };
    let mut meanings = Vec::new();
    for (language, code) in fences(description) {
        // Any other fence is an example for the reader.
        let words: Vec<_> =
            code.text.split(|c: char| c.is_whitespace() || c == '(').filter(|it| !it.is_empty()).collect();
        if words.contains(&"@meaning") || words.windows(2).any(|pair| pair == ["def", NAME]) {
            meanings.push(compile(cx, code, language, signature).map_err(|error| placed(error, code))?);
        }
    }
    Ok(meanings)
}

fn fences(description: Text) -> Vec<(Language, Text)> {
    let mut fences = Vec::new();
    let mut start = 0;
    for (index, piece) in description.text.split("```").enumerate() {
        let inside =
            [("toy", Language::Toy), ("mlir", Language::Mlir)].into_iter().find(|(tag, _)| piece.starts_with(tag));
        if let Some((tag, language)) = inside.filter(|_| index % 2 == 1) {
            fences.push((language, description.slice(Span::new(start + tag.len(), start + piece.len()))));
        }
        start += piece.len() + "```".len();
    }
    fences
}

fn placed(error: Diagnostic, code: Text) -> Diagnostic {
    let notes = error.notes.into_iter().map(|note| placed(note, code)).collect();
    Diagnostic { span: code.place(error.span), notes, fix: None, ..error }
}

fn compile(cx: &Rc<Context>, code: Text, language: Language, signature: &Signature) -> Checked<Meaning> {
    let first = |mut errors: Vec<Diagnostic>| errors.swap_remove(0);
    let ir = match language {
        Language::Toy => {
            toy::generate(cx, code.text, &toy::parse(code.text).map_err(first)?, Chapter::LAST).map_err(first)?.ir
        }
        Language::Mlir => text::parse(cx, code.text)?.0,
    };
    verify(&ir)?;
    let is_function = |&op: &Op| ir.has(op, Traits::FUNCTION) && ir.body(op).is_some();
    if let Some(other) = ir.children(ir.module()).find(|op| !is_function(op)) {
        return Err(Diagnostic::error(ir.span(other), "only functions with a body can stand beside a `meaning`"));
    }
    let function = SymbolTable::new(&ir).get(ir.module(), ir.name(NAME));
    let function = function.ok_or_else(|| Diagnostic::error(Span::at(0), "this defines no function `meaning`"))?;
    let head = Span::at(ir.span(function).start);
    check_counts(&ir, function, signature).map_err(|why| Diagnostic::error(head, why))?;
    let used = || ir.all_ops().into_iter().filter_map(|op| OwnOp::of(ir.info(op))).flat_map(|own| &own.meanings);
    let depth = 1 + used().map(|meaning| meaning.depth).max().unwrap_or(0);
    let size = ir.op_slots() + used().map(|meaning| meaning.size).sum::<usize>();
    if depth > limits::MEANING_NESTING || size > limits::MEANING_OPS {
        let (levels, ops) = (limits::MEANING_NESTING, limits::MEANING_OPS);
        return Err(Diagnostic::error(
            head,
            format!("with those that it uses, this meaning is past the limit of {levels} levels or {ops} ops"),
        ));
    }
    Ok(Meaning { module: Detached::new(ir), function, language, depth, size })
}

fn check_counts(ir: &Ir, function: Op, signature: &Signature) -> Result<(), String> {
    let (inputs, results) = ir.function_signature(function);
    let is_fixed = |specs: &[super::ValueSpec]| specs.iter().all(|spec| spec.arity == Arity::One);
    if is_fixed(&signature.operands) && ![signature.operands.len(), signature.arguments.len()].contains(&inputs.len()) {
        let attrs = if signature.attrs.is_empty() { "" } else { ", with or without its attributes" };
        let wanted = counted(signature.operands.len(), "operand");
        return Err(format!(
            "this takes {}, but must take the op's {wanted}{attrs}",
            counted(inputs.len(), "argument")
        ));
    }
    if is_fixed(&signature.results) && results.len() != signature.results.len() {
        return Err(format!(
            "this returns {}, but the op has {}",
            counted(results.len(), "value"),
            counted(signature.results.len(), "result")
        ));
    }
    Ok(())
}

/// The first of the op's meanings that takes and gives its types.
pub(crate) fn suited(ir: &Ir, op: Op) -> Result<Suited, String> {
    let OwnOp { signature, meanings, .. } = OwnOp::expect(ir.info(op));
    let name = &signature.name;
    if meanings.is_empty() {
        return Err(format!(
            "`{name}` has no meaning, so it cannot run. Lower it with a pattern, or put a function `meaning` in its `description`"
        ));
    }
    meanings.iter().find_map(|meaning| meaning.suit(ir, op, signature)).ok_or_else(|| {
        let [inputs, results] = [ir.operands(op), &ir.results(op)].map(|values| ir.format_types(&ir.types(values)));
        format!("this `{name}` is `{inputs} -> {results}`, and it has no meaning of that type")
    })
}

impl Meaning {
    fn suit(&self, ir: &Ir, op: Op, signature: &Signature) -> Option<Suited> {
        let mut module = self.module.attach(ir.context());
        let (parameters, returned) = module.function_signature(self.function);
        let wanted = [parameters, returned].concat();
        let inputs = self.inputs(ir, op, signature, parameters.len())?;
        let type_of = |input: &Input| match *input {
            Input::Operand(value) => Some(ir.ty(value)),
            Input::Attr(attr) => ir.attr_type(attr),
        };
        let given: List<_> = inputs
            .iter()
            .map(type_of)
            .chain(ir.results(op).iter().map(|&it| Some(ir.ty(it))))
            .collect::<Option<_>>()?;
        let all_are = |fit: &dyn Fn(Type, Type) -> bool| {
            given.len() == wanted.len() && given.iter().zip(&wanted).all(|(&a, &b)| fit(a, b))
        };
        let is_generic = |a, b| self.language == Language::Toy && is_toy_tensor(ir, a) && is_toy_tensor(ir, b);
        if !all_are(&|a, b| a == b || is_generic(a, b)) {
            let is_elementwise =
                signature.has_trait("Elementwise") && all_are(&|a, b| ir.element(a) == b && !ir.is_memref(a));
            let shaped = given.last().filter(|_| is_elementwise)?;
            widen(&mut module, self.function, &given, *shaped)?;
        }
        Some(Suited { module, function: self.function, language: self.language, inputs })
    }

    /// Its operands, or else all its arguments, whichever are so many.
    fn inputs(&self, ir: &Ir, op: Op, signature: &Signature, count: usize) -> Option<List<Input>> {
        let mut inputs = List::new();
        for &argument in &signature.arguments {
            match argument {
                Argument::Operand(slot) => inputs.extend(ir.segment(op, slot).iter().copied().map(Input::Operand)),
                Argument::Attr(_) if count == ir.operands(op).len() => {}
                Argument::Attr(index) => {
                    let spec = &signature.attrs[index];
                    let attr = ir.attr(op, &spec.name).or_else(|| spec.default_value(ir))?;
                    inputs.push(Input::Attr(if self.language == Language::Toy {
                        as_toy_tensor(ir, attr)?
                    } else {
                        attr
                    }));
                }
            }
        }
        (inputs.len() == count).then_some(inputs)
    }
}

/// In Toy, a number is a tensor with no dimensions.
fn as_toy_tensor(cx: &Context, attr: Attr) -> Option<Attr> {
    if !cx.is_scalar(cx.attr_type(attr)?) {
        return Some(attr);
    }
    let number = cx.as_integer(attr).map_or(cx.as_splat(attr)?, |whole| crate::ir::Scalar::Float(whole as f64));
    Some(cx.dense_attr([number], cx.tensor_type(Some(&[]), cx.f64_type())))
}

/// Makes a function on numbers one on each element of `shaped`. It must do nothing but arithmetic.
fn widen(module: &mut Ir, function: Op, types: &[Type], shaped: Type) -> Option<()> {
    let cx = module.context();
    let wide = |ty| cx.with_element(shaped, ty);
    if types.iter().any(|&ty| ty != wide(cx.element(ty))) {
        return None;
    }
    for op in module.walk(function) {
        match module.info(op).semantics {
            Semantics::Scalar(_) | Semantics::ScalarBy(_) | Semantics::Yield | Semantics::Declaration => {}
            // Where the shape is not known, one number stands for all.
            Semantics::Constant if cx.shape(shaped).and_then(crate::ir::element_count).is_none() => {}
            Semantics::Constant => {
                let number = cx.as_splat(module.attr(op, "value")?)?;
                module.set_attr(op, "value", cx.dense_attr([number], wide(module.result_type(op))));
            }
            _ => return None,
        }
        for value in module.owned_values(op).collect::<Vec<_>>() {
            module.set_type(value, wide(Some(module.ty(value)).filter(|&ty| cx.is_scalar(ty))?));
        }
    }
    let (inputs, results) = types.split_at(module.function_signature(function).0.len());
    module.set_attr(function, "function_type", cx.type_attr(cx.function_type(inputs, results)));
    Some(())
}

pub(super) fn run(machine: &mut Machine, op: Op) -> Result<(), Trap> {
    let ir = machine.ir;
    let Suited { module, function, inputs, .. } = suited(ir, op)?;
    let mut arguments = List::new();
    for input in inputs {
        arguments.push(match input {
            Input::Operand(value) if ir.is_tensor(ir.ty(value)) => Datum::Array(machine.array(value)?),
            Input::Operand(value) => machine.get(value).clone(),
            Input::Attr(attr) => {
                ir.attr_type(attr).and_then(|ty| ir.shape(ty)).map(|shape| machine.reserve(shape)).transpose()?;
                Datum::from_attr(ir, attr)
            }
        });
    }
    let blame = |trap| format!("in the meaning of `{}`, {trap}", ir.op_name(op));
    for (result, datum) in ir.results(op).into_iter().zip(machine.call_in(&module, function, arguments).map_err(blame)?)
    {
        let declared = ir.shape(ir.ty(result)).filter(|shape| !shape.contains(&crate::ir::DYNAMIC));
        let datum = match (datum, declared) {
            (Datum::Array(array), Some(declared)) if array.shape != declared => {
                return Err(blame(format!(
                    "the result has shape {}, and not {}",
                    format_shape(&array.shape),
                    format_shape(declared)
                )));
            }
            (Datum::Scalar(number), _) if ir.is_tensor(ir.ty(result)) => Array::cycling(&[], &[number]).into(),
            (datum, _) => datum,
        };
        machine.set(result, datum);
    }
    Ok(())
}

/// The shape rule of one of the learner's Toy ops.
pub(super) fn infer_shape(ir: &Ir, op: Op, shapes: &[&[i64]]) -> Result<Vec<i64>, String> {
    let signature = &OwnOp::expect(ir.info(op)).signature;
    let Some(Suited { module, function, inputs, .. }) = suited(ir, op).ok().filter(|it| it.language == Language::Toy)
    else {
        return match (ir.shape(ir.result_type(op)), shapes) {
            (_, [first, rest @ ..]) if signature.keeps_shape() => match rest.iter().find(|other| *other != first) {
                Some(other) => Err(format!(
                    "needs operands of the same shape, but has {} and {}",
                    format_shape(first),
                    format_shape(other)
                )),
                None => Ok(first.to_vec()),
            },
            (Some(declared), _) => Ok(declared.into()),
            (None, _) => Err("gets its shape only from a `meaning` in Toy".into()),
        };
    };
    let mut operands = shapes.iter().copied();
    let shape_of = |input: &Input| match *input {
        Input::Operand(_) => operands.next().unwrap_or_default(),
        Input::Attr(attr) => ir.attr_type(attr).and_then(|ty| ir.shape(ty)).unwrap_or_default(),
    };
    let shapes: List<_> = inputs.iter().map(shape_of).collect();
    toy::result_shape(&module, function, &shapes)
        .map_err(|why| format!("cannot take these shapes: in its meaning, {why}"))
}
