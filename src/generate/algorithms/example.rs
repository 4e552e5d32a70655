//! The generator that makes more of an example. It tells `wave` what the level's cells are bound to, and carves the result.

use indexmap::IndexMap;

use crate::error::{Result, ensure, error};
use crate::generate::canvas::{MARGIN, ROCK};
use crate::generate::draft::Draft;
use crate::generate::generator::Generator;
use crate::generate::layout::Layout;
use crate::generate::settings::{FLOORS, HEIGHT, MONSTERS, PATTERN, PROPS, SYMMETRY, TREASURE, WIDTH};
use crate::generate::wave::{Demand, Hold, Patterns, Weave, join_ground, layout_of_ground};
use crate::grid::{Cell, Size, ensure_level_size};
use crate::project::{ROOM, Sample, SwatchReader, TemplateTile, TerrainRef, TiledLevel};
use crate::tileset::Paint;

pub const GENERATOR: Generator = Generator {
    name: "example",
    version: 1,
    settings: &[
        PATTERN,
        SYMMETRY,
        MONSTERS.with_default(15),
        WIDTH.with_help("In cells; 0 is 64"),
        HEIGHT.with_help("In cells; 0 is 48"),
        TREASURE.with_default(10),
        PROPS.with_default(0),
        FLOORS,
    ],
    footprint: None,
    carve,
};

const USUAL_SIZE: Size = Size::new(64, 48);
/// A larger level would take minutes.
const MAX_AREA: usize = 4096 * 4096;
/// Whether each attempt uses only the squares that can go on without end, and whether it asks for rock at the level's edge.
/// An example whose ground always runs to its own edge gives nothing but rock within a rim of it.
const ATTEMPTS: [(bool, bool); 7] =
    [(true, true), (true, true), (true, true), (false, true), (true, false), (true, false), (false, false)];

fn carve(draft: &mut Draft) -> Result<Layout> {
    let sample =
        draft.job.recipe.example.as_ref().ok_or_else(|| error!("generator \"example\" needs an example"))?;
    ensure!(
        sample.swatches.iter().any(|swatch| swatch.ground != ROCK),
        "the example has no ground that can be walked on"
    );
    let patterns = Patterns::of(sample, draft.setting(&PATTERN), draft.setting(&SYMMETRY) == 1)?;
    let size = level_size(draft, patterns.side)?;
    draft.canvas = draft.preserved.canvas(size, draft.preserved.selection.unwrap_or(size.rect()));

    let mut failure = String::new();
    for (is_endless, has_rock_edge) in ATTEMPTS {
        let holds = holds_of(draft, sample, &patterns, has_rock_edge)?;
        let mut weave = Weave::new(&patterns, size, holds, is_endless);
        failure = match complete(draft, &mut weave)? {
            Some(cause) => cause,
            None => return Ok(take_weave(draft, &weave)),
        };
    }
    let space = if draft.is_selection() { draft.canvas.inner.size() } else { size };
    Err(error!("the example cannot fill {space} cells: {failure}; use a larger example, or lower `pattern`"))
}

fn level_size(draft: &Draft, pattern: i32) -> Result<Size> {
    let side = |asked: i32, usual: i32| if asked > 0 { asked } else { usual };
    let asked = Size::new(
        side(draft.setting(&WIDTH), USUAL_SIZE.width),
        side(draft.setting(&HEIGHT), USUAL_SIZE.height),
    );
    let keeps_size = draft.is_selection() || asked == draft.preserved.present_size;
    let size = if keeps_size { draft.preserved.present_size } else { asked.max(draft.preserved.size) };
    ensure_level_size(size)?;
    ensure!(size.area() <= MAX_AREA, "an example fills at most 4096×4096 cells, and the level is {size}");
    ensure!(
        Size::square(pattern).fits_in(size),
        "settings `width` and `height` must be at least `pattern` ({pattern})"
    );
    Ok(size)
}

/// Locked cells ask for what they have. The level's margin asks for rock, if the example has any to make it of.
fn holds_of(
    draft: &mut Draft,
    sample: &Sample,
    patterns: &Patterns,
    has_rock_edge: bool,
) -> Result<Vec<Hold>> {
    let size = draft.canvas.size();
    let mut holds = vec![Hold::default(); size.area()];
    let within_margin = size.rect().grown(-MARGIN);
    if has_rock_edge
        && patterns.has_solid_square()
        && within_margin.size().width.min(within_margin.size().height) >= 4 * MARGIN
    {
        for cell in size.rect().cells().filter(|&cell| !within_margin.contains(cell)) {
            holds[draft.canvas.index(cell)].demand = Demand::Rock;
        }
    }
    let Some(base) = draft.job.base else { return Ok(holds) };
    let mut locked: Vec<_> = draft.preserved.cells.iter().map(|&(cell, _)| cell).collect();
    // Painted tiles are to an example of tiles what painted terrain is to one of terrain. Only a selection replaces them.
    let keeps_painted = sample.is_of_tiles() && !draft.is_selection();
    let painted: Vec<_> = base.level.painted_tile_cells().take_while(|_| keeps_painted).collect();
    if locked.is_empty() && painted.is_empty() {
        return Ok(holds);
    }
    let tiled = TiledLevel::new(base.project.clone(), base.project.level_index(base.level.id)?)?;
    let reader = SwatchReader::new(&tiled, sample.is_of_tiles());
    for cell in painted {
        draft.canvas.lock(cell, reader.at(cell).ground);
        locked.push(cell);
    }
    let near_free_cells = draft.canvas.inner.grown(patterns.side);
    for cell in locked.into_iter().filter(|&cell| size.rect().contains(cell)) {
        let demand = if near_free_cells.contains(cell) {
            demand_for(&reader, patterns, cell)
        } else {
            Demand::Anything
        };
        holds[draft.canvas.index(cell)] = Hold { demand, locked: Some(draft.canvas.is_ground(cell)) };
    }
    Ok(holds)
}

/// A cell with something that the example lacks asks only for ground or rock.
fn demand_for(reader: &SwatchReader, patterns: &Patterns, cell: Cell) -> Demand {
    let swatch = reader.at(cell);
    match patterns.swatches.get_index_of(&swatch) {
        Some(index) => Demand::Swatch(index as u16),
        None if swatch.ground == ROCK => Demand::Rock,
        None => Demand::Ground,
    }
}

/// Fills and joins a weave. Returns why that failed, if it did.
fn complete(draft: &mut Draft, weave: &mut Weave) -> Result<Option<String>> {
    if let Some(place) = weave.fill(&mut draft.dice, draft.job.progress)? {
        return Ok(Some(format!("none of its squares fits at {place}")));
    }
    let ground_at_first = count_new_ground(weave);
    let is_joined = join_ground(weave, &mut draft.dice, draft.job.progress)?;
    let ground = count_new_ground(weave);
    if !draft.is_selection() && ground < 2 {
        return Ok(Some("its squares lead only to rock".into()));
    }
    if is_joined && ground < ground_at_first / 2 {
        let warning = "most of the ground could not be joined with the example's squares, and became rock";
        draft
            .warnings
            .push(format!("{warning}; try `symmetry`, a lower `pattern`, or an example with more junctions"));
    }
    // Where pins or hand work are in the way, the level comes with its problems listed.
    let may_be_flawed = !draft.preserved.cells.is_empty();
    Ok((!is_joined && !may_be_flawed).then(|| "its squares cannot join the ground into one piece".into()))
}

fn count_new_ground(weave: &Weave) -> usize {
    weave
        .size
        .rect()
        .cells()
        .filter(|&cell| weave.hold(cell).locked.is_none() && weave.is_ground(cell))
        .count()
}

fn take_weave(draft: &mut Draft, weave: &Weave) -> Layout {
    let swatches = &weave.patterns.swatches;
    let has_rooms = swatches.iter().any(|swatch| swatch.ground == ROOM);
    let mut cells_by_swatch = vec![Vec::new(); swatches.len()];
    for cell in weave.size.rect().cells().filter(|&cell| weave.hold(cell).locked.is_none()) {
        cells_by_swatch[usize::from(weave.swatch(cell))].push(cell);
    }
    let mut terrains = IndexMap::<&str, Vec<Cell>>::new();
    for (swatch, cells) in swatches.iter().zip(cells_by_swatch) {
        // Entities stand only in rooms, so ground that is all hallway counts as room.
        let ground = if has_rooms || swatch.ground == ROCK { swatch.ground } else { ROOM };
        for &cell in &cells {
            draft.canvas.set(cell, ground);
        }
        for name in &swatch.terrains {
            terrains.entry(name).or_default().extend(&cells);
        }
        for (layer, tile) in &swatch.tiles {
            draft.tiles.extend(cells.iter().map(|&cell| TemplateTile {
                layer: layer.clone(),
                cell,
                paint: Paint::from(*tile),
            }));
        }
    }
    draft
        .other_terrains
        .extend(terrains.into_iter().map(|(name, cells)| (TerrainRef::Name(name.into()), cells)));
    if weave.unmet > 0 {
        draft.warnings.push(format!(
            "the example has no squares that meet {} of the cells that stay, so a seam may show",
            weave.unmet
        ));
    }
    layout_of_ground(&draft.canvas)
}
