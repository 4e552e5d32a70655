//! The list of the designer's own room templates.

use eframe::egui::Ui;
use lucide_icons::Icon;

use crate::editor::model::{Context, DialogRequest};
use crate::editor::panels::layout::detail;
use crate::editor::ui::widgets;
use crate::project::{Edit, Template};

pub fn list(ui: &mut Ui, cx: &Context) {
    let templates = &cx.project().templates;
    if templates.is_empty() {
        let hint = "Select a room on the map, and make a template of it. Yours are placed before the twelve built in.";
        widgets::hint(ui, hint);
    }
    for (index, template) in templates.iter().enumerate() {
        template_row(ui, cx, index, template);
    }
}

fn template_row(ui: &mut Ui, cx: &Context, index: usize, template: &Template) {
    let row = widgets::list_row(ui, &format!("Template {}", template.name), false, |ui| {
        widgets::from_right(ui, |ui| {
            if widgets::icon_button(ui, Icon::Trash, &format!("Remove {}", template.name)).clicked() {
                let mut templates = cx.project().templates.to_vec();
                templates.remove(index);
                cx.emit(Edit::SetTemplates(templates));
            }
            ui.label(detail(&template.tag));
            widgets::clipped(ui, &template.name);
        });
    });
    if row.clicked() {
        cx.emit(DialogRequest::Template { template: Box::new(template.clone()), replaces: Some(index) });
    }
}
