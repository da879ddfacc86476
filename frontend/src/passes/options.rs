//! A pass's options, each with a control that suits its type.

use crate::widgets::Field;
use toyground_core::playground::{OptionDoc, OptionKind, PassEntry};
use yew::prelude::*;

pub fn option_control(option: &OptionDoc, pass: &PassEntry, on_change: &Callback<PassEntry>) -> Html {
    let value = pass.options.iter().rfind(|(name, _)| *name == option.name).map(|(_, value)| value.clone());
    let set = on_change.reform({
        let pass = pass.clone();
        let name = option.name.clone();
        move |value| with_option(pass.clone(), &name, value)
    });
    let control = if option.kind == OptionKind::Flag {
        let is_on =
            matches!(value.as_deref(), Some("" | "true" | "1")) || (value.is_none() && option.default == "true");
        html! { <input type="checkbox" checked={is_on} onchange={set.reform(move |_| Some((!is_on).to_string()))} /> }
    } else {
        let kind = option.kind;
        let on_change = Callback::from(move |text: String| read_setting(&text, kind).map(|value| set.emit(value)));
        html! {
            <Field label={option.name.clone()} value={value.unwrap_or_default()}
                placeholder={option.default.clone()} {on_change} />
        }
    };
    html! { <label class="option" title={option.summary.replace('`', "")}><span>{&option.name}</span>{control}</label> }
}

/// With no value, the option goes back to its default.
pub(super) fn with_option(mut pass: PassEntry, name: &str, value: Option<String>) -> PassEntry {
    let place = pass.options.iter().position(|(other, _)| other == name).unwrap_or(pass.options.len());
    pass.options.retain(|(other, _)| other != name);
    pass.options.splice(place..place, value.map(|value| (name.into(), value)));
    pass
}

/// Gives the numbers or the names as a pipeline writes them, or `None` for an empty field.
fn read_setting(text: &str, kind: OptionKind) -> Result<Option<String>, String> {
    let numbers: Vec<_> = text.split([',', ' ']).filter(|word| !word.is_empty()).collect();
    let are_whole = numbers.iter().all(|number| number.parse::<i64>().is_ok());
    match kind {
        OptionKind::Names if text.contains(['{', '}', '=']) => {
            Err("This takes names, with commas between them.".into())
        }
        OptionKind::Names => Ok((!numbers.is_empty()).then(|| numbers.join(","))),
        OptionKind::Integer if !are_whole || numbers.len() > 1 => Err("This takes one whole number.".into()),
        _ if !are_whole => Err("This takes whole numbers, such as `2,4`.".into()),
        _ => Ok((!numbers.is_empty()).then(|| numbers.join(","))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_checked_against_the_kind() {
        assert_eq!(read_setting(" 2, 4,", OptionKind::IntegerList), Ok(Some("2,4".into())));
        assert_eq!(read_setting("", OptionKind::Integer), Ok(None));
        assert!(read_setting("2,4", OptionKind::Integer).is_err());
        assert!(read_setting("2,x", OptionKind::IntegerList).is_err());
    }

    #[test]
    fn an_option_keeps_its_place() {
        let pass = || PassEntry::new("tile", "a=1 b=2");
        assert_eq!(with_option(pass(), "a", Some("3".into())), PassEntry::new("tile", "a=3 b=2"));
        assert_eq!(with_option(pass(), "c", Some("3".into())), PassEntry::new("tile", "a=1 b=2 c=3"));
        assert_eq!(with_option(pass(), "a", None), PassEntry::new("tile", "b=2"));
    }
}
