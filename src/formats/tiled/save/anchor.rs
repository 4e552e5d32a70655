//! Keeps an edited object's position where its file has it: a line keeps its origin, and rounding moves nothing.

use serde_json::{Value, json};

use super::text::OpenNode;
use crate::formats::tiled::node::{Node, items, number};
use crate::grid::{PixelVector, rotated};

/// Measures that differ by less than this many pixels are the same but for the conversion from cells.
const TOLERANCE: f64 = 1e-7;
const LINE_KEYS: [&str; 2] = ["polygon", "polyline"];

pub fn is_near(first: f64, second: f64) -> bool {
    (first - second).abs() < TOLERANCE
}

pub fn measure(object: &Node, key: &str) -> f64 {
    object.get(key).and_then(Value::as_f64).unwrap_or(0.0)
}

fn position_of(object: &Node) -> PixelVector {
    PixelVector::new(measure(object, "x"), measure(object, "y"))
}

fn set_position(object: &mut Node, position: PixelVector) {
    object.insert("x".into(), number(position.x));
    object.insert("y".into(), number(position.y));
}

fn is_same_point(first: PixelVector, second: PixelVector) -> bool {
    (first - second).length() < TOLERANCE
}

/// Makes `before` count from the position that the file has, and `after` from where the edit has taken that.
pub fn follow_stored_anchor(stored: &OpenNode, before: &mut Node, after: &mut Node) {
    let anchor = PixelVector::new(stored.number("x").unwrap_or(0.0), stored.number("y").unwrap_or(0.0));
    let is_same = |key: &str| is_near(measure(before, key), measure(after, key));
    if let (Some(old), Some(new)) = (Line::of(before), Line::of(after)) {
        let new_anchor = new.anchor_after(&old, anchor);
        old.write(anchor, None, before);
        new.write(new_anchor, Some(before), after);
    } else if is_same("width") && is_same("height") && is_same("rotation") && Line::of(before).is_none() {
        // An object that lies too far away is shown nearer, and goes where it is put once it is moved.
        let size = PixelVector::new(measure(before, "width"), measure(before, "height"));
        let is_shown_elsewhere = (position_of(before) - anchor).length() > size.length() + 1.0;
        if !is_shown_elsewhere || is_same_point(position_of(before), position_of(after)) {
            set_position(after, anchor + position_of(after) - position_of(before));
        }
    } else {
        // The file may have the box from its far corner, with a negative size.
        for key in ["width", "height"] {
            if let Some(side) = stored.number(key).filter(|&side| side < 0.0) {
                before.insert(key.into(), number(side));
            }
        }
    }
    set_position(before, anchor);
    for (key, stored) in [("x", anchor.x), ("y", anchor.y)] {
        after.insert(key.into(), moved_exactly(stored, measure(after, key)));
    }
    for key in ["x", "y", "width", "height"] {
        if is_near(measure(before, key), measure(after, key))
            && let Some(value) = before.get(key)
        {
            after.insert(key.into(), value.clone());
        }
    }
}

/// A coordinate that has moved by a round amount keeps all of its decimals, so that moving it back restores it.
fn moved_exactly(stored: f64, moved: f64) -> Value {
    let distance = ((moved - stored) * 1e4).round() / 1e4;
    let decimals = stored.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len()).max(4);
    match format!("{:.decimals$}", stored + distance).parse::<f64>() {
        Ok(exact) if exact.fract() != 0.0 && (exact - moved).abs() < 1e-9 => exact.into(),
        _ => number(moved),
    }
}

/// Makes a line count from the point that it would have if it were the template's, if it has that shape.
pub fn follow_template_anchor(object: &mut Node, template: &Node) {
    if let (Some(line), Some(model)) = (Line::of(object), Line::of(template))
        && line.has_shape_of(&model)
    {
        line.write(line.anchor_after(&model, position_of(template)), Some(template), object);
    }
}

/// A polygon or a polyline.
struct Line {
    key: &'static str,
    /// Where its points are on the map.
    points: Vec<PixelVector>,
    rotation: f64,
}

impl Line {
    fn of(object: &Node) -> Option<Self> {
        let key = LINE_KEYS.into_iter().find(|key| !items(object, key).is_empty())?;
        let rotation = measure(object, "rotation");
        let on_map = |point: &Node| position_of(object) + rotated(position_of(point), rotation);
        Some(Self {
            key,
            points: items(object, key).iter().filter_map(Value::as_object).map(on_map).collect(),
            rotation,
        })
        .filter(|line| !line.points.is_empty())
    }

    /// Its points as they count from `anchor`, before they are turned.
    fn points_from(&self, anchor: PixelVector) -> impl Iterator<Item = PixelVector> {
        self.points.iter().map(move |&point| rotated(point - anchor, -self.rotation))
    }

    fn has_shape_of(&self, other: &Self) -> bool {
        let mut pairs = self.points_from(self.points[0]).zip(other.points_from(other.points[0]));
        self.points.len() == other.points.len() && pairs.all(|(own, other)| is_same_point(own, other))
    }

    /// The anchor stays while points are edited one by one. Otherwise it goes along with the first point.
    fn anchor_after(&self, old: &Self, old_anchor: PixelVector) -> PixelVector {
        let from_start = self.points.iter().zip(&old.points);
        let from_end = self.points.iter().rev().zip(old.points.iter().rev());
        let has_unmoved_point = from_start.chain(from_end).any(|(&own, &other)| is_same_point(own, other));
        if has_unmoved_point && is_near(self.rotation, old.rotation) {
            return old_anchor;
        }
        self.points[0] - rotated(old.points[0] - old_anchor, self.rotation - old.rotation)
    }

    /// A point that is where `model` has it gets the very same numbers.
    fn write(&self, anchor: PixelVector, model: Option<&Node>, object: &mut Node) {
        let model_points = model.map_or(&[][..], |model| items(model, self.key));
        let mut points = Vec::new();
        for (index, point) in self.points_from(anchor).enumerate() {
            let same = model_points.get(index).and_then(Value::as_object);
            points.push(match same.filter(|same| is_same_point(position_of(same), point)) {
                Some(same) => same.clone().into(),
                None => json!({"x": number(point.x), "y": number(point.y)}),
            });
        }
        object.insert(self.key.into(), points.into());
        set_position(object, anchor);
    }
}
