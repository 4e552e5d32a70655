//! A rule's pattern, shown both ways: as a grid to click, and as mask and match to type.

use eframe::egui::{self, Color32, Rect, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::values::{self, describe};
use crate::editor::art::cell_to_vec;
use crate::editor::{View, theme, widgets};
use crate::grid::{self, Cell};
use crate::rules::{MAX_PATTERN_REACH, Rule, RuleList, RuleSet, Source, Test, Value};

const NO: Color32 = Color32::from_rgb(150, 62, 70);
const GRID_SIDE: f32 = 126.0;

/// What a click puts on a cell.
#[derive(Clone)]
struct Pen {
    reach: i32,
    source: Source,
    values: Vec<Value>,
}

fn colour(rules: &RuleSet, list: &RuleList, test: Option<&Test>) -> Color32 {
    match test {
        None => theme::CONTROL,
        Some(Test { negated: true, .. }) => NO,
        Some(test) if test.values == list.on && test.source.is_none() => theme::GOOD,
        Some(test) => match (test.source.as_ref().unwrap_or(&list.source), &test.values[..]) {
            (Source::Terrain(_), [Value::Named(name)]) => {
                rules.terrain_named(name).map_or(theme::INFO, |it| theme::rgb(it.color))
            }
            _ => theme::INFO,
        },
    }
}

fn reach_of(tests: &[Test]) -> i32 {
    tests.iter().map(|test| test.at.reach()).max().unwrap_or(0)
}

/// Each cell of a pattern, with its place in `rect`.
fn cells(reach: i32, rect: Rect) -> impl Iterator<Item = (Cell, Rect)> {
    let side = rect.width() / (2 * reach + 1) as f32;
    let place =
        move |at: Cell| Rect::from_center_size(rect.center() + cell_to_vec(at) * side, Vec2::splat(side));
    grid::Rect::of(Cell::ZERO).grown(reach).cells().map(move |at| (at, place(at)))
}

pub fn paint_mini(ui: &Ui, rules: &RuleSet, list: &RuleList, rule: &Rule, rect: Rect) {
    if ui.is_rect_visible(rect) {
        let tests = rule.pattern(&list.on);
        for (at, rect) in cells(reach_of(&tests).max(1), rect) {
            ui.painter().rect_filled(
                rect.shrink(0.5),
                0,
                colour(rules, list, tests.iter().rfind(|test| test.at == at)),
            );
        }
    }
}

pub fn show(ui: &mut Ui, view: &View, list: &RuleList, rule: &mut Rule) {
    let id = ui.make_persistent_id(("pen", &list.source, &list.on));
    let mut pen = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        // A rule that has no use for mask and match, as LDtk's have none, goes on as it began.
        let first = rule.tests.first().filter(|test| rule.mask == 0 && test.source.is_none());
        Pen {
            reach: 1,
            source: list.source.clone(),
            values: first.map_or(&list.on, |test| &test.values).clone(),
        }
    });
    pen.reach = pen.reach.max(reach_of(&rule.pattern(&list.on)));
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(
            Vec2::splat(GRID_SIDE + 10.0 * (pen.reach - 1).max(0) as f32),
            egui::Sense::hover(),
        );
        for (at, rect) in cells(pen.reach, rect) {
            cell(ui, view.rules(), list, rule, &pen, at, rect.shrink(1.0));
        }
        ui.vertical(|ui| {
            for (name, bits) in [("Mask", &mut rule.mask), ("Match", &mut rule.matches)] {
                short_row(ui, name, |ui| {
                    let help = format!("The 3×3 cells that test for {}, as bits", describe(&list.on));
                    widgets::number(ui, name, bits, 0..=Rule::ALL_BITS).on_hover_text(help);
                });
            }
            let size = |reach: &i32| format!("{0}×{0}", 2 * reach + 1);
            short_row(ui, "Size", |ui| {
                if widgets::choice(ui, "Pattern size", 60.0, &mut pen.reach, 0..=MAX_PATTERN_REACH, size) {
                    let outside = Rule::neighbourhood()
                        .filter(|(at, _)| at.reach() > pen.reach)
                        .fold(0, |bits, (_, bit)| bits | bit);
                    (rule.mask, rule.matches) = (rule.mask & !outside, rule.matches & !outside);
                    rule.tests.retain(|test| test.at.reach() <= pen.reach);
                }
            });
            widgets::hint(ui, "Click a cell: is, is not, any. Right-click clears.");
        });
    });
    ui.horizontal(|ui| {
        ui.label(egui::RichText::new("Test").color(theme::DIM))
            .on_hover_text("What the next click on the pattern asks for");
        if widgets::choice(
            ui,
            "Tested source",
            112.0,
            &mut pen.source,
            values::sources(view),
            values::source_label,
        ) {
            pen.values = if pen.source == list.source { list.on.clone() } else { pen.source.usual_on() };
        }
        ui.label(egui::RichText::new("for").color(theme::DIM));
        values::picker(ui, "Tested values", view.rules(), &pen.source, &mut pen.values);
    });
    legend(ui, view.rules(), list, rule);
    ui.data_mut(|data| data.insert_temp(id, pen));
}

/// What each colour means, where cells test for more than the list's usual values.
fn legend(ui: &mut Ui, rules: &RuleSet, list: &RuleList, rule: &Rule) {
    let entry = |test: &Test| (colour(rules, list, Some(test)), meaning(test));
    let entries: indexmap::IndexSet<_> = rule.pattern(&list.on).iter().map(entry).collect();
    let (mut job, font) = (egui::text::LayoutJob::default(), egui::TextStyle::Small.resolve(ui.style()));
    for (background, text) in entries {
        let plain = egui::TextFormat::simple(font.clone(), theme::DIM);
        job.append("\u{a0}\u{a0}\u{a0}\u{a0}", 0.0, egui::TextFormat { background, ..plain.clone() });
        job.append(&format!("\u{a0}{text}   "), 0.0, plain);
    }
    if !rule.tests.is_empty() {
        ui.add(egui::Label::new(job).wrap());
    }
}

fn meaning(test: &Test) -> String {
    let source = test
        .source
        .as_ref()
        .map_or_else(String::new, |source| format!(", in {}", values::source_label(source)));
    format!("{} {}{source}", if test.negated { "Is not" } else { "Is" }, describe(&test.values))
}

fn short_row(ui: &mut Ui, label: &str, content: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(42.0, 22.0), egui::Sense::hover());
        ui.painter().text(
            rect.left_center(),
            egui::Align2::LEFT_CENTER,
            label,
            egui::TextStyle::Body.resolve(ui.style()),
            theme::DIM,
        );
        content(ui);
    });
}

fn cell(ui: &mut Ui, rules: &RuleSet, list: &RuleList, rule: &mut Rule, pen: &Pen, at: Cell, rect: Rect) {
    let tests: Vec<_> = rule.pattern(&list.on).into_iter().filter(|test| test.at == at).collect();
    let response = ui.interact(rect, ui.make_persistent_id(at), egui::Sense::click());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Cell {at}")));
    let stray = Rule::bit_of(at).is_some_and(|bit| rule.stray_bits() & bit != 0);
    ui.painter().rect_filled(rect, 3, colour(rules, list, tests.last()));
    let sign = match tests.last() {
        _ if stray => Some((Icon::TriangleAlert, theme::BAD)),
        Some(test) if test.negated => Some((Icon::X, theme::TEXT)),
        Some(_) => Some((Icon::Check, theme::WELL)),
        None => None,
    };
    if let Some((icon, colour)) = sign {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            icon.unicode(),
            egui::FontId::proportional(rect.width() * 0.55),
            colour,
        );
    }
    if at == Cell::ZERO || response.hovered() {
        widgets::outline(ui, rect, if response.hovered() { theme::ACCENT } else { theme::TEXT });
    }
    let lines: Vec<_> =
        tests.iter().map(meaning).chain(stray.then(|| "A match bit outside the mask".into())).collect();
    let response =
        response.on_hover_text(if lines.is_empty() { "Anything goes".into() } else { lines.join("\n") });
    if response.clicked() {
        cycle(list, rule, pen, at);
    } else if response.secondary_clicked() {
        let bit = Rule::bit_of(at).unwrap_or(0);
        (rule.mask, rule.matches) = (rule.mask & !bit, rule.matches & !bit);
        rule.tests.retain(|test| test.at != at);
    }
}

/// From any to is, to is not, and back to any. What mask and match can say goes into them.
fn cycle(list: &RuleList, rule: &mut Rule, pen: &Pen, at: Cell) {
    let source = Some(pen.source.clone()).filter(|source| *source != list.source);
    let own = |test: &Test| test.at == at && test.source == source;
    let now = rule.pattern(&list.on).into_iter().find(|test| own(test) && test.values == pen.values);
    let negated = match now.map(|test| test.negated) {
        None => Some(false),
        Some(false) => Some(true),
        Some(true) => None,
    };
    let bit = Rule::bit_of(at).filter(|_| source.is_none()).unwrap_or(0);
    rule.tests.retain(|test| !own(test));
    (rule.mask, rule.matches) = (rule.mask & !bit, rule.matches & !bit);
    match negated {
        Some(negated) if bit != 0 && pen.values == list.on => {
            (rule.mask, rule.matches) = (rule.mask | bit, rule.matches | if negated { 0 } else { bit })
        }
        Some(negated) => rule.tests.push(Test { at, values: pen.values.clone(), negated, source }),
        None => {}
    }
}
