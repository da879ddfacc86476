//! The pages of the tutorial's panel, and their addresses.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Page {
    Contents,
    /// At the term of this slug, or else at its top.
    Glossary(String),
    Lesson(LessonId),
    /// The text of a kept lesson, to be edited.
    Writing(u64),
    Grading(LessonId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LessonId {
    /// By its slug.
    Course(String),
    /// One that the visitor has opened or written, by the id of its record.
    Kept(u64),
}

impl Page {
    pub fn of_fragment(fragment: &str) -> Option<Page> {
        Some(match fragment.split('/').collect::<Vec<_>>()[..] {
            ["#lessons"] => Page::Contents,
            ["#lessons", "glossary"] => Page::Glossary(String::new()),
            ["#lessons", "glossary", term] => Page::Glossary(term.into()),
            ["#lesson", name, "write"] if let LessonId::Kept(id) = LessonId::of_name(name) => Page::Writing(id),
            ["#lesson", name, "grade"] => Page::Grading(LessonId::of_name(name)),
            ["#lesson", _, ..] => Page::Lesson(LessonId::of_name(fragment.split_once('/')?.1)),
            _ => return None,
        })
    }

    pub fn fragment(&self) -> String {
        match self {
            Page::Contents => "#lessons".into(),
            Page::Glossary(term) if term.is_empty() => "#lessons/glossary".into(),
            Page::Glossary(term) => format!("#lessons/glossary/{term}"),
            Page::Lesson(id) => format!("#lesson/{}", id.name()),
            Page::Writing(id) => format!("#lesson/{}/write", LessonId::Kept(*id).name()),
            Page::Grading(id) => format!("#lesson/{}/grade", id.name()),
        }
    }

    pub fn of_slug(slug: &str) -> Page {
        Page::Lesson(LessonId::Course(slug.into()))
    }

    pub fn lesson(&self) -> Option<LessonId> {
        match self {
            Page::Contents | Page::Glossary(_) => None,
            Page::Lesson(id) | Page::Grading(id) => Some(id.clone()),
            Page::Writing(id) => Some(LessonId::Kept(*id)),
        }
    }
}

impl LessonId {
    pub fn of_name(name: &str) -> LessonId {
        let kept = name.strip_prefix('~').and_then(|id| id.parse().ok());
        kept.map_or_else(|| LessonId::Course(name.into()), LessonId::Kept)
    }

    /// No slug has a tilde, so no file can pass for a lesson of the course.
    pub fn name(&self) -> String {
        match self {
            LessonId::Course(slug) => slug.clone(),
            LessonId::Kept(id) => format!("~{id}"),
        }
    }
}
