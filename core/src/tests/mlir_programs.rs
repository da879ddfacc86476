//! Pieces of the MLIR programs that property tests generate.

pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, between: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(between)
}

/// Ops that make `%m0` or the like, a buffer of varied numbers; and its type.
pub fn numbered_buffer(number: usize, shape: &[i64], is_dynamic: bool) -> (String, String) {
    let memref = |show: fn(&i64) -> String| format!("memref<{}i64>", joined(shape.iter().map(show), ""));
    let fixed = memref(|size| format!("{size}x"));
    let ty = if is_dynamic { memref(|_| "?x".into()) } else { fixed.clone() };
    let fill = for_each_element(shape, |index| {
        let position = joined((0..shape.len()).map(|dim| format!(" + d{dim} * {}", 7 * dim + number + 1)), "");
        let ivs = joined((0..shape.len()).map(|dim| format!("d{dim}")), ", ");
        format!(
            "%p{number} = affine.apply affine_map<({ivs}) -> (1{position})>({index})
             %v{number} = arith.index_cast %p{number} : index to i64
             affine.store %v{number}, %whole{number}[{index}] : {fixed}"
        )
    });
    (
        format!(
            "%whole{number} = memref.alloc() : {fixed}\n{fill}%m{number} = memref.cast %whole{number} : {fixed} to {ty}\n"
        ),
        ty,
    )
}

pub fn print_buffer(number: usize, shape: &[i64], ty: &str) -> String {
    for_each_element(shape, |index| format!("%r = affine.load %m{number}[{index}] : {ty}\nvector.print %r : i64"))
}

fn for_each_element(shape: &[i64], body: impl Fn(&str) -> String) -> String {
    let loops =
        joined(shape.iter().enumerate().map(|(dim, size)| format!("affine.for %e{dim} = 0 to {size} {{\n")), "");
    format!(
        "{loops}{}\n{}\n",
        body(&joined((0..shape.len()).map(|dim| format!("%e{dim}")), ", ")),
        "}".repeat(shape.len())
    )
}
