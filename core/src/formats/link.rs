//! The link format, which `docs/links.md` describes. Whatever an earlier release wrote must keep opening.

use super::{Bookmark, PassEntry, Program, default_pipeline, format_pipeline, parse_pipeline};
use crate::limits;
use crate::source::Language;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

/// All that a link holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Link {
    pub program: Program,
    /// The schedule that the program races against.
    pub pinned: Option<Program>,
    pub bookmark: Bookmark,
    /// How the page is arranged. Only the page looks inside.
    pub layout: Value,
    /// What could not be read and was replaced by its default.
    pub warning: Option<String>,
}

/// Why a link cannot be opened, as a sentence for its reader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkError(pub(crate) String);

impl std::fmt::Display for LinkError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LinkError {}

fn damaged(how: &str) -> LinkError {
    LinkError(format!("This link is damaged: {how}."))
}

impl Link {
    /// No more text fits into one, nor into a draft.
    pub const MOST_BYTES: usize = limits::LINK_BYTES;

    pub fn new(program: Program, bookmark: Bookmark, layout: Value) -> Self {
        Link { program, pinned: None, bookmark, layout, warning: None }
    }

    /// The URL's fragment, with its `#`.
    pub fn to_fragment(&self) -> String {
        deflated(&Value::Object(self.to_fields()).to_string())
    }

    /// As [`Link::to_fragment`], if such a link would open again.
    pub fn to_usable_fragment(&self) -> Option<String> {
        let is_short = self.program.source.len() + self.program.td.len() <= limits::LINK_BYTES;
        let json = is_short.then(|| Value::Object(self.to_fields()).to_string())?;
        (json.len() <= limits::LINK_BYTES).then(|| deflated(&json)).filter(|it| it.len() <= limits::LINK_CHARACTERS)
    }

    pub(crate) fn to_fields(&self) -> Map<String, Value> {
        let passes = &self.program.passes;
        let off = passes.iter().enumerate().filter(|(_, pass)| !pass.enabled);
        let off: Vec<_> = off.map(|(index, pass)| (index, pass.format())).collect();
        let pinned = self.pinned.clone().map(|program| Link { program, ..Link::default() }.to_fields());
        let fields = [
            ("source", json!(self.program.source)),
            ("language", json!(self.program.language)),
            ("passes", json!(format_pipeline(passes))),
            ("td", json!(Some(&self.program.td).filter(|td| !td.is_empty()))),
            ("chunk", json!(self.program.chunk)),
            ("slots", json!(self.program.has_slots.then_some(true))),
            ("off", json!((!off.is_empty()).then_some(off))),
            ("pinned", pinned.map_or(Value::Null, Value::Object)),
            ("position", json!(self.bookmark.position)),
            ("selection", json!(self.bookmark.selection)),
            ("layout", self.layout.clone()),
        ];
        let mut present = Map::new();
        for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
            present.insert(name.into(), value);
        }
        present
    }

    /// Reads a URL's fragment, with or without its `#`. An empty one holds no link.
    pub fn from_fragment(fragment: &str) -> Result<Option<Link>, LinkError> {
        let fragment = fragment.strip_prefix('#').unwrap_or(fragment);
        let version = fragment.strip_prefix('v').and_then(|rest| rest.split_once('/'));
        let fields = match version.filter(|(number, _)| number.parse::<u32>().is_ok()) {
            _ if fragment.is_empty() => return Ok(None),
            Some(("1", data)) => inflated_fields(data)?,
            Some((number, _)) => {
                return Err(LinkError(format!("This link has format v{number}, which this Toyground cannot read.")));
            }
            None => plain_fields(fragment)?,
        };
        Link::from_fields(fields).map(Some)
    }

    pub(crate) fn from_fields(mut fields: Map<String, Value>) -> Result<Link, LinkError> {
        let source = take(&mut fields, "source").ok_or_else(|| damaged("it holds no source"))?;
        let mut warning = None;
        let language = fields.remove("language").map_or(Language::Toy, |name| {
            serde_json::from_value(name).unwrap_or_else(|_| {
                warning = Some("This link's language is neither `toy` nor `mlir`, so it opens as Toy.".into());
                Language::Toy
            })
        });
        let mut passes = match take::<String>(&mut fields, "passes").map(|text| read_pipeline(&text)) {
            None => default_pipeline(language),
            Some(Ok(passes)) => passes,
            Some(Err(why)) => {
                warning = Some(format!("This link's passes are damaged ({why}), so it opens with the default ones."));
                default_pipeline(language)
            }
        };
        for (index, text) in take::<Vec<(usize, String)>>(&mut fields, "off").unwrap_or_default() {
            for mut pass in
                parse_pipeline(&text).unwrap_or_default().into_iter().take(limits::LINK_PASSES - passes.len())
            {
                pass.enabled = false;
                passes.insert(index.min(passes.len()), pass);
            }
        }
        let bookmark = Bookmark { position: take(&mut fields, "position"), selection: take(&mut fields, "selection") };
        let layout = fields.remove("layout").unwrap_or_default();
        let td = take(&mut fields, "td").unwrap_or_default();
        // A link that is written by hand has only strings.
        let chunk = fields.get("chunk").and_then(|chunk| chunk.to_string().trim_matches('"').parse().ok());
        let has_slots = fields.get("slots").is_some_and(|slots| *slots == true || slots == "true");
        let pinned = fields.remove("pinned").filter(|pinned| !pinned.is_null()).map(read_pinned);
        if pinned == Some(None) {
            warning.get_or_insert("This link's pinned schedule is damaged, so it opens without that.".into());
        }
        let program = Program { source, language, passes, td, chunk, has_slots };
        Ok(Link { program, pinned: pinned.flatten(), bookmark, layout, warning })
    }
}

/// With default passes in the place of damaged ones it would be another schedule, so it is read whole or not at all.
fn read_pinned(pinned: Value) -> Option<Program> {
    let Value::Object(mut fields) = pinned else { return None };
    fields.remove("pinned");
    let link = Link::from_fields(fields).ok()?;
    (link.warning.is_none() && !link.program.is_log()).then_some(link.program)
}

fn read_pipeline(text: &str) -> Result<Vec<PassEntry>, String> {
    match parse_pipeline(text)? {
        passes if passes.len() <= limits::LINK_PASSES => Ok(passes),
        _ => Err(format!("they are past the limit of {}", limits::LINK_PASSES)),
    }
}

/// A field that cannot be read counts as absent, so that the rest of the link still opens.
pub(crate) fn take<T: DeserializeOwned>(fields: &mut Map<String, Value>, name: &str) -> Option<T> {
    serde_json::from_value(fields.remove(name)?).ok()
}

pub(crate) fn deflated(json: &str) -> String {
    format!("#v1/{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(json.as_bytes(), 9)))
}

pub(crate) fn inflated_fields(data: &str) -> Result<Map<String, Value>, LinkError> {
    const CUT: &str = "it may have been cut short or changed on its way";
    let deflated = URL_SAFE_NO_PAD.decode(data.trim_end_matches('=')).map_err(|_| damaged(CUT))?;
    let json = decompress_to_vec_with_limit(&deflated, limits::LINK_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => {
            LinkError(format!("This link unpacks past the limit of {} bytes.", limits::LINK_BYTES))
        }
        _ => damaged(CUT),
    })?;
    str::from_utf8(&json).ok().and_then(|text| serde_json::from_str(text).ok()).ok_or_else(|| damaged(CUT))
}

/// `+` stays a plus: in a link written by hand it is Toy's operator.
fn plain_fields(fragment: &str) -> Result<Map<String, Value>, LinkError> {
    let pairs = fragment.split('&').filter_map(|pair| pair.split_once('='));
    pairs
        .map(|(name, value)| {
            let value = percent_encoding::percent_decode_str(value).decode_utf8();
            Ok((name.into(), value.map_err(|_| damaged("its text is not UTF-8"))?.into()))
        })
        .collect()
}
