//! The click that sets a field which is waiting for a point or an entity, whatever tool is in hand.

use super::hit_test::entity_at;
use super::pointer::Pointer;
use crate::editor::model::{Action, Context, FieldHolder, FieldPick, SelectionAction, ViewAction};
use crate::error::error;
use crate::field::{Field, FieldType, Reference};
use crate::grid::Cell;

/// Sets the field, and goes back to its level and its entities. After a miss, the field goes on waiting.
pub fn answer(pick: &FieldPick, press: Pointer, cx: &Context) {
    let (Some(item), Some(holder_level)) = (item_at(pick, press, cx), cx.project().level(pick.level)) else {
        cx.emit(Action::Refuse(error!("click an entity, or press Esc")));
        return;
    };
    let mut value = pick.value.clone();
    value.items_mut()[pick.index] = item;
    cx.emit(SelectionAction::SetPick(None));
    cx.emit(ViewAction::ShowLevel(pick.level));
    match pick.holder.change(cx.project(), holder_level, &[(pick.name.clone(), value)].into(), |_| Ok(())) {
        Ok(edit) => cx.emit(edit),
        Err(refusal) => cx.emit(Action::Refuse(refusal)),
    }
    if let FieldHolder::Entities(ids) = &pick.holder {
        cx.emit(SelectionAction::SetEntities(ids.iter().copied().collect()));
    }
}

fn item_at(pick: &FieldPick, press: Pointer, cx: &Context) -> Option<Field> {
    let level = cx.level();
    if pick.value.item_type() == FieldType::Point {
        return Some(Field::Point(Cell::under(press.on(level, None)).point()));
    }
    let (_, entity) = entity_at(cx, press)?;
    Some(Field::Reference(Some(Reference { level: level.id, entity: entity.id })))
}
