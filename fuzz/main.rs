#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("fuzz/run sets PARSER"));

libfuzzer_sys::fuzz_target!(|text: &str| retrylab::fuzz::parse(&PARSER, text));
