//! Files as editors save them give the same result, or a message that names the cause.

mod running;

use running::toyground;

const TOY: &str = "# café\ndef main() {\n  print([1, 2]); # größer\n}\n";
const MLIR: &str = "// café\nfunc.func @main() {\n  vector.print str \"größer\" // é\n  return\n}\n";

fn saved_variously(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut files = Vec::new();
    for text in [text, &marked, &text.replace('\n', "\r"), text.trim_end()] {
        files.push(text.into());
        files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    files.push(text.chars().map(|latin1| latin1 as u8).collect());
    files.push([text.as_bytes(), b"// pasted from Latin-1: \xe9"].concat());
    files
}

#[test]
fn a_program_prints_the_same() {
    for (language, text, output) in [("toy", TOY, "1.000000 2.000000 "), ("mlir", MLIR, "größer")] {
        for file in saved_variously(text) {
            assert_eq!(
                toyground(&format!("run - -x {language}"), &file),
                (0, output.into(), String::new()),
                "{file:?}"
            );
        }
    }
}

#[test]
fn a_mistake_gets_the_same_message_at_the_same_place() {
    for (language, text, place) in [("toy", TOY.replace(';', ""), ":3:16:"), ("mlir", MLIR.replace("()", "("), ":2:")] {
        let arguments = format!("run - -x {language}");
        let expected = toyground(&arguments, &text);
        assert!(expected.2.contains(place), "{expected:?}");
        saved_variously(&text).iter().for_each(|file| assert_eq!(toyground(&arguments, file), expected, "{file:?}"));
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let utf32 = |text: &str| text.chars().flat_map(|character| u32::from(character).to_le_bytes()).collect();
    for (file, cause) in [
        (utf32(TOY), "UTF-32"),
        (utf32(&format!("\u{feff}{TOY}")), "UTF-32"),
        (b"ML\xefR\r\0".to_vec(), "bytecode"),
        (b"def caf\xe9() {}".to_vec(), "`é`"),
        ([TOY.as_bytes(), b"\xe9"].concat(), "not UTF-8"),
        ([TOY.as_bytes(), b"\x1a"].concat(), "control character U+001A"),
    ] {
        let (code, _, message) = toyground("run - -x toy", file);
        assert!(code == 1 && message.starts_with("<stdin>:") && message.contains(cause), "{message}");
    }
}
