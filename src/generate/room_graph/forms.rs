//! What each room of a graph is to be: a template that is turned to meet its hallways, or a plain room of some size.

use super::annealing::Doors;
use super::costs::{SideSet, side_bit};
use super::squeeze::Leeway;
use crate::error::{Result, ensure, error};
use crate::generate::draft::Draft;
use crate::generate::geometry::shorter_side;
use crate::generate::settings::{HALLWAY_WIDTH, ROOM_MAX, ROOM_MIN, TEMPLATES};
use crate::generate::templates::Doorway;
use crate::grid::{Cell, Size};
use crate::project::{GraphRoom, Template, tags};

/// A plain room grows by up to this much, where that shortens a hallway.
const STRETCH: i32 = 3;

#[derive(Clone, Debug)]
pub struct Form {
    pub size: Size,
    /// The size that the room may be stretched to.
    pub largest: Size,
    pub template: Option<Template>,
}

impl Form {
    pub fn of_template(template: Template) -> Self {
        Self { size: template.size, largest: template.size, template: Some(template) }
    }

    pub fn leeway(&self) -> Leeway {
        Leeway { smallest: self.size, largest: self.largest, has_fixed_doors: self.template.is_some() }
    }

    /// A room is wider than its hallways by a cell on each side, so that two of them cannot meet at its corner.
    pub fn plain(draft: &mut Draft, room: &GraphRoom) -> Self {
        let least = Size::square(draft.setting(&HALLWAY_WIDTH) + 2);
        let min = draft.setting(&ROOM_MIN);
        let max = draft.setting(&ROOM_MAX);
        let rolled = Size::new(draft.dice.between(min, max), draft.dice.between(min, max));
        let usual = if room.tag == tags::BOSS { Size::square(max) } else { rolled };
        let size = room.size.unwrap_or(usual).max(least);
        let stretched = Size::new(size.width + STRETCH, size.height + STRETCH).min(Size::square(max));
        Self { size, largest: if room.size.is_some() { size } else { stretched.max(size) }, template: None }
    }
}

/// The sides on which a template has a door.
fn sides_with_doors(template: &Template) -> SideSet {
    Doorway::all(template, Cell::ZERO).iter().fold(0, |sides, doorway| sides | side_bit(doorway.outwards))
}

fn each_way(template: &Template) -> impl Iterator<Item = Template> {
    template.orientations().into_iter().map(|flips| template.turned(flips))
}

/// The template that a room names, if it names one.
pub fn named_template<'a>(draft: &Draft<'a>, room: &GraphRoom) -> Result<Option<&'a Template>> {
    let Some(wanted) = &room.template else { return Ok(None) };
    let catalogue = draft.job.catalogue;
    let mut templates = catalogue.own_templates.iter().chain(&catalogue.builtin_templates);
    let template = templates.find(|template| template.name == *wanted);
    let template = template
        .ok_or_else(|| error!("room \"{}\" is to be template \"{wanted}\", which is not there", room.name))?;
    ensure!(
        shorter_side(template.size.rect()) >= draft.setting(&HALLWAY_WIDTH),
        "room \"{}\" is to be template \"{wanted}\", which is narrower than a hallway",
        room.name
    );
    Ok(Some(template))
}

/// The sides that the links of a room with a named template may leave by.
pub fn doors_of(draft: &Draft, room: &GraphRoom, link_count: usize) -> Result<Doors> {
    let Some(template) = named_template(draft, room)? else { return Ok(Doors::new()) };
    let sides = sides_with_doors(template).count_ones() as usize;
    ensure!(
        link_count <= sides,
        "room \"{}\" has {link_count} links, and its template \"{}\" has doors on only {sides} side(s)",
        room.name,
        template.name
    );
    Ok(each_way(template).map(|turned| sides_with_doors(&turned)).collect())
}

/// The templates that a room may be, each turned each way, best first. A room with a size of its own gets none
/// unless it names one, and one with no tag gets them by chance.
pub fn templates_for(draft: &mut Draft, room: &GraphRoom) -> Result<Vec<Template>> {
    let is_lucky = draft.dice.percent(draft.setting(&TEMPLATES));
    let mut own = Vec::from_iter(named_template(draft, room)?);
    let mut builtin = Vec::new();
    if own.is_empty() && room.size.is_none() && (is_lucky || !room.tag.is_empty()) {
        let tag = if room.tag.is_empty() { tags::ROOM } else { &room.tag };
        let width = draft.setting(&HALLWAY_WIDTH);
        let suits = |template: &&Template| template.tag == tag && shorter_side(template.size.rect()) >= width;
        own.extend(draft.job.catalogue.own_templates.iter().filter(suits));
        if draft.setting(&TEMPLATES) > 0 {
            builtin.extend(draft.job.catalogue.builtin_templates.iter().filter(suits));
        }
    }
    let mut candidates = Vec::new();
    for templates in [own, builtin] {
        let mut turned: Vec<_> = templates.into_iter().flat_map(each_way).collect();
        draft.dice.shuffle(&mut turned);
        candidates.extend(turned);
    }
    Ok(candidates)
}

/// The form of a room whose links leave by these steps. With `None` it has more than one on a side.
pub fn form_for(draft: &mut Draft, room: &GraphRoom, sides: Option<SideSet>) -> Result<Form> {
    let plain = Form::plain(draft, room);
    let fits = |template: &Template| sides.is_some_and(|sides| sides & !sides_with_doors(template) == 0);
    let template = templates_for(draft, room)?.into_iter().find(fits);
    if let (None, Some(wanted)) = (&template, &room.template) {
        return Err(error!(
            "room \"{}\": its hallways found no way to the doors of template \"{wanted}\"; give that a door on each side",
            room.name
        ));
    }
    Ok(template.map_or(plain, Form::of_template))
}
