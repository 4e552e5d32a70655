//! A level's grid as scripts see it: a map of `orientation`, `axis`, `index` and `side`.

use rhai::{Dynamic, Map};

use crate::error::{Result, error};
use crate::grid::{Lattice, Parity, Stagger, StaggerAxis};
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
        map.extend(map_of([
            ("axis", if axis == StaggerAxis::X { "x" } else { "y" }.into()),
            ("index", if index == Parity::Odd { "odd" } else { "even" }.into()),
        ]));
    }
    if let Lattice::Hexagonal { side, .. } = lattice {
        map.insert("side".into(), Dynamic::from_int(side.into()));
    }
    map
}

fn lattice_of_map(map: &Map) -> Result<Lattice> {
    let stagger = Stagger {
        axis: choice(map, "axis", [("y", StaggerAxis::Y), ("x", StaggerAxis::X)])?,
        index: choice(map, "index", [("odd", Parity::Odd), ("even", Parity::Even)])?,
    };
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

/// Without the member, it is the first of the two.
fn choice<T: Copy>(map: &Map, name: &str, [usual, other]: [(&str, T); 2]) -> Result<T> {
    let Some(value) = map.get(name) else { return Ok(usual.1) };
    let word = String::from_script(value.clone())?;
    let found = [usual, other].into_iter().find(|&(known, _)| known == word);
    found
        .map(|(_, value)| value)
        .ok_or_else(|| error!("the {name} must be \"{}\" or \"{}\"", usual.0, other.0))
}
