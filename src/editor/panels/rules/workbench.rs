//! Tools that explain, check and make rules.


use std::sync::Arc;

use eframe::egui::{Color32, Ui};
use lucide_icons::Icon;

pub use self::coverage::window as coverage_window;
pub use self::from_sheet::SheetDialog;
pub use self::lesson::LessonDialog;
pub use self::why::show as why;
use super::Dialog;
use crate::editor::gpu::Tint;
use crate::editor::state::RuleRef;
use crate::editor::{View, theme, widgets};
use crate::grid::{Cell, Grid, Rect};
use crate::project::Document;
use crate::rules::{Census, ListCheck, RuleSet};

#[derive(Default)]
pub struct Workbench {
    /// The rule under the pointer, in this frame.
    pub pointed_at: Option<RuleRef>,
    /// The cell that the Why tab stays on.
    pub pinned: Option<Cell>,
    /// The part of the level that is in view.
    pub visible: Rect,
    last_hovered: Option<Cell>,
    /// Whether the coverage window is open, and on cells that are on or off once that has been chosen.
    coverage: Option<coverage::Choice>,
    census: Census,
    checked: Option<(Arc<RuleSet>, usize, Arc<ListCheck>)>,
    lit: Option<((RuleRef, u64, Rect), Grid<u8>)>,
    /// While learned rules are on offer.
    pub unexplained: Option<Grid<u8>>,
}

impl Workbench {
    pub fn counts(&mut self, document: &Document, list: usize) -> Vec<u64> {
        self.census.counts(document.tiler(), list).to_vec()
    }

    pub fn check(&mut self, document: &Document, list: usize) -> Arc<ListCheck> {
        let rules = &document.project().rules;
        self.checked.take_if(|checked| !Arc::ptr_eq(&checked.0, rules) || checked.1 != list);
        self.checked
            .get_or_insert_with(|| (rules.clone(), list, Arc::new(rules.check_list(&rules.lists[list]))))
            .2
            .clone()
    }

    /// Finds the cells in view at which the rule under the pointer fires.
    pub fn light_up(&mut self, document: &Document) {
        let key = self.pointed_at.map(|rule| (rule, document.revision(), self.visible));
        if key != self.lit.as_ref().map(|lit| lit.0) {
            self.lit = key.map(|key @ (RuleRef { list, rule }, _, area)| {
                let mut cells = Grid::new(document.tiler().area().size());
                document.tiler().for_each_firing(list, area, |fired, cell| {
                    if fired == rule {
                        cells.set(cell, 1);
                    }
                });
                (key, cells)
            });
        }
    }

    pub fn tints(&self) -> impl Iterator<Item = Tint> {
        let tint = |grid: &Grid<u8>, rest, colour: Color32| Tint {
            grid: grid.clone(),
            colours: vec![rest, colour.gamma_multiply(0.5)],
        };
        let lit = self.lit.as_ref().map(|lit| tint(&lit.1, Color32::from_black_alpha(110), theme::INFO));
        lit.into_iter()
            .chain(self.unexplained.as_ref().map(|grid| tint(grid, Color32::TRANSPARENT, theme::BAD)))
    }
}

pub fn buttons(ui: &mut Ui, view: &mut View) {
    ui.horizontal(|ui| {
        let help = "All 256 neighbourhoods, with the tiles that this list gives them";
        if widgets::labelled_button(ui, Icon::LayoutGrid, "Coverage").on_hover_text(help).clicked() {
            view.state.workbench.coverage =
                view.state.workbench.coverage.take().xor(Some(coverage::Choice::default()));
        }
        if widgets::labelled_button(ui, Icon::WandSparkles, "From a sheet")
            .on_hover_text("Make rules from an autotile sheet")
            .clicked()
        {
            view.state.dialog = Some(Dialog::FromSheet(Box::new(SheetDialog::new(view))));
        }
        let help =
            "Infer rules from the tiles that you painted by hand, within the selection if there is one";
        if widgets::labelled_button(ui, Icon::GraduationCap, "Learn").on_hover_text(help).clicked() {
            view.later(lesson::start);
        }
    });
}
