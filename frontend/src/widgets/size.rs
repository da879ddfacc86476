use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

/// The width and the height inside an element, in its own pixels. `None` until it has been on show.
#[hook]
pub fn use_size(node: &NodeRef) -> Option<[i32; 2]> {
    let size = use_state_eq(|| None);
    use_effect_with((node.clone(), size.setter()), |(node, size)| {
        let watch = node.cast::<Element>().and_then(|element| {
            let measure = Rc::new({
                let element = element.clone();
                let size = size.clone();
                move || {
                    if element.client_width() > 0 {
                        size.set(Some([element.client_width(), element.client_height()]));
                    }
                }
            });
            // Before the first paint. What follows from a later size waits for a task, or the observer would report a loop.
            measure();
            let on_resize = Closure::<dyn Fn()>::new(move || {
                let measure = Rc::clone(&measure);
                gloo::timers::callback::Timeout::new(0, move || measure()).forget();
            });
            let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok()?;
            observer.observe(&element);
            Some((observer, on_resize))
        });
        move || watch.into_iter().for_each(|(observer, _)| observer.disconnect())
    });
    *size
}
