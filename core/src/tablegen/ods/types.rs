//! `TypeDef`: a type with integers and types for its parameters.

use super::layout::{Spacing, Tokens};
use super::signature::{listed, qualified_name};
use crate::diagnostic::Diagnostic;
use crate::ir::signature::{ANY, Constraint};
use crate::ir::{Context, OwnType, Parameter, ParameterKind, TypePiece};
use crate::tablegen::constraint::{ABOUT_SELF, Condition};
use crate::tablegen::cpp::Object;
use crate::tablegen::record::{Part, Record, Text};
use crate::tablegen::{Checked, outside};

pub(in crate::tablegen) fn define_type(cx: &Context, def: &Record, notes: &mut Vec<Diagnostic>) -> Checked<()> {
    let name = qualified_name(def, "dialect", "mnemonic")?;
    let mut parameters: Vec<Parameter> = Vec::new();
    for part in listed(def, "parameters", "ins")? {
        let parameter = parameter(cx, part)?;
        if parameters.iter().any(|other| other.name == parameter.name) {
            return Err(Diagnostic::error(part.span(), format!("there is a `${}` already", parameter.name)));
        }
        parameters.push(parameter);
    }
    let format = match def.text("assemblyFormat") {
        Some(text) => read_format(text, &parameters)?,
        None if parameters.is_empty() => Vec::new(),
        None => return Err(Diagnostic::error(def.head(), "a type with parameters needs an `assemblyFormat`")),
    };
    notes.extend(super::unfollowed(def, "genVerifyDecl", "only the constraints of its parameters are checked"));
    let class = def.string("cppClassName").into();
    cx.registry
        .add_own_type(OwnType { name, class, parameters, format })
        .map_err(|why| Diagnostic::error(def.head(), why))
}

fn parameter(cx: &Context, part: &Part) -> Checked<Parameter> {
    let value = &part.value;
    let name =
        part.name.ok_or_else(|| Diagnostic::error(value.span, "a parameter needs a name, as in `\"int\":$size`"))?;
    let written =
        value.text().or_else(|| value.record_of("TypeParameter")?.text("cppType")).map_or("", |text| text.text);
    let kind = match written.rsplit("::").next().unwrap_or_default() {
        _ if value.record_of("TypeConstraint").is_some() => {
            let test = Condition::read(cx, value, ABOUT_SELF)?;
            ParameterKind::Type(Constraint::with_data(test.words.clone(), move |cx, ty| {
                test.holds(cx, &Object::Type(ty))
            }))
        }
        "Type" => ParameterKind::Type(ANY),
        "int" | "int32_t" => ParameterKind::Integer(i32::MIN.into()..=i32::MAX.into()),
        "unsigned" | "uint32_t" => ParameterKind::Integer(0..=u32::MAX.into()),
        "int64_t" => ParameterKind::Integer(i64::MIN..=i64::MAX),
        "uint64_t" | "size_t" => ParameterKind::Integer(0..=i64::MAX),
        _ => return Err(outside(value.span, "a parameter that is neither an integer nor a type")),
    };
    Ok(Parameter { name: name.text.into(), kind })
}

fn read_format(text: Text, parameters: &[Parameter]) -> Checked<Vec<TypePiece>> {
    let mut tokens = Tokens::new(text);
    let mut spacing = Spacing::START;
    let mut pieces = Vec::new();
    let mut is_written = vec![false; parameters.len()];
    if tokens.peek() != "`<`" {
        return Err(tokens.error("the format of a type must start with a `<` between backticks"));
    }
    while !tokens.peek().is_empty() {
        let span = tokens.here();
        let indices = match tokens.peek() {
            literal if literal.starts_with('`') => {
                pieces.push(TypePiece::Text(spacing.literal(tokens.literal()?)));
                continue;
            }
            "params" => 0..parameters.len(),
            variable if variable.starts_with('$') => {
                let index = parameters.iter().position(|parameter| parameter.name == variable[1..]);
                index
                    .map(|index| index..index + 1)
                    .ok_or_else(|| tokens.error(format!("there is no parameter `{variable}`")))?
            }
            "(" => return Err(outside(span, "an optional group in the format of a type")),
            directive @ ("struct" | "custom" | "ref" | "qualified") => {
                return Err(outside(span, &format!("`{directive}` in the format of a type")));
            }
            _ => return Err(tokens.stray()),
        };
        tokens.advance();
        for index in indices.clone() {
            if std::mem::replace(&mut is_written[index], true) {
                return Err(Diagnostic::error(span, format!("`${}` is in the format already", parameters[index].name)));
            }
            let lead = if index == indices.start { spacing.value() } else { ", " };
            pieces.extend([TypePiece::Text(lead.into()), TypePiece::Parameter(index)]);
        }
    }
    if let Some(index) = is_written.iter().position(|is_written| !is_written) {
        return Err(Diagnostic::error(text.span, format!("this format lacks `${}`", parameters[index].name)));
    }
    match pieces.last() {
        Some(TypePiece::Text(last)) if last.ends_with('>') => Ok(pieces),
        _ => Err(Diagnostic::error(text.span, "the format of a type must end with a `>` between backticks")),
    }
}
