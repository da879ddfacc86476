//! What an op takes and gives, as its record says. Patterns know built-in ops and the learner's by this alone.

use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::signature::Arity;
use crate::ir::{Attr, Context, List, Type};
use crate::source::Span;
use crate::tablegen::constraint::{ABOUT_SELF, Condition, Constant, own_type_name};
use crate::tablegen::cpp::{self, Environment, Expr, Object};
use crate::tablegen::record::{Part, Record, Value};
use crate::tablegen::{Checked, outside};

/// It holds no handle, so it serves in any context.
pub(crate) struct Signature {
    /// `calc.add`
    pub name: String,
    /// `Calc_AddOp`
    pub def_name: String,
    pub(in crate::tablegen) operands: Vec<ValueSpec>,
    pub(in crate::tablegen) attrs: Vec<AttrSpec>,
    /// Both of those, in the order in which a pattern lists them.
    pub(in crate::tablegen) arguments: Vec<Argument>,
    pub(in crate::tablegen) results: Vec<ValueSpec>,
    pub(super) traits: Vec<String>,
    /// Each is a set of places that have one type.
    pub(super) ties: Vec<Vec<Place>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::tablegen) enum Argument {
    Operand(usize),
    Attr(usize),
}

/// Something of an op that has a type.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::tablegen) enum Place {
    Operand(usize),
    Result(usize),
    Attr(usize),
}

pub(in crate::tablegen) struct ValueSpec {
    /// It may be empty.
    pub name: String,
    /// What messages call it.
    pub label: String,
    pub arity: Arity,
    pub condition: Condition,
    /// What makes its type, if only one will do.
    only_type: Option<OnlyType>,
    /// The name of the learner's type that it has, if it has one.
    pub own_type: Option<String>,
}

enum OnlyType {
    Built(Expr),
    /// It is `own_type`, which has no parameters.
    Own,
}

pub(in crate::tablegen) struct AttrSpec {
    pub name: String,
    pub condition: Condition,
    pub is_optional: bool,
    pub default: Option<Constant>,
    /// Its class in C++, such as `IntegerAttr`.
    pub storage: String,
    /// For a number whose type a format leaves out.
    number_type: Option<Expr>,
}

impl Signature {
    pub(in crate::tablegen) fn read(cx: &Context, def: &Record) -> Checked<Signature> {
        let mut signature = Signature {
            name: qualified_name(def, "opDialect", "opName")?,
            def_name: def.def_name().into(),
            operands: Vec::new(),
            attrs: Vec::new(),
            arguments: Vec::new(),
            results: Vec::new(),
            traits: Vec::new(),
            ties: Vec::new(),
        };
        for part in listed(def, "arguments", "ins")? {
            signature.check_name(part)?;
            let constraint = unwrapped(&part.value);
            if let Some(attr) = constraint.record_of("Attr") {
                signature.arguments.push(Argument::Attr(signature.attrs.len()));
                signature.attrs.push(AttrSpec::read(cx, part, attr)?);
            } else {
                signature.arguments.push(Argument::Operand(signature.operands.len()));
                signature.operands.push(ValueSpec::read(
                    cx,
                    part,
                    &format!("operand {}", signature.operands.len() + 1),
                )?);
            }
        }
        let results = listed(def, "results", "outs")?;
        for (part, number) in results.iter().zip(1..) {
            signature.check_name(part)?;
            let label = if results.len() == 1 { "result".into() } else { format!("result {number}") };
            signature.results.push(ValueSpec::read(cx, part, &label)?);
        }
        signature.add_traits(def.list("traits"))?;
        signature.check_arities(def.head())?;
        Ok(signature)
    }

    fn check_name(&self, part: &Part) -> Checked<()> {
        match part.name.filter(|name| self.place(name.text).is_some()) {
            Some(name) => {
                Err(Diagnostic::error(name.span, format!("the op has something named `${}` already", name.text)))
            }
            None => Ok(()),
        }
    }

    fn add_traits(&mut self, traits: &[Value]) -> Checked<()> {
        let mut pending: Vec<_> = traits.iter().rev().collect();
        let mut visits = 0..crate::limits::TABLEGEN_PARTS;
        while let Some(value) = pending.pop() {
            let Some(record) = value.record() else { continue };
            visits.next().ok_or_else(|| Diagnostic::error(value.span, "these traits are past the limit of parts"))?;
            pending.extend(record.list("traits").iter().rev());
            let operands = (0..self.operands.len()).map(Place::Operand);
            let results = (0..self.results.len()).map(Place::Result);
            let tie = match record.def_name() {
                "SameOperandsAndResultType" => operands.chain(results).collect(),
                "SameTypeOperands" => operands.collect(),
                "FirstAttrDerivedResultType" => (0..self.attrs.len().min(1)).map(Place::Attr).chain(results).collect(),
                _ => record.list("values").iter().map(|name| self.named_place(name)).collect::<Checked<Vec<_>>>()?,
            };
            self.ties.extend((tie.len() > 1).then_some(tie));
            self.traits.extend(record.name.map(|name| name.text.into()));
        }
        Ok(())
    }

    fn named_place(&self, name: &Value) -> Checked<Place> {
        let text = name.text().map_or("", |text| text.text);
        self.place(text).ok_or_else(|| self.unknown_name(text, name.span))
    }

    pub(super) fn unknown_name(&self, name: &str, span: Span) -> Diagnostic {
        let values = self.operands.iter().chain(&self.results).map(|spec| &*spec.name);
        let advice = did_you_mean(name, values.chain(self.attrs.iter().map(|spec| &*spec.name)));
        Diagnostic::error(span, format!("`{}` has no operand, attribute or result named `{name}`{advice}", self.name))
    }

    fn check_arities(&self, span: Span) -> Checked<()> {
        let varying = |specs: &[ValueSpec]| specs.iter().filter(|spec| spec.arity != Arity::One).count();
        if varying(&self.results) > 1 {
            return Err(outside(span, "an op with more than one `Variadic` or `Optional` result"));
        }
        match (varying(&self.operands) > 1, self.has_trait("AttrSizedOperandSegments")) {
            (true, false) => Err(Diagnostic::error(
                span,
                "with more than one `Variadic` or `Optional` operand, an op needs the trait `AttrSizedOperandSegments`",
            )),
            (false, true) => Err(Diagnostic::error(
                span,
                "`AttrSizedOperandSegments` is only for an op with more than one `Variadic` or `Optional` operand",
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn place(&self, name: &str) -> Option<Place> {
        let among = |specs: &[ValueSpec]| specs.iter().position(|spec| spec.name == name && !name.is_empty());
        let attr = || self.attrs.iter().position(|spec| spec.name == name).map(Place::Attr);
        among(&self.operands).map(Place::Operand).or(among(&self.results).map(Place::Result)).or_else(attr)
    }

    pub(super) fn value_spec(&self, place: Place) -> Option<&ValueSpec> {
        match place {
            Place::Operand(index) => self.operands.get(index),
            Place::Result(index) => self.results.get(index),
            Place::Attr(_) => None,
        }
    }

    pub(in crate::tablegen) fn has_trait(&self, name: &str) -> bool {
        self.traits.iter().any(|own| own == name)
    }

    pub(in crate::tablegen) fn is_toy(&self) -> bool {
        self.name.starts_with("toy.")
    }

    /// The other places whose type this one has, and which always have just one.
    pub(super) fn tied_to(&self, place: Place) -> impl Iterator<Item = Place> {
        let has_one = |other: Place| self.value_spec(other).is_none_or(|spec| spec.arity == Arity::One);
        let ties = self.ties.iter().filter(move |tie| tie.contains(&place));
        ties.flatten().copied().filter(move |&other| other != place && has_one(other))
    }

    pub(super) fn ties_result_to_operand(&self) -> bool {
        self.tied_to(Place::Result(0)).any(|other| matches!(other, Place::Operand(_)))
    }

    /// Whether its result has the shape of its operands.
    pub(super) fn keeps_shape(&self) -> bool {
        let traits = ["SameOperandsAndResultType", "SameOperandsAndResultShape", "Elementwise"];
        !self.operands.is_empty() && traits.iter().any(|name| self.has_trait(name))
    }

    /// Whether [`Signature::infer_results`] can tell, given enough.
    pub(in crate::tablegen) fn infers_results(&self) -> bool {
        let is_known = |(index, spec): (usize, &ValueSpec)| {
            let is_tied = self.tied_to(Place::Result(index)).any(|other| !matches!(other, Place::Result(_)));
            spec.arity == Arity::One && (spec.is_buildable() || is_tied)
        };
        self.has_trait("_Compares") || self.results.iter().enumerate().all(is_known)
    }

    /// Whether it is a Toy op whose shapes may be left to inference.
    pub(in crate::tablegen) fn can_be_unranked(&self, cx: &Context) -> bool {
        let unranked = Object::Type(cx.tensor_type(None, cx.f64_type()));
        self.is_toy() && self.results.iter().all(|spec| spec.arity == Arity::One && spec.condition.holds(cx, &unranked))
    }

    /// From the type of the first operand in each slot, and from the attributes.
    pub(in crate::tablegen) fn infer_results(
        &self,
        cx: &Context,
        operands: &[Option<Type>],
        attrs: &[Option<Attr>],
    ) -> Option<List<Type>> {
        if self.has_trait("_Compares") {
            return Some(List::from_slice(&[cx.with_element(operands[0]?, cx.integer_type(1))]));
        }
        let type_at = |place| match place {
            Place::Operand(index) => operands[index],
            Place::Attr(index) => cx.attr_type(attrs[index]?),
            Place::Result(_) => None,
        };
        let infer = |(index, spec): (usize, &ValueSpec)| {
            spec.only_type(cx).or_else(|| self.tied_to(Place::Result(index)).find_map(type_at))
        };
        self.results.iter().enumerate().map(infer).collect()
    }

    /// As a pattern writes it: `(Calc_AddOp $lhs, $rhs)`.
    pub fn as_dag(&self) -> String {
        let name = |&argument: &Argument| match argument {
            Argument::Operand(index) if self.operands[index].name.is_empty() => format!(" $operand{}", index + 1),
            Argument::Operand(index) => format!(" ${}", self.operands[index].name),
            Argument::Attr(index) => format!(" ${}", self.attrs[index].name),
        };
        format!("({}{})", self.def_name, self.arguments.iter().map(name).collect::<Vec<_>>().join(","))
    }
}

/// Of an op or of a type: the name of its dialect, a dot, and its own.
pub(super) fn qualified_name(def: &Record, dialect_field: &str, own_field: &str) -> Checked<String> {
    let dialect = def.get(dialect_field).and_then(Value::record);
    let dialect = dialect.ok_or_else(|| Diagnostic::error(def.head(), "this needs a dialect"))?;
    let word = |record: &Record, field: &str, may_have_dots: bool| {
        let unnamed = || Diagnostic::error(record.head(), format!("this needs `let {field} = \"…\";`"));
        let text = record.text(field).ok_or_else(unnamed)?;
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.' && may_have_dots;
        match text.text.chars().all(is_allowed) && !text.text.starts_with(|c: char| c.is_ascii_digit()) {
            true => Ok(text.text.to_owned()),
            false => {
                Err(Diagnostic::error(text.span, "this name may have only letters, digits and `_`, and no digit first"))
            }
        }
    };
    Ok(format!("{}.{}", word(dialect, "name", false)?, word(def, own_field, true)?))
}

/// The parts of a dag such as `(ins …)`.
pub(super) fn listed<'r, 'a>(def: &'r Record<'a>, field: &str, operator: &str) -> Checked<&'r [Part<'a>]> {
    match def.get(field).and_then(Value::dag) {
        Some((first, _)) if first.value.def_name() != operator => {
            Err(Diagnostic::error(first.value.span, format!("`{field}` must start with `{operator}`")))
        }
        _ => Ok(def.parts(field)),
    }
}

/// Without the `Arg<…>` or `Res<…>` around it.
fn unwrapped<'v, 'a>(value: &'v Value<'a>) -> &'v Value<'a> {
    value.record_of("Arg").and_then(|wrapper| wrapper.get("constraint")).unwrap_or(value)
}

impl ValueSpec {
    fn read(cx: &Context, part: &Part, unnamed: &str) -> Checked<ValueSpec> {
        let value = unwrapped(&part.value);
        let Some(record) = value.record_of("TypeConstraint") else {
            return Err(Diagnostic::error(part.span(), "this needs a type before its name, as in `I32:$x`"));
        };
        let arity = match () {
            () if record.is_a("Variadic") => Arity::Many,
            () if record.is_a("Optional") => Arity::Optional,
            () => Arity::One,
        };
        let base = record.get("baseType").and_then(Value::record).unwrap_or(record);
        let own_type = base.is_a("TypeDef").then(|| own_type_name(base));
        let only_type = match base.text("builderCall") {
            Some(builder) => Some(OnlyType::Built(cpp::parse(cx, builder, ABOUT_SELF)?)),
            None => (own_type.is_some() && base.parts("parameters").is_empty()).then_some(OnlyType::Own),
        };
        let name = part.name.map_or("", |name| name.text).to_owned();
        let label = if name.is_empty() { unnamed.into() } else { format!("`{name}`") };
        let spec =
            ValueSpec { name, label, arity, condition: Condition::read(cx, value, ABOUT_SELF)?, only_type, own_type };
        if spec.is_buildable() && spec.only_type(cx).is_none() {
            return Err(outside(value.span, &format!("the type {}", spec.condition.words)));
        }
        Ok(spec)
    }

    pub fn is_buildable(&self) -> bool {
        self.only_type.is_some()
    }

    pub fn only_type(&self, cx: &Context) -> Option<Type> {
        match self.only_type.as_ref()? {
            OnlyType::Built(builder) => built_type(cx, builder),
            OnlyType::Own => {
                let name = cx.name(&cx.registry.find_own_type(self.own_type.as_ref()?)?.name);
                Some(cx.make_type(crate::ir::TypeKind::Own { name, parameters: Vec::new() }))
            }
        }
    }
}

fn built_type(cx: &Context, builder: &Expr) -> Option<Type> {
    let built = Environment { cx, ir: None, this: &Object::Null, arguments: &[] }.evaluate(builder);
    if let Ok(Object::Type(ty)) = built { Some(ty) } else { None }
}

impl AttrSpec {
    fn read(cx: &Context, part: &Part, attr: &Record) -> Checked<AttrSpec> {
        let value = unwrapped(&part.value);
        let name = part
            .name
            .ok_or_else(|| Diagnostic::error(value.span, "an attribute needs a name, as in `I32Attr:$count`"))?;
        let innermost = std::iter::successors(Some(attr), |attr| attr.get("baseAttr")?.record()).last();
        if innermost.is_some_and(|attr| attr.is_a("_Enum")) && !cx.tablegen.is_built_in(name.span) {
            return Err(outside(value.span, "an enum as the attribute of your own op"));
        }
        let default = attr.get("defaultValue").filter(|_| !attr.string("defaultValue").is_empty());
        let number_type = attr.get("valueType").and_then(Value::record).and_then(|ty| ty.text("builderCall"));
        Ok(AttrSpec {
            name: name.text.into(),
            condition: Condition::read(cx, value, ABOUT_SELF)?,
            is_optional: attr.flag("isOptional"),
            default: default.map(|default| Constant::of(cx, value, default)).transpose()?,
            storage: attr.string("storageType").rsplit("::").next().unwrap_or_default().into(),
            number_type: number_type.map(|builder| cpp::parse(cx, builder, ABOUT_SELF)).transpose()?,
        })
    }

    pub fn default_value(&self, cx: &Context) -> Option<Attr> {
        self.default.as_ref()?.value(cx).ok()?
    }

    pub fn number_type(&self, cx: &Context) -> Option<Type> {
        built_type(cx, self.number_type.as_ref()?)
    }

    /// Whether a `:` and a type may follow its value.
    pub fn may_have_type(&self) -> bool {
        self.number_type.is_none()
            && matches!(&*self.storage, "" | "Attribute" | "TypedAttr" | "IntegerAttr" | "DenseElementsAttr")
    }

    pub fn may_be_left_out(&self) -> bool {
        self.is_optional || self.default.is_some()
    }
}
