//! The names of tiles and objects, which may come from tilesets and templates in other files.

use std::path::Path;

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::{
    ID_BITS,
    document::{self, Fields},
};
use crate::format::source::read_beside;

/// What a tile or an object can be called.
#[derive(Clone, Default)]
pub(super) struct Names {
    class: String,
    name: String,
    properties: Map<String, Value>,
}

impl Names {
    /// These names with those that `element` has itself on top.
    fn under(mut self, element: &Value) -> Self {
        for (key, name) in [("type", 0), ("class", 0), ("name", 1)] {
            if !element.text(key).is_empty() {
                *[&mut self.class, &mut self.name][name] = element.text(key).to_owned();
            }
        }
        for property in element.list("properties") {
            self.properties.insert(property.text("name").to_owned(), property["value"].clone());
        }
        self
    }

    /// All the names, the most telling first.
    pub(super) fn with_layer(&self, layer: &str) -> Vec<String> {
        let own = [&self.class, &self.name].into_iter().filter(|name| !name.is_empty()).cloned();
        let properties = self.properties.iter().map(|(name, value)| match value {
            Value::String(text) => format!("{name}={text}"),
            _ => format!("{name}={value}"),
        });
        own.chain(properties).chain([layer.to_owned()]).collect()
    }
}

/// The point of an object that its position gives, as fractions of its width and its height.
type Anchor = [f64; 2];

struct Tileset {
    first_id: u32,
    tiles: HashMap<u32, Names>,
    anchor: Anchor,
}

impl Tileset {
    fn new(reference: &Value, folder: &Path, default_anchor: Anchor) -> Result<Self, String> {
        let external = match reference.text("source") {
            "" => None,
            source => Some(load(folder, source)?),
        };
        let (tileset, mut tiles) = (external.as_ref().unwrap_or(reference), HashMap::default());
        for tile in tileset.list("tiles") {
            tiles.insert(tile.number("id")? as u32, Names::default().under(tile));
        }
        let anchor = match tileset.text("objectalignment") {
            "" | "unspecified" => default_anchor,
            words => [["left", "right"], ["top", "bottom"]].map(|[low, high]| {
                0.5 + 0.5 * (f64::from(words.contains(high)) - f64::from(words.contains(low)))
            }),
        };
        Ok(Self { first_id: reference.number("firstgid")? as u32, tiles, anchor })
    }
}

fn load(folder: &Path, name: &str) -> Result<Value, String> {
    document::parse(&read_beside(folder, name)?).map_err(|error| format!("{name}: {error}"))
}

/// The names and the anchor of the tile `id`.
fn find(tilesets: &[Tileset], id: u32) -> Result<(Names, Anchor), String> {
    let tileset = tilesets.iter().filter(|set| set.first_id <= id).max_by_key(|set| set.first_id);
    let tileset = tileset.ok_or_else(|| format!("no tileset has the tile {id}"))?;
    Ok((tileset.tiles.get(&(id - tileset.first_id)).cloned().unwrap_or_default(), tileset.anchor))
}

/// The tilesets of a map, and the templates that have been read for it.
pub(super) struct Library<'a> {
    folder: &'a Path,
    default_anchor: Anchor,
    tilesets: Vec<Tileset>,
    /// The object of each template, and the tileset that it refers to.
    templates: HashMap<String, (Value, Vec<Tileset>)>,
}

impl<'a> Library<'a> {
    pub(super) fn new(map: &Value, folder: &'a Path) -> Result<Self, String> {
        let default_anchor = [if map.text("orientation") == "isometric" { 1.0 } else { 0.0 }, 1.0];
        let tilesets =
            map.list("tilesets").iter().map(|set| Tileset::new(set, folder, default_anchor));
        let tilesets = tilesets.collect::<Result<_, _>>()?;
        Ok(Self { folder, default_anchor, tilesets, templates: HashMap::default() })
    }

    pub(super) fn tile(&self, id: u32) -> Result<Names, String> {
        Ok(find(&self.tilesets, id)?.0)
    }

    /// `object` with the fields of its template, its names and its anchor.
    pub(super) fn object(&mut self, object: &Value) -> Result<(Value, Names, Anchor), String> {
        let path = object.text("template");
        if !path.is_empty() && !self.templates.contains_key(path) {
            self.templates.insert(path.to_owned(), self.template(path)?);
        }
        let (template, own_tilesets) = match self.templates.get(path) {
            Some((template, tilesets)) => (template, &tilesets[..]),
            None => (&Value::Null, &[][..]),
        };
        let id = |object: &Value| object.number("gid").map(|id| id as u32 & ID_BITS);
        let (names, anchor) = match (id(object)?, id(template)?) {
            (0, 0) => Default::default(),
            (0, id) => find(own_tilesets, id)?,
            (id, _) => find(&self.tilesets, id)?,
        };
        let mut merged = template.as_object().cloned().unwrap_or_default();
        merged.extend(object.as_object().cloned().unwrap_or_default());
        Ok((Value::Object(merged), names.under(template).under(object), anchor))
    }

    fn template(&self, path: &str) -> Result<(Value, Vec<Tileset>), String> {
        let template = load(self.folder, path)?;
        let folder = self.folder.join(Path::new(path).parent().unwrap_or(Path::new("")));
        let references = template.list("tilesets").iter().chain(template.get("tileset"));
        let tilesets = references.map(|set| Tileset::new(set, &folder, self.default_anchor));
        let object = template.list("objects").first().unwrap_or(&template["object"]);
        Ok((object.clone(), tilesets.collect::<Result<_, _>>()?))
    }
}
