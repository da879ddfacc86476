//! Prints and parses one of the learner's ops by its format.

use super::OwnOp;
use super::format::{Element, first_token};
use super::signature::{AttrSpec, Place, Signature};
use super::verify::types_at;
use crate::diagnostic::{Diagnostic, counted};
use crate::ir::signature::{Arity, varying_count};
use crate::ir::{Attr, AttrKind, Ir, List, NewOp, Op, Type, Value};
use crate::source::Span;
use crate::text::{Operand, Parsed, Parser, Printer};
use std::borrow::Cow;

/// A format leaves out types that are tied to others, so it cannot show one that is still to be inferred.
pub(super) fn can_print(ir: &Ir, op: Op) -> bool {
    let OwnOp { signature, format, .. } = OwnOp::expect(ir.info(op));
    let Some(format) = format else { return false };
    signature.ties.iter().all(|tie| {
        let types: List<_> = tie.iter().flat_map(|&place| types_at(ir, op, signature, place)).collect();
        types.iter().all(|&ty| ty == types[0]) || tie.iter().all(|&place| writes_type(format, place))
    })
}

/// MLIR prints several results by the names that their definition gives them.
pub(super) fn result_name(ir: &Ir, op: Op, result: Value) -> Option<Cow<'static, str>> {
    let specs = &OwnOp::expect(ir.info(op)).signature.results;
    let has_names = specs.len() > 1 && specs.iter().all(|spec| spec.arity == Arity::One && !spec.name.is_empty());
    let (spec, _) = specs.iter().zip(ir.results(op)).find(|&(_, other)| has_names && other == result)?;
    Some(spec.name.clone().into())
}

fn writes_type(elements: &[Element], place: Place) -> bool {
    elements.iter().any(|element| match element {
        Element::Types { places, .. } => places.contains(&place),
        Element::Functional(inputs, results) => inputs.contains(&place) || results.contains(&place),
        _ => false,
    })
}

fn writes_attr(elements: &[Element], wanted: usize) -> bool {
    elements.iter().any(|element| match element {
        Element::Attr(index) | Element::Implied(index) => *index == wanted,
        Element::Group { then, otherwise, .. } => writes_attr(then, wanted) || writes_attr(otherwise, wanted),
        _ => false,
    })
}

pub(super) fn print(p: &mut Printer, op: Op) {
    let OwnOp { signature, format, .. } = OwnOp::expect(p.ir.info(op));
    print_all(p, op, signature, format.as_deref().unwrap_or_default());
}

fn print_all(p: &mut Printer, op: Op, signature: &Signature, elements: &[Element]) {
    let ir = p.ir;
    let types =
        |places: &[Place]| places.iter().flat_map(|&place| types_at(ir, op, signature, place)).collect::<List<_>>();
    let is_set = |spec: &AttrSpec| ir.attr(op, &spec.name).is_some_and(|attr| Some(attr) != spec.default_value(ir));
    for element in elements {
        match element {
            Element::Text(text) => _ = p.text(text),
            Element::Operands(slots) => {
                _ = p.values(&slots.iter().flat_map(|&slot| ir.segment(op, slot)).copied().collect::<List<_>>())
            }
            Element::Attr(index) => print_attr(p, op, &signature.attrs[*index]),
            Element::Types { places, is_qualified } => match types(places)[..] {
                [only] if !is_qualified && has_short_form(signature, places[0]) => _ = p.type_parameters(only),
                ref all => _ = p.types(all),
            },
            Element::Functional(inputs, results) => _ = p.function_type(&types(inputs), &types(results)),
            Element::Dictionary { has_keyword } => {
                let left_out = signature
                    .attrs
                    .iter()
                    .enumerate()
                    .filter(|&(index, spec)| writes_attr(elements, index) || !is_set(spec));
                let names: List<_> = left_out.map(|(_, spec)| &*spec.name).collect();
                p.attrs_after(if *has_keyword { " attributes " } else { " " }, op, &names);
            }
            Element::Group { anchor, then, otherwise } => {
                let is_there = if let Place::Attr(index) = anchor {
                    is_set(&signature.attrs[*index])
                } else {
                    !types(&[*anchor]).is_empty()
                };
                print_all(p, op, signature, if is_there { then } else { otherwise });
            }
            Element::Implied(_) => {}
        }
    }
}

/// Where only one of the learner's types can stand, just its parameters are written.
fn has_short_form(signature: &Signature, place: Place) -> bool {
    signature
        .value_spec(place)
        .is_some_and(|spec| spec.arity == Arity::One && spec.own_type.is_some() && !spec.is_buildable())
}

fn print_attr(p: &mut Printer, op: Op, spec: &AttrSpec) {
    let ir = p.ir;
    let Some(attr) = ir.attr(op, &spec.name).or_else(|| spec.default_value(ir)) else { return };
    match ir.as_integers(attr).filter(|_| spec.storage.starts_with("DenseI")) {
        Some(numbers) => p.text("[").list(numbers, |p, number| p.display(number)).text("]"),
        None if spec.number_type(ir).is_some() => p.attr_without_type(attr),
        None => p.attr(attr),
    };
}

pub(super) fn parse(p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
    let info = p.info(new);
    let OwnOp { signature, format, .. } = OwnOp::expect(info);
    let Some(format) = format else {
        let name = &info.name;
        let message =
            format!("`{name}` has no `assemblyFormat`, so it is written in generic form: `\"{name}\"(…) : (…) -> …`");
        return Err(Diagnostic::error(Span::at(p.since(Span::at(0)).end), message));
    };
    let mut reading = Reading {
        signature,
        operands: vec![List::new(); signature.operands.len()],
        attrs: vec![None; signature.attrs.len()],
        types: Vec::new(),
    };
    reading.follow(p, new, format)?;
    for (spec, attr) in signature.attrs.iter().zip(&mut reading.attrs) {
        let name = p.cx.name(&spec.name);
        let listed = new.other_attrs.iter().find(|(other, _)| *other == name).map(|&(_, attr)| attr);
        match *attr {
            Some(_) if listed.is_some() => {
                return Err(Diagnostic::error(p.since(p.here()), format!("`{}` is given twice", spec.name)));
            }
            Some(attr) => new.set_attr(name, attr),
            None => *attr = listed,
        }
    }
    reading.resolve_types(p, new)?;
    new.operands.extend(reading.operands.iter().flatten().map(|operand| operand.value));
    if varying_count(&info.operands) > 1 {
        new.segments = reading.operands.iter().map(|slot| slot.len() as i64).collect();
    }
    Ok(())
}

/// What has been read of one op.
struct Reading<'r> {
    signature: &'r Signature,
    operands: Vec<List<Operand>>,
    attrs: Vec<Option<Attr>>,
    types: Vec<(Place, List<Type>, Span)>,
}

impl Reading<'_> {
    fn follow(&mut self, p: &mut Parser, new: &mut NewOp, elements: &[Element]) -> Parsed<()> {
        let signature = self.signature;
        for element in elements {
            let start = p.here();
            match element {
                Element::Text(text) => p.literal(text)?,
                Element::Operands(slots) => {
                    let places: List<_> = slots.iter().copied().map(Place::Operand).collect();
                    let operands = match self.arity(&places) {
                        Arity::One => List::from_slice(&[p.operand()?]),
                        _ if !at_operand(p) => List::new(),
                        Arity::Optional => List::from_slice(&[p.operand()?]),
                        Arity::Many => p.operands()?,
                    };
                    for (&slot, share) in
                        slots.iter().zip(self.share_out(&places, &operands, "operand", p.since(start))?)
                    {
                        self.operands[slot] = share;
                    }
                }
                Element::Attr(index)
                    if signature.attrs[*index].is_optional && !at_attr(p, &signature.attrs[*index]) => {}
                Element::Attr(index) => self.attrs[*index] = Some(parse_attr(p, &signature.attrs[*index])?),
                Element::Implied(index) => self.attrs[*index] = Some(p.cx.make_attr(AttrKind::Unit)),
                Element::Types { places, is_qualified } => {
                    let types = self.parse_types(p, places, *is_qualified)?;
                    self.note_types(places, &types, p.since(start))?;
                }
                Element::Functional(input_places, result_places) => {
                    let (inputs, results) = p.function_type()?;
                    self.note_types(input_places, &inputs, p.since(start))?;
                    self.note_types(result_places, &results, p.since(start))?;
                }
                Element::Dictionary { has_keyword: true } => p.attrs_after_keyword(new)?,
                Element::Dictionary { has_keyword: false } => p.attrs(new)?,
                Element::Group { then, otherwise, .. } => {
                    let is_there = match first_token(then) {
                        Some(Element::Text(text)) => p.at(text.trim()),
                        Some(Element::Attr(index)) => at_attr(p, &signature.attrs[*index]),
                        _ => at_operand(p),
                    };
                    self.follow(p, new, if is_there { then } else { otherwise })?;
                }
            }
        }
        Ok(())
    }

    fn parse_types(&self, p: &mut Parser, places: &[Place], is_qualified: bool) -> Parsed<List<Type>> {
        let own = places.first().and_then(|&place| self.signature.value_spec(place)?.own_type.as_ref());
        let own = own.and_then(|name| p.cx.registry.find_own_type(name));
        let only = match (self.arity(places), own) {
            (Arity::One, Some(def)) if !is_qualified && p.at("<") => p.own_type(def)?,
            (Arity::One, _) => p.ty()?,
            _ if !p.at_type() => return Ok(List::new()),
            (Arity::Optional, _) => p.ty()?,
            (Arity::Many, _) => return p.types(),
        };
        Ok(List::from_slice(&[only]))
    }

    /// Of the one list that these places make.
    fn arity(&self, places: &[Place]) -> Arity {
        match places {
            &[only] => self.signature.value_spec(only).map_or(Arity::One, |spec| spec.arity),
            _ => Arity::Many,
        }
    }

    /// At most one of the places varies in length.
    fn share_out<T: Copy>(&self, places: &[Place], items: &[T], noun: &str, span: Span) -> Parsed<Vec<List<T>>> {
        let is_fixed = |place: &Place| self.arity(&[*place]) == Arity::One;
        let fixed = places.iter().filter(|place| is_fixed(place)).count();
        if items.len() < fixed || fixed == places.len() && items.len() > fixed {
            return Err(Diagnostic::error(
                span,
                format!("expected {} here, found {}", counted(fixed, noun), items.len()),
            ));
        }
        let mut rest = items.iter().copied();
        Ok(places
            .iter()
            .map(|place| rest.by_ref().take(if is_fixed(place) { 1 } else { items.len() - fixed }).collect())
            .collect())
    }

    fn note_types(&mut self, places: &[Place], types: &[Type], span: Span) -> Parsed<()> {
        let shares = self.share_out(places, types, "type", span)?;
        self.types.extend(places.iter().zip(shares).map(|(&place, share)| (place, share, span)));
        Ok(())
    }

    fn written_types(&self, place: Place) -> Option<(&[Type], Span)> {
        self.types.iter().find(|(other, ..)| *other == place).map(|(_, types, span)| (&types[..], *span))
    }

    /// The type of a place that the format leaves out.
    fn implied_type(&self, p: &Parser, place: Place) -> Option<Type> {
        let told = |other| match other {
            Place::Attr(index) => p.cx.attr_type(self.attrs[index]?),
            _ => self
                .written_types(other)?
                .0
                .first()
                .copied()
                .or_else(|| self.signature.value_spec(other)?.only_type(p.cx)),
        };
        self.signature.value_spec(place)?.only_type(p.cx).or_else(|| self.signature.tied_to(place).find_map(told))
    }

    fn resolve_types(&self, p: &mut Parser, new: &mut NewOp) -> Parsed<()> {
        for (slot, operands) in self.operands.iter().enumerate() {
            if let Some((types, span)) = self.written_types(Place::Operand(slot)) {
                p.check_types(operands, types, span)?;
            } else if let Some(ty) = self.implied_type(p, Place::Operand(slot)) {
                operands.iter().try_for_each(|&operand| p.check_type(operand, ty))?;
            }
        }
        let operands: List<_> = self.operands.iter().map(|slot| slot.first().map(|it| p.ir.ty(it.value))).collect();
        let inferred = self.signature.infer_results(p.cx, &operands, &self.attrs);
        for (slot, spec) in self.signature.results.iter().enumerate() {
            match self.written_types(Place::Result(slot)) {
                Some((types, _)) => new.results.extend_from_slice(types),
                None if spec.arity != Arity::One => {}
                None => {
                    let ty = self.implied_type(p, Place::Result(slot)).or(inferred.as_ref().map(|types| types[slot]));
                    new.results.push(ty.ok_or_else(|| p.expected("something that tells the result's type"))?);
                }
            }
        }
        Ok(())
    }
}

/// And not at the results of the next op.
fn at_operand(p: &Parser) -> bool {
    p.at_value() && !p.at_next_op()
}

fn at_attr(p: &Parser, spec: &AttrSpec) -> bool {
    match &*spec.storage {
        "IntegerAttr" | "FloatAttr" => p.at_number(),
        "StringAttr" => p.at_string(),
        "SymbolRefAttr" => p.at_symbol(),
        "TypeAttr" => p.at_type(),
        "UnitAttr" => p.at("unit"),
        "DictionaryAttr" => p.at("{"),
        array if array.ends_with("ArrayAttr") => p.at("["),
        _ => {
            p.at_number() || p.at_string() || p.at_symbol() || ["[", "dense", "array", "unit"].iter().any(|it| p.at(it))
        }
    }
}

fn parse_attr(p: &mut Parser, spec: &AttrSpec) -> Parsed<Attr> {
    let bits = match (spec.number_type(p.cx), &*spec.storage) {
        (Some(ty), _) => return p.number_of_type(ty),
        (_, "DenseI32ArrayAttr") => 32,
        (_, "DenseI64ArrayAttr") => 64,
        _ => return p.attr(),
    };
    let numbers = p.bracketed("[]", |p| p.integer_within(i64::MIN >> (64 - bits)..=i64::MAX >> (64 - bits)))?;
    Ok(p.cx.make_attr(AttrKind::Integers(bits, numbers.into_vec())))
}
