//! Why a cell has its tiles: who placed each, and what each earlier rule tripped over.

use eframe::egui::{self, Color32, Rect, RichText, Ui, Vec2};
use lucide_icons::Icon;

use crate::editor::art::cell_to_vec;
use crate::editor::panels::rules::{describe, paint_mini, start_rule};
use crate::editor::state::RuleRef;
use crate::editor::{View, theme, widgets};
use crate::grid::{self, Cell};
use crate::rules::{Mark, Rule, RuleList, RuleSet, Seen, Verdict};
use crate::tileset::{Flips, Paint};

pub fn show(ui: &mut Ui, view: &mut View) {
    let bench = &mut view.state.workbench;
    bench.last_hovered = view.state.hovered_cell.or(bench.last_hovered);
    let Some(cell) = bench.pinned.or(bench.last_hovered) else {
        return widgets::hint(
            ui,
            "Point at a cell of the map to see which rules gave it its tiles. With the \"Why this tile?\" tool, a click keeps it here.",
        );
    };
    let (level, tiler) = (view.document.level(), view.document.tiler());
    let terrain = view.rules().terrain(level.ground().get(cell)).map_or("nothing", |terrain| &terrain.name);
    ui.label(RichText::new(format!("Cell {cell}: {terrain}")).strong());
    let mut explained = Vec::new();
    let chosen = ui.make_persistent_id("why layer");
    let marks =
        level.layers.iter().rev().filter_map(|layer| Some((layer, tiler.layer(layer.name())?.mark_at(cell))));
    let marks: Vec<_> = marks
        .filter(|(layer, mark)| **mark != Mark::Empty || layer.tiles.painted().get(cell) == Paint::ERASED)
        .collect();
    let wanted = ui.data(|data| data.get_temp(chosen)).or(view.state.layer);
    let open = marks
        .iter()
        .map(|(layer, _)| layer.id)
        .find(|&id| Some(id) == wanted)
        .or(marks.first().map(|it| it.0.id));
    for (layer, mark) in marks {
        let author = tiler.author(layer.name(), cell);
        let by = match author {
            Some(author) => format!("by \"{}\"", view.rules().lists[author.list].rules[author.rule].name),
            None if *mark == Mark::Empty => "erased by hand".into(),
            None => "painted by hand".into(),
        };
        let row = widgets::list_row(ui, &format!("{} {by}", layer.name()), open == Some(layer.id), |ui| {
            let (rect, _) = ui.allocate_exact_size(Vec2::splat(24.0), egui::Sense::hover());
            widgets::paint_swatch(ui, view.art, mark.tile(view.rules()), rect);
            ui.label(layer.name());
            widgets::clipped(ui, RichText::new(&by).color(theme::DIM));
        });
        if row.clicked() {
            ui.data_mut(|data| data.insert_temp(chosen, layer.id));
        }
        if let Some(author) = author.filter(|_| open == Some(layer.id)) {
            explained.push((author.list, author.anchor));
        }
    }
    for &(list, anchor) in &explained {
        ui.separator();
        let from = if anchor == cell { String::new() } else { format!(", from {anchor}") };
        ui.label(format!("List \"{}\"{from}", view.rules().lists[list].name));
        trace(ui, view, list, anchor);
    }
    widgets::section(ui, "Every list at this cell", |_| {});
    for (index, list) in view.rules().lists.iter().enumerate() {
        let header = egui::CollapsingHeader::new(RichText::new(&list.name).color(theme::DIM)).id_salt(index);
        header.show_unindented(ui, |ui| trace(ui, view, index, cell));
    }
}

fn trace(ui: &mut Ui, view: &mut View, index: usize, anchor: Cell) {
    let (rules, tiler) = (view.rules(), view.document.tiler());
    let list = &rules.lists[index];
    let is_on = |at: Cell| match tiler.see(list, &list.source, anchor + at) {
        Seen::Terrain(id) => rules.terrain_is(id, &list.on),
        Seen::Mark(mark) => mark.is(&list.on, rules),
        Seen::Outside => false,
    };
    let bits = Rule::neighbourhood().filter(|(at, _)| is_on(*at)).fold(0, |bits, (_, bit)| bits | bit);
    let verdicts = tiler.explain(index, anchor);
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(54.0), egui::Sense::hover());
        for (at, bit) in Rule::neighbourhood() {
            let cell = Rect::from_center_size(rect.center() + cell_to_vec(at) * 18.0, Vec2::splat(16.0));
            ui.painter().rect_filled(cell, 2, if bits & bit != 0 { theme::GOOD } else { theme::CONTROL });
        }
        widgets::outline(ui, Rect::from_center_size(rect.center(), Vec2::splat(16.0)), theme::TEXT);
        ui.vertical(|ui| {
            widgets::hint(ui, format!("Pattern {bits}; green is {}", describe(&list.on)));
            if widgets::labelled_button(ui, Icon::Plus, "Start a rule for this").clicked() {
                let before = verdicts
                    .iter()
                    .position(|verdict| matches!(verdict, Verdict::Fired(_)))
                    .unwrap_or(list.rules.len());
                start_rule(view, RuleRef { list: index, rule: before }, Rule::ALL_BITS, bits);
            }
        });
    });
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (rule, verdict) in verdicts.iter().enumerate() {
            verdict_row(ui, view, list, RuleRef { list: index, rule }, verdict);
        }
    });
    if !verdicts.iter().any(|verdict| matches!(verdict, Verdict::Fired(_))) {
        widgets::hint(ui, "No rule of this list fires here.");
    }
}

fn verdict_row(ui: &mut Ui, view: &mut View, list: &RuleList, at: RuleRef, verdict: &Verdict) {
    let (rule, words) = (&list.rules[at.rule], words(view.rules(), verdict));
    let row = widgets::list_row(ui, &format!("{}: {words}", rule.name), false, |ui| {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(27.0), egui::Sense::hover());
        paint_mini(ui, view.rules(), list, rule, rect);
        let colour: Color32 = if matches!(verdict, Verdict::Fired(_)) { theme::GOOD } else { theme::DIM };
        ui.vertical(|ui| {
            ui.add(egui::Label::new(&rule.name).truncate());
            ui.add(egui::Label::new(RichText::new(&words).small().color(colour)).truncate());
        });
    });
    if row.contains_pointer() {
        view.state.workbench.pointed_at = Some(at);
    }
    if row.clicked() {
        view.state.show_rule(at);
    }
}

fn words(rules: &RuleSet, verdict: &Verdict) -> String {
    match verdict {
        Verdict::Fired(Flips::NONE) => "fires".into(),
        Verdict::Fired(_) => "fires, mirrored or turned".into(),
        Verdict::Disabled => "it is disabled".into(),
        Verdict::Impossible => "it has match bits outside its mask".into(),
        Verdict::GroupOff => "its group is off here".into(),
        Verdict::GateShut(gate) => format!("matches, but its {gate} gate is shut here"),
        Verdict::Outranked => "matches, but a stamp has reserved the cell".into(),
        Verdict::Failed { test, seen } => {
            let seen = match seen {
                Seen::Terrain(id) => rules.terrain(*id).map_or("nothing", |terrain| &terrain.name),
                Seen::Mark(Mark::Empty) => "nothing",
                Seen::Mark(mark) => mark.name(rules).unwrap_or("a painted tile"),
                Seen::Outside => "off the map",
            };
            format!(
                "{} is {seen}; {} be {}",
                direction(test.at),
                if test.negated { "must not" } else { "must" },
                describe(&test.values)
            )
        }
    }
}

fn direction(at: Cell) -> String {
    const NAMES: [&str; 9] = [
        "north-west",
        "north",
        "north-east",
        "west",
        "the cell",
        "east",
        "south-west",
        "south",
        "south-east",
    ];
    let near = grid::Rect::of(Cell::ZERO).grown(1).cells().position(|near| near == at);
    near.map_or_else(|| format!("the cell at {at}"), |index| NAMES[index].into())
}
