//! The `// RUN:` lines of a test, which say how it is meant to be compiled and run.

/// The commands of the text's `RUN` lines, one a line.
pub(crate) fn run_lines(text: &str) -> String {
    const MOST_RUN_LINES: usize = 100;
    let lines = text.lines().filter_map(|line| line.trim_start().strip_prefix("//")?.trim_start().strip_prefix("RUN:"));
    lines.take(MOST_RUN_LINES).map(str::trim).collect::<Vec<_>>().join("\n").replace("\\\n", " ")
}

/// The function that a `RUN` line has `mlir-runner` start at.
pub(crate) fn run_line_entry(text: &str) -> Option<String> {
    let commands = run_lines(text);
    let mut words = commands.split_once("-runner")?.1.split([' ', '=', '\n']).filter(|word| !word.is_empty());
    words.find(|word| matches!(*word, "-e" | "--e")).and(words.next()).map(String::from)
}
