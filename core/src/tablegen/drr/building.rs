//! Makes what a rule puts in an op's place. All of it is planned first, since its C++ may still fail, and a pattern
//! that declines must change nothing.

use super::matching::{Found, Miss};
use super::{Builder, BuilderKind, ResultTypes, Rule, terms};
use crate::diagnostic::counted;
use crate::ir::signature::{Arity, Presence, varying_count};
use crate::ir::{Attr, Ir, List, NewOp, Op, Type, Value};
use crate::rewrite::{Rewriter, Term};
use crate::tablegen::cpp::{Environment, Object, Operand};
use crate::tablegen::lexer::word_length;
use crate::tablegen::ods::{Argument, Signature};

/// A sentence names no more of what was bound.
const MOST_NAMES: usize = 4;

pub(super) struct Plan {
    found: Found,
    ops: Vec<PlannedOp>,
    replacements: Vec<Operand>,
}

struct PlannedOp {
    /// All but its operands.
    new: NewOp,
    /// For each slot.
    operands: Vec<Vec<Operand>>,
    /// Its result is unranked only because its shape rule needs an op to ask.
    awaits_shape: bool,
}

struct Planner<'p> {
    ir: &'p Ir,
    root: Op,
    plan: Plan,
}

impl Rule {
    pub(super) fn plan(&self, ir: &Ir, root: Op) -> Result<Plan, Miss> {
        let plan = Plan { found: self.find(ir, root)?, ops: Vec::new(), replacements: Vec::new() };
        let mut planner = Planner { ir, root, plan };
        for (index, builder) in self.results.iter().enumerate() {
            let made = planner.make(builder)?;
            if index >= self.results.len() - self.replacing {
                let values = planner.values(&made, builder)?;
                planner.plan.replacements.extend(values);
            }
        }
        let (given, wanted) = (planner.plan.replacements.len(), ir.results(root).len());
        if given != wanted {
            return Err(planner
                .plan
                .found
                .miss(self.head, format!("it makes {} for {}", counted(given, "value"), counted(wanted, "result"))));
        }
        Ok(planner.plan)
    }

    pub(super) fn apply(&self, rw: &mut Rewriter, root: Op, Plan { found, ops, replacements }: Plan) {
        let loc = rw.fused(&found.ops.iter().map(|&op| rw.loc(op)).collect::<List<_>>());
        let has_shapes = !rw.results(root).iter().any(|&result| rw.is_unranked(rw.ty(result)));
        let mut created = Vec::new();
        let resolve = |ir: &Ir, created: &[Op], operand: &Operand| match *operand {
            Operand::Existing(value) => value,
            Operand::Planned { op, result, .. } => ir.results(created[op])[result],
        };
        for PlannedOp { mut new, operands, awaits_shape } in ops {
            new.operands = operands.iter().flatten().map(|operand| resolve(rw, &created, operand)).collect();
            let op = rw.create_at(loc, new);
            // Shape inference has run already, and would not come back for this op.
            if let Some(ty) = (awaits_shape && has_shapes).then(|| ranked_type(rw, op)).flatten() {
                rw.set_result_type(op, ty);
            }
            created.push(op);
        }
        found.ops[1..].iter().for_each(|&matched| rw.also_from(matched));
        let values: List<_> = replacements.iter().map(|operand| resolve(rw, &created, operand)).collect();
        let (template, terms) = match &self.says {
            Some(says) => {
                self.own_sentence(says, &found.bindings, rw.results(root).first().zip(values.first()), &created, rw)
            }
            None => self.sentence(rw, root, &found.bindings, &created, &values),
        };
        rw.explain(template, &terms);
        rw.replace_op(root, &values);
    }

    fn sentence(
        &self,
        ir: &Ir,
        root: Op,
        bindings: &[Object],
        created: &[Op],
        values: &[Value],
    ) -> (String, Vec<Term>) {
        let mut terms = Vec::new();
        let mut named = Vec::new();
        for (name, bound) in self.named_terms(bindings).into_iter().take(MOST_NAMES) {
            named.push(format!("`${name}` = {}", vec!["{}"; bound.len()].join(" ")));
            terms.extend(bound);
        }
        let lead = match &named[..] {
            [] => "This".into(),
            [only] => format!("With {only}, this"),
            [first @ .., last] => format!("With {} and {last}, this", first.join(", ")),
        };
        terms.push(root.into());
        let heir = values
            .first()
            .map_or(created.last().copied(), |&value| ir.producer(value).filter(|op| created.contains(op)));
        let outcome = match (heir, values.first()) {
            (Some(heir), _) => {
                terms.push(heir.into());
                match created.len() - 1 {
                    0 => "becomes a new {}".into(),
                    others => format!("becomes a new {{}}, with the help of {}", counted(others, "more new op")),
                }
            }
            (None, Some(&value)) => {
                terms.push(value.into());
                "goes, and its uses now read {}".into()
            }
            (None, None) => String::from("goes"),
        };
        (format!("{lead} {{}} {outcome}."), terms)
    }

    /// `replaced` is the op's result and what takes its place. A new op inherits the name, so it stands for both.
    fn own_sentence(
        &self,
        says: &str,
        bindings: &[Object],
        replaced: Option<(&Value, &Value)>,
        created: &[Op],
        ir: &Ir,
    ) -> (String, Vec<Term>) {
        let heir = replaced.filter(|(_, new)| ir.producer(**new).is_some_and(|op| created.contains(&op)));
        let says = says.replace('{', "(").replace('}', ")");
        let mut pieces = says.split('$');
        let mut template = pieces.next().unwrap_or_default().to_owned();
        let mut all_terms = Vec::new();
        for piece in pieces {
            let (name, rest) = piece.split_at(word_length(piece));
            let bound = self.names.iter().position(|known| known == name).map(|index| &bindings[index]);
            let bound = match (bound, heir) {
                (Some(bound), Some((&old, &new))) if *bound == Object::value(old) => vec![new.into()],
                (bound, _) => bound.map(terms).unwrap_or_default(),
            };
            template += &if bound.is_empty() { format!("${name}") } else { vec!["{}"; bound.len()].join(", ") };
            template += rest;
            all_terms.extend(bound);
        }
        (template, all_terms)
    }
}

/// The result's type by the op's shape rule, if its operands' shapes are known and fit.
pub(in crate::tablegen) fn ranked_type(ir: &Ir, op: Op) -> Option<Type> {
    let shapes: List<_> = ir.operands(op).iter().map(|&operand| ir.shape(ir.ty(operand))).collect::<Option<_>>()?;
    crate::ir::verify::verify_op(ir, op).ok()?;
    let shape = ir.interfaces(op).infer_shape?(ir, op, &shapes).ok()?;
    Some(ir.tensor_type(Some(&shape), ir.element(ir.result_type(op))))
}

impl Planner<'_> {
    fn make(&mut self, builder: &Builder) -> Result<Object, Miss> {
        let ir = self.ir;
        let made = match &builder.kind {
            BuilderKind::Bound(reference) => Ok(reference.get(&self.plan.found.bindings)),
            BuilderKind::Constant(constant) => constant.value(ir).map(|attr| attr.map_or(Object::Null, Object::Attr)),
            BuilderKind::Native(code, this, arguments) => {
                let arguments = arguments.iter().map(|argument| self.make(argument)).collect::<Result<Vec<_>, _>>()?;
                let this = this.map_or(Object::Null, |this| this.get(&self.plan.found.bindings));
                Environment { cx: ir, ir: Some(ir), this: &this, arguments: &arguments }.evaluate(code)
            }
            BuilderKind::Op { signature, arguments, types } => Ok(self.op(builder, signature, arguments, types)?),
        };
        let made = made.map_err(|fault| self.miss(builder, format!("its C++ fails: {fault}")))?;
        if let Some(binding) = builder.binding {
            self.plan.found.bindings[binding] = made.clone();
        }
        Ok(made)
    }

    fn op(
        &mut self,
        builder: &Builder,
        signature: &Signature,
        arguments: &[Builder],
        types: &ResultTypes,
    ) -> Result<Object, Miss> {
        let ir = self.ir;
        let kind = ir.registry.built_in(&signature.name);
        let mut operands = Vec::new();
        let mut attrs = Vec::new();
        for (argument, &role) in arguments.iter().zip(&signature.arguments) {
            let made = self.make(argument)?;
            match (role, made) {
                (Argument::Attr(_), Object::Attr(attr)) => attrs.push(Some(attr)),
                (Argument::Attr(_), Object::Null) => attrs.push(None),
                (Argument::Attr(_), other) => {
                    return Err(self.miss(argument, format!("it gives {} where an attribute must be", other.noun())));
                }
                (Argument::Operand(slot), made) => {
                    let values = self.values(&made, argument)?;
                    if signature.operands[slot].arity == Arity::One && values.len() != 1 {
                        return Err(
                            self.miss(argument, format!("it gives {} for one operand", counted(values.len(), "value")))
                        );
                    }
                    operands.push(values);
                }
            }
        }
        let (results, awaits_shape) = self.result_types(builder, signature, types, &operands, &attrs)?;
        let mut new = NewOp::new(kind).results(&results);
        let info = ir.registry.info(kind);
        for (spec, attr) in signature.attrs.iter().zip(attrs) {
            let declared = info.attrs.iter().find(|declared| declared.name == spec.name).map(|it| it.presence);
            let implied = if let Some(Presence::Implied(default)) = declared { Some(default) } else { None };
            new.other_attrs.extend(attr.or(implied).map(|attr| (ir.name(&spec.name), attr)));
        }
        if varying_count(&info.operands) > 1 {
            new.segments = operands.iter().map(|slot| slot.len() as i64).collect();
        }
        let op = self.plan.ops.len();
        self.plan.ops.push(PlannedOp { new, operands, awaits_shape });
        let mut made: Vec<_> = results
            .iter()
            .enumerate()
            .map(|(result, &ty)| Object::Value(Operand::Planned { op, result, ty }))
            .collect();
        Ok(if made.len() == 1 { made.remove(0) } else { Object::List(made) })
    }

    /// With whether they are only unranked for now.
    fn result_types(
        &mut self,
        builder: &Builder,
        signature: &Signature,
        types: &ResultTypes,
        operands: &[Vec<Operand>],
        attrs: &[Option<Attr>],
    ) -> Result<(List<Type>, bool), Miss> {
        let ir = self.ir;
        let type_of =
            |object: &Object| Environment { cx: ir, ir: Some(ir), this: object, arguments: &[] }.type_of(object);
        let known = match types {
            ResultTypes::OfRoot(start) => Some(ir.types(&ir.results(self.root)[*start..][..signature.results.len()])),
            ResultTypes::Given(builders) => {
                builders.iter().map(|it| self.make(it).map(|made| type_of(&made))).collect::<Result<_, _>>()?
            }
            ResultTypes::Inferred => {
                let firsts: List<_> = operands.iter().map(|slot| type_of(&Object::Value(*slot.first()?))).collect();
                match signature.infer_results(ir, &firsts, attrs) {
                    None if signature.can_be_unranked(ir) => {
                        // The tutorial's builder gives a constant the type of its attribute.
                        let constant = attrs
                            .first()
                            .and_then(|&attr| ir.attr_type(attr?))
                            .filter(|_| signature.name == "toy.constant");
                        let ty = constant.unwrap_or(ir.tensor_type(None, ir.f64_type()));
                        return Ok((
                            List::from_elem(ty, signature.results.len()),
                            constant.is_none() && signature.results.len() == 1,
                        ));
                    }
                    Some(types) if signature.is_toy() && types.len() == 1 && ir.is_unranked(types[0]) => {
                        return Ok((types, true));
                    }
                    inferred => inferred,
                }
            }
        };
        known
            .map(|types| (types, false))
            .ok_or_else(|| self.miss(builder, format!("it gives no type for the new `{}`", signature.name)))
    }

    fn values(&self, made: &Object, builder: &Builder) -> Result<Vec<Operand>, Miss> {
        let ir = self.ir;
        let value = |item: &Object| match *item {
            Object::Value(Operand::Existing(value)) if ir.producer(value) == Some(self.root) => {
                Err("it would use the very op that it replaces".into())
            }
            Object::Value(operand) => Ok(operand),
            Object::Op(op) if ir.results(op).len() == 1 && op != self.root => Ok(Operand::Existing(ir.result(op))),
            _ => Err(format!("it gives {} where a value must be", item.noun())),
        };
        made.items().iter().map(value).collect::<Result<_, _>>().map_err(|why| self.miss(builder, why))
    }

    fn miss(&self, builder: &Builder, why: String) -> Miss {
        self.plan.found.miss(builder.span, why)
    }
}
