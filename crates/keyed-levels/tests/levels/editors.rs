//! Files of LDtk and Tiled.

use keyed_levels::format::Format;
use serde_json::{Value, json};

use crate::read;

const RULES: &str = r#"
[legend]
"Walls:1" = "wall"
mud = { cost = 3 }
Player = "start"
Goal = "exit"
Key = { gives = "key" }
"Door.locked=true" = { spends = "key" }
"locked=true" = { spends = "key" }
stone = "wall"
Ground = "floor"
"#;

fn entity(name: &str, column: u32, columns: u32) -> Value {
    json!({
        "__identifier": name, "__pivot": [0.5, 1], "px": [16 * column + 8 * columns, 16],
        "width": 16 * columns, "height": 16,
        "fieldInstances": [{ "__identifier": "locked", "__value": true }],
    })
}

/// A level of one row.
fn room(name: &str, column: i32, cells: &[u32], entities: &[Value]) -> Value {
    let layer = |name, cells: &[u32], entities: &[Value]| {
        json!({
            "__identifier": name, "__cWid": 4, "__gridSize": 16,
            "intGridCsv": cells, "entityInstances": entities,
        })
    };
    json!({
        "identifier": name, "worldX": 16 * column, "worldY": -16, "pxWid": 64, "pxHei": 16,
        "layerInstances": [layer("Things", &[], entities), layer("Walls", cells, &[])],
    })
}

fn project(layout: &str, rooms: &[Value]) -> String {
    let values = json!([{ "value": 1, "identifier": null }, { "value": 2, "identifier": "mud" }]);
    let layers = json!([{ "identifier": "Walls", "intGridValues": values }]);
    json!({ "worldLayout": layout, "defs": { "layers": layers }, "levels": rooms }).to_string()
}

#[test]
fn levels_that_adjoin_are_one_map_and_an_entity_is_one_thing() {
    let west = room("West", -4, &[0, 0, 0, 2], &[entity("Player", 0, 1), entity("Key", 1, 2)]);
    let east =
        |doors: &[Value]| room("East", 0, &[0; 4], &[doors, &[entity("Goal", 3, 1)]].concat());
    let apart = room("Apart", 9, &[0, 1, 0, 0], &[entity("Player", 0, 1), entity("Goal", 3, 1)]);
    let judge = |layout, rooms: &[Value]| read(Format::Ldtk, RULES, &project(layout, rooms));

    let wide_door = [west.clone(), apart, east(&[entity("Door", 0, 2)])];
    assert_eq!(judge("Free", &wide_door), "9 ok, - unsolvable");
    let two_doors = [west, east(&[entity("Door", 0, 1), entity("Door", 1, 1)])];
    assert_eq!(judge("GridVania", &two_doors), "- unsolvable");
    assert_eq!(
        judge("LinearHorizontal", &two_doors),
        "line 1: West: the level has no exit and no goal"
    );
    assert!(judge("Free", &[room("Odd", 0, &[0; 4], &[entity("Bat", 0, 1)])]).contains("no rule"));
}

/// A map of 3x2 cells, with a wall between the start and the exit in its first row.
fn tmx(attributes: &str, data: &str, objects: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="3" height="2" tilewidth="10" tileheight="10" {attributes}>
        <tileset firstgid="1" source="tiles.tsx"/>
        <group><layer name="Ground" width="3" height="2">{data}</layer></group>
        <objectgroup name="Things">
          <object name="Player" x="5" y="5"><point/></object>
          <object gid="3" x="20" y="10"/>{objects}
        </objectgroup></map>"#
    )
}

const CSV: &str = "<data encoding=\"csv\">\n1,2147483650,1,\n1,1,1\n</data>";

#[test]
fn every_encoding_of_a_layer_is_read() {
    let packed =
        |how, text| format!("<data encoding='base64' compression='{how}'>\n {text}\n</data>");
    for data in [
        CSV.to_owned(),
        format!("<data><tile/><tile gid='2'/>{}</data>", "<tile gid='1'/>".repeat(4)),
        packed("", "AQAAAAIAAAABAAAAAQAAAAEAAAABAAAA"),
        packed("zlib", "eJxjZGBgYAJiRjQMAACAAAg="),
        packed("gzip", "H4sIAAAAAAACA2NkYGBgAmJGNAwAjmPxqRgAAAA="),
        packed("zstd", "KLUv/SAYwQAAAQAAAAIAAAABAAAAAQAAAAEAAAABAAAA"),
    ] {
        assert_eq!(read(Format::Tiled, RULES, &tmx("", &data, "")), "4 ok", "{data}");
    }
    let chunk = "<data encoding='csv'><chunk x='-1' y='0' width='4' height='3'>\
                 0,1,2,1, 0,1,2,1, 0,0,0,0</chunk></data>";
    assert_eq!(read(Format::Tiled, RULES, &tmx("infinite='1'", chunk, "")), "- unsolvable");
    let short = tmx("", "<data encoding='csv'>1,1</data>", "");
    assert_eq!(
        read(Format::Tiled, RULES, &short),
        "line 3: layer \"Ground\": its data is not 6 tile ids"
    );
}

#[test]
fn objects_cover_cells_by_their_shapes() {
    let locked = "<properties><property name='locked' type='bool' value='true'/></properties>";
    for (objects, expected) in [
        ("<object type='mud' x='0' y='9.8' width='20.3' height='10'/>".to_owned(), "8 ok"),
        (
            "<object class='mud' x='0' y='20' width='10' height='30' rotation='-90'/>".to_owned(),
            "10 ok",
        ),
        (
            "<object type='mud' x='0' y='20'><polygon points='0,0 30,0 0,-9'/></object>".to_owned(),
            "6 ok",
        ),
        (format!("<object x='0' y='10' width='30' height='10'>{locked}</object>"), "- unsolvable"),
        (
            format!(
                "<object template='key.tx' x='0' y='20'/>\
                 <object x='10' y='10' width='20' height='10'>{locked}</object>"
            ),
            "4 ok",
        ),
    ] {
        assert_eq!(read(Format::Tiled, RULES, &tmx("", CSV, &objects)), expected, "{objects}");
    }
}

#[test]
fn a_map_in_json_reads_as_one_in_xml() {
    let objects =
        json!([{ "type": "Player", "x": 5, "y": 5 }, { "name": "Goal", "x": 25, "y": 5 }]);
    let map = json!({
        "width": 3, "height": 2, "tilewidth": 10, "tileheight": 10,
        "tilesets": [{ "firstgid": 1, "tiles": [{ "id": 1, "type": "stone" }] }],
        "layers": [
            { "name": "Ground", "width": 3, "height": 2, "data": [1, 2, 1, 1, 1, 1] },
            { "name": "Things", "objects": objects },
        ],
    });
    assert_eq!(read(Format::Tiled, RULES, &map.to_string()), "4 ok");
}

#[test]
fn damaged_files_are_refused() {
    let judge = |text: &str| read(Format::Tiled, RULES, text);
    assert!(judge(&tmx("", CSV, "").replace("tiles.tsx", "gone.tsx")).contains("cannot read"));
    assert!(judge(&tmx("", CSV, "").replace("orthogonal", "hexagonal")).contains("square cells"));
    assert!(judge(&tmx("", CSV, "").replace("\"3\"", "\"99999999\"")).contains("more than"));
    let points = "0,0 999,0 0,999 ".repeat(999);
    let jagged = format!("<object type='mud'><polygon points='{points}'/></object>");
    let wide = tmx("infinite='1'", CSV, &jagged.replace("999", "9999"));
    assert!(judge(&wide).contains("together cover more than"));
    assert!(judge(&"<group>".repeat(100_000)).starts_with("line 1"));
    assert!(read(Format::Ldtk, RULES, "{\n\"defs\": 3 }").starts_with("line 2: invalid type"));
}
