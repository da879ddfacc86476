//! Writing the playground's view into a lesson. Each edit gives the whole new text, and the part of it to select.

use super::outline::{Piece, Section, fence};
use super::{Cue, Lesson, Role, View};
use crate::formats::{Bookmark, Program, SavedPosition, format_pipeline};
use crate::source::{Language, Span, TextRange, Utf16Index};
use std::ops::Range;

const LABEL: &str = "this view";

impl Lesson {
    /// The selected text becomes the link's label.
    pub fn with_link(&self, selected: TextRange, cue: &Cue) -> (String, TextRange) {
        let place = self.place_in_prose(selected);
        let label = Some(&self.text[place.clone()]).filter(|label| !label.is_empty()).unwrap_or(LABEL);
        let (clauses, programs) = self.clauses_for("show", cue);
        let link = format!("[{label}](<{}>)", clauses.replace('<', "\\<").replace('>', "\\>"));
        let label = place.start + 1..place.start + 1 + label.len();
        selecting(self.spliced(place, &link, &programs), label)
    }

    /// It goes below the line of the caret.
    pub fn with_listing(&self, selected: TextRange, cue: &Cue) -> (String, TextRange) {
        let caret = self.place_in_prose(selected).end;
        let is_at_line_start = self.text[..caret].ends_with('\n');
        let rest_of_line = self.text[caret..].find('\n').map_or(self.text.len() - caret, |length| length + 1);
        let place = if is_at_line_start { caret } else { caret + rest_of_line };
        let query = match (&cue.bookmark.position, &cue.bookmark.selection) {
            (Some(SavedPosition::Ast), _) => "ast",
            (_, Some(_)) => "selection",
            (Some(SavedPosition::Pass { .. } | SavedPosition::End), _) if !cue.views.contains(&View::Plain) => {
                "changes"
            }
            _ => "ir",
        };
        let (clauses, programs) = self.clauses_for("listing", &Cue { views: Vec::new(), ..cue.clone() });
        let listing = format!("\n{}\n", fence(&clauses, query));
        let end = place + listing.len();
        selecting(self.spliced(place..place, &listing, &programs), end..end)
    }

    /// Makes the view the start of the exercise, or its solution.
    pub fn with_program(&self, role: Role, cue: &Cue) -> (String, TextRange) {
        let name = self.name_of(role);
        // A solution inherits what it leaves out, so it says where it opens even if that is the default.
        let inherited = self.program("exercise").ok().filter(|_| role == Role::Solution).unwrap_or_default();
        let unselected = Cue { bookmark: Bookmark { selection: None, ..cue.bookmark.clone() }, ..cue.clone() };
        let mut clauses = unselected.clauses_from(&inherited);
        if role == Role::Solution && !clauses.iter().any(|clause| clause.starts_with("at ")) {
            clauses.push("at input".into());
        }
        let fences = program_fences(name, &clauses, &cue.program);
        let mut old: Vec<_> = self.fences().filter(|fence| fence.kind() != "output" && fence.name() == name).collect();
        let mut text = self.text.clone();
        let Some(first) = old.first().map(|fence| fence.range.start) else {
            let text = self.spliced(0..0, "", &fences);
            let start = text.len() - fences.len();
            return selecting(text, start..start);
        };
        while let Some(fence) = old.pop() {
            text.replace_range(fence.range.clone(), if old.is_empty() { &fences } else { "" });
        }
        selecting(text, first..first)
    }

    /// The selection, unless that lies where no link would show. Then the end of the body.
    fn place_in_prose(&self, selected: TextRange) -> Range<usize> {
        let place = selected.span(&Utf16Index::new(&self.text)).range();
        let Some(before) = self.text.get(..place.start).filter(|_| self.text.get(place.clone()).is_some()) else {
            return self.end_of_body();
        };
        let is_in_fence = self.pieces.iter().any(|(_, piece)| match piece {
            Piece::Fence(fence) => fence.range.start < place.end && place.start < fence.range.end,
            _ => false,
        });
        let section = self.section_at(before.matches('\n').count() as u32 + 1);
        if is_in_fence || matches!(section, Section::Head | Section::Programs) { self.end_of_body() } else { place }
    }

    fn end_of_body(&self) -> Range<usize> {
        let next = self.pieces.iter().find(|(section, _)| !matches!(section, Section::Head | Section::Body));
        let lines = next.map_or(usize::MAX, |(_, piece)| piece.line() as usize - 1);
        let above: usize = self.text.split_inclusive('\n').take(lines).map(str::len).sum();
        // On the blank line above the next heading.
        let end = above - usize::from(self.text[..above].ends_with("\n\n"));
        end..end
    }

    /// With the fences of a new program, if the lesson has none with this text.
    fn clauses_for(&self, keyword: &str, cue: &Cue) -> (String, String) {
        let wanted = &cue.program;
        let has_text = |own: &Program| {
            (own.language, own.source.trim_end(), own.td.trim_end())
                == (wanted.language, wanted.source.trim_end(), wanted.td.trim_end())
                && (wanted.has_slots || !own.has_slots)
        };
        // A student's copy lacks the solution, so any other program of the same text is better.
        let names = self.programs().map(|(name, _)| name).filter(|&name| name != "solution").chain(["solution"]);
        let mut programs = names.filter_map(|name| Some((name.to_owned(), self.program(name).ok()?)));
        let (name, own, fences) = match programs.find(|(_, own)| has_text(own)) {
            Some((name, own)) => (name, own, String::new()),
            None => {
                let mut names = (1..).map(|number| format!("view{number}"));
                let name = names.find(|name| self.program_fence(name).is_err()).unwrap_or_default();
                let passes = format_pipeline(&wanted.passes);
                let clauses = Vec::from_iter((!passes.is_empty()).then(|| format!("passes {passes}")));
                let fences = program_fences(&name, &clauses, wanted);
                (name, Program { has_slots: false, ..wanted.clone() }, fences)
            }
        };
        (joined(keyword, &name, &cue.clauses_from(&own)), fences)
    }

    fn spliced(&self, place: Range<usize>, new: &str, programs: &str) -> String {
        let mut text = self.text.clone();
        text.replace_range(place, new);
        if !programs.is_empty() {
            let is_in_programs = self.pieces.last().is_some_and(|(section, _)| *section == Section::Programs);
            let line_end = if text.ends_with('\n') { "" } else { "\n" };
            text.extend([line_end, if is_in_programs { "\n" } else { "\n## Programs\n\n" }, programs]);
        }
        text
    }
}

fn program_fences(name: &str, clauses: &[String], program: &Program) -> String {
    let language = if program.language == Language::Toy { "toy" } else { "mlir" };
    // An empty fence would stand for the source of the exercise.
    let source = if program.source.is_empty() { "\n" } else { &program.source };
    let mut fences = fence(&joined(language, name, clauses), source);
    if program.has_td() {
        fences += &format!("\n{}", fence(&format!("tablegen {name}"), &program.td));
    }
    fences
}

fn joined(keyword: &str, name: &str, clauses: &[String]) -> String {
    clauses.iter().fold(format!("{keyword} {name}"), |all, clause| format!("{all}; {clause}"))
}

fn selecting(text: String, part: Range<usize>) -> (String, TextRange) {
    let range = TextRange::of(Span::new(part.start, part.end), &Utf16Index::new(&text));
    (text, range)
}
