//! The Why panel: which rule gave a cell each of its tiles, and why each earlier rule did not fire.

use eframe::egui::{CollapsingHeader, Label, RichText, Ui};
use lucide_icons::Icon;

use super::layout::{ROW_SWATCH, allocate_square};
use super::rules::paint_small_pattern;
use super::terrain_names;
use crate::editor::controls::{PatternShape, describe, paint_swatch, start_rule};
use crate::editor::model::{Context, RuleAction};
use crate::editor::ui::{theme, widgets};
use crate::grid::{Cell, Lattice};
use crate::id::LayerId;
use crate::project::Layer;
use crate::rules::{Mark, Rule, RuleList, RulePlace, RuleSet, Seen, Test, Tiler, Verdict};
use crate::tileset::{Flips, Paint};

const NEIGHBOURHOOD_SIDE: f32 = 54.0;

#[derive(Default)]
pub struct WhyPanel {
    /// The panel stays on this cell once the pointer has left the map.
    last_hovered: Option<Cell>,
    /// The layer whose row was clicked last.
    chosen_layer: Option<LayerId>,
}

impl WhyPanel {
    /// Sets `hovered_rule` if the pointer is on a rule.
    pub fn show(&mut self, ui: &mut Ui, cx: &Context, hovered_rule: &mut Option<RulePlace>) {
        if let Some(cell) = cx.workspace.cursor.hovered {
            self.last_hovered = Some(cell);
        }
        let Some(cell) = cx.workspace.view.pinned_cell.or(self.last_hovered) else {
            let hint = "Point at a cell of the map to see which rules gave it its tiles. \
                        With the \"Why this tile?\" tool, a click keeps it here.";
            widgets::hint(ui, hint);
            return;
        };
        ui.label(RichText::new(format!("Cell {cell}: {}", terrain_names::name_at(cx, cell))).strong());
        let Some(tiles) = cx.current_tiles() else {
            widgets::hint(ui, "Tiling…");
            return;
        };
        let tiler = tiles.tiler();
        let mut tracer = Tracer { cx, tiler, hovered_rule };

        let open_layer = self.layer_rows(ui, cx, tiler, cell);
        if let Some(author) = open_layer.and_then(|layer| tiler.author(&layer.name, cell)) {
            ui.separator();
            let from =
                if author.anchor == cell { String::new() } else { format!(", from {}", author.anchor) };
            ui.label(format!("List \"{}\"{from}", cx.rules().lists[author.list].name));
            tracer.trace(ui, author.list, author.anchor);
        }
        widgets::section(ui, "Every list at this cell", |_| {});
        for (index, list) in cx.rules().lists.iter().enumerate() {
            let header = CollapsingHeader::new(RichText::new(&list.name).color(theme::DIM)).id_salt(index);
            header.show_unindented(ui, |ui| tracer.trace(ui, index, cell));
        }
    }

    /// A row for each layer that has something on the cell. Returns the layer whose tile is to be explained.
    fn layer_rows<'a>(
        &mut self,
        ui: &mut Ui,
        cx: &Context<'a>,
        tiler: &Tiler,
        cell: Cell,
    ) -> Option<&'a Layer> {
        let mut marks = Vec::new();
        for layer in cx.level().layers.iter().rev() {
            let Some(tiled_layer) = tiler.layer(&layer.name) else { continue };
            let mark = tiled_layer.mark_at(cell);
            let is_erased =
                layer.tiles().is_some_and(|tiles| tiles.strata.painted().get(cell) == Paint::ERASED);
            if *mark != Mark::Empty || is_erased {
                marks.push((layer, mark));
            }
        }
        let wanted = self.chosen_layer.or(cx.workspace.layers.selected);
        let &(open_layer, _) = marks.iter().find(|(layer, _)| Some(layer.id) == wanted).or(marks.first())?;
        for (layer, mark) in marks {
            let origin = match tiler.author(&layer.name, cell) {
                Some(author) => format!("by \"{}\"", cx.rules().lists[author.list].rules[author.rule].name),
                None if *mark == Mark::Empty => "erased by hand".into(),
                None => "painted by hand".into(),
            };
            let row =
                widgets::list_row(ui, &format!("{} {origin}", layer.name), layer.id == open_layer.id, |ui| {
                    let square = allocate_square(ui, ROW_SWATCH);
                    paint_swatch(ui, cx.art, mark.tile(cx.rules()), square);
                    ui.label(&layer.name);
                    widgets::clipped(ui, RichText::new(&origin).color(theme::DIM));
                });
            if row.clicked() {
                self.chosen_layer = Some(layer.id);
            }
        }
        Some(open_layer)
    }
}

/// Shows what the rules of a list made of one cell.
struct Tracer<'a> {
    cx: &'a Context<'a>,
    tiler: &'a Tiler,
    hovered_rule: &'a mut Option<RulePlace>,
}

impl Tracer<'_> {
    fn trace(&mut self, ui: &mut Ui, list_index: usize, anchor: Cell) {
        let cx = self.cx;
        let list = &cx.rules().lists[list_index];
        let bits = self.neighbourhood_bits(list, anchor);
        let verdicts = self.tiler.explain(list_index, anchor);
        let first_fired = verdicts.iter().position(|verdict| matches!(verdict, Verdict::Fired(_)));
        ui.horizontal(|ui| {
            neighbourhood_picture(ui, cx.level().lattice, bits);
            ui.vertical(|ui| {
                widgets::hint(ui, format!("Pattern {bits}; green is {}", describe(cx.rules(), &list.on)));
                if widgets::labelled_button(ui, Icon::Plus, "Start a rule for this").clicked() {
                    // The new rule must come before the one that fires now.
                    let at = RulePlace { list: list_index, rule: first_fired.unwrap_or(list.rules.len()) };
                    start_rule(cx, at, Rule::bits_on(cx.level().lattice), bits);
                }
            });
        });
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (rule, verdict) in verdicts.iter().enumerate() {
                self.verdict_row(ui, RulePlace { list: list_index, rule }, verdict);
            }
        });
        if first_fired.is_none() {
            widgets::hint(ui, "No rule of this list fires here.");
        }
    }

    /// The match bits of `anchor` and its neighbours, as the list sees them.
    fn neighbourhood_bits(&self, list: &RuleList, anchor: Cell) -> u16 {
        let rules = self.cx.rules();
        let lattice = self.cx.level().lattice;
        let mut bits = 0;
        for (at, bit) in Rule::neighbourhood() {
            let is_on = match self.tiler.see(list, &list.source, lattice.step(anchor, at)) {
                Seen::Terrain(code) => rules.terrain_is(code, &list.on),
                Seen::Mark(mark) => mark.is(&list.on, rules),
                Seen::Outside => false,
            };
            if is_on {
                bits |= bit;
            }
        }
        bits & Rule::bits_on(lattice)
    }

    fn verdict_row(&mut self, ui: &mut Ui, at: RulePlace, verdict: &Verdict) {
        let rules = self.cx.rules();
        let list = &rules.lists[at.list];
        let rule = &list.rules[at.rule];
        let text = verdict_text(rules, self.cx.level().lattice, verdict);
        let colour = if matches!(verdict, Verdict::Fired(_)) { theme::GOOD } else { theme::DIM };
        let row = widgets::list_row(ui, &format!("{}: {text}", rule.name), false, |ui| {
            let square = allocate_square(ui, 27.0);
            paint_small_pattern(ui, self.cx, list, rule, square);
            ui.vertical(|ui| {
                ui.add(Label::new(&rule.name).truncate());
                ui.add(Label::new(RichText::new(&text).small().color(colour)).truncate());
            });
        });
        if row.contains_pointer() {
            *self.hovered_rule = Some(at);
        }
        if row.clicked() {
            self.cx.emit(RuleAction::Reveal(at));
        }
    }
}

fn neighbourhood_picture(ui: &mut Ui, lattice: Lattice, bits: u16) {
    let shape = PatternShape::regular(lattice, 1, allocate_square(ui, NEIGHBOURHOOD_SIDE));
    for at in shape.cells() {
        let is_on = Rule::bit_of(at).is_some_and(|bit| bits & bit != 0);
        shape.fill(ui.painter(), at, 1.0, if is_on { theme::GOOD } else { theme::CONTROL });
    }
    shape.outline(ui.painter(), Cell::ZERO, theme::TEXT);
}

fn verdict_text(rules: &RuleSet, lattice: Lattice, verdict: &Verdict) -> String {
    match verdict {
        Verdict::Fired(Flips::NONE) => "fires".into(),
        Verdict::Fired(_) => "fires, mirrored or turned".into(),
        Verdict::Disabled => "it is disabled".into(),
        Verdict::Impossible => "it has match bits outside its mask".into(),
        Verdict::GroupOff => "its group is off here".into(),
        Verdict::GateShut(gate) => format!("matches, but its {gate} gate is shut here"),
        Verdict::Outranked => "matches, but a stamp has reserved the cell".into(),
        Verdict::Failed { test, seen } => failure_text(rules, lattice, test, seen),
    }
}

fn failure_text(rules: &RuleSet, lattice: Lattice, test: &Test, seen: &Seen) -> String {
    let found = match seen {
        Seen::Terrain(code) => terrain_names::name_of_code(rules, *code),
        Seen::Mark(Mark::Empty) => "nothing",
        Seen::Mark(mark) => mark.name(rules).unwrap_or("a painted tile"),
        Seen::Outside => "off the map",
    };
    let must = if test.negated { "must not" } else { "must" };
    format!("{} is {found}; {must} be {}", direction_name(lattice, test.at), describe(rules, &test.values))
}

/// North is the top of the screen, on every grid.
fn direction_name(lattice: Lattice, at: Cell) -> String {
    const NAMES: [[&str; 3]; 3] = [
        ["north-west", "north", "north-east"],
        ["west", "the cell", "east"],
        ["south-west", "south", "south-east"],
    ];
    if lattice.reach(at) <= 1 {
        let place = if lattice.is_orthogonal() { at } else { Lattice::Isometric.place_of(at) };
        NAMES[(place.y.signum() + 1) as usize][(place.x.signum() + 1) as usize].into()
    } else {
        format!("the cell at {at}")
    }
}
