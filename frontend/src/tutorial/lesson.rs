//! A lesson's file, cut into its parts. `docs/lessons.md` describes the format.

use super::cue::{Clauses, Cue};
use toyground_core::playground::{Language, Program, Request, SavedPosition};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LessonFile {
    /// It stands in the lesson's URL and in stored progress, so it never changes.
    pub slug: &'static str,
    pub text: &'static str,
}

macro_rules! lessons {
    ($($slug:literal),*) => {
        &[$(LessonFile { slug: $slug, text: include_str!(concat!("../../lessons/", $slug, ".md")) }),*]
    };
}

pub static LESSONS: &[LessonFile] = lessons![
    "ast",
    "values",
    "patterns",
    "inlining",
    "structs",
    "loops",
    "fusion",
    "linalg",
    "tiling",
    "vectors",
    "tensors",
    "copies",
    "llvm",
    "lowering",
    "dominance",
    "slots",
    "constants",
    "measuring",
    "scripts",
    "schedules",
    "own-patterns",
    "own-ops",
    "wrong-patterns",
    "logs"
];

impl LessonFile {
    pub fn title(self) -> &'static str {
        self.first_line_after("# ")
    }

    pub fn summary(self) -> &'static str {
        self.first_line_after("> ")
    }

    fn first_line_after(self, mark: &str) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix(mark)).unwrap_or_default()
    }
}

/// What a program is to its lesson. The first title of its document tells, so a draft remembers it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Example,
    Exercise,
    Solution,
}

pub struct Lesson {
    pub file: LessonFile,
    pub body: &'static str,
    pub task: &'static str,
    pub hint: &'static str,
    pub solution: &'static str,
    pub further_reading: &'static str,
    pub goals: Vec<Goal>,
    /// The line after each listing's fence, and its query.
    pub listings: Vec<(String, String)>,
    programs: Vec<(String, String)>,
    pub(super) tablegen: Vec<(String, String)>,
}

pub struct Goal {
    pub label: String,
    conditions: String,
    /// What to say while it is not met, in place of what the compiler found.
    pub feedback: Option<String>,
}

impl Goal {
    fn new(line: &str) -> Goal {
        let mut parts = line.split(" | ").map(String::from);
        let label = parts.next().unwrap_or_default();
        let conditions = parts.next().unwrap_or_default();
        Goal { label, conditions, feedback: parts.next() }
    }
}

impl Lesson {
    pub fn new(file: LessonFile) -> Lesson {
        const HEADINGS: [&str; 5] = ["## Exercise", "## Hint", "## Solution", "## Further reading", "## Programs"];
        let mut rest = file.text.split_once(file.summary()).map_or("", |(_, rest)| rest);
        let [body, task, hint, solution, further_reading] = HEADINGS.map(|heading| {
            let part;
            (part, rest) = rest.split_once(heading).unwrap_or((rest, ""));
            part
        });
        let blocks = |text, kind| code_blocks(text).into_iter().filter(move |(info, _)| info.starts_with(kind));
        let goals: String = blocks(task, "goals").map(|(_, lines)| lines).collect();
        let goals = goals.lines().map(Goal::new).collect();
        let listings = blocks(file.text, "listing ").collect();
        let (tablegen, programs) = code_blocks(rest).into_iter().partition(|(info, _)| info.starts_with("tablegen "));
        Lesson { file, body, task, hint, solution, further_reading, goals, listings, programs, tablegen }
    }

    pub fn title_for(&self, role: Role) -> String {
        let kind = match role {
            Role::Example => "Lesson",
            Role::Exercise => "Exercise",
            Role::Solution => "Solution",
        };
        format!("{kind}: {}", self.file.title())
    }

    pub fn role_of(&self, title: &str) -> Option<Role> {
        [Role::Example, Role::Exercise, Role::Solution].into_iter().find(|&role| self.title_for(role) == title)
    }

    /// The program of that role, as its own fence says to show it. The example is the lesson's first program.
    pub fn opening(&self, role: Role) -> Result<Cue, String> {
        let name = match role {
            Role::Example => self.programs.first().map_or("", |(info, _)| Clauses(info).subject()),
            Role::Exercise => "exercise",
            Role::Solution => "solution",
        };
        let own = &self.program(name)?.0;
        // A solution says only what differs from the exercise.
        let inherited = if role == Role::Solution { &self.program("exercise")?.0 } else { "" };
        let (_, inherited) = inherited.split_once(';').unwrap_or_default();
        self.cue_for(role, &format!("{own};{inherited}"))
    }

    /// Where a link leads, or what a listing is about.
    pub fn cue(&self, clauses: &str) -> Result<Cue, String> {
        self.cue_for(Role::Example, clauses)
    }

    fn cue_for(&self, role: Role, clauses: &str) -> Result<Cue, String> {
        let (info, source) = self.program(Clauses(clauses).subject())?;
        let source = if source.is_empty() { &self.program("exercise")?.1 } else { source };
        let language = if info.starts_with("mlir ") { Language::Mlir } else { Language::Toy };
        let name = Clauses(clauses).subject();
        let td = self.tablegen(name).or_else(|| self.tablegen("exercise").filter(|_| name == "solution"));
        let has_slots = [info, clauses].into_iter().any(|text| Clauses(text).get("slots").is_some());
        let program =
            Program { td: td.cloned().unwrap_or_default(), has_slots, ..Program::new(source, language, Vec::new()) };
        Cue::new(self.title_for(role), program, Clauses(info).get("passes"), Clauses(clauses))
    }

    /// That of the program of this name.
    fn tablegen(&self, name: &str) -> Option<&String> {
        self.tablegen.iter().find(|(info, _)| Clauses(info).subject() == name).map(|(_, text)| text)
    }

    fn program(&self, name: &str) -> Result<&(String, String), String> {
        let program = self.programs.iter().find(|(info, _)| Clauses(info).subject() == name);
        program.ok_or_else(|| format!("there is no program `{name}`"))
    }

    pub fn listing_request(&self, index: usize) -> Option<Request> {
        let (info, query) = self.listings.get(index)?;
        let Cue { document, bookmark, .. } = self.cue(info).ok()?;
        let position = bookmark.position.unwrap_or(SavedPosition::Input);
        Some(Request::Excerpt { program: (*document.program).clone(), position, query: query.clone() })
    }

    pub fn findings_request(&self) -> Option<Request> {
        let solution = (*self.opening(Role::Solution).ok()?.document.program).clone();
        let goals = self.goals.iter().map(|goal| goal.conditions.clone()).collect();
        Some(Request::Findings { solution, goals })
    }
}

/// The line after the opening fence and the text of each block. A lesson's fences are three backticks at a line's start.
fn code_blocks(text: &str) -> Vec<(String, String)> {
    let mut lines = text.lines();
    let mut blocks = Vec::new();
    while let Some(info) = lines.find_map(|line| line.strip_prefix("```")) {
        let inside = lines.by_ref().take_while(|line| line.trim_end() != "```");
        blocks.push((info.trim().into(), inside.flat_map(|line| [line, "\n"]).collect()));
    }
    blocks
}
