//! A file of Tiled, in the shape of its JSON whichever way it was saved.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Map, Value, json};

use crate::format::{
    ReadError,
    source::{fault, json_fault},
};

/// The deepest that elements may nest.
const MAX_NESTING: usize = 64;

pub(super) fn parse(text: &str) -> Result<Value, ReadError> {
    if !text.trim_start().starts_with('<') {
        return serde_json::from_str(text).map_err(|error| json_fault(text, &error));
    }
    // Old versions of Tiled write a DOCTYPE.
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        let lines = text.split_inclusive('\n').take(error.pos().row as usize - 1);
        let at = lines.map(str::len).sum();
        fault(text, at..at, error.to_string())
    })?;
    element(document.root_element(), 0).map(Value::Object).map_err(|node| {
        fault(text, node.range(), format!("elements nest more than {MAX_NESTING} deep"))
    })
}

/// Fails with the element that is nested too deep.
fn element<'a>(node: Node<'a, 'a>, depth: usize) -> Result<Map<String, Value>, Node<'a, 'a>> {
    if depth > MAX_NESTING {
        return Err(node);
    }
    let mut fields = Map::new();
    for attribute in node.attributes() {
        fields.insert(attribute.name().to_owned(), attribute.value().into());
    }
    match node.tag_name().name() {
        "data" | "chunk" => {
            let tiles = node.children().filter(|child| child.has_tag_name("tile"));
            let gids = Vec::from_iter(tiles.map(|tile| tile.attribute("gid").unwrap_or("0")));
            let text = node.text().unwrap_or_default();
            fields.insert(
                "data".into(),
                if gids.is_empty() { text.into() } else { gids.join(",").into() },
            );
        }
        "property" => _ = fields.entry("value").or_insert_with(|| node.text().unwrap_or("").into()),
        _ => {}
    }
    for child in node.children().filter(Node::is_element) {
        let list = match child.tag_name().name() {
            "layer" | "objectgroup" | "group" => "layers",
            "tileset" => "tilesets",
            "tile" if node.has_tag_name("tileset") => "tiles",
            "object" => "objects",
            "chunk" => "chunks",
            "property" => "properties",
            "data" | "properties" => {
                fields.extend(element(child, depth + 1)?);
                continue;
            }
            shape @ ("polygon" | "polyline") => {
                let points = child.attribute("points").unwrap_or_default().split_whitespace();
                let points = points.filter_map(|point| point.split_once(','));
                fields
                    .insert(shape.into(), points.map(|(x, y)| json!({ "x": x, "y": y })).collect());
                continue;
            }
            _ => continue,
        };
        let child = element(child, depth + 1)?.into();
        if let Value::Array(list) = fields.entry(list).or_insert(Value::Array(Vec::new())) {
            list.push(child);
        }
    }
    Ok(fields)
}

/// The fields of an element. In XML a number is a string, and any field may be left out.
pub(super) trait Fields {
    fn text(&self, key: &str) -> &str;
    fn number(&self, key: &str) -> Result<f64, String>;
    fn list(&self, key: &str) -> &[Value];
}

impl Fields for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn number(&self, key: &str) -> Result<f64, String> {
        let number = match &self[key] {
            Self::Null => Some(0.0),
            Self::String(text) => text.trim().parse().ok(),
            other => other.as_f64(),
        };
        number
            .filter(|n| n.is_finite())
            .ok_or_else(|| format!("{key} is {}, not a number", self[key]))
    }

    fn list(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }
}
