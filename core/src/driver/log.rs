//! A log, as the command shows it. Stages count from 1, and 0 is the input.

use super::Report;
use crate::formats::dump_log::Outcome;
use crate::formats::{IrMode, LogReader, PrintOptions};
use crate::session::log::{LogSession, Window};
use crate::session::scene::Scene;
use crate::session::{Position, Selection};
use crate::views::{Change, Inspection, listing, log};
use serde_json::{Value, json};

pub struct PassLog {
    name: String,
    logs: LogSession,
}

fn json_lines(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

impl PassLog {
    pub fn new(name: &str, reader: LogReader) -> Result<PassLog, Report> {
        let log = reader.finish().map_err(|why| Report::about_file(name, &format!("this log is not read: {why}")))?;
        Ok(PassLog { name: name.into(), logs: LogSession::new(log) })
    }

    fn number(&self, index: usize) -> usize {
        index + usize::from(!self.logs.log.has_input())
    }

    /// Of a stage whose IR the log has.
    fn index(&self, number: usize) -> Result<usize, Report> {
        let stages = &self.logs.log.stages;
        let range = self.number(0)..=self.number(stages.len() - 1);
        if !range.contains(&number) {
            return Err(Report::unlocated(&format!(
                "the log has the stages {} to {}, and no stage {number}",
                range.start(),
                range.end()
            )));
        }
        match number - range.start() {
            index if stages[index].outcome != Outcome::NotDumped => Ok(index),
            index => Err(Report::unlocated(&format!("the log has no dump after `{}`", stages[index].name()))),
        }
    }

    /// One line of JSON for each pass.
    pub fn stages(&self) -> String {
        let stages = self.logs.log.stages.iter().enumerate().filter(|(_, stage)| stage.outcome != Outcome::Input);
        json_lines(stages.map(|(index, stage)| {
            let status = match stage.outcome {
                Outcome::Input | Outcome::Changed => "changed",
                Outcome::Unchanged => "unchanged",
                Outcome::Failed => "failed",
                Outcome::NotDumped => "not dumped",
            };
            json!({
                "stage": self.number(index),
                "pass": stage.pass,
                "class": stage.class,
                "status": status,
                "lines": stage.lines,
                "error": stage.error,
                "gap": stage.gap,
            })
        }))
    }

    /// The whole module after a stage, and a warning if the log does not show all of it.
    pub fn text(&self, number: usize) -> Result<(String, Report), Report> {
        let index = self.index(number)?;
        Ok((self.logs.log.text_after(index), Report::warnings(self.logs.log.stages[index].gap.as_slice())))
    }

    fn window(&self, number: usize) -> Result<(Window, Scene), Report> {
        let window = self.logs.window(self.index(number)?);
        if let Some(error) = &window.error {
            let line = window.session.last().source.line(error.span.start);
            let why = format!("line {line} of stage {number} is not read: {}", error.message);
            return Err(Report::about_file(&self.name, &why));
        }
        let scene = Scene::new(&window.session, Position::new(window.stage, None));
        Ok((window, scene))
    }

    /// The module, with a sign before each line that the stage removed, added or moved.
    pub fn changes(&self, number: usize) -> Result<String, Report> {
        let (Window { session, .. }, scene) = &self.window(number)?;
        let other = |stage| listing::other_stage(session, stage);
        let view = listing::ir_view(session, scene, IrMode::Changes, other, PrintOptions::default());
        let sign = |change| match change {
            Change::Same => ' ',
            Change::Added => '+',
            Change::Removed => '-',
            Change::Touched | Change::Vacated => '~',
        };
        Ok(view.lines.iter().map(|line| format!("{} {}\n", sign(line.change), line.text)).collect())
    }

    /// One line of JSON for each event in the life of the op on a line of [`PassLog::text`].
    pub fn follow(&self, number: usize, line: u32) -> Result<String, Report> {
        let (window, scene) = &self.window(number)?;
        let ir = window.session.last();
        let place = window.ops.iter().position(|&op| ir.source.line(ir.span(op).start) == line);
        let followed = place.and_then(|place| {
            log::follow(&self.logs, window, scene, Selection::Dumped { stage: window.stage, place, value: None })
        });
        let followed =
            followed.ok_or_else(|| Report::unlocated(&format!("no op starts on line {line} of stage {number}")))?;
        let mut story = Inspection::default();
        log::tell_story(&self.logs, &followed, usize::MAX, &mut story);
        let event = |it: crate::views::HistoryEntry| json!({ "stage": self.number(it.position.stage), "pass": it.pass, "sentence": it.text });
        Ok(json_lines(story.history.into_iter().map(event)))
    }

    /// One line of JSON for each stage that changes how many there are of an op.
    pub fn search(&self, query: &str) -> String {
        json_lines(self.logs.log.search(query).into_iter().map(|count| {
            let pass = &self.logs.log.stages[count.stage].pass;
            json!({ "stage": self.number(count.stage), "pass": pass, "before": count.before, "after": count.after, "may_be_older": count.may_be_older })
        }))
    }
}
