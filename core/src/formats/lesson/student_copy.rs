//! A lesson without its solution, its further tests, and whatever only those use.

use super::outline::{Piece, Section, fence};
use super::{Clauses, Lesson, LessonLink, Mistake, Role};

const MARK: &str = "> copy: for students\n";
const NO_TABLEGEN_YET: &str = "// Write your TableGen here.";

impl Lesson {
    /// `outputs` are what the solution prints for the goals, each under its heading.
    pub(crate) fn for_students(&self, links: &[LessonLink], outputs: &[(String, String)]) -> Result<String, Mistake> {
        let needed = self.needed_programs(links)?;
        let mut copy = String::new();
        let mut is_marked = false;
        for (section, piece) in &self.pieces {
            if *section != Section::Head && !std::mem::replace(&mut is_marked, true) {
                copy = format!("{}\n{MARK}\n", copy.trim_end());
            }
            match (section, piece) {
                (Section::Solution, _) => {}
                (_, Piece::Fence(it)) if it.kind() == "tests" => {}
                (Section::Programs, Piece::Fence(it)) if it.kind() != "output" && needed.contains(&it.name()) => {
                    copy.extend(["\n", &fence(&it.info, &it.text)]);
                }
                // Nobody is shown the words between the programs, so their author may take them for private.
                (Section::Programs, Piece::Fence(_) | Piece::Line { .. }) => {}
                (_, Piece::Fence(it)) => copy += &self.text[it.range.clone()],
                (_, Piece::Heading { text, .. } | Piece::Line { text, .. }) => copy.extend([text, "\n"]),
            }
        }
        let mut added = String::new();
        if self.tablegen("solution").is_some() && self.tablegen("exercise").is_none() {
            added.extend(["\n", &fence("tablegen exercise", NO_TABLEGEN_YET)]);
        }
        for (heading, output) in outputs {
            added.extend(["\n", &fence(heading, output)]);
        }
        let ends_with_programs = self.pieces.last().is_some_and(|(section, _)| *section == Section::Programs);
        Ok(if ends_with_programs || added.is_empty() { copy + &added } else { format!("{copy}\n## Programs\n{added}") })
    }

    fn needed_programs<'a>(&'a self, links: &'a [LessonLink]) -> Result<Vec<&'a str>, Mistake> {
        let shows = links.iter().filter(|link| link.destination.starts_with("show "));
        let shows = shows.map(|link| (link.line, &link.destination));
        let listings = self.listings.iter().map(|listing| (listing.line, &listing.clauses));
        let in_prose = shows.chain(listings);
        let mut uses: Vec<_> = in_prose
            .map(|(line, clauses)| (line, Clauses(clauses).subject(), self.section_at(line) == Section::Solution))
            .collect();
        for goal in &self.goals {
            let others = Clauses(&goal.conditions).iter().filter(|(keyword, _)| *keyword == "on");
            uses.extend(others.map(|(_, name)| (goal.line, name, goal.is_further_test)));
        }
        let mut needed = vec!["exercise"];
        for &(line, name, _) in uses.iter().filter(|(_, _, is_secret)| !is_secret) {
            if name == "solution" {
                let message = "this shows the solution, which a student's copy lacks; move it under `## Solution`";
                return Err(Mistake { line, message: message.into() });
            }
            needed.push(name);
        }
        let example = self.name_of(Role::Example);
        if example != "solution" && uses.iter().all(|&(_, name, _)| name != example) {
            needed.push(example);
        }
        Ok(needed)
    }
}
