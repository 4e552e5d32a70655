//! Reads Godot's scenes and tile sets. It shares nothing with Warren's writer, and also reads Godot's own files.

use std::collections::BTreeMap;
use std::path::Path;

use base64::Engine;

/// A section's properties and the members of its heading, as they are written. `section` is the heading's first word.
pub type Section = BTreeMap<String, String>;

const BYTES_PER_CELL: usize = 12;

pub fn read_sections(path: &Path) -> Vec<Section> {
    let mut sections = Vec::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        if let Some(heading) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            sections.push(parse_heading(heading));
        } else if let Some((key, value)) = line.split_once(" = ") {
            sections.last_mut().unwrap().insert(key.into(), value.into());
        }
    }
    sections
}

fn parse_heading(heading: &str) -> Section {
    let mut section = Section::new();
    for word in words_of(heading) {
        let (key, value) = word.split_once('=').unwrap_or(("section", &word));
        section.insert(key.into(), value.into());
    }
    section
}

/// Splits at the spaces that are not within quotes.
fn words_of(heading: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut is_quoted = false;
    let mut is_escaped = false;
    for letter in heading.chars() {
        if letter == '"' && !is_escaped {
            is_quoted = !is_quoted;
        }
        is_escaped = letter == '\\' && !is_escaped;
        if letter == ' ' && !is_quoted {
            words.push(String::new());
        } else {
            words.last_mut().unwrap().push(letter);
        }
    }
    words
}

/// The text between a value's outermost quotes.
pub fn unquoted(value: &str) -> &str {
    &value[value.find('"').unwrap() + 1..value.rfind('"').unwrap()]
}

/// The numbers of a property such as `Vector2(1, 2)`, if the section has it.
pub fn numbers<const N: usize>(section: &Section, key: &str) -> Option<[f64; N]> {
    let arguments = section.get(key)?.split(['(', ')']).nth(1).unwrap();
    let numbers: Vec<_> = arguments.split(',').map(|number| number.trim().parse().unwrap()).collect();
    Some(numbers.try_into().unwrap())
}

/// The section that `ExtResource("id")` or `SubResource("id")` means.
pub fn resource<'a>(file: &'a [Section], reference: &str) -> &'a Section {
    let kind = if reference.starts_with("Ext") { "ext_resource" } else { "sub_resource" };
    let id = unquoted(reference);
    file.iter().find(|section| section["section"] == kind && unquoted(&section["id"]) == id).unwrap()
}

pub fn nodes(scene: &[Section]) -> impl Iterator<Item = &Section> {
    scene.iter().filter(|section| section["section"] == "node")
}

pub fn node<'a>(scene: &'a [Section], name: &str) -> &'a Section {
    nodes(scene).find(|node| unquoted(&node["name"]) == name).unwrap()
}

pub struct TileLayer {
    pub cell_size: [f64; 2],
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub at: [i16; 2],
    /// The properties of its source, and those of its own tile without the tile's prefix.
    pub properties: Section,
    pub texture: String,
    /// Its column and row on the texture.
    pub tile: [u16; 2],
    pub flip_x: bool,
    pub flip_y: bool,
    pub transpose: bool,
}

/// Decodes a layer of a scene in `folder`, and checks that the tile set declares each of its tiles.
pub fn tile_layer(scene: &[Section], layer: &Section, folder: &Path) -> TileLayer {
    let reference = resource(scene, &layer["tile_set"]);
    let external = reference.get("path").map(|path| {
        let relative = unquoted(path).trim_start_matches("res://");
        read_sections(&folder.join(relative))
    });
    let (file, tile_set) = match &external {
        Some(file) => (file.as_slice(), file.last().unwrap()),
        None => (scene, reference),
    };
    let bytes = base64::engine::general_purpose::STANDARD.decode(unquoted(&layer["tile_map_data"])).unwrap();
    let (version, records) = bytes.split_at(2);
    assert_eq!(version, [0, 0]);
    assert_eq!(records.len() % BYTES_PER_CELL, 0);
    TileLayer {
        cell_size: numbers(tile_set, "tile_size").unwrap_or([16.0; 2]),
        cells: records.chunks(BYTES_PER_CELL).map(|record| decode_cell(record, file, tile_set)).collect(),
    }
}

fn decode_cell(record: &[u8], file: &[Section], tile_set: &Section) -> Cell {
    let [x, y, source, column, row, flags] =
        std::array::from_fn(|index| u16::from_le_bytes([record[2 * index], record[2 * index + 1]]));
    let source = resource(file, &tile_set[&format!("sources/{source}")]);
    let alternative = flags & 0xfff;
    let key = format!("{column}:{row}/{alternative}");
    assert!(source.contains_key(&key), "{key} is not declared");

    let prefix = format!("{key}/");
    let mut properties = Section::new();
    for (name, value) in source {
        if let Some(own) = name.strip_prefix(&prefix) {
            properties.insert(own.into(), value.clone());
        } else if !name.contains(':') {
            properties.insert(name.clone(), value.clone());
        }
    }
    Cell {
        at: [x as i16, y as i16],
        properties,
        texture: unquoted(&resource(file, &source["texture"])["path"]).into(),
        tile: [column, row],
        flip_x: flags & 0x1000 != 0,
        flip_y: flags & 0x2000 != 0,
        transpose: flags & 0x4000 != 0,
    }
}
