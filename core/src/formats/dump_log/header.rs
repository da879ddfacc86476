//! The line that starts a dump.

/// Every header has these words.
pub const DUMP_MARK: &str = "IR Dump ";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Header {
    pub is_before: bool,
    pub has_failed: bool,
    pub class: String,
    /// The flag, or the class where there is none.
    pub pass: String,
    /// With `--mlir-print-ir-module-scope`: the name and the symbol of the op that the pass ran on.
    pub anchor: Option<(String, String)>,
}

impl Header {
    /// `// -----// IR Dump After Name Failed (flag) ('func.func' operation: @f) //----- //`, or an older or a newer
    /// form. With it comes what stands before it in its line, such as a build server's time stamp.
    pub fn read(line: &str) -> Option<(&str, Header)> {
        let (lead, rest) = line.split_once(DUMP_MARK)?;
        let lead = lead.trim_end();
        let prefix = ["// -----//", "// ***", "***"].iter().find_map(|opening| lead.strip_suffix(opening))?;
        // That is a test which expects such a line.
        if prefix.trim_start().starts_with("//") {
            return None;
        }
        let (when, rest) = rest.split_once(' ').filter(|(when, _)| matches!(*when, "After" | "Before"))?;
        let mut title = [" //---", " ***"].iter().find_map(|closing| rest.split_once(closing)).map_or(rest, |it| it.0);
        let mut anchor = None;
        if let Some((start, scope)) = title.rsplit_once(" ('")
            && let Some((name, symbol)) = scope.split_once("' operation")
        {
            let symbol = symbol.strip_suffix(')').unwrap_or(symbol).trim_start_matches([':', ' ', '@']);
            anchor = Some((name.into(), symbol.trim_matches('"').into()));
            title = start;
        }
        let bracketed = title.strip_suffix(')').and_then(|open| open.rsplit_once(" ("));
        let (class, flag) = title.split_once(": ").or(bracketed).unwrap_or((title, ""));
        let flag = flag.split(['{', ' ']).next().unwrap_or_default();
        let has_failed = class.ends_with(" Failed");
        let class = class.trim_end_matches(" Failed").trim();
        let pass = if flag.is_empty() { class } else { flag };
        let header = Header { is_before: when == "Before", has_failed, class: class.into(), pass: pass.into(), anchor };
        (!pass.is_empty()).then_some((prefix, header))
    }
}

/// One dump alone is a program with a comment above it, unless its pass failed.
pub fn is_log(text: &str) -> bool {
    let line_around = |at: usize| {
        let start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        text[start..].split(['\n', '\r']).next()
    };
    let marks = text.match_indices(DUMP_MARK).take(MOST_MARKS_TRIED);
    let mut headers = marks.filter_map(|(at, _)| Header::read(line_around(at)?));
    headers.next().is_some_and(|(_, first)| first.has_failed || headers.next().is_some())
}

/// Each is looked at with its whole line, and a text may be all one line.
const MOST_MARKS_TRIED: usize = 20;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_flag() {
        for (line, pass, has_failed) in [
            ("// -----// IR Dump After CSE (cse) //----- //", "cse", false),
            ("// -----// IR Dump After CSE Failed (cse) ('func.func' operation: @f) //----- //", "cse", true),
            (
                "// -----// IR Dump Before (anonymous namespace)::Mine () //----- //",
                "(anonymous namespace)::Mine",
                false,
            ),
            ("// -----// IR Dump After CSEPass Failed: cse{a=(1) b=2} //----- //", "cse", true),
            ("12:00:01 // *** IR Dump After Canonicalizer ***", "Canonicalizer", false),
        ] {
            let (_, header) = Header::read(line).unwrap();
            assert_eq!((&*header.pass, header.has_failed), (pass, has_failed), "{line}");
        }
        assert_eq!(Header::read("// CHECK: // -----// IR Dump After CSE (cse) //----- //"), None);
        assert_eq!(Header::read("Look at the IR Dump After the pass"), None);
    }
}
