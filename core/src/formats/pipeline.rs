//! The text form of a pipeline, as inside MLIR's `--pass-pipeline`: `inline,cse,linalg-tile{tile-sizes=2,4}`.

use super::Program;
use crate::rewrite::{ANY_OP, Anchor, ConfiguredPass};
use crate::source::Language;
use crate::toy::Chapter;
use crate::{limits, passes};
use serde::{Deserialize, Serialize};

const MODULE: &str = "builtin.module";

/// A pass as the user wrote it. Its name and options are checked when it runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PassEntry {
    pub name: String,
    /// Names and values. A bare flag has an empty value.
    pub options: Vec<(String, String)>,
    pub enabled: bool,
    /// The ops that it is nested in, below the outermost module: `func.func` for `builtin.module(func.func(cse))`.
    #[serde(default)]
    pub anchor: Vec<String>,
}

impl PassEntry {
    /// `options` are separated by spaces: `tile-sizes=2,4 interchange=1,0`.
    pub fn new(name: &str, options: &str) -> Self {
        let options = options.split_whitespace().map(|option| option.split_once('=').unwrap_or((option, "")));
        // A list may be in braces. Any others stay, so that they still pair up when the pass is written.
        let has_braces = |text: &str| text.contains(['{', '}']);
        let unbraced = |value| str::trim_matches(value, ['{', '}']);
        let are_plain = options.clone().all(|(name, value)| !has_braces(name) && !has_braces(unbraced(value)));
        let options = options
            .map(|(name, value)| (name.into(), if are_plain { unbraced(value) } else { value }.into()))
            .collect();
        PassEntry { name: name.into(), options, enabled: true, anchor: Vec::new() }
    }

    /// Checks its name and its options.
    pub(crate) fn configure(&self) -> Result<ConfiguredPass, String> {
        Ok(ConfiguredPass { anchor: Anchor(self.anchor.clone()), ..passes::configure(&self.name, &self.options)? })
    }

    pub(crate) fn format_options(&self) -> String {
        let show = |(name, value): &(String, String)| match value.as_str() {
            "" if !name.is_empty() => name.clone(),
            _ => format!("{name}={value}"),
        };
        self.options.iter().map(show).collect::<Vec<_>>().join(" ")
    }

    fn with_options(&self) -> String {
        if self.options.is_empty() { self.name.clone() } else { format!("{}{{{}}}", self.name, self.format_options()) }
    }

    /// As a pipeline of its own.
    pub(crate) fn format(&self) -> String {
        print_passes(&[self])
    }
}

/// Writes the passes that are switched on.
pub fn format_pipeline(passes: &[PassEntry]) -> String {
    print_passes(&passes.iter().filter(|pass| pass.enabled).collect::<Vec<_>>())
}

fn print_passes(passes: &[&PassEntry]) -> String {
    let print_group = |group: &[&PassEntry]| {
        let inside: Vec<_> = group.iter().map(|pass| pass.with_options()).collect();
        Anchor(group[0].anchor.clone()).around(&inside.join(","))
    };
    let text = passes.chunk_by(|a, b| a.anchor == b.anchor).map(print_group).collect::<Vec<_>>().join(",");
    if passes.iter().all(|pass| pass.anchor.is_empty()) { text } else { format!("{MODULE}({text})") }
}

/// With the outermost module, as real `mlir-opt` needs it.
pub(crate) fn anchored_pipeline(passes: &[PassEntry]) -> String {
    let text = format_pipeline(passes);
    if passes.iter().all(|pass| pass.anchor.is_empty()) { format!("{MODULE}({text})") } else { text }
}

impl Program {
    /// The shell command that runs its passes on a file that holds its source.
    pub fn opt_command(&self) -> String {
        let file = if self.language == Language::Toy { "program.toy" } else { "program.mlir" };
        let td = ["--td", "program.td"].into_iter().filter(|_| self.has_td());
        let slots = (self.has_slots && self.language == Language::Toy).then_some("--slots");
        command_line(
            ["toyground", "opt", file]
                .into_iter()
                .chain(td)
                .chain(slots)
                .chain(["--pass-pipeline", &format_pipeline(&self.passes)]),
        )
    }
}

/// The words may come from a stranger's link. No quoting protects a control character from a terminal, so those go.
pub(crate) fn command_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.into_iter().map(|word| word.replace(char::is_control, " ")).collect();
    shlex::try_join(words.iter().map(String::as_str)).expect("only a zero byte cannot be quoted")
}

/// The outermost `builtin.module(…)` stands for the program itself, and may be left out.
pub fn parse_pipeline(text: &str) -> Result<Vec<PassEntry>, String> {
    let mut passes = Vec::new();
    let mut open_anchors = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let name_length = rest.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).unwrap_or(rest.len());
        let (name, after) = rest.split_at(name_length);
        rest = after.trim_start();
        if let Some(inside) = rest.strip_prefix('(') {
            check_anchor(name, open_anchors.len())?;
            open_anchors.push(name);
            rest = inside.trim_start();
            continue;
        }
        if !name.is_empty() {
            let (options, after) = split_options(rest).ok_or_else(|| format!("the options of `{name}` lack a `}}`"))?;
            // Dashes before a name are a flag's. Alone they stay, as an unknown pass that can be written.
            let bare = name.trim_start_matches('-');
            let is_outermost_named = matches!(open_anchors.first(), Some(&(MODULE | ANY_OP)));
            let anchor = open_anchors.iter().skip(usize::from(is_outermost_named)).map(|&name| name.into()).collect();
            passes.push(PassEntry { anchor, ..PassEntry::new(if bare.is_empty() { name } else { bare }, options) });
            rest = after.trim_start();
        }
        while let Some(after) = rest.strip_prefix(')') {
            open_anchors.pop().ok_or("the pipeline has a `)` too many")?;
            rest = after.trim_start();
        }
        match rest.strip_prefix(',') {
            Some(after) => rest = after.trim_start(),
            None if rest.is_empty() => {}
            None => return Err(format!("expected `,` before `{}`", rest.chars().take(20).collect::<String>())),
        }
    }
    if open_anchors.is_empty() { Ok(passes) } else { Err("the pipeline lacks a `)`".into()) }
}

fn check_anchor(name: &str, depth: usize) -> Result<(), String> {
    if !matches!(name, MODULE | ANY_OP | "func.func" | "toy.func" | "llvm.func") {
        return Err(format!("passes cannot be nested in `{name}(…)`; options go in braces"));
    }
    if depth > limits::PIPELINE_NESTING {
        return Err(format!("the pipeline is nested past the limit of {} levels", limits::PIPELINE_NESTING));
    }
    Ok(())
}

/// Splits a leading `{…}`, if there is one, from what follows it. `None` if it is not closed.
fn split_options(text: &str) -> Option<(&str, &str)> {
    let Some(inside) = text.strip_prefix('{') else { return Some(("", text)) };
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

/// What a program gets when nothing says otherwise: Toy is lowered to affine loops, and MLIR is left as it is.
pub fn default_pipeline(language: Language) -> Vec<PassEntry> {
    match language {
        Language::Toy => [toy_pipeline(Chapter::LAST), affine_pipeline()].concat(),
        Language::Mlir => Vec::new(),
    }
}

/// What a chapter of the tutorial does to the toy dialect under `-opt`.
pub(crate) fn toy_pipeline(chapter: Chapter) -> Vec<PassEntry> {
    entries(match chapter.0 {
        ..=2 => &[],
        3 => &["canonicalize"],
        4..=6 => &["inline", "toy-shape-inference", "canonicalize", "cse"],
        _ => &["inline", "canonicalize", "toy-shape-inference", "canonicalize", "cse"],
    })
}

/// What follows that, down to affine loops.
pub(crate) fn affine_pipeline() -> Vec<PassEntry> {
    entries(&["toy-to-affine", "canonicalize", "cse"])
}

/// What `-opt` adds to that.
pub(crate) fn loop_pipeline() -> Vec<PassEntry> {
    entries(&["affine-loop-fusion", "affine-scalrep"])
}

pub(crate) fn entries(names: &[&str]) -> Vec<PassEntry> {
    names.iter().map(|name| PassEntry::new(name, "")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reformat(text: &str) -> Result<String, String> {
        parse_pipeline(text).map(|passes| format_pipeline(&passes))
    }

    #[test]
    fn reads_options_and_anchors() {
        let flat = "inline,cse,linalg-tile{tile-sizes=2,4 interchange=1,0}";
        assert_eq!(reformat(flat).unwrap(), flat);
        let nested = "builtin.module( inline, func.func(cse, linalg-tile{ tile-sizes={2,4} interchange=1,0 }) )";
        let tidy = "builtin.module(inline,func.func(cse,linalg-tile{tile-sizes=2,4 interchange=1,0}))";
        assert_eq!(reformat(nested).unwrap(), tidy);
        assert_eq!(reformat("func.func(cse)").unwrap(), "builtin.module(func.func(cse))");
        assert_eq!(reformat("any(builtin.module(cse))").unwrap(), "builtin.module(builtin.module(cse))");
        assert_eq!(reformat("builtin.module(cse),any(inline)").unwrap(), "cse,inline");
        assert_eq!(reformat("builtin.module()").unwrap(), "");
    }

    #[test]
    fn whatever_is_read_can_be_written_and_read_again() {
        let extend = |text: &String| ['a', '-', '=', ',', ' ', '{', '}'].map(|next| format!("{text}{next}"));
        let by_length =
            std::iter::successors(Some(vec![String::new()]), |texts| Some(texts.iter().flat_map(extend).collect()));
        let short = by_length.take(6).flatten().flat_map(|text| [format!("a{{{text}}}"), text]);
        for text in short.chain(["a{b={1},{2}}", "a{b={1 2}}", "a{b=1{2}}"].map(String::from)) {
            if let Ok(passes) = parse_pipeline(&text) {
                assert_eq!(parse_pipeline(&format_pipeline(&passes)), Ok(passes), "{text}");
            }
        }
    }

    #[test]
    fn the_command_has_the_pipeline_as_one_word() {
        for options in ["a=';X;' a=1", "a=$(X)`X`", "a=\"!!\\", "a=*"] {
            let program = Program { passes: vec![PassEntry::new("cse", options)], ..Program::default() };
            let words = ["toyground", "opt", "program.toy", "--pass-pipeline", &format!("cse{{{options}}}")];
            assert_eq!(shlex::split(&program.opt_command()).unwrap(), words);
        }
        let program = Program { passes: vec![PassEntry::new("cse", "a=\u{3}\0")], ..Program::default() };
        assert!(!program.opt_command().contains(char::is_control));
    }

    #[test]
    fn names_what_is_wrong() {
        assert_eq!(reformat("cse inline").unwrap_err(), "expected `,` before `inline`");
        assert_eq!(reformat("cse{a=1").unwrap_err(), "the options of `cse` lack a `}`");
        assert_eq!(reformat("cse)").unwrap_err(), "the pipeline has a `)` too many");
        assert_eq!(reformat("any(cse").unwrap_err(), "the pipeline lacks a `)`");
    }
}
