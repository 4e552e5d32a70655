//! The Fill tool.

use super::inking::Inking;
use super::pointer::Pointer;
use crate::editor::model::{BrushAction, Context};
use crate::project::Edit;

pub fn click(press: Pointer, cx: &Context) {
    let inking = Inking::new(cx, press);
    cx.emit(Edit::Named("fill", inking.flood(press.cell(cx), inking.area())));
    cx.emit(BrushAction::Reseed);
}
