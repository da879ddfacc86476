//! `toyground lesson`: checks a lesson, and writes its copy for students.

use crate::arguments::LessonArguments;
use crate::io;
use include_dir::{Dir, include_dir};
use std::path::Path;
use toyground_core::driver::Report;
use toyground_core::playground::{Course, Lesson, Mistake, Playground, Proofs, Request, Response};

static COURSE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../course");

pub struct LessonFile {
    name: String,
    pub lesson: Lesson,
}

impl LessonFile {
    /// A file, or else the slug of a built-in lesson.
    pub fn read(path: &Path) -> Result<LessonFile, Report> {
        let is_slug = path.extension().is_none() && path.components().count() == 1 && path != "-" && !path.is_file();
        if !is_slug {
            let (name, text) = io::read_text(path)?;
            return Ok(LessonFile { name, lesson: Lesson::new(&text) });
        }
        let name = path.display().to_string();
        let built_in = |file: &str| COURSE.get_file(file).and_then(|file| file.contents_utf8()).unwrap_or_default();
        let course = Course::new(built_in(Course::FILE));
        if course.slugs().all(|slug| slug != name) {
            let slugs = course.slugs().collect::<Vec<_>>().join(", ");
            return Err(Report::unlocated(&format!("`{name}` is no file, and none of the built-in lessons: {slugs}")));
        }
        Ok(LessonFile { lesson: Lesson::new(built_in(&format!("{name}.md"))), name })
    }

    pub fn proofread(&self) -> Proofs {
        let request = Request::Proofread { lesson: self.lesson.text.clone(), links: self.lesson.links() };
        match Playground::default().answer(request) {
            Response::Proofs(proofs) => proofs,
            _ => unreachable!("every lesson has proofs"),
        }
    }

    pub fn report(&self, mistakes: &[Mistake]) -> Report {
        mistakes.iter().map(|mistake| Report::about_line(&self.name, mistake.line, &mistake.message)).collect()
    }
}

pub fn lesson(arguments: &LessonArguments) -> Result<(), Report> {
    let file = LessonFile::read(&arguments.lesson)?;
    let proofs = file.proofread();
    let copy = proofs.student_copy.ok_or_else(|| file.report(&proofs.mistakes))?;
    let copy = copy.map_err(|mistake| file.report(&[mistake]));
    let text = match &arguments.link {
        Some(base) => {
            let fragment = Lesson::new(&copy?).to_fragment();
            let fragment = fragment.ok_or_else(|| Report::unlocated("the lesson is too large for a link"))?;
            format!("{}{fragment}\n", base.split('#').next().unwrap_or(base))
        }
        None if arguments.for_students => copy?,
        None => format!("{}: no mistakes\n", file.name),
    };
    io::write(arguments.output.as_deref(), &text)
}
