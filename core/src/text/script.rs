//! Where a file's transform script starts. It follows the program, be that Toy or MLIR, and runs to the end.

/// The byte offset of the script's first line, or of the `//` comments just above that. `None` if there is no script, or
/// if functions stand in it or after it. The text need not compile.
pub fn script_start(text: &str) -> Option<usize> {
    let mark = text.match_indices("transform.with_named_sequence").map(|(at, _)| line_start(text, at));
    let mut start = { mark }.find(|&line| text[line..].trim_start().starts_with("module"))?;
    if text[start..].lines().any(|line| line.trim_start().starts_with("func.func")) {
        return None;
    }
    while start > 0 && text[line_start(text, start - 1)..start].starts_with("//") {
        start = line_start(text, start - 1);
    }
    Some(start)
}

fn line_start(text: &str, at: usize) -> usize {
    text.as_bytes()[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_starts_with_its_comments_and_holds_no_function() {
        let script = "// Tiles.\nmodule attributes {transform.with_named_sequence} {\n}\n";
        assert_eq!(script_start(&format!("def main() {{}}\n{script}")), Some(14));
        assert_eq!(script_start(&format!("{script}func.func private @f()")), None);
        assert_eq!(script_start("// transform.with_named_sequence\n"), None);
    }
}
