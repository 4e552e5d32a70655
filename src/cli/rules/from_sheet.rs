//! `warren rules from-sheet`: makes rules for all walkable cells from an autotile sheet.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::rule_file;
use crate::cli::timings::Timings;
use crate::error::{Context, Result};
use crate::formats::{self, Guard};
use crate::grid::{Cell, Lattice, PixelSize};
use crate::project::ground_terrains;
use crate::rules::{LayerSpec, Layout, Look, Role, SheetPlan};
use crate::tileset::size_of;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_name = "SHEET.png")]
    sheet: PathBuf,
    #[arg(long, value_parser = PossibleValuesParser::new(Layout::all().map(|layout| layout.name)))]
    layout: String,
    /// In pixels
    #[arg(long, value_name = "N")]
    tile_size: u16,
    /// The layout's top-left tile on the sheet [default: the first at which none of its tiles is blank]
    #[arg(long, value_name = "COLUMN,ROW", value_parser = column_and_row)]
    corner: Option<Cell>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    margin: u16,
    #[arg(long, value_name = "N", default_value_t = 0)]
    spacing: u16,
    /// For blob-gamemaker: tiles a row
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..))]
    columns: u16,
    /// For blob-gamemaker: the first tile is left blank
    #[arg(long)]
    blank_first: bool,
    /// The tiles are for diamonds that are as wide as they are, and half as high
    #[arg(long)]
    isometric: bool,
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
}

fn column_and_row(text: &str) -> std::result::Result<Cell, &'static str> {
    const ADVICE: &str = "write COLUMN,ROW, such as 0,4";
    let (column, row) = text.split_once(',').ok_or(ADVICE)?;
    let column: u16 = column.trim().parse().map_err(|_| ADVICE)?;
    let row: u16 = row.trim().parse().map_err(|_| ADVICE)?;
    Ok(Cell::new(column.into(), row.into()))
}

pub fn run(arguments: &Arguments, timings: &Timings) -> Result<()> {
    let look = timings.stage("read", || make_look(arguments))?;
    let mut guard = Guard::default();
    guard.protect_images(&look.tilesets);
    rule_file::write(&look, &arguments.output, &guard, timings)
}

fn make_look(arguments: &Arguments) -> Result<Look> {
    let sheet = &arguments.sheet;
    let tile_size = PixelSize::splat(arguments.tile_size.into());
    let (mut tileset, image) = formats::tileset_for_image(sheet, tile_size)?;
    if let Some(layout) = tileset.layout_mut() {
        layout.margin = arguments.margin.into();
        layout.spacing = arguments.spacing.into();
    }
    tileset.validate().in_file(sheet)?;
    let mut plan = SheetPlan::new(Layout::named(&arguments.layout)?, tileset);
    plan.grid = arguments
        .isometric
        .then(|| (Lattice::Isometric, PixelSize::new(tile_size.width, tile_size.width / 2)));
    plan.columns = arguments.columns.into();
    plan.blank_first = arguments.blank_first;
    plan.corner = arguments.corner.unwrap_or_else(|| plan.likely_corner(&image));
    let mut look = plan.look(size_of(&image)).in_file(sheet)?;
    look.rules.terrains = ground_terrains();
    look.layers.push(LayerSpec::new("object", Role::Entities));
    Ok(look)
}
