//! Starting a rule, with a first guess at what it should place.

use std::sync::Arc;

use super::slot_edits::SlotEdits;
use crate::editor::model::{Context, RuleAction};
use crate::grid::{Cell, PixelOffset};
use crate::id::{RuleId, SlotId};
use crate::names::unused;
use crate::project::Layer;
use crate::rules::{Output, Rule, RuleEdit, RuleList, RulePlace, Variant};

/// Adds a rule that places what its list mostly does, and unfolds it in the Rules panel.
pub fn start_rule(cx: &Context, at: RulePlace, mask: u16, matches: u16) {
    let Some(list) = cx.rules().lists.get(at.list) else { return };
    let name = unused("new rule", |name| list.rules.iter().any(|rule| rule.name == name));
    let mut slot_edits = SlotEdits::default();
    let outputs = first_output(cx, list, &mut slot_edits).into_iter().collect();
    let rule = Arc::new(Rule { mask, matches, outputs, ..Rule::new(RuleId::random(), name) });
    cx.emit(slot_edits.followed_by(RuleEdit::InsertRule { at, rule }));
    cx.emit(RuleAction::Reveal(at));
}

/// A guess at a new output: on the layer that the list already writes, with the tile that is on the brush.
pub fn first_output(cx: &Context, list: &RuleList, slot_edits: &mut SlotEdits) -> Option<Output> {
    let outputs = list.rules.iter().flat_map(|rule| &rule.outputs);
    let usual_output = outputs.min_by_key(|output| output.at.reach());
    let layer = match usual_output {
        Some(output) => &output.layer,
        None => &cx.selected_layer()?.name,
    };
    let usual_slot = usual_output.and_then(|output| output.variants.first()?.slot);
    let mut slot = slot_on_brush(cx).or(usual_slot);
    if slot.is_none()
        && let Some(name) = placeable_names(cx, layer).first()
    {
        slot = Some(slot_edits.mention(cx.rules(), name));
    }
    Some(Output {
        layer: layer.clone(),
        at: Cell::ZERO,
        variants: vec![Variant { slot, weight: 1 }],
        offset: PixelOffset::zero(),
        jitter: PixelOffset::zero(),
        alpha: u8::MAX,
    })
}

fn slot_on_brush(cx: &Context) -> Option<SlotId> {
    let tile = cx.workspace.brush.ink.tiles()?.all_tiles().next()?;
    let name = cx.rules().tile_name(tile)?;
    Some(cx.rules().slots.id_for(name))
}

/// Whether the layer of this name holds entities, in the level that is shown.
pub fn places_entities(cx: &Context, layer: &str) -> bool {
    cx.level().layer_named(layer).is_some_and(Layer::holds_entities)
}

/// What a rule can place on a layer: entity kinds on an entity layer, and declared slots on any other.
pub fn placeable_names<'a>(cx: &Context<'a>, layer: &str) -> Vec<&'a str> {
    if places_entities(cx, layer) {
        cx.project().kinds.iter().map(|kind| kind.name.as_str()).collect()
    } else {
        cx.rules().slots.declared().map(|slot| slot.name.as_str()).collect()
    }
}
