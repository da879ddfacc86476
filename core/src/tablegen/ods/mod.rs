//! ODS: reads the records of ops and types, and registers the learner's.

mod assembly;
mod docs;
mod format;
mod layout;
pub(crate) mod meaning;
mod signature;
mod types;
mod verify;

pub(crate) use docs::Documentation;
pub(super) use signature::{Argument, Signature, ValueSpec};
pub(super) use types::define_type;

use super::cpp::Object;
use super::record::{Record, Value};
use super::{Checked, outside};
use crate::diagnostic::Diagnostic;
use crate::interpret::Semantics;
use crate::ir::signature::{ANY_ATTR, AttrSpec, Constraint, Presence, Slot, maybe};
use crate::ir::{Context, Effects, Interfaces, OpDef, OpInfo, Traits};
use crate::text::Assembly;
use format::Element;
use meaning::Meaning;
use std::rc::Rc;
use std::sync::Arc;

/// Fields whose C++ would change what the op does, and what happens without it.
const UNFOLLOWED: [(&str, &str); 5] = [
    ("hasVerifier", "only its constraints and traits are checked"),
    ("hasFolder", "it never folds"),
    ("hasCanonicalizer", "`canonicalize` leaves it alone. `apply-patterns` runs your patterns"),
    ("hasCanonicalizeMethod", "`canonicalize` leaves it alone. `apply-patterns` runs your patterns"),
    ("hasCustomAssemblyFormat", "it is written in generic form. An `assemblyFormat` needs no C++"),
];

/// What the functions of one of the learner's ops follow.
pub(crate) struct OwnOp {
    signature: Arc<Signature>,
    /// With none, the op is written in generic form.
    format: Option<Vec<Element>>,
    meanings: Vec<Meaning>,
    pub documentation: Documentation,
}

impl OwnOp {
    pub fn of(info: &OpInfo) -> Option<&OwnOp> {
        info.definition.as_ref()?.downcast_ref()
    }

    fn expect(info: &OpInfo) -> &OwnOp {
        OwnOp::of(info).expect("only the learner's ops have these functions")
    }
}

/// Adds to `notes` what of it is ignored.
pub(super) fn define_op(
    cx: &Rc<Context>,
    def: &Record,
    signature: &Arc<Signature>,
    notes: &mut Vec<Diagnostic>,
) -> Checked<()> {
    if let Some(value) = def.get("regions").or(def.get("successors")) {
        return Err(outside(value.span, "an op with regions or successors"));
    }
    if cx.registry.find(&signature.name).is_some() {
        return Err(Diagnostic::error(
            def.head(),
            format!("there is an op `{}` already. Choose another mnemonic", signature.name),
        ));
    }
    let format =
        def.get("assemblyFormat").and_then(Value::text).map(|text| format::read(text, signature)).transpose()?;
    let meanings = meaning::read_all(cx, def, signature)?;
    let documentation = Documentation::new(def, signature, !meanings.is_empty());
    let has = |name| signature.has_trait(name);
    let traits = [
        (has("Commutative"), Traits::COMMUTATIVE),
        (has("AlwaysSpeculatable"), Traits::SPECULATABLE),
        (signature.ties_result_to_operand(), Traits::SAME_SHAPES),
    ];
    let knows_shapes =
        signature.is_toy() && signature.results.len() == 1 && (!meanings.is_empty() || signature.keeps_shape());
    let info = OpInfo {
        name: signature.name.clone().into(),
        summary: documentation.one_line().into(),
        example: documentation.syntax.clone().into(),
        operands: signature.operands.iter().map(slot).collect(),
        results: signature.results.iter().map(slot).collect(),
        attrs: attr_specs(cx, signature).into(),
        traits: traits.into_iter().filter_map(|(holds, flag)| holds.then_some(flag)).collect(),
        effects: if has("NoMemoryEffect") { Effects::None } else { Effects::Unknown },
        assembly: Assembly::Partial { parse: assembly::parse, print: assembly::print, can_print: assembly::can_print },
        name_hint: Some(assembly::result_name),
        verify: Some(verify::verify),
        semantics: Semantics::Execute(meaning::run),
        interfaces: Interfaces { infer_shape: knows_shapes.then_some(meaning::infer_shape), ..Interfaces::NONE },
        definition: Some(Rc::new(OwnOp { signature: Arc::clone(signature), format, meanings, documentation })),
        ..OpInfo::like(&OpDef::DEFAULT)
    };
    cx.registry.add_op(info).map_err(|why| Diagnostic::error(def.head(), why))?;
    notes.extend(UNFOLLOWED.iter().filter_map(|(field, outcome)| unfollowed(def, field, outcome)));
    let native = def
        .list("traits")
        .iter()
        .filter(|it| it.record_of("NativeOpTrait").is_some() || it.def_name() == "ConstantLike");
    notes.extend(native.map(|it| Diagnostic::remark(it.span, "this trait needs C++, so here it has no effect")));
    Ok(())
}

fn unfollowed(def: &Record, field: &str, outcome: &str) -> Option<Diagnostic> {
    let value = def.get(field).filter(|_| def.flag(field))?;
    Some(Diagnostic::remark(value.span, format!("`{field}` calls for C++, so here {outcome}")))
}

fn slot(ValueSpec { label, condition, arity, .. }: &ValueSpec) -> Slot {
    let test = condition.clone();
    let accepts = Constraint::with_data(condition.words.clone(), move |cx, ty| test.holds(cx, &Object::Type(ty)));
    Slot { name: label.clone().into(), accepts, arity: *arity }
}

fn attr_specs(cx: &Context, signature: &Signature) -> Vec<AttrSpec> {
    let spec = |attr: &signature::AttrSpec| {
        let test = attr.condition.clone();
        let presence = match attr.default_value(cx) {
            _ if attr.is_optional => Presence::Optional,
            Some(default) => Presence::Implied(default),
            None => Presence::Required,
        };
        AttrSpec {
            name: attr.name.clone().into(),
            accepts: Constraint::with_data(test.words.clone(), move |cx, attr| test.holds(cx, &Object::Attr(attr))),
            presence,
            ..maybe("", ANY_ATTR)
        }
    };
    signature.attrs.iter().map(spec).collect()
}
