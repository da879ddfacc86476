//! The worker's end of a large log. The page sends slices of the file, so its text is never on the page's thread.

use js_sys::{Array, Uint8Array};
use toyground_core::playground::{Playground, Response, encoding_of};
use wasm_bindgen::JsCast;
use web_sys::{FileReaderSync, TextDecodeOptions, TextDecoder};

const UNREADABLE: &str = "its file cannot be read any more. It may have changed since it was opened";

#[derive(Default)]
pub struct LogPieces {
    /// It remembers a character that a piece has cut in two.
    decoder: Option<TextDecoder>,
}

impl LogPieces {
    /// The message is a `Blob`, and with the first piece also the size of the whole.
    pub fn answer(&mut self, message: &Array, playground: &mut Playground) -> Response {
        if let Some(bytes) = message.get(1).as_f64() {
            self.decoder = None;
            playground.begin_log(bytes as usize);
        }
        playground.read_log(self.decode(message).as_deref().map_err(String::clone))
    }

    fn decode(&mut self, message: &Array) -> Result<String, String> {
        let read = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(message.get(0).unchecked_ref()));
        let bytes = Uint8Array::new(read.map_err(|_| UNREADABLE)?.as_ref()).to_vec();
        if self.decoder.is_none() {
            self.decoder = TextDecoder::new_with_label(encoding_of(&bytes)?).ok();
        }
        let options = TextDecodeOptions::new();
        options.set_stream(true);
        let text =
            self.decoder.as_ref().and_then(|decoder| decoder.decode_with_u8_array_and_options(&bytes, &options).ok());
        text.ok_or_else(|| "its text cannot be decoded".into())
    }
}
