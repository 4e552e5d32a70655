//! Writes a map as `.tmx`, with its layers as CSV, which every loader reads.

use std::fmt::Display;
use std::io;

use quick_xml::events::{BytesDecl, BytesStart, BytesText, Event};

use super::{Content, Layer, Map, Object, Tileset};
use crate::error::{Error, Result};
use crate::formats::csv;

type Writer = quick_xml::Writer<Vec<u8>>;
type Attributes<'a> = [(&'a str, &'a dyn Display)];

impl Map {
    pub fn to_xml(&self) -> Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).map_err(Error::new)?;
        let attributes: &Attributes = &[
            ("version", &self.version),
            ("orientation", &self.orientation),
            ("renderorder", &self.renderorder),
            ("width", &self.width),
            ("height", &self.height),
            ("tilewidth", &self.tilewidth),
            ("tileheight", &self.tileheight),
            ("infinite", &u8::from(self.infinite)),
            ("nextlayerid", &self.nextlayerid),
            ("nextobjectid", &self.nextobjectid),
        ];
        let written = parent(&mut xml, &start("map", attributes), |xml| {
            self.tilesets.iter().try_for_each(|tileset| write_tileset(xml, tileset))?;
            self.layers.iter().try_for_each(|layer| write_layer(xml, layer))
        });
        written.map_err(Error::new)?;
        let mut bytes = xml.into_inner();
        bytes.push(b'\n');
        Ok(bytes)
    }
}

fn start(name: &'static str, attributes: &Attributes) -> BytesStart<'static> {
    let mut start = BytesStart::new(name);
    extend(&mut start, attributes);
    start
}

fn extend(start: &mut BytesStart, attributes: &Attributes) {
    // XML 1.0 cannot hold these even when they are escaped.
    let forbidden = |letter| matches!(letter, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}');
    for (key, value) in attributes {
        start.push_attribute((*key, value.to_string().replace(forbidden, "\u{fffd}").as_str()));
    }
}

fn parent(
    xml: &mut Writer,
    start: &BytesStart,
    children: impl FnOnce(&mut Writer) -> io::Result<()>,
) -> io::Result<()> {
    xml.write_event(Event::Start(start.borrow()))?;
    children(xml)?;
    xml.write_event(Event::End(start.to_end()))
}

fn write_tileset(xml: &mut Writer, tileset: &Tileset) -> io::Result<()> {
    let attributes: &Attributes = &[
        ("firstgid", &tileset.firstgid),
        ("name", &tileset.name),
        ("tilewidth", &tileset.tilewidth),
        ("tileheight", &tileset.tileheight),
        ("spacing", &tileset.spacing),
        ("margin", &tileset.margin),
        ("tilecount", &tileset.tilecount),
        ("columns", &tileset.columns),
    ];
    parent(xml, &start("tileset", attributes), |xml| {
        let image: &Attributes =
            &[("source", &tileset.image), ("width", &tileset.imagewidth), ("height", &tileset.imageheight)];
        xml.write_event(Event::Empty(start("image", image)))?;
        let tiles =
            tileset.tiles.iter().map(|tile| start("tile", &[("id", &tile.id), ("type", &tile.r#type)]));
        tiles.map(Event::Empty).try_for_each(|tile| xml.write_event(tile))
    })
}

fn write_layer(xml: &mut Writer, layer: &Layer) -> io::Result<()> {
    let tag = if matches!(layer.content, Content::TileLayer { .. }) { "layer" } else { "objectgroup" };
    let mut element = start(tag, &[("id", &layer.id), ("name", &layer.name)]);
    if !layer.visible {
        extend(&mut element, &[("visible", &0)]);
    }
    if layer.opacity < 1.0 {
        extend(&mut element, &[("opacity", &layer.opacity)]);
    }
    if (layer.offsetx, layer.offsety) != (0, 0) {
        extend(&mut element, &[("offsetx", &layer.offsetx), ("offsety", &layer.offsety)]);
    }
    match &layer.content {
        Content::TileLayer { width, height, data } => {
            extend(&mut element, &[("width", width), ("height", height)]);
            let rows = format!("\n{}", String::from_utf8_lossy(&csv::rows(data, *width, ",\n")));
            let text = |xml: &mut Writer| xml.write_event(Event::Text(BytesText::from_escaped(rows)));
            parent(xml, &element, |xml| parent(xml, &start("data", &[("encoding", &"csv")]), text))
        }
        Content::ObjectGroup { draworder, objects } => {
            extend(&mut element, &[("draworder", draworder)]);
            parent(xml, &element, |xml| objects.iter().try_for_each(|object| write_object(xml, object)))
        }
    }
}

fn write_object(xml: &mut Writer, object: &Object) -> io::Result<()> {
    let mut element =
        start("object", &[("id", &object.id), ("name", &object.name), ("type", &object.r#type)]);
    match object.gid {
        Some(gid) => extend(&mut element, &[("gid", &gid)]),
        None => extend(&mut element, &[("visible", &u8::from(object.visible))]),
    }
    extend(
        &mut element,
        &[("x", &object.x), ("y", &object.y), ("width", &object.width), ("height", &object.height)],
    );
    if object.rotation != 0 {
        extend(&mut element, &[("rotation", &object.rotation)]);
    }
    if object.properties.is_empty() {
        return xml.write_event(Event::Empty(element));
    }
    let properties = object.properties.iter().map(|property| {
        let value = property.value.as_str().map_or_else(|| property.value.to_string(), String::from);
        Event::Empty(start(
            "property",
            &[("name", &property.name), ("type", &property.r#type), ("value", &value)],
        ))
    });
    parent(xml, &element, |xml| {
        parent(xml, &start("properties", &[]), |xml| {
            properties.into_iter().try_for_each(|event| xml.write_event(event))
        })
    })
}
