//! Dragging a handle: an edge resizes all the selected entities, the knob rotates them, and a point reshapes its own.

use super::gesture::Gesture;
use super::handles::{Grip, Held};
use super::pointer::{Pointer, snapped};
use super::points::{with_point_after, without_point};
use crate::editor::model::{Action, Context};
use crate::error::error;
use crate::grid::{Extent, Outline, PixelPoint, Vector};
use crate::id::LayerId;
use crate::project::{Edit, Entity, LevelEdit, Pose, centre_of};

/// Rotation snaps to this many degrees, or to one while Ctrl is held.
const ROTATION_STEP: f64 = 15.0;

pub fn begin(Held { layer, pose, mut grip }: Held, press: Pointer, cx: &Context) -> Option<Box<dyn Gesture>> {
    let mut held = pose.entity.clone();
    match grip {
        Grip::Vertex(index) if press.alt => {
            match without_point(pose, index) {
                Some(entity) => put("remove point", vec![entity], cx),
                None => cx.emit(Action::Refuse(error!("a polygon needs three points, and a path two"))),
            }
            return None;
        }
        Grip::Midpoint(index) => {
            let edge = held.outline().edge();
            held = with_point_after(pose, index, edge[index].lerp(edge[index + 1], 0.5));
            put("add point", vec![held.clone()], cx);
            grip = Grip::Vertex(index + 1);
        }
        Grip::Vertex(_) | Grip::Edge(_) | Grip::Knob => {}
    }
    let from = press.pixel_on(cx.level(), cx.level().layer(layer));
    let originals = cx.workspace.selection.entities().to_vec();
    Some(Box::new(Reshape { originals, last: vec![held.clone()], held, layer, grip, from }))
}

fn put(label: &'static str, entities: Vec<Entity>, cx: &Context) {
    let put = LevelEdit::PutEntities { layer: None, entities };
    cx.emit(Edit::Named(label, vec![put.in_level(cx.level().id)]));
}

struct Reshape {
    /// The selected entities as they were at the press.
    originals: Vec<(LayerId, Entity)>,
    /// The one whose handle is held, and its layer.
    held: Entity,
    layer: LayerId,
    grip: Grip,
    from: PixelPoint,
    /// What the latest move made of the entities.
    last: Vec<Entity>,
}

impl Reshape {
    fn poses(&self, cx: &Context) -> Vec<Pose<'_>> {
        self.originals.iter().map(|(layer, entity)| cx.pose(*layer, entity)).collect()
    }

    fn rotated(&self, to: PixelPoint, pointer: Pointer, cx: &Context) -> Vec<Entity> {
        let poses = self.poses(cx);
        let centre = centre_of(&poses);
        let bearing = |point: PixelPoint| {
            let arm = point - centre;
            arm.y.atan2(arm.x).to_degrees()
        };
        let step = if pointer.command { 1.0 } else { ROTATION_STEP };
        let swept = bearing(to) - bearing(self.from);
        // A slip of the hand must not snap an odd angle.
        if swept.abs() < step / 2.0 {
            return self.originals.iter().map(|(_, entity)| entity.clone()).collect();
        }
        let degrees = ((self.held.rotation + swept) / step).round() * step - self.held.rotation;
        poses.iter().map(|pose| pose.rotated_about(centre, degrees)).collect()
    }
}

impl Gesture for Reshape {
    fn move_to(&mut self, pointer: Pointer, cx: &Context) {
        let level = cx.level();
        let to = pointer.within_reach(level, level.layer(self.layer));
        let held = cx.pose(self.layer, &self.held);
        let dragged = held.stored(held.to_cells(to)) - held.stored(held.to_cells(self.from));
        let (label, entities) = match self.grip {
            Grip::Knob => ("rotate entities", self.rotated(to, pointer, cx)),
            Grip::Edge(direction) => {
                let step = pointer.snap_step(level, 1.0);
                let resize =
                    Resize { direction, by: snapped(dragged, step), step, keeps_ratio: pointer.shift };
                ("reshape entities", self.poses(cx).into_iter().map(|pose| resize.of(pose)).collect())
            }
            Grip::Vertex(index) | Grip::Midpoint(index) => {
                let by = snapped(dragged, pointer.snap_step(level, 0.5));
                let mut points = self.held.outline().control_points();
                points[index] += by;
                let moved = held.reshaped(Outline::through(&points, &self.held.shape));
                ("reshape entities", vec![if by == Vector::zero() { self.held.clone() } else { moved }])
            }
        };
        if entities != self.last {
            self.last.clone_from(&entities);
            put(label, entities, cx);
        }
    }
}

/// A drag of a corner or a side, while the opposite one stays in place.
#[derive(Clone, Copy)]
struct Resize {
    direction: Vector,
    by: Vector,
    /// No side shrinks to less than this.
    step: Vector,
    keeps_ratio: bool,
}

impl Resize {
    fn of(self, pose: Pose) -> Entity {
        let old = pose.entity.size.to_vector();
        let mut new = (old + self.by.component_mul(self.direction)).max(self.step.min(old));
        if self.keeps_ratio && old.x > 0.0 && old.y > 0.0 {
            let scale = new.component_div(old);
            new = old * if (scale.x - 1.0).abs() > (scale.y - 1.0).abs() { scale.x } else { scale.y };
        }
        if new == old {
            return pose.entity.clone();
        }
        let share_before = (Vector::splat(1.0) - self.direction) / 2.0;
        let position = pose.entity.position - (new - old).component_mul(share_before);
        pose.reshaped(pose.entity.outline().stretched(position, Extent::from(new)))
    }
}
