//! Files and standard streams.

use crate::arguments::{Input, InputLanguage};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use toyground_core::driver::{Report, Source};
use toyground_core::playground::Language;

pub struct SourceText {
    name: String,
    text: String,
    language: Language,
}

impl SourceText {
    pub fn read(input: &Input) -> Result<SourceText, Report> {
        let is_stdin = input.file == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { input.file.display().to_string() };
        let mut bytes = Vec::new();
        let read = match is_stdin {
            true => std::io::stdin().read_to_end(&mut bytes),
            false => std::fs::File::open(&input.file).and_then(|mut file| file.read_to_end(&mut bytes)),
        };
        read.map_err(|error| Report::unlocated(&format!("cannot read `{name}`: {error}")))?;
        let language = match input.language {
            Some(InputLanguage::Toy) => Language::Toy,
            Some(InputLanguage::Mlir) => Language::Mlir,
            None if is_stdin
                || input.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mlir")) =>
            {
                Language::Mlir
            }
            None => Language::Toy,
        };
        // A byte-order mark picks UTF-16. A byte that is not UTF-8 becomes U+FFFD, which does no harm in a comment.
        Ok(SourceText { name, text: encoding_rs::UTF_8.decode(&bytes).0.into_owned(), language })
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text, self.language)
    }
}

/// A reader that has had enough, such as `head`, is no error.
pub fn print(text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Report> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Report::unlocated(&format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn write(path: Option<&Path>, text: &(impl AsRef<[u8]> + ?Sized)) -> Result<(), Report> {
    let Some(path) = path.filter(|&path| path != Path::new("-")) else { return print(text) };
    std::fs::write(path, text)
        .map_err(|error| Report::unlocated(&format!("cannot write `{}`: {error}", path.display())))
}

pub fn complain(message: &impl std::fmt::Display) {
    _ = write!(std::io::stderr(), "{message}");
}
