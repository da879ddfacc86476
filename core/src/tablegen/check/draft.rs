//! Builds a function that a pattern might match: its source as ops, with types and attributes chosen by chance.

use super::inputs;
use crate::dialects::{builtin, func};
use crate::ir::signature::{Arity, IS_EXACT, Presence, varying_count};
use crate::ir::verify::verify_op;
use crate::ir::{
    Attr, AttrKind, Block, Context, InsertionPoint, Ir, Label, List, Loc, NewOp, Op, OpKind, Traits, Type, TypeKind,
    Value,
};
use crate::source::Span;
use crate::tablegen::constraint::Constant;
use crate::tablegen::cpp::Object;
use crate::tablegen::drr::{Leaf, Matcher, OpMatcher, Rule, ranked_type};
use crate::tablegen::ods::{Argument, ValueSpec};
use fastrand::Rng;
use std::rc::Rc;

/// Most are not square, and some chain in a product of matrices.
const SHAPES: [&[i64]; 10] = [&[2, 3], &[3, 2], &[2, 2], &[3, 4], &[4, 2], &[], &[3], &[6], &[1, 3], &[2, 1, 3]];
/// For one attribute that meets its constraints.
const DRAWS: usize = 40;
pub(super) const FUNCTION: &str = "example";

/// A valid function that returns the results of `root`.
pub(super) struct Draft {
    pub ir: Ir,
    pub function: Op,
    pub root: Op,
    pub has_unasked_flags: bool,
}

pub(super) struct Choices<'c> {
    cx: &'c Rc<Context>,
    rule: &'c Rule,
    scalars: Vec<Type>,
    /// For what takes no scalar.
    shaped: Vec<Type>,
    /// Those that the pattern's constraints mention.
    numbers: Vec<f64>,
}

impl<'c> Choices<'c> {
    pub fn new(cx: &'c Rc<Context>, rule: &'c Rule) -> Self {
        let [f32, f64] = [TypeKind::F32, TypeKind::F64].map(|kind| cx.make_type(kind));
        let mut scalars = vec![cx.integer_type(32), f32, f64, cx.integer_type(64), cx.index_type(), cx.integer_type(1)];
        scalars.extend([
            cx.integer_type(8),
            cx.integer_type(16),
            cx.make_type(TypeKind::F16),
            cx.make_type(TypeKind::BF16),
        ]);
        let mut shaped: Vec<_> = SHAPES.iter().map(|shape| cx.tensor_type(Some(shape), f64)).collect();
        shaped.extend(
            scalars[..4]
                .iter()
                .flat_map(|&element| [cx.tensor_type(Some(SHAPES[0]), element), cx.vector_type(&[4], element)]),
        );
        let mut numbers = Vec::new();
        rule.constraints.iter().for_each(|applied| applied.condition.add_numbers(&mut numbers));
        Choices { cx, rule, scalars, shaped, numbers }
    }

    /// `None` if the choices do not go together.
    pub fn draft(&self, dice: &mut Rng, work_left: &mut u64) -> Option<Draft> {
        let mut ir = Ir::new(Rc::clone(self.cx));
        let block = ir.create_block();
        let loyalty = [1.0, 0.6, 0.2][dice.usize(..3)];
        let bound = vec![None; self.rule.names.len()];
        let (theme, inputs, has_unasked_flags) = Default::default();
        let tries_flags = dice.usize(..4) == 0;
        let mut drafter =
            Drafter { choices: self, dice, ir, block, theme, loyalty, bound, inputs, tries_flags, has_unasked_flags };
        let root = drafter.op(&self.rule.source);
        // Building an op costs about as much as running twenty.
        *work_left = work_left.saturating_sub(20 * (1 + drafter.ir.op_slots() as u64));
        drafter.finish(root?)
    }
}

struct Drafter<'d> {
    choices: &'d Choices<'d>,
    dice: &'d mut Rng,
    ir: Ir,
    block: Block,
    /// The first type that was chosen, and the chance that a later choice repeats it. Most ops want just that.
    theme: Option<Type>,
    loyalty: f64,
    bound: Vec<Option<List<Value>>>,
    /// Stand-ins for the function's arguments, which are made all at once.
    inputs: Vec<Value>,
    tries_flags: bool,
    has_unasked_flags: bool,
}

impl Drafter<'_> {
    fn op(&mut self, matcher: &OpMatcher) -> Option<Op> {
        let cx = self.choices.cx;
        let signature = &matcher.signature;
        let kind = cx.registry.built_in(&signature.name);
        let mut slots = Vec::new();
        let mut attrs = Vec::new();
        for (inner, &argument) in matcher.arguments.iter().zip(&signature.arguments) {
            match (argument, inner) {
                (Argument::Attr(index), Matcher::Leaf(leaf)) => {
                    attrs.push(self.attr(leaf, kind, &signature.attrs[index].name)?)
                }
                (Argument::Attr(_), _) => return None,
                (Argument::Operand(slot), _) => slots.push((slot, self.operands(inner, kind, slot)?)),
            }
        }
        for &at in &matcher.swappable {
            let slot = signature.arguments[..at].iter().filter(|it| matches!(it, Argument::Operand(_))).count();
            if self.dice.bool() {
                slots.swap(slot, slot + 1);
            }
        }
        let mut new = slots.iter().fold(NewOp::new(kind), |new, (_, values)| new.segment(values));
        if varying_count(&cx.registry.info(kind).operands) < 2 {
            new.segments.clear();
        }
        new.other_attrs = signature
            .attrs
            .iter()
            .zip(&attrs)
            .filter_map(|(spec, attr)| Some((cx.name(&spec.name), (*attr)?)))
            .collect();
        let firsts: List<_> = slots.iter().map(|(_, values)| values.first().map(|&value| self.ir.ty(value))).collect();
        let awaits_shape = signature.can_be_unranked(cx) && cx.registry.info(kind).interfaces.infer_shape.is_some();
        new.results = match signature.infer_results(cx, &firsts, &attrs) {
            Some(types) => types,
            None if awaits_shape => List::from_slice(&[cx.tensor_type(None, cx.f64_type())]),
            None => signature
                .results
                .iter()
                .enumerate()
                .map(|(slot, spec)| self.result_type(kind, slot, spec))
                .collect::<Option<_>>()?,
        };
        let op = self.add(new);
        if awaits_shape {
            self.ir.set_type(self.ir.result(op), ranked_type(&self.ir, op)?);
        }
        verify_op(&self.ir, op).ok().map(|()| op)
    }

    fn add(&mut self, new: NewOp) -> Op {
        let op = self.ir.create_op(new, Loc::Unknown, Span::at(0));
        self.ir.insert(op, InsertionPoint::End(self.block));
        op
    }

    fn operands(&mut self, matcher: &Matcher, kind: OpKind, slot: usize) -> Option<List<Value>> {
        let cx = self.choices.cx;
        let leaf = match matcher {
            Matcher::Leaf(leaf) => leaf,
            Matcher::Op(inner) => {
                let op = self.op(inner)?;
                return self.dice.choice(self.ir.results(op)).map(|result| List::from_slice(&[result]));
            }
            Matcher::Constant(leaf) => {
                let dialect = if cx.registry.info(kind).dialect() == "toy" { "toy" } else { "arith" };
                let constant = cx.registry.built_in(&format!("{dialect}.constant"));
                let attr = self.attr(leaf, constant, "value")??;
                let op = self.add(NewOp::new(constant).attr("value", attr).result(cx.attr_type(attr)?));
                return Some(self.ir.results(op));
            }
        };
        let rule = self.choices.rule;
        if let Some(&(first, ..)) = rule.repeats.iter().find(|(_, again, _)| Some(*again) == leaf.binding) {
            return self.bound[first].clone();
        }
        let declared = &cx.registry.info(kind).operands[slot];
        let count = match declared.arity {
            Arity::One => 1,
            Arity::Optional => self.dice.usize(..2),
            Arity::Many => self.dice.usize(..4),
        };
        let accepts =
            |ty| declared.accepts.holds(cx, ty) && leaf.condition.iter().all(|it| it.holds(cx, &Object::Type(ty)));
        let mut values = List::new();
        for _ in 0..count {
            let ty = self.pick_type(&accepts)?;
            let value = self.ir.create_forward_value(ty);
            let name = leaf.binding.map_or("other", |binding| &rule.names[binding]);
            self.ir.set_label(value, Label::CopyOf(cx.name(name)));
            values.push(value);
        }
        self.inputs.extend(&values);
        leaf.binding.into_iter().for_each(|binding| self.bound[binding] = Some(values.clone()));
        Some(values)
    }

    fn result_type(&mut self, kind: OpKind, slot: usize, spec: &ValueSpec) -> Option<Type> {
        let cx = self.choices.cx;
        // A cast needs another type than its operand's.
        let loyalty = std::mem::replace(&mut self.loyalty, 0.4);
        let ty = spec
            .only_type(cx)
            .or_else(|| self.pick_type(&|ty| cx.registry.info(kind).results[slot].accepts.holds(cx, ty)));
        self.loyalty = loyalty;
        ty
    }

    fn pick_type(&mut self, accepts: &dyn Fn(Type) -> bool) -> Option<Type> {
        if let Some(theme) = self.theme.filter(|&theme| accepts(theme) && self.dice.f64() < self.loyalty) {
            return Some(theme);
        }
        let pools = [&self.choices.scalars, &self.choices.shaped];
        let fitting = pools
            .iter()
            .map(|pool| pool.iter().copied().filter(|&ty| accepts(ty)).collect::<Vec<_>>())
            .find(|it| !it.is_empty())?;
        let ty = self.dice.choice(fitting)?;
        self.theme.get_or_insert(ty);
        Some(ty)
    }

    /// The inner `None` leaves it out.
    fn attr(&mut self, leaf: &Leaf, kind: OpKind, name: &str) -> Option<Option<Attr>> {
        let cx = self.choices.cx;
        let info = cx.registry.info(kind);
        let spec = info.attrs.iter().find(|spec| spec.name == name)?;
        let is_met = |this: Object| leaf.condition.iter().all(|condition| condition.holds(cx, &this));
        let attr = match (leaf.condition.as_ref().and_then(|condition| condition.constant()), spec.presence) {
            (Some(constant), _) => constant.value(cx).ok()?,
            _ if self.tries_flags
                && leaf.binding.is_some()
                && let Some(flag) = self.flag(kind, name) =>
            {
                self.has_unasked_flags = true;
                Some(Some(flag).filter(|&flag| is_met(Object::Attr(flag)))?)
            }
            (_, Presence::Implied(default)) if self.dice.bool() && is_met(Object::Attr(default)) => Some(default),
            (_, Presence::Optional | Presence::Default(_))
                if (!info.is_own() || self.dice.bool()) && is_met(Object::Null) =>
            {
                None
            }
            _ => {
                let mut numbers = self.choices.numbers.clone();
                leaf.condition.iter().for_each(|condition| condition.add_numbers(&mut numbers));
                let accepts = |&attr: &Attr| spec.accepts.holds(cx, attr) && is_met(Object::Attr(attr));
                Some((0..DRAWS).filter_map(|_| self.any_attr(info.dialect() == "toy", &numbers)).find(accepts)?)
            }
        };
        if info.traits.contains(Traits::CONSTANT) {
            self.theme = self.theme.or(attr.and_then(|attr| cx.attr_type(attr)));
        }
        Some(attr)
    }

    /// One that makes the op give poison for some inputs.
    fn flag(&mut self, kind: OpKind, attr: &str) -> Option<Attr> {
        let cx = self.choices.cx;
        let (family, flags) = match attr {
            _ if cx.registry.info(kind).is_own() => return None,
            IS_EXACT => return Some(cx.make_attr(AttrKind::Unit)),
            "overflowFlags" => ("arith.overflow", ["nsw", "nuw"]),
            "fastmath" => ("arith.fastmath", ["nnan", "ninf"]),
            _ => return None,
        };
        Constant::Flags(family.into(), self.dice.choice(flags)?.into()).value(cx).ok()?
    }

    fn any_attr(&mut self, may_be_dense: bool, numbers: &[f64]) -> Option<Attr> {
        let cx = self.choices.cx;
        let ty = match self.dice.usize(..12) {
            0 => return Some(cx.i64_attr(self.dice.i64(0..16))),
            1 => return self.dice.choice([cx.string_attr("a"), cx.string_attr("b"), cx.make_attr(AttrKind::Unit)]),
            2..6 if may_be_dense => self.dice.choice(self.choices.shaped.iter().copied())?,
            6.. if self.theme.is_some() && self.dice.f64() < self.loyalty => self.theme?,
            _ => self.dice.choice(self.choices.scalars.iter().copied())?,
        };
        Some(inputs::constant(cx, ty, numbers, self.dice))
    }

    fn finish(mut self, root: Op) -> Option<Draft> {
        let results = self.ir.results(root);
        self.add(NewOp::new(&func::RETURN).operands(&results));
        let Drafter { mut ir, block, inputs, has_unasked_flags, .. } = self;
        let types = ir.types(&inputs);
        for (argument, stand_in) in ir.create_arguments(block, &types, Loc::Unknown).into_iter().zip(inputs) {
            ir.set_label(argument, ir.label(stand_in));
            ir.replace_all_uses(stand_in, argument, |_| ());
        }
        let region = ir.create_region();
        ir.append_block(region, block);
        let function = new_function(&ir, FUNCTION, &types, &ir.types(&results)).region(region);
        let function = ir.create_op(function, Loc::Unknown, Span::at(0));
        let (region, top_level) = ir.create_body(&[], Loc::Unknown);
        ir.insert(function, InsertionPoint::End(top_level));
        let module = ir.create_op(NewOp::new(&builtin::MODULE).region(region), Loc::Unknown, Span::at(0));
        ir.set_module(module);
        Some(Draft { ir, function, root, has_unasked_flags })
    }
}

/// It lacks its region.
pub(super) fn new_function(cx: &Context, name: &str, inputs: &[Type], results: &[Type]) -> NewOp {
    let ty = cx.type_attr(cx.function_type(inputs, results));
    NewOp::new(&func::FUNC).attr("sym_name", cx.string_attr(name)).attr("function_type", ty)
}

impl Draft {
    /// Two drafts with the same key are the same function.
    pub fn key(&self) -> Vec<(Option<Attr>, List<Value>, List<Type>)> {
        let ir = &self.ir;
        ir.preorder(self.function, |_| true)
            .map(|op| (ir.attr_dictionary(op), ir.operands(op).into(), ir.types(&ir.results(op))))
            .collect()
    }
}
