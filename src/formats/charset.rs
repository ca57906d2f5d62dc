//! The character set of a tree's texts, where its file does not declare one.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The likeliest character set of all these texts together.
pub(super) fn detect<'a>(texts: impl Iterator<Item = &'a [u8]>) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for text in texts.filter(|text| !text.is_ascii()) {
        detector.feed(text, false);
        detector.feed(b"\n", false);
    }
    detector.guess(None, Utf8Detection::Allow)
}

/// The text, with `\n` for each line end.
pub(super) fn decode(encoding: &'static Encoding, bytes: &[u8]) -> String {
    let text = encoding.decode_without_bom_handling(bytes).0;
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into() }
}
