//! Maps of the editor Tiled. Its tiles and its objects are the things.

mod data;
mod document;
mod tilesets;

use std::path::Path;

use document::Fields;
use foldhash::HashMap;
use serde_json::Value;
use tilesets::{Library, Names};

use super::{
    ReadError,
    canvas::{Canvas, Rectangle},
    legend::{Legend, Table},
    source::fault_near,
};
use crate::{
    Level, Rules,
    model::{Fault, Role, RuleId},
};

/// The most tiles in all layers together, empty ones included.
const MAX_TILES: usize = 4 * Level::MAX_PLACES;
/// The bits of a tile id that do not say how it is flipped.
const ID_BITS: u32 = 0x0fff_ffff;

pub(super) fn read(text: &str, rules: &Rules, folder: &Path) -> Result<Level, ReadError> {
    let map = document::parse(text)?;
    let blame = |clue: &str, cause: String| fault_near(text, clue, cause);
    let cell = cell_size(&map).map_err(|cause| blame("orientation", cause))?;
    let library = Library::new(&map, folder).map_err(|cause| blame("firstgid", cause))?;
    let (tiles, objects, tile_count) = Default::default();
    let legend = Legend::new(rules);
    let mut reader = Reader { text, rules, cell, library, legend, tiles, objects, tile_count };
    reader.layers(&map, [0.0; 2])?;
    let canvas = reader.draw(&map);
    reader.legend.finish()?;
    let level = canvas.and_then(|canvas| canvas.builder.build(None));
    level.map_err(|fault| fault.located(|cause| blame("width", cause)))
}

/// The pixels of a cell, as the objects count them.
fn cell_size(map: &Value) -> Result<[f64; 2], String> {
    let size = match map.text("orientation") {
        "orthogonal" | "" => [map.number("tilewidth")?, map.number("tileheight")?],
        "isometric" => [map.number("tileheight")?; 2],
        other => return Err(format!("the map is {other}, and a level needs square cells")),
    };
    let is_map = size.iter().all(|&pixels| pixels > 0.0);
    is_map.then_some(size).ok_or_else(|| "this is no map of Tiled: it has no tile size".to_owned())
}

/// A tile layer, or a chunk of one.
struct Tiles {
    corner: [f64; 2],
    columns: usize,
    ids: Vec<u32>,
    rules: HashMap<u32, Vec<RuleId>>,
}

impl Tiles {
    fn each(&self) -> impl Iterator<Item = (&[RuleId], Rectangle)> {
        self.ids.iter().enumerate().filter(|&(_, &id)| id != 0).map(|(index, id)| {
            let [x, y] = [index % self.columns, index / self.columns].map(|at| at as f64);
            (
                &self.rules[id][..],
                Rectangle::new([self.corner[0] + x, self.corner[1] + y], [1.0; 2]),
            )
        })
    }
}

struct Object {
    rules: Vec<RuleId>,
    bounds: Rectangle,
    /// Its corners, unless it fills its bounds.
    outline: Vec<[f64; 2]>,
}

struct Reader<'a> {
    text: &'a str,
    rules: &'a Rules,
    cell: [f64; 2],
    library: Library<'a>,
    legend: Legend<'a>,
    tiles: Vec<Tiles>,
    objects: Vec<Object>,
    tile_count: usize,
}

impl<'a> Reader<'a> {
    /// Reads the layers of a map or a group, whose objects are shifted by `offset` pixels.
    fn layers(&mut self, parent: &Value, offset: [f64; 2]) -> Result<(), ReadError> {
        for layer in parent.list("layers") {
            let (text, name) = (self.text, layer.text("name"));
            let blame = |cause| fault_near(text, name, format!("layer {name:?}: {cause}"));
            let offset = [
                offset[0] + layer.number("offsetx").map_err(blame)?,
                offset[1] + layer.number("offsety").map_err(blame)?,
            ];
            let is_empty =
                layer["data"].as_str().map_or(layer["data"].is_null(), |d| d.trim().is_empty());
            let whole = (layer["chunks"].is_null() && !is_empty).then_some(layer);
            for chunk in layer.list("chunks").iter().chain(whole) {
                self.chunk(layer, chunk).map_err(blame)?;
            }
            for object in layer.list("objects") {
                self.object(name, object, offset).map_err(blame)?;
            }
            self.layers(layer, offset)?;
        }
        Ok(())
    }

    fn rules_of(&mut self, names: &Names, layer: &str) -> Vec<RuleId> {
        let names = names.with_layer(layer);
        self.legend.rules(Table::Legend, &names, |cause| fault_near(self.text, layer, cause))
    }

    fn chunk(&mut self, layer: &Value, chunk: &Value) -> Result<(), String> {
        let (columns, rows) = (chunk.number("width")? as usize, chunk.number("height")? as usize);
        self.tile_count = self.tile_count.saturating_add(columns.saturating_mul(rows));
        if self.tile_count > MAX_TILES {
            return Err(format!("the layers have more than {MAX_TILES} tiles"));
        }
        let mut ids = data::decode(layer, &chunk["data"], columns * rows)?;
        let mut rules = HashMap::default();
        for id in &mut ids {
            *id &= ID_BITS;
            if *id != 0 && !rules.contains_key(id) {
                rules.insert(*id, self.rules_of(&self.library.tile(*id)?, layer.text("name")));
            }
        }
        let corner = [chunk.number("x")?, chunk.number("y")?];
        self.tiles.push(Tiles { corner, columns, ids, rules });
        Ok(())
    }

    fn object(&mut self, layer: &str, object: &Value, offset: [f64; 2]) -> Result<(), String> {
        let (object, names, anchor) = self.library.object(object)?;
        let rules = self.rules_of(&names, layer);
        let [width, height] = match [object.number("width")?, object.number("height")?] {
            // Old versions of Tiled leave out the size of a tile object.
            [0.0, 0.0] if !object["gid"].is_null() => self.cell,
            size => size,
        };
        let (left, top) = (-anchor[0] * width, -anchor[1] * height);
        let (right, bottom) = (left + width, top + height);
        let mut corners = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
        let points = [object.list("polygon"), object.list("polyline")].concat();
        if !points.is_empty() {
            let point = |point: &Value| Ok([point.number("x")?, point.number("y")?]);
            corners = points.iter().map(point).collect::<Result<_, String>>()?;
        }
        let acts = |&rule: &RuleId| {
            let rule = &self.rules.list[rule];
            rule.role != Role::Floor || rule.has_effects() || rule.cost != 1
        };
        if !object["polyline"].is_null() && rules.iter().any(acts) {
            return Err("a polyline covers no cells, so it cannot have a rule".to_owned());
        }

        let (x, y) = (offset[0] + object.number("x")?, offset[1] + object.number("y")?);
        let degrees = object.number("rotation")?;
        let (sine, cosine) = degrees.to_radians().sin_cos();
        // Rounding keeps a quarter turn from missing the centres on its edge.
        let in_cells = |pixels: f64, axis: usize| (pixels / self.cell[axis] * 1e6).round() / 1e6;
        for [dx, dy] in &mut corners {
            let turned = [x + *dx * cosine - *dy * sine, y + *dx * sine + *dy * cosine];
            (*dx, *dy) = (in_cells(turned[0], 0), in_cells(turned[1], 1));
        }
        let points_at = corners.iter().map(|&corner| Rectangle::new(corner, [0.0; 2]));
        let bounds = points_at.reduce(Rectangle::union).expect("a shape has a corner");
        let is_one_cell = bounds.cells().iter().all(|range| range.end - range.start == 1);
        if is_one_cell || points.is_empty() && degrees % 90.0 == 0.0 {
            corners.clear();
        }
        self.objects.push(Object { rules, bounds, outline: corners });
        Ok(())
    }

    fn draw(&self, map: &Value) -> Result<Canvas<'a>, Fault> {
        let mut bounds = Rectangle::new([0.0; 2], [map.number("width")?, map.number("height")?]);
        if map["infinite"] == true || map["infinite"] == "1" {
            let tiles = self.tiles.iter().flat_map(Tiles::each).map(|(_, area)| area);
            let areas = tiles.chain(self.objects.iter().map(|object| {
                let [columns, rows] = object.bounds.cells();
                let [left, right, top, bottom] =
                    [columns.start, columns.end, rows.start, rows.end].map(|at| at as f64);
                Rectangle { left, top, right, bottom }
            }));
            bounds = areas.reduce(Rectangle::union).unwrap_or(bounds);
        }
        let mut canvas = Canvas::new(self.rules, bounds)?;
        canvas.floor(bounds)?;
        for (rules, area) in self.tiles.iter().flat_map(Tiles::each) {
            canvas.tile(rules, area)?;
        }
        for object in &self.objects {
            canvas.thing(&object.rules, object.bounds, &object.outline)?;
        }
        Ok(canvas)
    }
}
