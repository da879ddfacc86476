#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| toyground_fuzz::check_link(text));
