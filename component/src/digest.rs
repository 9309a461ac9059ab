//! SHA-256 digests, and the normal form under which two texts count as the same.

use serde::Serialize;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

pub fn of_text(text: &str) -> String {
    hex(&Sha256::digest(text))
}

/// The first 16 digits, for a segment of a key.
pub fn short(text: &str) -> String {
    hex(&Sha256::digest(text)[..8])
}

/// Struct fields serialise in declaration order, so equal values give equal JSON.
pub fn of(value: &impl Serialize) -> String {
    hex(&Sha256::digest(crate::store::codec::encode(value)))
}

pub fn nfc(text: &str) -> String {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// NFC with LF line ends.
pub fn canonical(text: &str) -> String {
    nfc(&text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn hex(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    let mut text = String::with_capacity(2 * bytes.len() + 1);
    bytes.iter().for_each(|byte| text.extend([digit(byte >> 4), digit(byte & 15)]));
    text
}
