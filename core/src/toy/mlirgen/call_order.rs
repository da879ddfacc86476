//! The order in which functions are generated. A call needs its callee's result type, so callees come first.

use crate::diagnostic::Diagnostic;
use crate::toy::ast::{ExprKind, Function, Ident, Module};
use rustc_hash::FxHashMap;

/// The builtins that a program may not define for itself. Its own `matmul`, `range` or `sum` wins.
const RESERVED: [&str; 2] = ["print", "transpose"];

type Functions<'a> = FxHashMap<&'a str, &'a Function<'a>>;

/// The functions by name, and in an order in which each follows all that it calls. Recursion is an error.
pub(super) fn callees_first<'a>(
    module: &'a Module<'a>,
    errors: &mut Vec<Diagnostic>,
) -> (Functions<'a>, Vec<&'a Function<'a>>) {
    let functions = by_name(module, errors);
    let callees = |function: &'a Function| {
        let exprs = module.exprs[function.exprs.clone()].iter();
        exprs.filter_map(|expr| if let ExprKind::Call { callee, .. } = expr.kind { Some(callee) } else { None })
    };
    let mut order = Vec::new();
    let mut is_finished = FxHashMap::default();
    for root in module.functions().filter_map(|function| functions.get(function.name.text)) {
        if is_finished.contains_key(root.name.text) {
            continue;
        }
        is_finished.insert(root.name.text, false);
        let mut path = vec![(*root, callees(root))];
        while let Some((function, remaining)) = path.last_mut() {
            let Some(call) = remaining.next() else {
                is_finished.insert(function.name.text, true);
                order.push(*function);
                path.pop();
                continue;
            };
            match (functions.get(call.text), is_finished.get(call.text)) {
                (Some(callee), None) => {
                    is_finished.insert(call.text, false);
                    path.push((callee, callees(callee)));
                }
                (Some(_), Some(false)) => errors.push(recursion(call, function.name)),
                _ => {}
            }
        }
    }
    (functions, order)
}

fn by_name<'a>(module: &'a Module<'a>, errors: &mut Vec<Diagnostic>) -> Functions<'a> {
    let mut functions = Functions::default();
    for function in module.functions() {
        let Ident { text: name, span } = function.name;
        if RESERVED.contains(&name) {
            errors.push(Diagnostic::error(span, format!("`{name}` is built in, so a function cannot have that name")));
        } else if let Some(first) = functions.get(name) {
            let error = Diagnostic::error(span, format!("the function `{name}` is already defined"));
            errors.push(error.with_note(first.name.span, "its first definition is here"));
        } else {
            functions.insert(name, function);
        }
    }
    functions
}

fn recursion(call: Ident, caller: Ident) -> Diagnostic {
    let way = if call.text == caller.text { String::new() } else { format!(" by way of `{}`", caller.text) };
    Diagnostic::error(
        call.span,
        format!("`{}` calls itself{way}: Toy inlines every call, so it has no recursion. Use a loop", call.text),
    )
}
