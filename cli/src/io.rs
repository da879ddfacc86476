//! Files and standard streams.

use crate::arguments::{Input, InputLanguage};
use encoding_rs::Encoding;
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use toyground_core::driver::{Report, Source, TableGen, TableGenFile};
use toyground_core::playground::LogReader;
use toyground_core::playground::{Language, encoding_of};

pub struct SourceText {
    name: String,
    text: String,
    language: Language,
    has_slots: bool,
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
        if input.slots && language == Language::Mlir {
            return Err(Report::unlocated(
                "`--slots` is an option of MLIRGen, which reads Toy, and this input is MLIR",
            ));
        }
        Ok(SourceText { name, text, language, has_slots: input.slots, tablegen: read_tablegen(&input.td)? })
    }

    pub fn source(&self) -> Source<'_> {
        let mut source = Source::new(&self.name, &self.text, self.language);
        source.tablegen = tablegen(&self.tablegen);
        source.keeps_unknown = true;
        source.has_slots = self.has_slots;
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
    let bytes = std::fs::File::open(&path)
        .and_then(|file| read_bytes(file, Source::MOST_BYTES))
        .map_err(|error| format!("cannot read `{name}`: {error}"))?;
    let text = decode(&bytes).map_err(|why| format!("`{name}` is not read: {why}"))?;
    Ok(TableGenFile { name, text })
}

/// With its name in messages.
pub fn read_text(path: &Path) -> Result<(String, String), Report> {
    let (name, bytes) = read_named(path, Source::MOST_BYTES)?;
    let text = decode(&bytes).map_err(|why| unread(&name, &why))?;
    Ok((name, text))
}

pub fn read_log(path: &Path) -> Result<(String, LogReader), Report> {
    let too_large = || format!("it is past the limit of {} bytes", LogReader::MOST_BYTES);
    if path.metadata().is_ok_and(|file| file.len() > LogReader::MOST_BYTES as u64) {
        return Err(unread(&path.display().to_string(), &too_large()));
    }
    let (name, bytes) = read_named(path, LogReader::MOST_BYTES)?;
    if bytes.len() > LogReader::MOST_BYTES {
        return Err(unread(&name, &too_large()));
    }
    let encoding = encoding(&bytes[..bytes.len().min(LogReader::PIECE_BYTES)]).map_err(|why| unread(&name, &why))?;
    let mut decoder = encoding.new_decoder();
    let mut reader = LogReader::with_capacity(bytes.len());
    for piece in bytes.chunks(LogReader::PIECE_BYTES) {
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(piece.len()).unwrap_or_default());
        _ = decoder.decode_to_string(piece, &mut text, false);
        reader.push(&text);
    }
    Ok((name, reader))
}

fn read_named(path: &Path, most_bytes: usize) -> Result<(String, Vec<u8>), Report> {
    let (name, bytes) = match path == Path::new("-") {
        true => ("<stdin>".into(), read_bytes(std::io::stdin(), most_bytes)),
        false => (path.display().to_string(), std::fs::File::open(path).and_then(|file| read_bytes(file, most_bytes))),
    };
    let bytes = bytes.map_err(|error| Report::unlocated(&format!("cannot read `{name}`: {error}")))?;
    Ok((name, bytes))
}

pub fn unread(name: &str, why: &str) -> Report {
    Report::about_file(name, &format!("this file is not read: {why}"))
}

fn encoding(bytes: &[u8]) -> Result<&'static Encoding, String> {
    Ok(Encoding::for_label(encoding_of(bytes)?.as_bytes()).unwrap_or(encoding_rs::UTF_8))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    Ok(encoding(bytes)?.decode(bytes).0.into_owned())
}

/// Stops just past the limit, as a stream may never end.
fn read_bytes(reader: impl Read, most_bytes: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(most_bytes as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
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

pub fn create_folder(path: &Path) -> Result<(), Report> {
    std::fs::create_dir_all(path)
        .map_err(|error| Report::unlocated(&format!("cannot make `{}`: {error}", path.display())))
}

pub fn complain(message: &impl std::fmt::Display) {
    _ = write!(std::io::stderr(), "{message}");
}
