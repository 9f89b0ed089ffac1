//! The tiles of a layer, in every encoding that Tiled writes.

use std::io::Read;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use serde_json::Value;

use super::document::Fields;

/// The global tile ids of `data`, which belongs to `layer` and must have `count` of them.
pub(super) fn decode(layer: &Value, data: &Value, count: usize) -> Result<Vec<u32>, String> {
    let ids: Option<Vec<u32>> = match data {
        Value::Array(ids) => ids.iter().map(|id| id.as_u64()?.try_into().ok()).collect(),
        Value::String(text) if layer.text("encoding") == "base64" => {
            let bytes = unpack(text, layer.text("compression"), 4 * count)?;
            let (ids, rest) = bytes.as_chunks();
            rest.is_empty().then(|| ids.iter().copied().map(u32::from_le_bytes).collect())
        }
        Value::String(text) => {
            text.trim().trim_end_matches(',').split(',').map(|id| id.trim().parse().ok()).collect()
        }
        _ => None,
    };
    ids.filter(|ids| ids.len() == count).ok_or_else(|| format!("its data is not {count} tile ids"))
}

/// The bytes of base64 `text`. It stops just past `expected`, so that a wrong size shows.
fn unpack(text: &str, compression: &str, expected: usize) -> Result<Vec<u8>, String> {
    let damaged = |error: &dyn std::fmt::Display| format!("its data is damaged: {error}");
    let packed = STANDARD.decode(String::from_iter(text.split_whitespace()));
    let packed = &packed.map_err(|error| damaged(&error))?[..];
    let input: &mut dyn Read = match compression {
        "" => &mut &*packed,
        "gzip" => &mut GzDecoder::new(packed),
        "zlib" => &mut ZlibDecoder::new(packed),
        "zstd" => &mut StreamingDecoder::new(packed).map_err(|error| damaged(&error))?,
        other => return Err(format!("its compression {other:?} is not gzip, zlib or zstd")),
    };
    let mut bytes = Vec::new();
    input.take(expected as u64 + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
