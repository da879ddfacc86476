use super::prose;
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub label: AttrValue,
    pub value: AttrValue,
    /// Takes the text, or says what is wrong with it.
    pub on_change: Callback<String, Result<(), String>>,
    #[prop_or_default]
    pub placeholder: AttrValue,
    #[prop_or_default]
    pub multiline: bool,
}

/// A text field that applies each keystroke, and keeps text that is half typed or wrong.
#[component]
pub fn Field(props: &Props) -> Html {
    let typed = use_state(|| None::<(String, Option<String>)>);
    let has_focus = use_mut_ref(|| false);
    // A change from elsewhere outdates what was typed here.
    use_effect_with(props.value.clone(), {
        let typed = typed.clone();
        let has_focus = has_focus.clone();
        move |_| {
            if !*has_focus.borrow() {
                typed.set(None);
            }
        }
    });
    let oninput = Callback::from({
        let typed = typed.clone();
        let on_change = props.on_change.clone();
        move |event: InputEvent| {
            // A text area has the same `value` property.
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            typed.set(Some((text.clone(), on_change.emit(text).err())));
        }
    });
    let note_focus = |now: bool| {
        let has_focus = has_focus.clone();
        Callback::from(move |_: FocusEvent| *has_focus.borrow_mut() = now)
    };
    let onfocus = note_focus(true);
    let onblur = note_focus(false);
    let (value, error) =
        typed.as_ref().map_or((props.value.clone(), None), |(text, error)| (text.clone().into(), error.clone()));
    let label = &props.label;
    let invalid = error.is_some().to_string();
    html! {
        <>
            if props.multiline {
                <textarea rows="3" spellcheck="false" aria-label={label} aria-invalid={invalid}
                    placeholder={&props.placeholder} {value} {oninput} {onfocus} {onblur} />
            } else {
                <input type="text" spellcheck="false" aria-label={label} aria-invalid={invalid}
                    placeholder={&props.placeholder} {value} {oninput} {onfocus} {onblur} />
            }
            if let Some(error) = error { <p class="field-error" role="alert">{prose(&error)}</p> }
        </>
    }
}
