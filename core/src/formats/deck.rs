//! The format of slides, in a file and in a link, which `docs/links.md` describes. Whatever an earlier release wrote
//! must keep opening.

use super::link::{self, Link, LinkError, take};
use crate::limits;
use serde_json::{Map, Value, json};

/// The field that marks a deck, and holds its version.
const MARK: &str = "toyground_slides";
const VERSION: u64 = 1;
const LINK_FIELD: &str = "deck";

/// A teacher's sequence of states.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deck {
    pub title: String,
    pub slides: Vec<Slide>,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    pub title: String,
    /// Markdown, from anyone.
    pub notes: String,
    /// The slide opens just before its step, as a question.
    pub asks_first: bool,
    pub view: Link,
}

impl Deck {
    pub const MOST_SLIDES: usize = 500;

    pub fn to_value(&self) -> Value {
        let slides: Value = self.slides.iter().map(Slide::to_value).collect();
        json!({ MARK: VERSION, "title": self.title, "slides": slides })
    }

    /// The text of a file. An error is a clause such as "it holds no slides".
    pub fn from_json(text: &str) -> Result<Deck, LinkError> {
        let not_json = |error: serde_json::Error| {
            LinkError(format!("it is not valid JSON, at line {}, column {}", error.line(), error.column()))
        };
        Deck::from_value(serde_json::from_str(text).map_err(not_json)?)
    }

    pub fn from_value(value: Value) -> Result<Deck, LinkError> {
        let mut fields = fields_of(value);
        let slides = match (take(&mut fields, MARK), fields.remove("slides")) {
            (Some(VERSION), Some(Value::Array(slides))) => slides,
            (None | Some(VERSION), _) => return Err(LinkError("it holds no slides".into())),
            (Some(version), _) => {
                return Err(LinkError(format!("its slides have format {version}, which this Toyground cannot read")));
            }
        };
        if slides.len() > Deck::MOST_SLIDES {
            return Err(LinkError(format!("it is past the limit of {} slides", Deck::MOST_SLIDES)));
        }
        let read = |(index, slide)| {
            Slide::from_value(slide).ok_or_else(|| LinkError(format!("slide {} has no source", index + 1)))
        };
        let slides = slides.into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
        Ok(Deck { title: take(&mut fields, "title").unwrap_or_default(), slides })
    }

    /// An ordinary link to the first slide, with the deck in a further field. So a release that knows nothing of slides
    /// still opens it. `None` if the link would be too large to open.
    pub fn to_fragment(&self) -> Option<String> {
        let mut fields = self.slides.first()?.view.to_fields();
        fields.insert(LINK_FIELD.into(), self.to_value());
        let json = Value::Object(fields).to_string();
        (json.len() < limits::LINK_BYTES).then(|| link::deflated(&json))
    }

    /// `None` if the fragment is no link, or one with no deck: [`Link::from_fragment`] reads those.
    pub fn from_fragment(fragment: &str) -> Option<Result<Deck, LinkError>> {
        let mut fields = link::inflated_fields(fragment.trim_start_matches('#').strip_prefix("v1/")?).ok()?;
        fields.remove(LINK_FIELD).map(Deck::from_value)
    }
}

impl Slide {
    fn to_value(&self) -> Value {
        let mut fields = self.view.to_fields();
        fields.insert("title".into(), self.title.as_str().into());
        fields.insert("notes".into(), self.notes.as_str().into());
        if self.asks_first {
            fields.insert("ask".into(), true.into());
        }
        fields.into()
    }

    fn from_value(value: Value) -> Option<Slide> {
        let mut fields = fields_of(value);
        Some(Slide {
            title: take(&mut fields, "title").unwrap_or_default(),
            notes: take(&mut fields, "notes").unwrap_or_default(),
            asks_first: take(&mut fields, "ask").unwrap_or_default(),
            view: Link::from_fields(fields).ok()?,
        })
    }
}

fn fields_of(value: Value) -> Map<String, Value> {
    if let Value::Object(fields) = value { fields } else { Map::new() }
}
