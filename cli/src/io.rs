//! Files and standard streams.

use crate::arguments::{Input, InputLanguage};
use encoding_rs::Encoding;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use toyground_core::driver::{Report, Source, TableGen, TableGenFile};
use toyground_core::playground::{Language, encoding_of};

pub struct SourceText {
    name: String,
    text: String,
    language: Language,
    tablegen: Vec<TableGenFile>,
}

impl SourceText {
    pub fn read(input: &Input) -> Result<SourceText, Report> {
        let (name, text) = read_text(&input.file)?;
        // Notepad adds `.txt` to whatever name it is given.
        let is_mlir =
            input.file == Path::new("-") || name.to_ascii_lowercase().trim_end_matches(".txt").ends_with(".mlir");
        let language = match input.language {
            Some(InputLanguage::Toy) => Language::Toy,
            Some(InputLanguage::Mlir) => Language::Mlir,
            None if is_mlir => Language::Mlir,
            None => Language::Toy,
        };
        Ok(SourceText { name, text, language, tablegen: read_tablegen(&input.td)? })
    }

    pub fn source(&self) -> Source<'_> {
        let mut source = Source::new(&self.name, &self.text, self.language);
        source.tablegen = tablegen(&self.tablegen);
        source
    }
}

pub fn read_tablegen<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<Vec<TableGenFile>, Report> {
    paths.into_iter().map(|path| read_text(path).map(|(name, text)| TableGenFile { name, text })).collect()
}

pub fn tablegen(files: &[TableGenFile]) -> TableGen<'_> {
    TableGen { files, includer: &include }
}

/// A path counts from the folder of the file that names it.
fn include(from: &str, path: &str) -> Result<TableGenFile, String> {
    let path = Path::new(from).with_file_name(path);
    let name = path.display().to_string();
    // A pipe or a terminal might never end.
    if path.exists() && !path.is_file() {
        return Err(format!("`{name}` is no file"));
    }
    let bytes =
        std::fs::File::open(&path).and_then(read_bytes).map_err(|error| format!("cannot read `{name}`: {error}"))?;
    let text = decode(&bytes).map_err(|why| format!("`{name}` is not read: {why}"))?;
    Ok(TableGenFile { name, text })
}

/// With its name in messages.
fn read_text(path: &Path) -> Result<(String, String), Report> {
    let (name, bytes) = match path == Path::new("-") {
        true => ("<stdin>".into(), read_bytes(std::io::stdin())),
        false => (path.display().to_string(), std::fs::File::open(path).and_then(read_bytes)),
    };
    let bytes = bytes.map_err(|error| Report::unlocated(&format!("cannot read `{name}`: {error}")))?;
    let text = decode(&bytes).map_err(|why| Report::about_file(&name, &format!("this file is not read: {why}")))?;
    Ok((name, text))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    let encoding = Encoding::for_label(encoding_of(bytes)?.as_bytes()).unwrap_or(encoding_rs::UTF_8);
    Ok(encoding.decode(bytes).0.into_owned())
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
