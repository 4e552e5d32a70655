//! A Wang set's tiles name its terrains by their places in its list. Where both sides add some, theirs move along.

use serde_json::Value;

use crate::formats::merge::{Sides, items, items_mut};
use crate::formats::tiled::schema::wang_id_list;

/// Their set, counted as the merged one will be: the base's terrains, then our new ones, then theirs.
pub fn after_our_colours(sets: Sides<&Value>) -> Value {
    let colours = sets.map(|set| items(&set["colors"]));
    let mut theirs = sets.theirs.clone();
    let kept = colours.base.len();
    if colours.ours.len() <= kept || colours.theirs.len() <= kept {
        return theirs;
    }
    let mut merged: Vec<_> = colours.theirs[..kept].iter().chain(&colours.ours[kept..]).cloned().collect();
    let mut new_places: Vec<_> = (0..=kept).collect();
    for colour in &colours.theirs[kept..] {
        let alike = merged.iter().skip(kept).position(|ours| ours == colour).map(|index| kept + index);
        if alike.is_none() {
            merged.push(colour.clone());
        }
        new_places.push(alike.map_or(merged.len(), |index| index + 1));
    }
    theirs["colors"] = merged.into();
    for tile in items_mut(&mut theirs, "wangtiles") {
        let Some(Value::Array(sides)) = wang_id_list(&tile["wangid"]) else { continue };
        let place =
            |side: &Value| side.as_u64().and_then(|old| new_places.get(old as usize)).copied().unwrap_or(0);
        let places: Vec<_> = sides.iter().map(place).collect();
        tile["wangid"] = match tile["wangid"] {
            Value::String(_) => places.iter().map(usize::to_string).collect::<Vec<_>>().join(",").into(),
            _ => places.into(),
        };
    }
    theirs
}
