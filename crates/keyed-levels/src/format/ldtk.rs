//! Projects of the level editor LDtk. Its `IntGrid` values and its entities are the things.

use std::path::Path;

use foldhash::HashMap;
use petgraph::unionfind::UnionFind;
use serde::Deserialize;
use serde_json::Value;

use super::{
    ReadError,
    canvas::{Canvas, Rectangle},
    legend::{Legend, Table},
    source::{MAX_LEVELS, fault_near, json_fault, read_beside},
};
use crate::{Level, Rules, model::Fault};

/// The most cells in all maps of a project together.
const MAX_CELLS: usize = 4 * Level::MAX_PLACES;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Project {
    defs: Definitions,
    world_layout: Option<String>,
    #[serde(default)]
    levels: Vec<Room>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct World {
    world_layout: Option<String>,
    levels: Vec<Room>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    identifier: String,
    #[serde(default)]
    int_grid_values: Vec<ValueDefinition>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    value: i64,
    identifier: Option<String>,
}

/// What LDtk calls a level.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Room {
    identifier: String,
    #[serde(default)]
    world_x: f64,
    #[serde(default)]
    world_y: f64,
    #[serde(default)]
    world_depth: i64,
    px_wid: f64,
    px_hei: f64,
    layer_instances: Option<Vec<Layer>>,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__cWid")]
    columns: std::num::NonZeroUsize,
    #[serde(rename = "__gridSize")]
    grid_size: std::num::NonZeroU32,
    int_grid_csv: Vec<i64>,
    #[serde(default)]
    entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entity {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__pivot", default)]
    pivot: [f64; 2],
    px: [f64; 2],
    width: f64,
    height: f64,
    #[serde(default)]
    field_instances: Vec<Field>,
}

#[derive(Deserialize)]
struct Field {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__value")]
    value: Value,
}

/// Each group of adjoining levels is one level.
pub(super) fn read(text: &str, rules: &Rules, folder: &Path) -> Result<Vec<Level>, ReadError> {
    let Project { defs, world_layout, levels, mut worlds } =
        serde_json::from_str(text).map_err(|error| json_fault(text, &error))?;
    worlds.insert(0, World { world_layout, levels });
    let mut reader = Reader { text, rules, definitions: &defs, legend: Legend::new(rules) };
    match worlds.iter().map(|world| world.levels.len()).sum() {
        0 => return Err(fault_near(text, "levels", "the project has no levels")),
        1..=MAX_LEVELS => {}
        _ => return Err(fault_near(text, "levels", format!("there are over {MAX_LEVELS} levels"))),
    }
    let (mut levels, mut cells, mut error) = (Vec::new(), 0, None);
    for world in &mut worlds {
        for room in &mut world.levels {
            room.load(folder).map_err(|cause| fault_near(text, &room.identifier, cause))?;
        }
        for rooms in world.groups() {
            let first = &rooms[0].identifier;
            let blame = |cause| fault_near(text, first, format!("{first}: {cause}"));
            let builder = reader.draw(&rooms).map_err(|fault| fault.located(blame))?.builder;
            cells += builder.places.len();
            if cells > MAX_CELLS {
                return Err(blame(format!("the project has more than {MAX_CELLS} cells")));
            }
            let name = Vec::from_iter(rooms.iter().map(|room| &*room.identifier)).join("+");
            match builder.build(Some(name)) {
                Ok(level) => levels.push(level),
                // A name without a rule may be the cause, so those are gathered first.
                Err(fault) => _ = error.get_or_insert_with(|| fault.located(blame)),
            }
        }
    }
    reader.legend.finish()?;
    error.map_or(Ok(levels), Err)
}

impl World {
    /// The levels that adjoin, directly or not. In a linear layout they have no positions.
    fn groups(&self) -> Vec<Vec<&Room>> {
        let mut sets = UnionFind::new(self.levels.len());
        if !self.world_layout.as_ref().is_some_and(|layout| layout.starts_with("Linear")) {
            for (index, room) in self.levels.iter().enumerate() {
                let earlier = (0..index).filter(|&other| room.adjoins(&self.levels[other]));
                earlier.for_each(|other| _ = sets.union(index, other));
            }
        }
        let (mut firsts, mut groups) = (vec![None; sets.len()], vec![Vec::new(); sets.len()]);
        for (index, room) in self.levels.iter().enumerate() {
            groups[*firsts[sets.find(index)].get_or_insert(index)].push(room);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }
}

impl Room {
    /// Reads the layers of a level that is saved in a file of its own.
    fn load(&mut self, folder: &Path) -> Result<(), String> {
        if let (None, Some(path)) = (&self.layer_instances, &self.external_rel_path) {
            let own: Result<Self, _> = serde_json::from_str(&read_beside(folder, path)?);
            self.layer_instances = own.map_err(|error| format!("{path}: {error}"))?.layer_instances;
        }
        Ok(())
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.layer_instances.iter().flatten()
    }

    /// Whether they share more than a corner.
    fn adjoins(&self, other: &Self) -> bool {
        let overlap = |a: f64, a_size: f64, b: f64, b_size| (a + a_size).min(b + b_size) - a.max(b);
        let across = overlap(self.world_x, self.px_wid, other.world_x, other.px_wid);
        let down = overlap(self.world_y, self.px_hei, other.world_y, other.px_hei);
        self.world_depth == other.world_depth && across.min(down) >= 0.0 && across.max(down) > 0.0
    }
}

struct Reader<'a> {
    text: &'a str,
    rules: &'a Rules,
    definitions: &'a Definitions,
    legend: Legend<'a>,
}

impl<'a> Reader<'a> {
    fn draw(&mut self, rooms: &[&Room]) -> Result<Canvas<'a>, Fault> {
        let cell = f64::from(self.cell_size(rooms));
        let least = |at: fn(&&Room) -> f64| rooms.iter().map(at).fold(f64::INFINITY, f64::min);
        let origin = [least(|room| room.world_x), least(|room| room.world_y)];
        let area = |room: &Room, [x, y]: [f64; 2], size: [f64; 2]| {
            let corner = [room.world_x - origin[0] + x, room.world_y - origin[1] + y];
            Rectangle::new(corner.map(|pixels| pixels / cell), size.map(|pixels| pixels / cell))
        };
        let whole = |room: &&Room| area(room, [0.0; 2], [room.px_wid, room.px_hei]);
        let bounds = rooms.iter().map(whole).fold(whole(&rooms[0]), Rectangle::union);
        let mut canvas = Canvas::new(self.rules, bounds)?;
        rooms.iter().try_for_each(|room| canvas.floor(whole(room)))?;

        let text = self.text;
        for (room, layer) in rooms.iter().flat_map(|room| room.layers().map(move |l| (room, l))) {
            let (size, mut known) = (f64::from(layer.grid_size.get()), HashMap::default());
            for (index, &value) in layer.int_grid_csv.iter().enumerate() {
                let rules = known.entry(value).or_insert_with(|| {
                    let names = self.value_names(&layer.identifier, value);
                    let blame = |cause| fault_near(text, &layer.identifier, cause);
                    match value {
                        0 => Vec::from_iter(self.legend.named(Table::Legend, &names[0])),
                        _ => self.legend.rules(Table::Legend, &names, blame),
                    }
                });
                let corner = [index % layer.columns, index / layer.columns];
                canvas.tile(rules, area(room, corner.map(|at| at as f64 * size), [size; 2]))?;
            }
            for entity in &layer.entity_instances {
                let blame = |cause| fault_near(text, &entity.identifier, cause);
                let rules = self.legend.rules(Table::Legend, &entity.names(), blame);
                let size = [entity.width, entity.height];
                let corner = [0, 1].map(|axis| entity.px[axis] - entity.pivot[axis] * size[axis]);
                canvas.thing(&rules, area(room, corner, size), &[])?;
            }
        }
        Ok(canvas)
    }

    /// The finest grid of the `IntGrid` layers that the legend names, or else of any.
    fn cell_size(&self, rooms: &[&Room]) -> u32 {
        let is_named = |layer: &Layer| {
            let values: foldhash::HashSet<_> = layer.int_grid_csv.iter().collect();
            let mut names =
                values.into_iter().flat_map(|&v| self.value_names(&layer.identifier, v));
            names.any(|name| self.legend.named(Table::Legend, &name).is_some())
        };
        let rank =
            |layer: &Layer| (!is_named(layer), layer.int_grid_csv.is_empty(), layer.grid_size);
        rooms.iter().flat_map(|room| room.layers()).map(rank).min().map_or(16, |rank| rank.2.get())
    }

    fn value_names(&self, layer: &str, value: i64) -> Vec<String> {
        let layers = self.definitions.layers.iter().filter(|known| known.identifier == layer);
        let mut values = layers.flat_map(|layer| &layer.int_grid_values);
        let identifier =
            values.find(|known| known.value == value).and_then(|v| v.identifier.as_ref());
        let by_name =
            identifier.into_iter().flat_map(|name| [name.clone(), format!("{layer}:{name}")]);
        by_name.chain([format!("{layer}:{value}")]).collect()
    }
}

impl Entity {
    /// `Door`, and `Door.field=value` for each value of each field.
    fn names(&self) -> Vec<String> {
        let mut names = vec![self.identifier.clone()];
        for Field { identifier, value } in &self.field_instances {
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                let value = match value {
                    Value::String(text) => text.clone(),
                    Value::Number(_) | Value::Bool(_) => value.to_string(),
                    _ => continue,
                };
                names.push(format!("{}.{identifier}={value}", self.identifier));
            }
        }
        names
    }
}
