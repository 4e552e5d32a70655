//! All 256 neighbourhoods of one kind of cell, drawn with the tiles that a list gives them.

use eframe::egui::{self, Color32, Rect, Ui, Vec2};

use crate::editor::art::cell_to_vec;
use crate::editor::panels::rules::{describe, start_rule};
use crate::editor::state::RuleRef;
use crate::editor::{View, theme, widgets};
use crate::rules::{ListCheck, Rule, RuleList, neighbourhoods};

const ON: Color32 = Color32::from_rgb(110, 88, 62);
const GAP: f32 = 7.0;

#[derive(Clone, Copy, Default)]
pub struct Choice {
    /// A list, and whether its cells that are on are shown. Otherwise, those that most of its rules are for.
    centre: Option<(usize, bool)>,
}

pub fn window(context: &egui::Context, view: &mut View) {
    let index = view.state.list;
    let (Some(mut choice), Some(list)) = (view.state.workbench.coverage, view.rules().lists.get(index))
    else {
        return;
    };
    let check = view.state.workbench.check(view.document, index);
    let mut centre = choice
        .centre
        .filter(|chosen| chosen.0 == index)
        .map_or_else(|| check.usual_centre(), |chosen| chosen.1);
    let mut open = true;
    let screen = context.content_rect();
    let window =
        widgets::window(context, &format!("Coverage of \"{}\"", list.name)).id(egui::Id::unique("coverage"));
    window.open(&mut open).resizable(false).show(context, |ui| {
        let cell = (((screen.height() - 190.0).min(screen.width() - 650.0) / 16.0 - GAP) / 3.0)
            .floor()
            .clamp(6.0, 16.0);
        ui.set_width(16.0 * (3.0 * cell + GAP));
        ui.horizontal(|ui| {
            ui.label("Cells that are");
            for (on, label) in [(true, describe(&list.on)), (false, format!("not {}", describe(&list.on)))] {
                if ui.selectable_value(&mut centre, on, label).clicked() {
                    choice.centre = Some((index, on));
                }
            }
        });
        let gaps = check.gaps(centre).count();
        let text = if gaps == 0 {
            "Every neighbourhood has a rule.".into()
        } else {
            format!("{gaps} of 256 have no rule. Click a red one to start a rule for it.")
        };
        ui.colored_label(if gaps == 0 { theme::GOOD } else { theme::ACCENT }, text);
        let (area, _) = ui.allocate_exact_size(Vec2::splat(ui.available_width()), egui::Sense::hover());
        ui.painter().rect_filled(area.translate(Vec2::splat(-GAP / 2.0)), 3, theme::CONTROL);
        for (bits, number) in neighbourhoods(centre).zip(0..) {
            let corner = area.min + cell_to_vec([number % 16, number / 16].into()) * (3.0 * cell + GAP);
            neighbourhood(ui, view, list, &check, bits, Rect::from_min_size(corner, Vec2::splat(3.0 * cell)));
        }
        for (&rule, reason) in check.dead.iter().take(3) {
            widgets::warning(ui, &format!("\"{}\" can never fire: {reason}.", list.rules[rule].name));
        }
        if check.dead.len() > 3 {
            widgets::hint(ui, format!("{} more are flagged in the list.", check.dead.len() - 3));
        }
    });
    view.state.workbench.coverage = open.then_some(choice);
}

fn neighbourhood(ui: &mut Ui, view: &mut View, list: &RuleList, check: &ListCheck, bits: u16, rect: Rect) {
    let outcome = check.outcomes[usize::from(bits)];
    let place =
        |at| Rect::from_center_size(rect.center() + cell_to_vec(at) * rect.width() / 3.0, rect.size() / 3.0);
    for (at, bit) in Rule::neighbourhood() {
        ui.painter().rect_filled(place(at), 0, if bits & bit != 0 { ON } else { theme::VOID });
    }
    let taker =
        outcome.rule.map(|(rule, flips)| (RuleRef { list: view.state.list, rule }, &list.rules[rule], flips));
    for (output, flips) in
        taker.iter().flat_map(|&(_, rule, flips)| rule.outputs.iter().map(move |output| (output, flips)))
    {
        let tile = output.variants[0].slot.as_ref().and_then(|slot| view.rules().slot_tile(slot));
        if let Some(tile) = tile.filter(|_| output.at.reach() <= 1) {
            view.art.paint_tile(
                ui.painter(),
                tile.flipped(flips),
                place(flips.turn(output.at)),
                Color32::WHITE,
            );
        }
    }
    let response = ui.interact(rect, ui.make_persistent_id(bits), egui::Sense::click());
    let name = match taker {
        Some((_, rule, _)) if outcome.depends => {
            format!("Pattern {bits}: \"{}\", depending on gates or on cells further off", rule.name)
        }
        Some((_, rule, _)) => format!("Pattern {bits}: \"{}\"", rule.name),
        None => format!("Pattern {bits}: no rule"),
    };
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &name));
    let colour = match taker {
        _ if response.hovered() => Some(theme::TEXT),
        None => Some(theme::BAD),
        Some((at, ..)) => (view.state.rule == Some(at.rule)).then_some(theme::ACCENT),
    };
    if let Some(colour) = colour {
        widgets::outline(ui, rect.expand(2.0), colour);
    }
    match taker.map(|taker| taker.0) {
        Some(at) if response.clicked() => view.state.show_rule(at),
        None if response.clicked() => {
            start_rule(view, RuleRef { list: view.state.list, rule: list.rules.len() }, Rule::ALL_BITS, bits)
        }
        _ => {}
    }
    response.on_hover_text(name);
}
