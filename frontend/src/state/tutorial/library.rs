//! Where lessons come from: the course that lies beside the page, and those that this browser keeps.

use super::{LessonId, Page};
use crate::shared::Shared;
use crate::storage::Version;
use std::collections::BTreeMap;
use toyground_core::playground::{Course, Glossary, Lesson, LessonLink, Mistake};

/// Progress in this course goes by bare slugs. That in any other has its title in front.
const OWN_COURSE: &str = "From Toy to machine code";

/// A file's name, and its text. An error is a clause about the file.
pub type Fetched = (String, Result<String, String>);

#[derive(Clone, Default)]
pub struct Library {
    /// Those of the course's folder that have been asked for.
    files: BTreeMap<String, Result<String, String>>,
    pub course: Course,
    pub glossary: Shared<Glossary>,
    lessons: BTreeMap<String, Shared<Lesson>>,
    /// The newest first.
    pub kept: Vec<KeptLesson>,
}

#[derive(Clone)]
pub struct KeptLesson {
    pub version: Version,
    pub lesson: Shared<Lesson>,
}

impl Library {
    /// The list and the glossary are small, and hovers need the glossary. The rest can wait for the panel to open.
    pub(super) fn missing_files(&self, is_on_show: bool) -> Vec<String> {
        let mut names = vec![Course::FILE.into(), Glossary::FILE.into()];
        if is_on_show {
            names.extend(self.course.slugs().map(|slug| format!("{slug}.md")));
            names.extend(self.course.parts.iter().filter_map(|part| part.deck.clone()));
        }
        names.retain(|name| !self.files.contains_key(name));
        names
    }

    pub(super) fn add_file(&mut self, (name, text): Fetched) {
        match (name.as_str(), &text) {
            (Course::FILE, Ok(list)) => self.course = Course::new(list),
            (Glossary::FILE, Ok(terms)) => self.glossary = Shared::new(Glossary::new(terms)),
            (_, Ok(lesson)) if let Some(slug) = name.strip_suffix(".md") => {
                self.lessons.insert(slug.into(), Shared::new(Lesson::new(lesson)));
            }
            _ => {}
        }
        self.files.insert(name, text);
    }

    pub(super) fn forget_failures(&mut self) {
        self.files.retain(|_, text| text.is_ok());
    }

    pub fn is_loading(&self) -> bool {
        !self.missing_files(true).is_empty()
    }

    /// A sentence about each lesson that is left out. A course need not have a glossary.
    pub fn failures(&self) -> impl Iterator<Item = String> {
        let needed = self.files.iter().filter(|(name, _)| *name != Glossary::FILE);
        let absent = needed
            .filter_map(|(name, text)| Some(format!("`course/{name}` was not loaded: {}.", text.as_ref().err()?)));
        let mistakes = self.course.mistakes.iter();
        mistakes.map(|it| format!("On line {} of `course/{}`, {}.", it.line, Course::FILE, it.message)).chain(absent)
    }

    pub fn text_of(&self, name: &str) -> Option<&String> {
        self.files.get(name)?.as_ref().ok()
    }

    pub fn get(&self, id: &LessonId) -> Option<&Shared<Lesson>> {
        match id {
            LessonId::Course(slug) => self.lessons.get(slug),
            LessonId::Kept(id) => self.kept.iter().find(|kept| kept.version.id == *id).map(|kept| &kept.lesson),
        }
    }

    /// `None` if it is here, or is yet to come, or if [`Self::failures`] tells why it is not.
    pub(super) fn why_absent(&self, id: &LessonId) -> Option<&'static str> {
        match id {
            LessonId::Course(slug) => {
                let is_unlisted = self.text_of(Course::FILE).is_some() && self.course.slugs().all(|it| it != slug);
                is_unlisted.then_some("There is no such lesson. Here are those that there are.")
            }
            LessonId::Kept(_) => self.get(id).is_none().then_some(
                "That address names a lesson that this browser does not have. Open the lesson's file or link instead.",
            ),
        }
    }

    /// Those to a term or a lesson that this course lacks.
    pub fn dead_links(&self, lesson: &Lesson) -> Vec<Mistake> {
        let check = |LessonLink { line, destination }| {
            let message = match destination.split_once(' ')? {
                ("term", word) if self.glossary.get(word).is_none() => format!("the glossary has no term `{word}`"),
                ("lesson", slug) if self.course.slugs().all(|it| it != slug) => {
                    format!("the course has no lesson `{slug}`")
                }
                _ => return None,
            };
            Some(Mistake { line, message })
        };
        lesson.links().into_iter().filter_map(check).collect()
    }

    /// What the learner's progress calls it.
    pub(super) fn key(&self, id: &LessonId) -> String {
        match id {
            LessonId::Course(slug) if self.course.title != OWN_COURSE => format!("{}/{slug}", self.course.title),
            _ => id.name(),
        }
    }

    /// The contents, if the lesson is no longer there.
    pub fn page_of_key(&self, key: &str) -> Page {
        let of_course = self.course.slugs().map(|slug| LessonId::Course(slug.into()));
        let mut ids = of_course.chain(self.kept.iter().map(|kept| LessonId::Kept(kept.version.id)));
        ids.find(|id| self.key(id) == key).map_or(Page::Contents, Page::Lesson)
    }

    pub fn first_page(&self) -> Page {
        self.course.slugs().next().map_or(Page::Contents, Page::of_slug)
    }
}
