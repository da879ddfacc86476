//! A memref's descriptor, and the address of one of its elements.

use toyground_core::playground::DescriptorView;
use yew::prelude::*;

use crate::widgets::prose;

pub fn descriptor(view: &DescriptorView, is_open: bool) -> Html {
    let field = |name: &'static str, values: &[String]| {
        html! {
            if !values.is_empty() {
                <div class={name}><dt>{name}</dt><dd>for value in values { <span>{value}</span> }</dd></div>
            }
        }
    };
    html! {
        <details class="descriptor" open={is_open} ontoggle={|event: Event| super::output::reveal(&event.target_unchecked_into())}>
            <summary>{if view.subscripts.is_some() { "Descriptor and address" } else { "Descriptor" }}</summary>
            <dl>
                {field("allocated", std::slice::from_ref(&view.buffer))}
                {field("aligned", std::slice::from_ref(&view.buffer))}
                {field("offset", std::slice::from_ref(&view.offset))}
                {field("sizes", &view.sizes)}
                {field("strides", &view.strides)}
            </dl>
            {view.subscripts.as_ref().map(|subscripts| address(view, subscripts))}
            if !view.cells.is_empty() { {cells(view)} }
            <p class="muted">{prose(&view.caption)}</p>
        </details>
    }
}

fn address(view: &DescriptorView, subscripts: &[String]) -> Html {
    let bytes = view.element_bytes;
    html! {
        <p class="address">
            {format!("[{}] is at ", subscripts.join(", "))}<span class="aligned">{"aligned"}</span>
            {" + ("}<span class="offset">{&view.offset}</span>
            for (subscript, stride) in subscripts.iter().zip(&view.strides) {
                <>{format!(" + {subscript}×")}<span class="strides">{stride}</span></>
            }
            {format!(") × {bytes} bytes")}
            if let Some(position) = view.position {
                {" = "}<span class="aligned">{"aligned"}</span>{format!(" + {}", position.saturating_mul(bytes))}
            }
        </p>
    }
}

fn cells(view: &DescriptorView) -> Html {
    let label = match view.position {
        Some(position) => {
            format!("The buffer. The memref looks at the tinted elements, and the access is at element {position}")
        }
        None => "The buffer. The memref looks at the tinted elements".into(),
    };
    html! {
        <div class="buffer-strip" role="img" aria-label={label.clone()} title={label}>
            if view.first_cell > 0 { <b>{"…"}</b> }
            for (position, &is_seen) in (view.first_cell..).zip(&view.cells) {
                <span class={classes!(is_seen.then_some("seen"), (view.position == Some(position)).then_some("accessed"))}>
                    {position}
                </span>
            }
            if view.has_more_cells { <b>{"…"}</b> }
        </div>
    }
}
