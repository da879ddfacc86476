//! What comes along with MLIR from a test or a forum: chunks, `RUN` lines and shell commands.

use super::{PassEntry, parse_pipeline};
use crate::text::run_lines::run_lines;
use std::ops::Range;

pub const CHUNK_MARKER: &str = "// -----";

/// `mlir-opt`'s flags that name no pass, by their starts.
const OTHER_FLAGS: [&str; 14] = [
    "mlir-",
    "verify-",
    "split-input-file",
    "allow-unregistered-dialect",
    "no-implicit-module",
    "debug",
    "dump-pass-pipeline",
    "emit-bytecode",
    "load-",
    "irdl-file",
    "output-split-marker",
    "run-reproducer",
    "show-dialects",
    "color",
];

/// The parts of a text between lines that are just the marker, in bytes.
pub fn chunks(text: &str, marker: &str) -> Vec<Range<usize>> {
    let mut chunks = Vec::new();
    let mut start = 0;
    let mut at = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        if line.trim() == marker {
            chunks.push(start..at);
            start = at + line.len();
        }
        at += line.len();
    }
    chunks.push(start..text.len());
    chunks
}

/// The pipelines of the text's `RUN` lines, each once.
pub(crate) fn run_line_pipelines(text: &str) -> Vec<Vec<PassEntry>> {
    let mut pipelines = Vec::new();
    for passes in run_lines(text).lines().filter_map(|command| passes_of_command(command)?.ok()) {
        if !passes.is_empty() && !pipelines.contains(&passes) {
            pipelines.push(passes);
        }
    }
    pipelines
}

/// A command for `mlir-opt` or another `…-opt` that starts the text, and the text after it. The lines round a
/// here-document go too.
pub fn split_command(text: &str) -> Option<(Result<Vec<PassEntry>, String>, String)> {
    let is_comment = |line: &&str| line.trim().is_empty() || line.starts_with("# ");
    let mut lines = text.lines().skip_while(is_comment);
    let mut command = lines.next()?.trim_end().to_owned();
    while command.ends_with('\\') {
        command.pop();
        command += lines.next().unwrap_or_default().trim_end();
    }
    let passes = passes_of_command(&command)?;
    let end = command.split_once("<<").map(|(_, word)| word.trim_matches(['-', ' ', '\'', '"']));
    Some((passes, lines.take_while(|line| Some(line.trim()) != end).flat_map(|line| [line, "\n"]).collect()))
}

/// `None` if it is no such command. The passes are not checked.
fn passes_of_command(command: &str) -> Option<Result<Vec<PassEntry>, String>> {
    let is_tool = |word: &str| word.trim_end_matches(".exe").ends_with("-opt") && !word.starts_with('-');
    let command = command.trim_start().trim_start_matches("//").trim_start().trim_start_matches("RUN:");
    let command = command.trim_start_matches(['$', '>', '%', ' ']).trim_start_matches("not ");
    let first = command.split_whitespace().next()?;
    if !is_tool(first) && !command.starts_with("toyground opt") {
        return None;
    }
    // A word processor makes these of two hyphens and of quotes.
    let plain = command.replace(['–', '—'], "--").replace(['“', '”'], "\"").replace(['‘', '’'], "'");
    let Some(words) = shlex::split(&plain) else {
        return Some(Err("the command has a quote that is not closed".into()));
    };
    let mut words = words.iter().map(String::as_str);
    let mut passes = Vec::new();
    let mut is_in_tool = true;
    while let Some(word) = words.next() {
        if matches!(word, "|" | "&&" | ";") {
            is_in_tool = words.next().is_some_and(is_tool);
        }
        let Some(flag) = word.strip_prefix('-').filter(|_| is_in_tool) else { continue };
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        match name.trim_start_matches('-') {
            "pass-pipeline" | "p" => match parse_pipeline(value.or_else(|| words.next()).unwrap_or_default()) {
                Ok(listed) => passes.extend(listed),
                Err(why) => return Some(Err(why)),
            },
            name if name.len() < 3 || OTHER_FLAGS.iter().any(|other| name.starts_with(other)) => {}
            name => passes.push(PassEntry::new(name, value.unwrap_or_default())),
        }
    }
    // Only what can be written as a pipeline can go into a link.
    Some(parse_pipeline(&super::format_pipeline(&passes)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::format_pipeline;

    #[test]
    fn a_command_gives_its_passes_and_the_text_after_it() {
        for (text, pipeline, rest) in [
            ("$ mlir-opt in.mlir --cse -canonicalize -o out.mlir", "cse,canonicalize", ""),
            (
                "build/bin/iree-opt –cse \\\n  --linalg-tile=“tile-sizes=2,4” a.mlir\nmodule {}",
                "cse,linalg-tile{tile-sizes=2,4}",
                "module {}\n",
            ),
            ("mlir-opt -inline --mlir-timing | mlir-opt -cse | FileCheck --check-prefix=A", "inline,cse", ""),
            ("# note\nmlir-opt --pass-pipeline 'builtin.module(cse)' <<'EOF'\nmodule {}\nEOF\n", "cse", "module {}\n"),
        ] {
            let (passes, after) = split_command(text).unwrap();
            assert_eq!((&*format_pipeline(&passes.unwrap()), &*after), (pipeline, rest), "{text}");
        }
        assert!(split_command("cse,inline").is_none() && split_command("module {}").is_none());
        assert!(split_command("mlir-opt '--cse").unwrap().0.unwrap_err().contains("not closed"));
    }

    #[test]
    fn run_lines_are_joined_and_listed_once() {
        let text = "// RUN: mlir-opt %s -split-input-file \\\n// RUN:   -cse | FileCheck %s\n// RUN: mlir-opt %s -cse\n// RUN: mlir-opt %s";
        assert_eq!(run_line_pipelines(text), [[PassEntry::new("cse", "")]]);
    }

    #[test]
    fn only_a_marker_alone_on_its_line_splits() {
        let text = "a\r\n// -----\r\nb // -----\n// -----// IR\n";
        let parts: Vec<_> = chunks(text, CHUNK_MARKER).into_iter().map(|range| text[range].trim()).collect();
        assert_eq!(parts, ["a", "b // -----\n// -----// IR"]);
    }
}
