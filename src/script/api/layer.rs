//! A layer's name, kind, size and style.

use crate::error::Result;
use crate::formats::FileView;
use crate::project::{Edit, LayerContent, LevelEdit, Overlap, Style};
use crate::script::handles::{LayerHandle, LayerPart};
use crate::script::registry::{Members, Registry};
use crate::script::session::Session;
use crate::script::values::Colour;

pub fn register(registry: &mut Registry) {
    let mut layer = registry.add_type(name);
    layer.property("name", name, |session, handle, name| {
        session.apply(Edit::RenameLayer { level: handle.level, id: session.layer(handle)?.id, name })
    });
    layer.read_only("kind", |session, handle| Ok(kind(session, handle)?.to_owned()));
    layer.read_only("level", |_, handle| Ok(handle.level));
    layer.read_only("left", |session, handle| Ok(session.area(handle)?.min.x));
    layer.read_only("top", |session, handle| Ok(session.area(handle)?.min.y));
    layer.read_only("width", |session, handle| Ok(session.area(handle)?.size().width));
    layer.read_only("height", |session, handle| Ok(session.area(handle)?.size().height));
    layer.property("locked", is_locked, |session, handle, locked| {
        session.edit_level(handle.level, LevelEdit::LockLayer { id: session.layer(handle)?.id, locked })
    });
    layer.property(
        "solid",
        |session, handle| Ok(session.layer(handle)?.solid),
        |session, handle, solid| {
            session.edit_level(handle.level, LevelEdit::SetSolid { id: session.layer(handle)?.id, solid })
        },
    );
    layer.property(
        "stacks",
        |session, handle| {
            Ok(session.layer(handle)?.tiles().is_some_and(|tiles| tiles.overlap == Overlap::Stack))
        },
        |session, handle, stacks| {
            let overlap = if stacks { Overlap::Stack } else { Overlap::Replace };
            session.edit_level(handle.level, LevelEdit::SetOverlap { id: session.layer(handle)?.id, overlap })
        },
    );
    register_style(&mut layer);
}

fn register_style(layer: &mut Members<LayerHandle>) {
    layer.property(
        "visible",
        |session, handle| Ok(style(session, handle)?.visible),
        |session, handle, visible| {
            session.edit_level(handle.level, LevelEdit::ShowLayer { id: session.layer(handle)?.id, visible })
        },
    );
    layer.property(
        "opacity",
        |session, handle| Ok(style(session, handle)?.opacity),
        |session, handle, opacity| restyle(session, handle, |style| style.opacity = opacity),
    );
    layer.property(
        "tint",
        |session, handle| Ok(Colour(style(session, handle)?.tint)),
        |session, handle, Colour(tint)| restyle(session, handle, |style| style.tint = tint),
    );
    layer.property(
        "offset_x",
        |session, handle| Ok(style(session, handle)?.offset.x),
        |session, handle, x| restyle(session, handle, |style| style.offset.x = x),
    );
    layer.property(
        "offset_y",
        |session, handle| Ok(style(session, handle)?.offset.y),
        |session, handle, y| restyle(session, handle, |style| style.offset.y = y),
    );
    layer.property(
        "parallax_x",
        |session, handle| Ok(style(session, handle)?.parallax[0]),
        |session, handle, factor| restyle(session, handle, |style| style.parallax[0] = factor),
    );
    layer.property(
        "parallax_y",
        |session, handle| Ok(style(session, handle)?.parallax[1]),
        |session, handle, factor| restyle(session, handle, |style| style.parallax[1] = factor),
    );
}

fn name(session: &mut Session, handle: LayerHandle) -> Result<String> {
    Ok(match handle.part {
        LayerPart::Layer(_) => FileView::layer_name(session.layer(handle)?).into(),
        LayerPart::Terrain(index) => session.terrain_layer_names[index].clone(),
    })
}

fn kind(session: &Session, handle: LayerHandle) -> Result<&'static str> {
    if session.terrain_layer_name(handle)?.is_some() {
        return Ok("terrain");
    }
    Ok(match session.layer(handle)?.content {
        LayerContent::Tiles(_) => "tiles",
        LayerContent::Entities(_) => "entities",
        LayerContent::Image(_) => "image",
        LayerContent::Group => "group",
    })
}

fn is_locked(session: &mut Session, handle: LayerHandle) -> Result<bool> {
    Ok(matches!(handle.part, LayerPart::Layer(_)) && session.layer(handle)?.locked)
}

/// A terrain layer has no style. It reads as a plain one, so that a loop over all layers need not skip it.
fn style(session: &Session, handle: LayerHandle) -> Result<Style> {
    match handle.part {
        LayerPart::Layer(_) => Ok(session.layer(handle)?.style),
        LayerPart::Terrain(_) => Ok(Style::PLAIN),
    }
}

fn restyle(session: &mut Session, handle: LayerHandle, change: impl FnOnce(&mut Style)) -> Result<()> {
    let layer = session.layer(handle)?;
    let mut style = layer.style;
    change(&mut style);
    session.edit_level(handle.level, LevelEdit::StyleLayer { id: layer.id, style })
}
