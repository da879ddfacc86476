//! The file that lists a course's lessons, in parts. `docs/teachers.md` describes it.

use super::Mistake;
use crate::limits;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    pub title: String,
    /// Markdown.
    pub introduction: String,
    pub parts: Vec<CoursePart>,
    /// Each costs only its own line.
    pub mistakes: Vec<Mistake>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoursePart {
    /// It is empty for the lessons above the first heading.
    pub title: String,
    pub introduction: String,
    /// The names of its lessons' files, without `.md`.
    pub slugs: Vec<String>,
    /// The name of the file with its slides.
    pub deck: Option<String>,
}

impl Course {
    pub const FILE: &str = "course.md";

    pub fn new(text: &str) -> Course {
        let mut course = Course::default();
        for (text, line) in text.lines().map(str::trim).zip(1..) {
            if let Some(title) = text.strip_prefix("# ") {
                course.title = title.trim().into();
            } else if let Some(title) = text.strip_prefix("## ") {
                course.parts.push(CoursePart { title: title.trim().into(), ..CoursePart::default() });
            } else if let Some(file) = list_item(text) {
                let mistake = course.add(file).err().map(|message| Mistake { line, message });
                course.mistakes.extend(mistake);
            } else {
                let introduction =
                    course.parts.last_mut().map_or(&mut course.introduction, |part| &mut part.introduction);
                introduction.extend([text, "\n"]);
            }
        }
        if course.slugs().count() == 0 {
            course.mistakes.push(Mistake { line: 1, message: "no lesson is listed, as `- first.md` would be".into() });
        }
        course
    }

    fn add(&mut self, file: &str) -> Result<(), String> {
        let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
        // The name stands in addresses as it is, and must not lead out of the course's folder.
        let is_plain = !stem.is_empty() && stem.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        if !is_plain || !matches!(extension, "md" | "json") {
            return Err(format!(
                "`{file}` is not a name of letters, digits, `-` and `_` that ends in `.md` or `.json`"
            ));
        }
        if extension == "md" && self.slugs().any(|slug| slug == stem) {
            return Err(format!("`{file}` is listed twice"));
        }
        if self.slugs().count() + self.parts.len() >= limits::COURSE_FILES {
            return Err(format!("the course is past the limit of {} lessons and parts", limits::COURSE_FILES));
        }
        if extension == "json" && self.parts.last().is_some_and(|part| part.deck.is_some()) {
            return Err("a part has only one deck".into());
        }
        let mut part = self.parts.pop().unwrap_or_default();
        if extension == "md" {
            part.slugs.push(stem.into());
        } else {
            part.deck = Some(file.into());
        }
        self.parts.push(part);
        Ok(())
    }

    pub fn slugs(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().flat_map(|part| &part.slugs).map(String::as_str)
    }
}

fn list_item(line: &str) -> Option<&str> {
    let (bullet, item) = line.split_once(' ')?;
    let is_number = bullet.strip_suffix('.').is_some_and(|digits| digits.parse::<u32>().is_ok());
    (is_number || matches!(bullet, "-" | "*" | "+")).then(|| item.trim())
}
