//! The rows that choose a grid, for a level or for a new project.

use eframe::egui::Ui;

use crate::editor::ui::widgets;
use crate::grid::{Lattice, Parity, PixelSize, Stagger, StaggerAxis};

pub fn grid_row(ui: &mut Ui, lattice: &mut Lattice, cell_size: PixelSize) {
    let staggered = |axis| Lattice::Staggered(Stagger { axis, index: Parity::Odd });
    let options = [
        Lattice::Orthogonal,
        Lattice::Isometric,
        staggered(StaggerAxis::Y),
        staggered(StaggerAxis::X),
        Lattice::usual_hexagons(StaggerAxis::Y, cell_size),
        Lattice::usual_hexagons(StaggerAxis::X, cell_size),
    ];
    // The current grid replaces the option of its kind, so that choosing that again keeps its shift and its side.
    let options = options.map(|option| if label(option) == label(*lattice) { *lattice } else { option });
    widgets::row(ui, "Grid", "The shape of the cells", |ui| {
        widgets::choice(ui, "Grid", ui.available_width(), lattice, options, |&option| label(option).into());
    });
}

/// Which rows or columns are shifted, and how long a hexagon's straight sides are. Other grids have no such row.
pub fn stagger_row(ui: &mut Ui, lattice: &mut Lattice, cell_size: PixelSize) {
    if lattice.stagger().is_none() {
        return;
    }
    widgets::row(ui, "Shifted", "Which rows or columns are shifted by half a cell, counting from 0", |ui| {
        if let Some(stagger) = lattice.stagger_mut() {
            let label = |&index: &Parity| String::from(if index == Parity::Odd { "odd" } else { "even" });
            widgets::choice(ui, "Shifted", 64.0, &mut stagger.index, [Parity::Odd, Parity::Even], label);
        }
        if let Lattice::Hexagonal { stagger, side } = lattice {
            let longest = stagger.axis.length_of(cell_size);
            ui.label("Side");
            widgets::number(ui, "Hexagon side", side, 0..=longest)
                .on_hover_text("The length of a hexagon's upright or level sides, in pixels");
        }
    });
}

fn label(lattice: Lattice) -> &'static str {
    let shifts_columns = lattice.stagger().is_some_and(|stagger| stagger.axis == StaggerAxis::X);
    match lattice {
        Lattice::Orthogonal => "orthogonal",
        Lattice::Isometric => "isometric",
        Lattice::Staggered(_) if shifts_columns => "staggered columns",
        Lattice::Staggered(_) => "staggered rows",
        Lattice::Hexagonal { .. } if shifts_columns => "hexagonal, flat",
        Lattice::Hexagonal { .. } => "hexagonal, pointy",
    }
}
