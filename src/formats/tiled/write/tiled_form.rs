//! Puts an XML element's members in the form in which Tiled itself writes them: in its order, and with no defaults.

use serde_json::Value;

use crate::formats::tiled::node::Node;
use crate::formats::tiled::schema::LAYER_TAGS;

/// The members of an element, in order, with spaces between them.
fn order_of(tag: &str) -> &'static str {
    match tag {
        "map" => {
            "version tiledversion class orientation renderorder compressionlevel width height tilewidth tileheight \
             infinite hexsidelength staggeraxis staggerindex parallaxoriginx parallaxoriginy backgroundcolor \
             nextlayerid nextobjectid editorsettings properties"
        }
        "tileset" => {
            "firstgid source version tiledversion name class tilewidth tileheight spacing margin tilecount columns \
             backgroundcolor objectalignment tilerendersize fillmode editorsettings tileoffset grid transformations \
             properties image terrains tiles wangsets"
        }
        "tile" => "id x y width height type class terrain probability properties image objectgroup animation",
        "image" => "format source trans width height",
        "object" => "id template name type class gid x y width height rotation opacity visible properties",
        "property" | "item" => "name type propertytype value",
        "wangset" => "name class type tile colors wangtiles properties",
        "wangcolor" => "name class color tile probability properties",
        "wangtile" | "frame" => "tileid wangid duration",
        "text" => "fontfamily pixelsize wrap color bold italic underline strikeout kerning halign valign",
        _ if LAYER_TAGS.contains(&tag) => {
            "color draworder id name class x y width height visible locked opacity tintcolor offsetx offsety parallaxx \
             parallaxy mode repeatx repeaty image properties objects"
        }
        _ => "",
    }
}

/// The members that Tiled would write, in its order. Those that it has no place for come last.
pub fn as_tiled_writes<'a>(tag: &str, members: &'a Node) -> Vec<(&'a String, &'a Value)> {
    let mut written: Vec<_> =
        members.iter().filter(|(key, value)| !is_left_out(tag, key, value, members)).collect();
    let place_of = |key: &str| order_of(tag).split(' ').position(|known| known == key);
    written.sort_by_cached_key(|(key, _)| place_of(key).unwrap_or(usize::MAX));
    written
}

fn is_left_out(tag: &str, key: &str, value: &Value, siblings: &Node) -> bool {
    // An instance has only what differs from its template, so even a usual value is needed.
    if siblings.contains_key("template") {
        return false;
    }
    let is_zero = |value: &Value| value.as_f64() == Some(0.0);
    let is_layer = LAYER_TAGS.contains(&tag);
    match (tag, key) {
        ("object" | "tile", "type") | (_, "class" | "image") => *value == "",
        (_, "name") => *value == "" && (is_layer || tag == "object"),
        ("property" | "item", "type") => *value == "string",
        ("object", "width" | "height") | ("tileset", "spacing" | "margin") => is_zero(value),
        ("map", "compressionlevel") => *value == -1,
        ("tile", "probability") => value.as_f64() == Some(1.0),
        (_, "draworder") => *value == "topdown",
        // Tiled writes both of these or neither.
        (_, "offsetx" | "offsety") => {
            ["offsetx", "offsety"].iter().all(|&key| siblings.get(key).is_none_or(is_zero))
        }
        _ => is_implied(tag, key, value),
    }
}

/// Whether even an export leaves this member out: it has its usual value, or the element says it in another way.
pub fn is_implied(tag: &str, key: &str, value: &Value) -> bool {
    let is_layer = LAYER_TAGS.contains(&tag);
    match key {
        "type" => is_layer || tag == "map",
        "visible" => *value == true,
        "opacity" => value.as_f64() == Some(1.0),
        "rotation" | "offsetx" | "offsety" => *value == 0,
        "x" | "y" | "startx" | "starty" => is_layer,
        "text" => tag == "text",
        _ => false,
    }
}
