//! A level's grid as scripts see it: a map of `orientation`, `axis`, `index` and `side`.

use rhai::{Dynamic, Map};

use crate::error::{Result, error};
use crate::formats::Named;
use crate::grid::{Lattice, Stagger};
use crate::script::values::{FromScript, ToScript, map_of, member};

impl ToScript for Lattice {
    fn to_script(self) -> Dynamic {
        map_of_lattice(self).into()
    }
}

impl FromScript for Lattice {
    fn from_script(value: Dynamic) -> Result<Self> {
        lattice_of_map(&Map::from_script(value)?)
    }
}

fn map_of_lattice(lattice: Lattice) -> Map {
    let mut map = map_of([("orientation", lattice.name().into())]);
    if let Some(Stagger { axis, index }) = lattice.stagger() {
        map.extend(map_of([("axis", axis.name().into()), ("index", index.name().into())]));
    }
    if let Lattice::Hexagonal { side, .. } = lattice {
        map.insert("side".into(), Dynamic::from_int(side.into()));
    }
    map
}

fn lattice_of_map(map: &Map) -> Result<Lattice> {
    let stagger = Stagger { axis: choice(map, "axis")?, index: choice(map, "index")? };
    match member::<String>(map, "orientation")?.as_str() {
        "orthogonal" => Ok(Lattice::Orthogonal),
        "isometric" => Ok(Lattice::Isometric),
        "staggered" => Ok(Lattice::Staggered(stagger)),
        "hexagonal" => Ok(Lattice::Hexagonal { stagger, side: member(map, "side")? }),
        other => Err(error!(
            "there is no orientation \"{other}\"; use orthogonal, isometric, staggered or hexagonal"
        )),
    }
}

/// Reads a member that is one of a few words. A missing member gives the default.
fn choice<T: Named + Default>(map: &Map, name: &str) -> Result<T> {
    let Some(value) = map.get(name) else { return Ok(T::default()) };
    let word = String::from_script(value.clone())?;
    let known: Vec<_> = T::NAMES.iter().map(|(_, known)| format!("\"{known}\"")).collect();
    T::from_name(&word).ok_or_else(|| error!("the {name} must be {}", known.join(" or ")))
}
