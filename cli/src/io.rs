//! Files and standard streams.

use crate::arguments::{Input, InputLanguage};
use encoding_rs::Encoding;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use toyground_core::driver::{Report, Source};
use toyground_core::playground::{Language, encoding_of};

pub struct SourceText {
    name: String,
    text: String,
    language: Language,
}

impl SourceText {
    pub fn read(input: &Input) -> Result<SourceText, Report> {
        let is_stdin = input.file == Path::new("-");
        let name = if is_stdin { "<stdin>".into() } else { input.file.display().to_string() };
        let bytes = match is_stdin {
            true => read_bytes(std::io::stdin()),
            false => std::fs::File::open(&input.file).and_then(read_bytes),
        };
        let bytes = bytes.map_err(|error| Report::unlocated(&format!("cannot read `{name}`: {error}")))?;
        let label =
            encoding_of(&bytes).map_err(|why| Report::about_file(&name, &format!("this file is not read: {why}")))?;
        let encoding = Encoding::for_label(label.as_bytes()).unwrap_or(encoding_rs::UTF_8);
        let language = match input.language {
            Some(InputLanguage::Toy) => Language::Toy,
            Some(InputLanguage::Mlir) => Language::Mlir,
            // Notepad adds `.txt` to whatever name it is given.
            None if is_stdin || name.to_ascii_lowercase().trim_end_matches(".txt").ends_with(".mlir") => Language::Mlir,
            None => Language::Toy,
        };
        Ok(SourceText { name, text: encoding.decode(&bytes).0.into_owned(), language })
    }

    pub fn source(&self) -> Source<'_> {
        Source::new(&self.name, &self.text, self.language)
    }
}

/// Stops just past the limit, as a stream may never end.
fn read_bytes(reader: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(Source::MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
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
