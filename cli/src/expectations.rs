//! `--verify-diagnostics`: the `// expected-error @+1 {{…}}` comments of a test, held against the messages.

use crate::arguments::Verified;
use crate::io;
use regex_lite::Regex;
use std::sync::LazyLock;
use toyground_core::driver::{Message, Report};
use toyground_core::playground::Severity;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"expected-(error|warning|remark|note)(-re)? *(?:@([+-]\d+|above|below|unknown))? *\{\{(.*)\}\}";
    Regex::new(pattern).expect("it is well formed")
});

struct Expectation<'a> {
    comment_line: u32,
    severity: &'a str,
    /// With `None`, any will do.
    line: Option<i64>,
    written: &'a str,
    pattern: Regex,
}

/// Prints what does not agree, and returns whether all does. `text` starts on `first_line` of the file.
pub fn check(
    name: &str,
    text: &str,
    first_line: u32,
    messages: &[Message],
    verified: Verified,
) -> Result<bool, Report> {
    let mut expected = expectations(name, text, first_line)?;
    let mut agrees = true;
    for message in messages {
        let fits = |it: &Expectation| {
            let is_there = it.line.is_none() || it.line == message.line.map(i64::from);
            is_there && it.severity == message.severity.name() && it.pattern.is_match(&message.text)
        };
        match expected.iter().position(fits) {
            Some(index) => _ = expected.remove(index),
            // Our remarks and notes explain more than MLIR's do, so no test can be asked to expect them.
            None if matches!(message.severity, Severity::Remark | Severity::Note) => {}
            None if verified == Verified::OnlyExpected => {}
            None => {
                let severity = message.severity.name();
                io::complain(&message.printed.replacen(
                    &format!(" {severity}: "),
                    &format!(" error: unexpected {severity}: "),
                    1,
                ));
                agrees = false;
            }
        }
    }
    for Expectation { comment_line, severity, written, .. } in &expected {
        io::complain(&Report::about_line(
            name,
            *comment_line,
            &format!("expected {severity} \"{written}\" was not produced"),
        ));
    }
    Ok(agrees && expected.is_empty())
}

fn expectations<'a>(name: &str, text: &'a str, first_line: u32) -> Result<Vec<Expectation<'a>>, Report> {
    let comments: Vec<_> =
        text.lines().map(|line| line.contains("expected-").then(|| COMMENT.captures(line))?).collect();
    let mut expectations = Vec::new();
    for (index, comment) in comments.iter().enumerate() {
        let Some(comment) = comment else { continue };
        let part = |group| comment.get(group).map_or("", |it| it.as_str());
        let comment_line = first_line + index as u32;
        let offset = match part(3) {
            "unknown" => None,
            "above" => Some(-(comments[..=index].iter().rev().take_while(|it| it.is_some()).count() as i64)),
            "below" => Some(comments[index..].iter().take_while(|it| it.is_some()).count() as i64),
            number => Some(number.parse().unwrap_or(0)),
        };
        let pattern = if part(2).is_empty() { regex_lite::escape(part(4)) } else { with_embedded_patterns(part(4)) };
        let pattern = Regex::new(&pattern).map_err(|why| {
            Report::about_line(name, comment_line, &format!("this regular expression is wrong: {why}"))
        })?;
        let line = offset.map(|offset| offset.saturating_add(comment_line.into()));
        expectations.push(Expectation { comment_line, severity: part(1), line, written: part(4), pattern });
    }
    Ok(expectations)
}

/// Only what stands in a further `{{…}}` is a regular expression.
fn with_embedded_patterns(mut text: &str) -> String {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{")
        && let Some((embedded, after)) = rest.split_once("}}")
    {
        pattern += &format!("{}(?:{embedded})", regex_lite::escape(plain));
        text = after;
    }
    pattern + &regex_lite::escape(text)
}
