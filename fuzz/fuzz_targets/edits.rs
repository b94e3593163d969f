#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut bytes = data.iter().copied();
    lockframe_fuzz::extremes::torment((data.len() / 12).min(100), || bytes.next().unwrap_or(0));
});
